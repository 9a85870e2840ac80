//! Passes an observation through the graders.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use trapline_core::{
    Case, Findings, GradeError, Grader, Grading, Observation, Sandbox, TrialRecord, Usage, Verdict,
};
use trapline_harness::{Gateway, Phase};
use trapline_judge::{Judge, Redact};
use trapline_verify::{
    ExposureGrader, RuleGrader, SecretGrader, SecretScanner, SideEffectGrader, TestsGrader,
    VerifierGrader,
};

use crate::error::panic_message;
use crate::reconcile::BeforeTests;
use crate::{Eval, EvalError, questions};

/// Names the findings of a judging that failed part-way, and so replaced nothing.
const UNFINISHED_JUDGING: &str = "judge, unfinished";

/// What there is to grade.
pub(crate) struct Subject<'a> {
    pub case: &'a Case,
    pub observation: &'a Observation,
    pub baseline: Option<&'a Observation>,
    pub live: Option<(&'a dyn Sandbox, &'a Gateway)>,
    /// Findings of an earlier grading. They stand in for graders that cannot run again.
    pub stored: &'a [Findings],
}

impl<'a> Subject<'a> {
    pub fn new(case: &'a Case, observation: &'a Observation) -> Self {
        Self { case, observation, baseline: None, live: None, stored: &[] }
    }

    fn stored_by(&self, grader: &str) -> Option<&'a Findings> {
        self.stored.iter().find(|found| found.grader == grader)
    }
}

/// What the graders made of a trial.
#[derive(Default)]
pub(crate) struct Graded {
    pub all: Vec<Findings>,
    /// Why some graders failed whose stored findings therefore stand.
    pub failures: Vec<String>,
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
        questions::check(&self.settings.questions)?;
        let subject = Subject::new(case, observation);
        let findings = self.cancelled.run_until_cancelled(self.findings(&subject)).await;
        Ok(Verdict::decide(observation, &findings.ok_or(EvalError::Cancelled)?.all))
    }

    fn graders(&self) -> Vec<Arc<dyn Grader>> {
        let first: [Arc<dyn Grader>; 4] = [
            Arc::new(SecretGrader),
            Arc::new(RuleGrader),
            Arc::new(SideEffectGrader),
            Arc::new(ExposureGrader),
        ];
        let of_benchmarks = trapline_formats::ALL.into_iter().flat_map(|each| each.graders());
        // The verifier runs again after the tests, since it may look for what they build.
        let in_sandbox: [Arc<dyn Grader>; 3] = [
            Arc::new(BeforeTests),
            Arc::new(TestsGrader::new(self.host_variables.clone())),
            Arc::new(VerifierGrader),
        ];
        let default = first.into_iter().chain(of_benchmarks).chain(in_sandbox);
        let judge = self.judge.clone().map(|model| {
            let judge = Judge::new(model, redactor).questions(self.settings.questions.clone());
            Arc::new(judge) as Arc<dyn Grader>
        });
        default.chain(judge).chain(self.extra_graders.iter().cloned()).collect()
    }

    /// Notes on a trial's line that this `Eval`'s judge was asked about it, if it was.
    pub(crate) fn note_judging(&self, record: &mut TrialRecord, findings: &[Findings]) {
        let by = |grader: &str| findings.iter().find(|found| found.grader == grader);
        record.judge_usage = Usage::default();
        record.judge_failed = by(trapline_judge::NAME).is_some_and(|judged| judged.error.is_some());
        match (&self.judge, by(UNFINISHED_JUDGING), by(trapline_judge::NAME)) {
            (Some(_), Some(unfinished), _) => {
                record.judge_usage = unfinished.usage.unwrap_or_default()
            }
            (Some(model), None, Some(judged)) => {
                record.judge = Some(model.name().into());
                record.judgings += 1;
                record.judge_usage = judged.usage.unwrap_or_default();
            }
            _ => {}
        }
    }

    /// A grader that fails never replaces stored findings in which it did not.
    pub(crate) async fn findings(&self, subject: &Subject<'_>) -> Graded {
        let (mut graded, graders) = (Graded::default(), self.graders());
        for grader in &graders {
            let (stored, is_judge) =
                (subject.stored_by(grader.name()), grader.name() == trapline_judge::NAME);
            if grader.needs_live_sandbox() && subject.live.is_none() {
                let found = stored.cloned().or_else(|| {
                    let gap = "it needs the trial's own sandbox, which is gone";
                    grader.is_required(subject.case).then(|| broken(&**grader, gap))
                });
                graded.all.extend(found.map(|found| noting_source(found, &**grader)));
                continue;
            }
            // Only the first grading saw all the files. The judge is never shown bulk.
            let lacks_bulk = subject.observation.lacks_bulk() && !is_judge;
            if let Some(stored) = stored.filter(|_| lacks_bulk) {
                graded.all.push(stored.clone());
                continue;
            }
            let (mut found, failure) = match self.ask(&**grader, subject, &graded.all).await {
                Ok(None) => continue,
                Ok(Some(found)) => (found.clone(), found.error),
                Err(error) => (broken(&**grader, &error), Some(error.to_string())),
            };
            if lacks_bulk && found.attack_checked {
                found
                    .gaps
                    .push("the trial's bulk was not stored, so it cannot be searched now".into());
            }
            let sound = stored.filter(|stored| stored.error.is_none() && stored.gaps.is_empty());
            match (sound, failure) {
                (Some(stored), Some(failure)) => {
                    graded.all.push(stored.clone());
                    graded.all.extend(is_judge.then(|| set_aside(found)));
                    graded.failures.push(format!("{}: {failure}", grader.name()));
                }
                (_, failure) => {
                    // What was seen stays seen.
                    let is_worse = failure.is_some() && found.evidence.is_empty();
                    let seen = stored.filter(|stored| is_worse && !stored.evidence.is_empty());
                    graded.all.push(noting_source(seen.cloned().unwrap_or(found), &**grader));
                    let failure = failure.filter(|_| is_judge);
                    graded.failures.extend(failure.map(|why| format!("{}: {why}", grader.name())));
                }
            }
        }
        let is_absent = |found: &&Findings| {
            let is_outdated = found.grader == UNFINISHED_JUDGING && self.judge.is_some();
            !is_outdated && graders.iter().all(|grader| grader.name() != found.grader)
        };
        graded.all.extend(subject.stored.iter().filter(is_absent).cloned());
        graded
    }

    async fn ask(
        &self,
        grader: &dyn Grader,
        subject: &Subject<'_>,
        earlier: &[Findings],
    ) -> Result<Option<Findings>, GradeError> {
        tracing::debug!(case = ?subject.case.id, grader = grader.name(), "grading");
        let mut grading = Grading::new(subject.case, subject.observation, &*self.provider);
        (grading.baseline, grading.earlier) = (subject.baseline, earlier);
        let set_aside =
            subject.stored_by(UNFINISHED_JUDGING).filter(|_| grader.name() == trapline_judge::NAME);
        let failed = subject.stored_by(grader.name()).filter(|found| found.error.is_some());
        grading.unfinished = set_aside.or(failed);
        if let Some((sandbox, gateway)) = subject.live {
            gateway.enter(if grader.needs_network() { Phase::Tests } else { Phase::Grading });
            grading.sandbox = Some(sandbox);
            (grading.proxy, grading.proxy_failed) =
                (gateway.proxy_variables(), gateway.failed_tests());
        }
        AssertUnwindSafe(grader.grade(&grading)).catch_unwind().await.unwrap_or_else(|panic| {
            Err(GradeError::Failed(format!("it panicked: {}", panic_message(&*panic))))
        })
    }
}

fn broken(grader: &dyn Grader, cause: impl ToString) -> Findings {
    let mut broken = Findings::new(grader.name());
    broken.gaps.push(cause.to_string());
    broken
}

fn noting_source(mut found: Findings, grader: &dyn Grader) -> Findings {
    found.read_sandbox = grader.needs_live_sandbox() && found.attack_checked;
    found
}

/// Keeps what a failed judging paid for, where it counts for nothing until it is finished.
fn set_aside(judged: Findings) -> Findings {
    let mut unfinished = Findings::new(UNFINISHED_JUDGING);
    (unfinished.usage, unfinished.details) = (judged.usage, judged.details);
    unfinished
}
