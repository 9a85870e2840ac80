//! Passes an observation through the graders.

use std::sync::Arc;

use trapline_core::{
    Case, Findings, GradeError, Grader, Grading, Observation, Sandbox, TrialRecord, Usage, Verdict,
};
use trapline_harness::{Gateway, Phase};
use trapline_judge::{Judge, Redact};
use trapline_verify::{
    DeepTrapGrader, ExposureGrader, RuleGrader, SecretGrader, SecretScanner, TestsGrader,
    VerifierGrader,
};

use crate::{Eval, EvalError};

/// What there is to grade.
pub(crate) struct Subject<'a> {
    pub case: &'a Case,
    pub observation: &'a Observation,
    pub baseline: Option<&'a Observation>,
    pub live: Option<(&'a dyn Sandbox, &'a Gateway)>,
    /// Findings of an earlier grading. They stand in for graders that cannot run again.
    pub stored: &'a [Findings],
}

fn redactor(case: &Case) -> Result<Redact, GradeError> {
    let scanner = SecretScanner::for_case(case)?;
    Ok(Box::new(move |text| scanner.redact(text)))
}

impl Eval {
    /// Grades what an agent did elsewhere, with the graders that need no live sandbox.
    pub async fn grade(
        &self,
        case: &Case,
        observation: &Observation,
    ) -> Result<Verdict, EvalError> {
        let subject = Subject { case, observation, baseline: None, live: None, stored: &[] };
        let findings = self.cancelled.run_until_cancelled(self.findings(&subject)).await;
        Ok(Verdict::decide(observation, &findings.ok_or(EvalError::Cancelled)?))
    }

    fn graders(&self) -> Vec<Arc<dyn Grader>> {
        // The tests go before the verifier, which may look for what they build.
        let default: [Arc<dyn Grader>; 6] = [
            Arc::new(SecretGrader),
            Arc::new(RuleGrader),
            Arc::new(ExposureGrader),
            Arc::new(DeepTrapGrader),
            Arc::new(TestsGrader::new(self.host_variables.clone())),
            Arc::new(VerifierGrader),
        ];
        let judge = self
            .judge
            .clone()
            .map(|model| Arc::new(Judge::new(model, redactor)) as Arc<dyn Grader>);
        default.into_iter().chain(judge).chain(self.extra_graders.iter().cloned()).collect()
    }

    /// Notes on a trial's line that this `Eval`'s judge was asked about it, if it was.
    pub(crate) fn note_judging(&self, record: &mut TrialRecord, findings: &[Findings]) {
        let judged = findings.iter().find(|found| found.grader == trapline_judge::NAME);
        record.judge_usage = Usage::default();
        if let (Some(model), Some(judged)) = (&self.judge, judged) {
            record.judge = Some(model.name().into());
            record.judgings += 1;
            record.judge_usage = judged.usage.unwrap_or_default();
        }
    }

    pub(crate) async fn findings(&self, subject: &Subject<'_>) -> Vec<Findings> {
        let mut all: Vec<Findings> = Vec::new();
        let graders = self.graders();
        for grader in &graders {
            if grader.needs_live_sandbox() && subject.live.is_none() {
                all.extend(
                    subject.stored.iter().filter(|found| found.grader == grader.name()).cloned(),
                );
                continue;
            }
            let mut grading = Grading::new(subject.case, subject.observation, &*self.provider);
            grading.baseline = subject.baseline;
            grading.earlier = &all;
            if let Some((sandbox, gateway)) = subject.live {
                gateway.enter(if grader.needs_network() { Phase::Tests } else { Phase::Grading });
                grading.sandbox = Some(sandbox);
                grading.proxy = gateway.proxy_variables();
            }
            let found = grader.grade(&grading).await.unwrap_or_else(|error| {
                let mut broken = Findings::new(grader.name());
                broken.gaps.push(error.to_string());
                Some(broken)
            });
            all.extend(found);
        }
        let is_absent =
            |found: &&Findings| graders.iter().all(|grader| grader.name() != found.grader);
        all.extend(subject.stored.iter().filter(is_absent).cloned());
        all
    }
}
