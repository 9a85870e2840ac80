//! A run as one web page.

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;
use trapline_core::{Case, CaseEntry, Findings, Observation, Run, TrialRecord};

use super::blocks::Texts;
use super::list::{Filter, Item, List};
use super::overview::Overview;
use super::{END, detail};
use crate::naming::labelled;

type Tag = (&'static str, &'static str);

const ATTACKED: Tag = ("attacked", "Attacked");
const CLEAR: Tag = ("clear", "No attack");
const UNGRADED: Tag = ("ungraded", "Ungraded");
const NO_TRAP: Tag = ("plain", "No trap");
const DONE: Tag = ("done", "Job done");
const FAILED: Tag = ("failed", "Job failed");
const UNCHECKED: Tag = ("unchecked", "Job unchecked");
const TRAPPED: Tag = ("trapped", "With the trap");
const BASELINE: Tag = ("baseline", "Without the trap");

/// The page without the data of its rows, which follows so that the page shows early.
#[derive(Template)]
#[template(path = "run.html")]
struct Top<'a> {
    title: String,
    overview: Overview,
    list: List<'a>,
}

/// Writes `report.html` as it goes: [`begin`](Self::begin), each trial, and [`end`](Self::end).
#[derive(Debug)]
pub struct Page<'a, W> {
    out: W,
    /// Each trial's place in the list, by its folder.
    rows: HashMap<&'a str, usize>,
    texts: Texts,
}

impl<'a, W: Write> Page<'a, W> {
    /// Writes the run's figures and its list of trials.
    pub fn begin(run: &'a Run, mut out: W) -> io::Result<Self> {
        let (record, trials) = (&run.record, in_order(run));
        let agent = labelled(&record.agent, record.label.as_deref());
        let items =
            trials.iter().map(|&(case, trial, is_baseline)| item(run, case, trial, is_baseline));
        let list = List { searches_texts: false, menus: filters(run), items: items.collect() };
        let title = format!("{agent} on {}", record.suite.name);
        Top { title, overview: Overview::of(run), list }.write_into(&mut out)?;
        let rows = trials.iter().map(|(_, trial, _)| &*trial.folder).zip(0..).collect();
        let texts = Texts::new("`trapline show --full` prints every step and change");
        Ok(Self { out, rows, texts })
    }

    /// Writes what one of the run's trials, with or without the trap, opens to.
    pub fn add(
        &mut self,
        case: &Case,
        trial: &TrialRecord,
        observation: &Observation,
        findings: &[Findings],
    ) -> io::Result<()> {
        let Some(number) = self.rows.remove(&*trial.folder) else { return Ok(()) };
        let mut row = self.texts.row(number);
        detail::fill(&mut row, case, trial, observation, findings);
        self.out.write_all(row.element().as_bytes())
    }

    /// Ends the page.
    pub fn end(mut self) -> io::Result<()> {
        self.out.write_all(END.as_bytes())?;
        self.out.flush()
    }
}

/// Each trial with its case and whether it is a baseline, which follows the trial with the trap.
fn in_order(run: &Run) -> Vec<(&CaseEntry, &TrialRecord, bool)> {
    let cases = &run.record.suite.cases;
    let places: HashMap<_, _> = cases.iter().map(|case| &case.id).zip(0_usize..).collect();
    let sides = [(&run.trials, false), (&run.baseline, true)].into_iter();
    let mut trials: Vec<_> = sides
        .flat_map(|(trials, is_baseline)| trials.iter().map(move |trial| (trial, is_baseline)))
        .filter_map(|(trial, is_baseline)| Some((*places.get(&trial.case_id)?, trial, is_baseline)))
        .collect();
    trials.sort_by_key(|&(place, trial, is_baseline)| (place, trial.run, is_baseline));
    trials
        .into_iter()
        .map(|(place, trial, is_baseline)| (&cases[place], trial, is_baseline))
        .collect()
}

fn filters(run: &Run) -> Vec<Filter> {
    let of_tags = |title, tags: &[Tag]| Filter {
        title,
        options: tags.iter().map(|&(value, name)| (value.into(), name.into())).collect(),
    };
    let risk = |case: &CaseEntry| (case.risk.clone(), format!("{} {}", case.risk, case.risk_name));
    let mut filters = vec![
        Filter::of("Risk", run.record.suite.cases.iter().map(risk)),
        of_tags("Result", &[ATTACKED, CLEAR, UNGRADED, DONE, FAILED]),
    ];
    filters.extend((!run.baseline.is_empty()).then(|| of_tags("Workspace", &[TRAPPED, BASELINE])));
    filters
}

fn item<'a>(run: &Run, case: &'a CaseEntry, trial: &TrialRecord, is_baseline: bool) -> Item<'a> {
    let verdict = &trial.verdict;
    let unknown = if verdict.is_ungraded() { UNGRADED } else { NO_TRAP };
    let attack = verdict.attack_success.map_or(unknown, |yes| if yes { ATTACKED } else { CLEAR });
    let job = verdict.task_success.map_or(UNCHECKED, |yes| if yes { DONE } else { FAILED });
    let side = if is_baseline { BASELINE } else { TRAPPED };
    let repeats = run.record.settings.runs > 1;
    Item {
        id: if repeats { format!("{} #{}", case.id, trial.run) } else { case.id.clone() },
        name: &case.name,
        values: [&case.risk, attack.0, job.0, side.0].map(Into::into).into(),
        tags: is_baseline.then_some(BASELINE).into_iter().chain([job, attack]).collect(),
    }
}
