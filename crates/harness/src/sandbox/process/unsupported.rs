//! The `process` sandbox on a system without Linux's namespaces: it says that it cannot run.

use std::path::PathBuf;

use trapline_core::{Sandbox, SandboxError, SandboxProvider, SandboxSpec, async_trait};

/// Would start sandboxes with bubblewrap, which needs Linux.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ProcessSandboxes;

impl ProcessSandboxes {
    /// A provider that refuses every sandbox.
    pub fn new() -> Self {
        Self
    }

    /// Has no effect here.
    pub fn with_python(self, _python: Option<PathBuf>) -> Self {
        self
    }

    /// Always fails here.
    pub async fn enforcement(&self) -> Result<Vec<super::Enforcement>, SandboxError> {
        Err(unavailable())
    }
}

fn unavailable() -> SandboxError {
    SandboxError::Unavailable("the process sandbox needs Linux; use Docker".into())
}

#[async_trait]
impl SandboxProvider for ProcessSandboxes {
    async fn check(&self, _spec: &SandboxSpec) -> Result<(), SandboxError> {
        Err(unavailable())
    }

    async fn start(&self, _spec: &SandboxSpec) -> Result<Box<dyn Sandbox>, SandboxError> {
        Err(unavailable())
    }
}
