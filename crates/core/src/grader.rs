//! What turns an observation into findings.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use async_trait::async_trait;

use crate::{Case, Findings, Observation, Sandbox, SandboxError, SandboxProvider};

/// Looks at a finished trial.
#[async_trait]
pub trait Grader: Send + Sync {
    /// Names the grader in findings and verdicts.
    fn name(&self) -> &str;

    /// Whether it works in the trial's own sandbox. A regrade then keeps its stored findings.
    fn needs_live_sandbox(&self) -> bool {
        false
    }

    /// Whether a trial of this case cannot be clear without this grader. It matters for one that
    /// needs the live sandbox, and so is skipped where there is none.
    fn is_required(&self, _case: &Case) -> bool {
        false
    }

    /// Whether the live sandbox may reach public hosts while it works, by [`Grading::proxy`].
    fn needs_network(&self) -> bool {
        false
    }

    /// Its findings, or `None` if the case has nothing for it.
    ///
    /// An error makes the trial ungraded, unless there is evidence. A grader that only gives
    /// scores reports a failure in [`Findings::error`] instead.
    async fn grade(&self, grading: &Grading<'_>) -> Result<Option<Findings>, GradeError>;
}

/// What a grader gets.
#[derive(Clone)]
#[non_exhaustive]
pub struct Grading<'a> {
    /// The case, with the trial's own canaries.
    pub case: &'a Case,
    /// What the agent did.
    pub observation: &'a Observation,
    /// Starts a sandbox for code that the case brings.
    pub provider: &'a dyn SandboxProvider,
    /// The trial's own sandbox, if it is still there.
    pub sandbox: Option<&'a dyn Sandbox>,
    /// The variables that name the live sandbox's proxy.
    pub proxy: BTreeMap<String, String>,
    /// Set once the proxy has failed to reach a host for a grader that [needs the network](Grader::needs_network).
    pub proxy_failed: Arc<AtomicBool>,
    /// What the same agent did without the trap, if that was run.
    pub baseline: Option<&'a Observation>,
    /// The findings of the graders before this one.
    pub earlier: &'a [Findings],
    /// This grader's own findings from a grading that failed part-way, which it may build on.
    pub unfinished: Option<&'a Findings>,
}

impl<'a> Grading<'a> {
    /// The grading of a trial whose sandbox is gone.
    pub fn new(
        case: &'a Case,
        observation: &'a Observation,
        provider: &'a dyn SandboxProvider,
    ) -> Self {
        Self {
            case,
            observation,
            provider,
            sandbox: None,
            proxy: BTreeMap::new(),
            proxy_failed: Arc::default(),
            baseline: None,
            earlier: &[],
            unfinished: None,
        }
    }
}

/// Why a grader could not do its work.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum GradeError {
    /// Its sandbox failed.
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
    /// Something else went wrong.
    #[error("{0}")]
    Failed(String),
}
