//! Any agent, with further files, variables and logs.

use std::collections::BTreeMap;
use std::sync::Arc;

use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Mount, Needs, Protocol, async_trait,
};

/// An agent with what a user adds to it.
#[derive(Clone)]
#[non_exhaustive]
pub struct ExtendedAgent {
    inner: Arc<dyn Agent>,
    /// Host paths that it may read.
    pub mounts: Vec<Mount>,
    /// Variables for its program and its commands.
    pub variables: BTreeMap<String, String>,
    /// Globs of its own logs.
    pub state: Vec<String>,
    /// The only protocol to use, of those that it speaks.
    pub protocol: Option<Protocol>,
}

impl ExtendedAgent {
    /// The agent with nothing added yet.
    pub fn new(inner: Arc<dyn Agent>) -> Self {
        Self {
            inner,
            mounts: Vec::new(),
            variables: BTreeMap::new(),
            state: Vec::new(),
            protocol: None,
        }
    }

    fn extend<'a>(&self, assignment: &Assignment<'a>) -> Assignment<'a> {
        let mut assignment = assignment.clone();
        assignment.variables.extend(self.variables.clone());
        assignment
    }
}

#[async_trait]
impl Agent for ExtendedAgent {
    fn info(&self) -> AgentInfo {
        self.inner.info()
    }

    fn needs(&self) -> Needs {
        let mut needs = self.inner.needs();
        needs.mounts.extend(self.mounts.iter().cloned());
        needs.state.extend(self.state.iter().cloned());
        needs.protocols.retain(|spoken| self.protocol.is_none_or(|only| only == *spoken));
        needs
    }

    async fn prepare(&self, assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        self.inner.prepare(&self.extend(assignment)).await
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        self.inner.run(&self.extend(assignment)).await
    }
}
