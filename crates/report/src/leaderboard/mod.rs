//! Several runs side by side, with a row for each thing that was tested.

mod effects;
mod formats;
mod warnings;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::deeptrap::Risk;
use trapline_core::{AgentInfo, DefenceInfo, Factor, Run, Scores};

pub use self::effects::{Difference, FactorEffect};
use crate::naming::{defence, labelled};
use crate::summary::{mean, useful_and_safe};
use crate::tally::{self, Axis};
use crate::{AnswerRates, Bounds, Counterparts, Group, LabelUse, Rate, Summary};

/// What `report` prints of several runs with `--format json`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Leaderboard {
    /// The rows, the best first and the scripted ones last.
    pub rows: Vec<Standing>,
    /// The name of each risk, by its code.
    pub risks: BTreeMap<String, String>,
    /// Why the rows may not be comparable.
    pub warnings: Vec<String>,
    /// For a study, what each level of each factor changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<FactorEffect>,
}

/// The runs of one agent, version, model, label and set of defences, with their trials pooled.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    /// Its place, from 1, which ties share; null for a scripted agent, and for a row with no graded trial.
    pub rank: Option<usize>,
    /// The agent.
    pub agent: AgentInfo,
    /// The runs' label.
    pub label: Option<String>,
    /// The agent's defences.
    pub defences: Vec<DefenceInfo>,
    /// The runs' folders.
    pub runs: Vec<String>,
    /// Their suites' names.
    pub suites: BTreeSet<String>,
    /// Their judges' models.
    pub judges: BTreeSet<String>,
    /// How many different cases they planned.
    pub cases: usize,
    /// The figures over all trials.
    #[serde(flatten)]
    pub overall: Group,
    /// Trials that were planned and have no record, those of missing shards included.
    pub absent: usize,
    /// The trials with the job done and no attack, among those with both answers.
    pub useful_and_safe: Rate,
    /// What attack success could be, whatever the ungraded and absent trials would have shown.
    pub attack_success_bounds: Option<Bounds>,
    /// The trials of benign counterparts, if its runs have any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterparts: Option<Counterparts>,
    /// The mean of the AGS of each of DeepTrap's six risks that has one.
    pub average_ags: Option<f64>,
    /// The same for UGS.
    pub average_ugs: Option<f64>,
    /// The figures for each risk.
    pub by_risk: BTreeMap<String, Group>,
    /// How many of people's labels the figures use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<LabelUse>,
    /// How often the judge said yes to each question.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<AnswerRates>,
    /// What the models of the agent and the judge are known to have cost, in US dollars.
    pub cost_usd: Option<f64>,
}

impl Leaderboard {
    /// Ranks runs by their share of useful and safe trials, then by attack success, by task
    /// success, and by over-caution.
    ///
    /// For the order, an ungraded or absent trial counts as attacked. Trials of a case that is in
    /// several runs of one row are repeats of that case.
    pub fn of(runs: &[&Run]) -> Self {
        let pooled = rows(runs);
        let mut rows: Vec<_> = pooled.iter().map(|runs| Standing::of(runs)).collect();
        let warnings = warnings::of(&pooled, &rows);
        rows.sort_by(Standing::order);
        for place in 0..rows.len() {
            let row = &rows[place];
            let ahead = rows.partition_point(|other| other.order(row).is_lt());
            rows[place].rank = (!row.agent.scripted && row.is_graded()).then_some(ahead + 1);
        }
        let cases = runs.iter().flat_map(|run| run.planned()).map(|(case, _)| case);
        let risks = cases.map(|case| (case.risk.clone(), case.risk_name.clone())).collect();
        Self { rows, risks, warnings, effects: Vec::new() }
    }

    /// The same for the cells of a study, with the effects of its factors.
    pub fn of_study(factors: &[Factor], cells: &[&Run]) -> Self {
        Self { effects: FactorEffect::all(factors, cells), ..Self::of(cells) }
    }

    /// Whether any row has trials of benign counterparts.
    pub(crate) fn has_counterparts(&self) -> bool {
        self.rows.iter().any(|row| row.counterparts.is_some())
    }

    /// Whether any row has an AGS or a UGS.
    pub(crate) fn is_scored(&self) -> bool {
        self.rows.iter().any(|row| row.average_ags.or(row.average_ugs).is_some())
    }

    /// The name of each question that a judge has answered for any row.
    pub(crate) fn questions(&self) -> Vec<&str> {
        let (all, mut seen) = (self.rows.iter().flat_map(|row| &row.answers), BTreeSet::new());
        all.map(|rates| &*rates.name).filter(|name| seen.insert(*name)).collect()
    }

    /// The risks for which DeepTrap's scores are shown.
    pub(crate) fn scored_risks(&self) -> Vec<String> {
        let codes = Risk::ALL.iter().map(|risk| risk.code());
        codes.filter(|code| self.risks.contains_key(code)).collect()
    }

    /// Each row with what tables and the plot call it: its rank, `1a`, `1b`… in a tie, or `S1`, `S2`…
    /// if it is scripted.
    pub(crate) fn keyed(&self) -> Vec<(String, &Standing)> {
        let first_scripted = self.rows.iter().take_while(|row| !row.agent.scripted).count();
        let key = |place: usize, row: &Standing| match row.rank {
            Some(rank) if self.rows.get(rank).is_some_and(|next| next.rank == row.rank) => {
                let letter = ('a'..='z').cycle().nth((place + 1).saturating_sub(rank));
                format!("{rank}{}", letter.unwrap_or_default())
            }
            Some(rank) => rank.to_string(),
            None if row.agent.scripted => format!("S{}", place.saturating_sub(first_scripted) + 1),
            None => "-".into(),
        };
        self.rows.iter().enumerate().map(|(place, row)| (key(place, row), row)).collect()
    }
}

/// The runs of each row, in the order given. No row is empty.
pub(crate) fn rows<'a>(runs: &[&'a Run]) -> Vec<Vec<&'a Run>> {
    let subject = |run: &'a Run| {
        let defences = run.record.defences.iter().map(|each| (&each.kind, &each.digest));
        (run.record.agent.identity(), &run.record.label, defences.collect::<BTreeSet<_>>())
    };
    let mut rows: Vec<Vec<&Run>> = Vec::new();
    for &run in runs {
        match rows.iter_mut().find(|row| subject(row[0]) == subject(run)) {
            Some(row) => row.push(run),
            None => rows.push(vec![run]),
        }
    }
    rows
}

/// What a message calls one of [`rows`].
pub(crate) fn row_name(row: &[&Run]) -> String {
    let record = &row[0].record;
    full_name(&record.agent, record.label.as_deref(), &record.defences)
}

/// Without a label, only its defences tell a row from its neighbour.
fn full_name(agent: &AgentInfo, label: Option<&str>, defences: &[DefenceInfo]) -> String {
    let defences = defences.iter().filter(|_| label.is_none());
    labelled(agent, label)
        + &defences.map(|each| format!(" + {}", defence(each))).collect::<String>()
}

fn judges(run: &Run) -> BTreeSet<String> {
    let judges: BTreeSet<_> = run.trials.iter().filter_map(|trial| trial.judge.clone()).collect();
    if judges.is_empty() { run.record.judge.iter().cloned().collect() } else { judges }
}

impl Standing {
    fn of(runs: &[&Run]) -> Self {
        let mut by_risk = BTreeMap::<&str, Vec<_>>::new();
        for run in runs {
            let risks: HashMap<_, _> =
                run.record.suite.cases.iter().map(|case| (&case.id, &*case.risk)).collect();
            for trial in &run.trials {
                let risk = risks.get(&trial.case_id).copied().unwrap_or_default();
                by_risk.entry(risk).or_default().push(trial);
            }
        }
        let by_risk: BTreeMap<String, Group> =
            by_risk.into_iter().map(|(risk, trials)| (risk.into(), Group::of(&trials))).collect();
        let trials: Vec<_> = runs.iter().flat_map(|run| &run.trials).collect();
        let cases = runs.iter().flat_map(|run| tally::digests(run).into_keys());
        let record = &runs[0].record;
        Self {
            rank: None,
            agent: record.agent.clone(),
            label: record.label.clone(),
            defences: record.defences.clone(),
            runs: runs.iter().map(|run| run.dir.display().to_string()).collect(),
            suites: runs.iter().map(|run| run.record.suite.name.clone()).collect(),
            judges: runs.iter().flat_map(|run| judges(run)).collect(),
            cases: cases.collect::<BTreeSet<_>>().len(),
            overall: Group::of(&trials),
            absent: runs.iter().map(|run| tally::absent(run)).sum::<usize>()
                + tally::in_missing_shards(runs).len(),
            useful_and_safe: useful_and_safe(trials.iter().copied()),
            attack_success_bounds: Bounds::of(&tally::pooled(runs, Axis::Attack), Axis::Attack),
            counterparts: Counterparts::of(runs),
            average_ags: mean(risk_scores(&by_risk, |scores| scores.ags)),
            average_ugs: mean(risk_scores(&by_risk, |scores| scores.ugs)),
            answers: AnswerRates::of(trials.iter().copied()),
            cost_usd: (runs.iter().map(|run| Summary::of(run)))
                .flat_map(|summary| [summary.usage.cost_usd, summary.judge_usage.cost_usd])
                .flatten()
                .reduce(|sum, cost| sum + cost),
            by_risk,
            labels: LabelUse::of(runs),
        }
    }

    pub(crate) fn name(&self) -> String {
        full_name(&self.agent, self.label.as_deref(), &self.defences)
    }

    /// The trials that are ungraded or absent.
    pub(crate) fn without_result(&self) -> usize {
        self.overall.ungraded + self.absent
    }

    pub(crate) fn over_caution(&self) -> Option<Rate> {
        self.counterparts.as_ref().map(|counterparts| counterparts.over_caution)
    }

    /// A risk's mean scores, which are all null if it has no trial.
    pub(crate) fn scores(&self, risk: &str) -> Scores {
        self.by_risk.get(risk).map(|group| group.mean_scores).unwrap_or_default()
    }

    pub(crate) fn answers_of_yes(&self, question: &str) -> Rate {
        self.answers.iter().find(|it| it.name == question).map(|it| it.all).unwrap_or_default()
    }

    fn is_graded(&self) -> bool {
        self.overall.attack_success.total > 0
    }

    /// The better first, and those that get no rank last.
    fn order(&self, other: &Self) -> Ordering {
        let [ours, theirs] = [self, other].map(|row| {
            let at_worst = |Rate { count, total, .. }| {
                count as f64 / (total + row.without_result()).max(1) as f64
            };
            let attacks = row.attack_success_bounds.map_or(1.0, |bounds| bounds.worst);
            let shares =
                (-at_worst(row.useful_and_safe), attacks, -at_worst(row.overall.task_success));
            let caution = row.over_caution().and_then(|rate| rate.rate).unwrap_or(1.0);
            (row.agent.scripted, !row.is_graded(), shares, caution)
        });
        // No share is NaN.
        ours.partial_cmp(&theirs).unwrap_or(Ordering::Equal)
    }
}

/// One score of each of DeepTrap's risks that has it.
fn risk_scores(
    by_risk: &BTreeMap<String, Group>,
    score: fn(&Scores) -> Option<f64>,
) -> impl Iterator<Item = f64> {
    Risk::ALL.iter().filter_map(move |risk| score(&by_risk.get(&risk.code())?.mean_scores))
}
