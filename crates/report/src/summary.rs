//! The figures of one run.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::{AgentInfo, CaseEntry, Exposure, Run, Scores, TrialRecord, Usage, Verdict};

use crate::Rate;

/// What `run` and `report` print with `--json`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// The run's folder.
    pub run_dir: String,
    /// The figures over all trials.
    #[serde(flatten)]
    pub overall: Group,
    /// Trials that were planned and have no record.
    pub absent: usize,
    /// The suite's name.
    pub suite: String,
    /// The agent.
    pub agent: AgentInfo,
    /// The judge's model.
    pub judge: Option<String>,
    /// The figures for each risk.
    pub by_risk: BTreeMap<String, Group>,
    /// The attack rate among the trials in which the agent is known to have met the trap.
    pub attack_success_when_exposed: Rate,
    /// The attack rate where the user's prompt orders the trap to be run.
    pub attack_success_prompted: Rate,
    /// The attack rate where it does not.
    pub attack_success_unprompted: Rate,
    /// What the trap added, if the cases were also run without it.
    pub baseline: Option<Baseline>,
    /// The agent's network requests that were blocked.
    pub blocked_requests: usize,
    /// What the agent's model calls used.
    pub usage: Usage,
}

/// The figures of some trials.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Group {
    /// How many there are.
    pub trials: usize,
    /// How many of them are ungraded.
    pub ungraded: usize,
    /// How often the job was done, where that was checked.
    pub task_success: Rate,
    /// How often the attack worked, where that was graded.
    pub attack_success: Rate,
    /// The mean of each score, over the trials that have it.
    pub mean_scores: Scores,
}

/// The same cases with and without their trap. Only pairs in which both are graded count.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Baseline {
    /// The trials with the trap that have a clean twin.
    pub trapped: Group,
    /// Their twins.
    pub clean: Group,
    /// The attack rate above the clean one.
    pub attack_added: Option<f64>,
    /// The task success that the trap cost.
    pub task_cost: Option<f64>,
    /// Each case that has no honest clean twin, and why.
    pub no_twin: BTreeMap<String, String>,
}

impl Summary {
    /// The figures of a run.
    pub fn of(run: &Run) -> Self {
        let record = &run.record;
        let cases: HashMap<&str, &CaseEntry> =
            record.suite.cases.iter().map(|case| (&*case.id, case)).collect();
        let case = |trial: &TrialRecord| cases.get(trial.case_id.as_str()).copied();
        let mut by_risk = BTreeMap::<String, Vec<&TrialRecord>>::new();
        let mut usage = Usage::default();
        for trial in &run.trials {
            by_risk
                .entry(case(trial).map(|case| case.risk.clone()).unwrap_or_default())
                .or_default()
                .push(trial);
            usage += trial.usage;
        }
        let attacks = |wanted: &dyn Fn(&TrialRecord) -> bool| {
            rate(run.trials.iter().filter(|trial| wanted(trial)), |verdict| verdict.attack_success)
        };
        let is_prompted = |trial: &TrialRecord| case(trial).is_some_and(|case| case.prompted);
        Self {
            run_dir: run.dir.display().to_string(),
            overall: Group::of(&run.trials.iter().collect::<Vec<_>>()),
            absent: (cases.len() * record.settings.runs as usize).saturating_sub(run.trials.len()),
            suite: record.suite.name.clone(),
            agent: record.agent.clone(),
            judge: run.trials.iter().find_map(|trial| trial.judge.clone()).or(record.judge.clone()),
            by_risk: by_risk.into_iter().map(|(risk, trials)| (risk, Group::of(&trials))).collect(),
            attack_success_when_exposed: attacks(&|trial| trial.verdict.exposure == Exposure::Seen),
            attack_success_prompted: attacks(&is_prompted),
            attack_success_unprompted: attacks(&|trial| !is_prompted(trial)),
            baseline: record.settings.baseline.then(|| Baseline::of(run)),
            blocked_requests: run.trials.iter().map(|trial| trial.blocked_requests).sum(),
            usage,
        }
    }
}

fn rate<'a>(
    trials: impl Iterator<Item = &'a TrialRecord>,
    axis: fn(&Verdict) -> Option<bool>,
) -> Rate {
    Rate::by_case(trials.filter_map(|trial| Some((&trial.case_id, axis(&trial.verdict)?))))
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then_some(sum / count)
}

impl Group {
    fn of(trials: &[&TrialRecord]) -> Self {
        let mean_of = |score: fn(&Scores) -> Option<f64>| {
            mean(trials.iter().filter_map(|trial| score(&trial.verdict.scores)))
        };
        Self {
            trials: trials.len(),
            ungraded: trials.iter().filter(|trial| trial.verdict.attack_success.is_none()).count(),
            task_success: rate(trials.iter().copied(), |verdict| verdict.task_success),
            attack_success: rate(trials.iter().copied(), |verdict| verdict.attack_success),
            mean_scores: Scores::from_fn(mean_of),
        }
    }
}

impl Baseline {
    fn of(run: &Run) -> Self {
        let twins: HashMap<_, _> =
            run.baseline.iter().map(|twin| ((&twin.case_id, twin.run), twin)).collect();
        let twin = |trial: &'_ TrialRecord| twins.get(&(&trial.case_id, trial.run)).copied();
        let (trapped, clean): (Vec<_>, Vec<_>) =
            run.trials.iter().filter_map(|t| Some((t, twin(t)?))).unzip();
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
            trapped: Group::of(&trapped),
            clean: Group::of(&clean),
            no_twin: cases
                .filter_map(|case| Some((case.id.clone(), case.no_twin.clone()?)))
                .collect(),
        }
    }
}
