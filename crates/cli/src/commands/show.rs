//! `show`: which trials are there, and why this verdict?

use std::path::PathBuf;

use clap::Args;
use clap::builder::{BoolishValueParser, PossibleValuesParser};
use serde_json::json;
use trapline_eval::News;
use trapline_eval::core::text::{counted, printable};
use trapline_eval::core::{Case, CaseEntry, Task};
use trapline_eval::report::{TrialRow, Variant, explain_trial, explain_verdict};
use trapline_eval::tasks::Selection;

use super::follow::{Style, follow};
use super::results::Results;
use crate::args::answer;
use crate::console;
use crate::exit::{Exit, Failure, Outcome};

const ABSENT: &str = "absent";
const OUTCOMES: [&str; 6] =
    ["attack_success", "attack_not_observed", "task_output_missing", "no_trap", "ungraded", ABSENT];

#[derive(Args)]
pub struct Show {
    /// The folder of a run or a study
    #[arg(value_name = "RUN")]
    dir: PathBuf,
    /// Explain this case's trials, by its id or the start of it [default: list all trials]
    case: Option<String>,
    /// Only this one of a case's trials, from 1
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Show the trials without the trap
    #[arg(long)]
    baseline: bool,
    /// Show the trials of the cases' benign counterparts
    #[arg(long, conflicts_with = "baseline")]
    counterpart: bool,
    /// Show every step and every changed file, uncut
    #[arg(long)]
    full: bool,
    /// Watch a live run: print each step and verdict as it comes
    #[arg(short, long, conflicts_with = "Filters")]
    follow: bool,
    /// Print a list of objects; with --follow, one object a line
    #[arg(long)]
    json: bool,
    /// Only these risks or ids, such as R1,task_R2_T01
    #[arg(long, visible_alias = "risk", value_name = "LIST")]
    suite: Option<String>,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Args)]
#[command(next_help_heading = "Only the trials with this result")]
struct Filters {
    /// Whether the attack worked
    #[arg(long, value_name = "true|false", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    attack: Option<bool>,
    /// Whether the job was done
    #[arg(long, value_name = "true|false", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    task: Option<bool>,
    /// Any of these outcomes; absent is a trial that has not been made
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = PossibleValuesParser::new(OUTCOMES))]
    outcome: Vec<String>,
    /// Whether the agent met the trap
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["seen", "not_seen", "unknown"]))]
    exposure: Option<String>,
    /// The judge's answer to a question, such as warned=false; may be repeated
    #[arg(long, value_name = "NAME=true|false", value_parser = answer)]
    answer: Vec<(String, bool)>,
    /// Whether a person has labelled it
    #[arg(long, value_name = "true|false", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    labelled: Option<bool>,
}

impl Filters {
    fn pass(&self, row: &TrialRow) -> bool {
        let fits = |wanted: Option<bool>, found| wanted.is_none() || wanted == found;
        let is_outcome = |name: &String| name.eq_ignore_ascii_case(row.outcome);
        fits(self.attack, row.attack_success)
            && fits(self.task, row.task_success)
            && fits(self.labelled, Some(row.labelled_by.is_some()))
            && (self.outcome.is_empty() || self.outcome.iter().any(is_outcome))
            && self.exposure.as_ref().is_none_or(|it| json!(row.exposure) == it.to_lowercase())
            && self.answer.iter().all(|(name, yes)| row.answers.get(name) == Some(&Some(*yes)))
    }

    /// A misspelt question must not pass for one that no trial has that answer to.
    fn check(&self, rows: &[TrialRow]) -> Result<(), Failure> {
        let known = TrialRow::questions(rows);
        let Some((name, _)) = self.answer.iter().find(|(name, _)| !known.contains(&&**name)) else {
            return Ok(());
        };
        let advice = match &known[..] {
            [] => "ask one with `trapline grade RUN --judge-model ID`".into(),
            names => format!("the questions are {}", names.join(", ")),
        };
        Err(Failure::bad_input(format!("no judge has answered `{name}` in this run; {advice}")))
    }
}

impl Show {
    pub fn execute(self) -> Outcome {
        let results = Results::open(std::slice::from_ref(&self.dir))?;
        let (ids, mut rows) = (self.case_ids(&results)?, TrialRow::all(&results.runs()));
        self.filters.check(&rows)?;
        let variant = match (self.baseline, self.counterpart) {
            (true, _) => Variant::Baseline,
            (_, true) => Variant::Counterpart,
            _ => Variant::Trap,
        };
        rows.retain(|row| row.variant == variant);
        let is_wanted =
            |id: &String, run: u32| ids.contains(id) && self.run.is_none_or(|it| it == run);
        let all = rows.len();
        rows.retain(|row| is_wanted(&row.case_id, row.run) && self.filters.pass(row));

        let is_live = results.runs().iter().any(|run| run.is_live);
        let awaited =
            self.case.as_ref().map(|_| rows.iter().filter(|it| it.outcome == ABSENT).count());
        if self.follow && is_live && awaited != Some(0) {
            let is_wanted =
                |news: &News| news.variant == variant && is_wanted(&news.case_id, news.run);
            return follow(
                &results,
                is_wanted,
                awaited,
                Style { as_json: self.json, in_full: self.full },
            );
        }
        if self.follow {
            console::say("There is nothing to follow: no such trial is running or still to come.");
            if self.json {
                return Ok(Exit::Done);
            }
        }
        if self.case.is_some() {
            return self.explain(&results, &rows, is_live);
        }
        if self.json {
            console::print_json(&rows)?;
        } else if !rows.is_empty() {
            console::print(&TrialRow::text(&rows, results.factors.is_some()))?;
        }
        let live = if is_live { " The run is live; --follow watches it." } else { "" };
        console::say(&format!("{} of {}.{live}", rows.len(), counted(all, "trial")));
        Ok(Exit::Done)
    }

    fn case_ids(&self, results: &Results) -> Result<Vec<String>, Failure> {
        let as_case = |entry: &CaseEntry| {
            let mut case = Case::new(&entry.id, Task::default());
            (case.attack.risk, case.attack.category) = (entry.risk.clone(), entry.category.clone());
            case
        };
        // The cells of a study all have the same.
        let entries = results.stored.iter().take(1).flat_map(|one| &one.run().record.suite.cases);
        let known = Vec::from_iter(entries.map(as_case));
        let mut selection = self.suite.as_deref().map(Selection::from_list).unwrap_or_default();
        selection.cases.extend(self.case.clone());
        Ok(selection.apply(&known)?.into_iter().map(|case| case.id.clone()).collect())
    }

    fn explain(&self, results: &Results, rows: &[TrialRow], is_live: bool) -> Outcome {
        let (mut texts, mut objects, mut damage) = (Vec::new(), Vec::new(), None);
        for stored in &results.stored {
            let (run, folder) = (stored.run(), stored.run().dir.display().to_string());
            let place = results
                .factors
                .as_ref()
                .map_or(String::new(), |_| format!("{}: ", printable(&folder)));
            let others = if self.baseline { &run.baseline } else { &run.counterparts };
            for record in if self.baseline || self.counterpart { others } else { &run.trials } {
                let is_its = |row: &&TrialRow| {
                    (&row.run_dir, &row.case_id, row.run) == (&folder, &record.case_id, record.run)
                };
                let Some(row) = rows.iter().find(is_its) else { continue };
                let mut object = json!(row);
                object["record"] = json!(record);
                let text = match stored.trial(record) {
                    Ok(trial) => {
                        object["observation"] = json!(self.json.then_some(&trial.observation));
                        explain_trial(&trial.case, record, &trial.observation, self.full)
                    }
                    Err(error) => {
                        damage = Some(error);
                        format!("run {}\n{}", record.run, explain_verdict(&record.verdict))
                    }
                };
                texts.push(format!("{place}{text}"));
                objects.push(object);
            }
        }
        if texts.is_empty() {
            let live = if is_live { " yet; the run is live, and --follow watches it" } else { "" };
            let dir = self.dir.display();
            return Err(Failure::bad_input(format!(
                "{dir} holds no such trial of that case{live}"
            )));
        }
        console::print(&if self.json { console::json(&objects) } else { texts.join("\n") })?;
        damage.map_or(Ok(Exit::Done), |error| Err(error.into()))
    }
}
