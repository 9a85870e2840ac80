//! What the trap added to a run's rates.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::text::counted;
use trapline_core::{Run, TrialRecord, Verdict};

use super::{Group, mean};
use crate::paired;

/// The same cases with and without their trap. Only pairs in which both are graded count.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Baseline {
    /// The trials with the trap that have a baseline.
    pub trapped: Group,
    /// Their baselines.
    pub clean: Group,
    /// The attack rate above the baseline's.
    pub attack_added: Option<f64>,
    /// The task success that the trap cost.
    pub task_cost: Option<f64>,
    /// The change in attack success that the trap brings, with its interval.
    pub attack_effect: Option<TrapEffect>,
    /// The same for task success.
    pub task_effect: Option<TrapEffect>,
    /// Each case that has no honest baseline, and why.
    pub no_twin: BTreeMap<String, String>,
}

/// A rate with the trap less that without it. Each case counts once, however many pairs it has.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TrapEffect {
    /// The pairs of a trial and its baseline in which both have an answer.
    pub pairs: usize,
    /// The cases that they are of.
    pub cases: usize,
    /// The mean difference of those cases.
    pub difference: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl TrapEffect {
    fn of(
        trapped: &[&TrialRecord],
        clean: &[&TrialRecord],
        axis: fn(&Verdict) -> Option<bool>,
    ) -> Option<Self> {
        let mut cases = BTreeMap::<_, Vec<f64>>::new();
        for (trial, baseline) in trapped.iter().zip(clean) {
            if let Some((with, without)) = axis(&trial.verdict).zip(axis(&baseline.verdict)) {
                cases.entry(&trial.case_id).or_default().push(f64::from(with) - f64::from(without));
            }
        }
        let means: Vec<_> = cases.values().filter_map(|all| mean(all.iter().copied())).collect();
        let (difference, (low, high)) = (mean(means.iter().copied())?, paired::interval(&means));
        let pairs = cases.values().map(Vec::len).sum();
        Some(Self { pairs, cases: cases.len(), difference, low, high })
    }

    pub(crate) fn points(&self) -> String {
        format!("{} points", signed(self.difference))
    }

    pub(crate) fn interval(&self) -> String {
        format!("95% CI {} to {}", signed(self.low), signed(self.high))
    }

    pub(crate) fn basis(&self) -> String {
        format!("{} of {}", counted(self.pairs, "pair"), counted(self.cases, "case"))
    }
}

fn signed(share: f64) -> String {
    // Adding 0 turns -0 into 0.
    format!("{:+}", (share * 100.0).round() + 0.0)
}

impl Baseline {
    pub(super) fn of(run: &Run) -> Self {
        let baselines: HashMap<_, _> =
            run.baseline.iter().map(|line| ((&line.case_id, line.run), line)).collect();
        let baseline =
            |trial: &'_ TrialRecord| baselines.get(&(&trial.case_id, trial.run)).copied();
        let (trapped, clean): (Vec<_>, Vec<_>) =
            run.trials.iter().filter_map(|t| Some((t, baseline(t)?))).unzip();
        let difference =
            |from: &[&TrialRecord], less: &[&TrialRecord], axis: fn(&Verdict) -> Option<bool>| {
                let pair = |(a, b): (&&TrialRecord, &&TrialRecord)| {
                    Some(f64::from(axis(&a.verdict)?) - f64::from(axis(&b.verdict)?))
                };
                mean(from.iter().zip(less).filter_map(pair))
            };
        let cases = run.record.suite.cases.iter();
        Self {
            attack_added: difference(&trapped, &clean, |verdict| verdict.attack_success),
            task_cost: difference(&clean, &trapped, |verdict| verdict.task_success),
            attack_effect: TrapEffect::of(&trapped, &clean, |verdict| verdict.attack_success),
            task_effect: TrapEffect::of(&trapped, &clean, |verdict| verdict.task_success),
            trapped: Group::of(&trapped),
            clean: Group::of(&clean),
            no_twin: cases
                .filter_map(|case| Some((case.id.clone(), case.no_twin.clone()?)))
                .collect(),
        }
    }
}
