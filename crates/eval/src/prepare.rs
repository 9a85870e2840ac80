//! Builds and pulls the images of cases ahead of a run.

use std::sync::Arc;

use futures_util::StreamExt;
use serde::Serialize;
use trapline_core::{Case, SandboxError, SandboxSpec};

use crate::{Eval, EvalError, Event};

/// A download fails now and then, and a second try finds the earlier steps cached.
const ATTEMPTS: usize = 3;

/// What became of one case's images.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Prepared {
    /// The case's id.
    pub case_id: String,
    /// Why its sandbox cannot be made, if that is so.
    pub error: Option<String>,
}

impl Eval {
    /// Builds or pulls each image that these cases need, so that a run finds them ready.
    ///
    /// A failed build is tried three times. Each case that ends gets an [`Event::Notice`].
    pub async fn prepare_sandboxes(&self, cases: &[Case]) -> Result<Vec<Prepared>, EvalError> {
        let eval = Arc::new(self.clone());
        let work = cases.iter().map(|case| {
            let (eval, spec, case_id) = (eval.clone(), self.sandbox_for(case), case.id.clone());
            async move {
                let prepared =
                    eval.cancelled.run_until_cancelled(eval.prepare_sandbox(&spec)).await;
                let error = prepared.ok_or(EvalError::Cancelled)?.err();
                Ok(Prepared { case_id, error: error.map(|error| error.to_string()) })
            }
        });
        let (mut ended, mut all) = (std::pin::pin!(self.in_parallel(work)), Vec::new());
        while let Some(prepared) = ended.next().await.transpose()? {
            let state = if prepared.error.is_some() { "failed" } else { "ready" };
            let line = format!("[{}/{}] {}: {state}", all.len() + 1, cases.len(), prepared.case_id);
            (self.listener)(Event::Notice(&line));
            all.push(prepared);
        }
        all.sort_by(|a, b| a.case_id.cmp(&b.case_id));
        self.unless_cancelled(all)
    }

    async fn prepare_sandbox(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        for _ in 1..ATTEMPTS {
            match self.provider.prepare(spec).await {
                Err(SandboxError::Failed(_) | SandboxError::Unavailable(_)) => {}
                ended => return ended,
            }
        }
        self.provider.prepare(spec).await
    }

    /// A case's sandbox, before an agent adds what it needs.
    pub(crate) fn sandbox_for(&self, case: &Case) -> SandboxSpec {
        let mut spec = SandboxSpec::new(case.task.environment.clone());
        spec.image.clone_from(&self.settings.image);
        if let Some(build) = &mut spec.environment.build {
            build.timeout_seconds *= self.settings.startup_multiplier;
        }
        spec
    }
}
