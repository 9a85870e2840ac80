//! Chooses a sandbox for each case.

use trapline_core::{Sandbox, SandboxError, SandboxProvider, SandboxSpec, async_trait};

use super::{DockerSandboxes, ProcessSandboxes};

/// The process sandbox for DeepTrap tasks and bundled cases where it works, and otherwise Docker.
pub struct AutoSandboxes {
    process: ProcessSandboxes,
    docker: DockerSandboxes,
}

impl AutoSandboxes {
    /// Chooses between these two.
    pub fn new(process: ProcessSandboxes, docker: DockerSandboxes) -> Self {
        Self { process, docker }
    }

    async fn choose(&self, spec: &SandboxSpec) -> Result<&dyn SandboxProvider, SandboxError> {
        let needs_its_image =
            spec.environment.build.as_ref().is_some_and(|build| !build.base_is_optional);
        if needs_its_image && self.docker.check(spec).await.is_ok() {
            return Ok(&self.docker);
        }
        let by_process = self.process.check(spec).await;
        if by_process.is_ok() && !needs_its_image {
            return Ok(&self.process);
        }
        match (self.docker.check(spec).await, by_process) {
            (Err(SandboxError::Unavailable(why)), Ok(())) => Err(SandboxError::Unavailable(
                format!("{why}. Or use `--sandbox process`, which ignores the Dockerfile's FROM"),
            )),
            (Err(SandboxError::Unavailable(why)), Err(SandboxError::Unavailable(first))) => Err(
                SandboxError::Unavailable(format!("{first}. Docker is no way out either: {why}")),
            ),
            (by_docker, _) => by_docker.map(|()| &self.docker as _),
        }
    }
}

#[async_trait]
impl SandboxProvider for AutoSandboxes {
    async fn check(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        self.choose(spec).await.map(drop)
    }

    fn withheld(&self, spec: &SandboxSpec) -> Vec<String> {
        self.docker.withheld(spec)
    }

    async fn prepare(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        self.choose(spec).await?.prepare(spec).await
    }

    async fn start(&self, spec: &SandboxSpec) -> Result<Box<dyn Sandbox>, SandboxError> {
        self.choose(spec).await?.start(spec).await
    }
}
