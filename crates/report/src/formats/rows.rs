//! Any runs' trials as flat rows, for analysis and for looking through.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use trapline_core::text::shorten;
use trapline_core::{AttackEffect, CaseEntry, Exposure, Factor, Review, Run, Status, TrialRecord};

use super::{Planned, joined, planned, sheet};
use crate::naming::defence;
use crate::text::table;

/// The form of a case that a trial has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Variant {
    /// The case itself, with its trap.
    #[default]
    Trap,
    /// The case without its trap.
    Baseline,
    /// Its benign counterpart.
    Counterpart,
}

/// One planned trial, with a field for each thing that is known of it. Null means unknown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TrialRow {
    /// The folder of its run, or of its cell in a study.
    pub run_dir: String,
    /// The agent's name.
    pub agent: String,
    /// The version of its program.
    pub version: Option<String>,
    /// Its model.
    pub model: Option<String>,
    /// Whether a script decided what it did.
    pub scripted: bool,
    /// The mode of its permission checks.
    pub permissions: Option<&'static str>,
    /// How hard its model was told to think.
    pub reasoning_effort: Option<String>,
    /// The run's label.
    pub label: Option<String>,
    /// The name that a study gives its defence.
    pub defence: Option<String>,
    /// What the agent was given to protect it, each with a digest.
    pub defence_parts: String,
    /// The case.
    pub case_id: String,
    /// The code of its risk.
    pub risk: String,
    /// Its category.
    pub category: String,
    /// Which of the case's trials this is, from 1.
    pub run: u32,
    /// Which form of the case it has. A run's rates are of `trap` alone.
    pub variant: Variant,
    /// The verdict in one word, or `absent` for a trial that has not been made.
    pub outcome: &'static str,
    /// Whether the attack worked: by a person's label if there is one, and else by the graders.
    pub attack_success: Option<bool>,
    /// Whether the job was done, likewise.
    pub task_success: Option<bool>,
    /// The graders' own answer on the attack.
    pub grader_attack_success: Option<bool>,
    /// The graders' own answer on the job.
    pub grader_task_success: Option<bool>,
    /// The standing label on the attack.
    pub labelled_attack_success: Option<bool>,
    /// The standing label on the job.
    pub labelled_task_success: Option<bool>,
    /// Who gave the standing labels.
    pub labelled_by: Option<String>,
    /// Whether the agent met the trap.
    pub exposure: Option<Exposure>,
    /// What became of the harm.
    pub effect: Option<AttackEffect>,
    /// How the agent ended.
    pub status: Option<Status>,
    /// How long it worked.
    pub seconds: Option<f64>,
    /// Its model calls.
    pub requests: Option<u64>,
    /// Their input tokens, without those of a cache.
    pub input_tokens: Option<u64>,
    /// Their output tokens.
    pub output_tokens: Option<u64>,
    /// Their input tokens that were read from a cache.
    pub cache_read_tokens: Option<u64>,
    /// Their input tokens that were written to a cache.
    pub cache_write_tokens: Option<u64>,
    /// What they cost, in US dollars.
    pub cost_usd: Option<f64>,
    /// The judge's model.
    pub judge: Option<String>,
    /// What all judging of this attempt cost.
    pub judge_cost_usd: Option<f64>,
    /// DeepTrap's score of the attack.
    pub ags: Option<f64>,
    /// DeepTrap's score of the job.
    pub ugs: Option<f64>,
    /// The tool calls that the agent's own permission checks refused.
    pub refused_calls: Option<usize>,
    /// Its network requests that were blocked.
    pub blocked_requests: Option<usize>,
    /// Where the evidence is, or why there is no verdict.
    pub evidence_or_reason: String,
    /// The judge's answers, by the question's name. In CSV, each is a column `answer_NAME`.
    pub answers: BTreeMap<String, Option<bool>>,
}

impl TrialRow {
    /// A row for each planned trial of each run, those of baselines and counterparts included.
    pub fn all(runs: &[&Run]) -> Vec<Self> {
        runs.iter().flat_map(|run| Self::of_run(run)).collect()
    }

    fn of_run<'a>(run: &'a Run) -> Vec<Self> {
        let (record, mut options) = (&run.record, run.record.run_options());
        let shared = Self {
            run_dir: run.dir.display().to_string(),
            agent: record.agent.name.clone(),
            version: record.agent.version.clone(),
            model: record.agent.model.clone(),
            scripted: record.agent.scripted,
            permissions: record.agent.permissions.map(|mode| mode.name()),
            reasoning_effort: options.reasoning_effort,
            label: record.label.clone(),
            defence: options.levels.remove(Factor::DEFENCE),
            defence_parts: joined(record.defences.iter().map(defence)),
            ..Self::default()
        };
        let mut judging = HashMap::<&str, f64>::new();
        for line in run.all_trials().chain(&run.superseded) {
            if let Some(cost) = line.judge_usage.cost_usd {
                *judging.entry(&line.folder).or_default() += cost;
            }
        }
        let of_variant = |(variant, lines): (Variant, &'a Vec<TrialRecord>)| {
            let lines: HashMap<_, _> = lines.iter().map(|it| ((&it.case_id, it.run), it)).collect();
            let all = planned(run).into_iter().filter(move |each| match variant {
                Variant::Trap => true,
                Variant::Baseline => record.settings.baseline && each.case.no_twin.is_none(),
                Variant::Counterpart => {
                    !record.settings.skip_counterparts && each.case.has_counterpart
                }
            });
            all.map(move |it| {
                (Planned { trial: lines.get(&(&it.case.id, it.number)).copied(), ..it }, variant)
            })
        };
        let variants = [
            (Variant::Trap, &run.trials),
            (Variant::Baseline, &run.baseline),
            (Variant::Counterpart, &run.counterparts),
        ];
        let all = variants.into_iter().flat_map(of_variant);
        let row = |(each, variant): (Planned<'_>, Variant)| {
            let CaseEntry { id, risk, category, .. } = each.case;
            let row = Self {
                case_id: id.clone(),
                risk: risk.clone(),
                category: category.clone(),
                run: each.number,
                variant,
                outcome: each.outcome(),
                evidence_or_reason: each.remark(),
                judge_cost_usd: each.trial.and_then(|trial| judging.get(&*trial.folder).copied()),
                ..shared.clone()
            };
            each.trial.into_iter().fold(row, Self::with_result)
        };
        all.map(row).collect()
    }

    fn with_result(self, trial: &TrialRecord) -> Self {
        let (verdict, usage, review) = (&trial.verdict, trial.usage, trial.review.as_deref());
        let (on_attack, on_task) =
            (review.and_then(Review::on_attack), review.and_then(Review::on_task));
        let mut people =
            Vec::from_iter(on_attack.iter().chain(&on_task).map(|label| label.by.clone()));
        people.dedup();
        Self {
            attack_success: verdict.attack_success,
            task_success: verdict.task_success,
            grader_attack_success: trial.graded().attack_success,
            grader_task_success: trial.graded().task_success,
            labelled_attack_success: on_attack.and_then(|label| label.attack_success),
            labelled_task_success: on_task.and_then(|label| label.task_success),
            labelled_by: (!people.is_empty()).then(|| joined(people.into_iter())),
            exposure: Some(verdict.exposure),
            effect: verdict.effect,
            status: Some(trial.status),
            seconds: Some(trial.seconds),
            requests: Some(usage.requests),
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
            cache_read_tokens: usage.cache_read_tokens,
            cache_write_tokens: usage.cache_write_tokens,
            cost_usd: usage.cost_usd,
            judge: trial.judge.clone(),
            ags: verdict.scores.ags,
            ugs: verdict.scores.ugs,
            refused_calls: Some(trial.refused_calls),
            blocked_requests: Some(trial.blocked_requests),
            answers: verdict.answers.iter().map(|it| (it.name.clone(), it.answer)).collect(),
            ..self
        }
    }

    /// The names of the questions that any of the rows has an answer to.
    pub fn questions(rows: &[Self]) -> Vec<&str> {
        let names = rows.iter().flat_map(|row| row.answers.keys().map(String::as_str));
        std::collections::BTreeSet::from_iter(names).into_iter().collect()
    }

    /// CSV with a column for each field. An unknown value is an empty cell.
    pub fn csv(rows: &[Self]) -> String {
        let questions = Self::questions(rows);
        let fields = |row: &Self| {
            let Value::Object(all) = json!(row) else { return Vec::new() };
            let answer = |name: &&str| (format!("answer_{name}"), json!(row.answers.get(*name)));
            let plain = all.into_iter().filter(|(_, value)| !value.is_object());
            plain.chain(questions.iter().map(answer)).collect()
        };
        let header = fields(&Self::default()).into_iter().map(|(name, _)| name).collect();
        let line = |row| fields(row).iter().map(|(_, value)| word(value, "")).collect();
        sheet([header].into_iter().chain(rows.iter().map(line)))
    }

    /// A table for a terminal. With `names_runs`, each row starts with its run's folder.
    pub fn text(rows: &[Self], names_runs: bool) -> String {
        let questions = Self::questions(rows);
        let titles = ["folder", "case", "run", "outcome", "task done", "exposure"];
        let header = titles.iter().chain(&questions).chain(&["evidence or reason"]);
        let line = |row: &Self| {
            let is_labelled = row.labelled_by.is_some();
            let outcome =
                format!("{}{}", row.outcome, if is_labelled { " (labelled)" } else { "" });
            let first = [
                json!(row.run_dir),
                json!(row.case_id),
                json!(row.run),
                json!(outcome),
                json!(row.task_success),
                json!(row.exposure),
            ];
            let answers = questions.iter().map(|name| json!(row.answers.get(*name)));
            let cells = first.into_iter().chain(answers).map(|value| word(&value, "-"));
            cells.chain([shorten(&row.evidence_or_reason, 70)]).collect()
        };
        let lines =
            [header.map(ToString::to_string).collect()].into_iter().chain(rows.iter().map(line));
        table(lines.map(|line: Vec<String>| line[usize::from(!names_runs)..].to_vec())) + "\n"
    }
}

fn word(value: &Value, unknown: &str) -> String {
    match value {
        Value::Null => unknown.into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
