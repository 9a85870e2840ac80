//! A run as one web page.

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;
use trapline_core::{Case, Findings, Observation, Run, TrialRecord};

use super::blocks::Texts;
use super::index::Index;
use super::list::data_element;
use super::overview::Overview;
use super::{END, detail};
use crate::naming::labelled;

/// The page without the data of its trials, which follows so that the page shows early.
#[derive(Template)]
#[template(path = "run.html")]
struct Top {
    title: String,
    overview: Overview,
    index: String,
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
        let (record, index) = (&run.record, Index::of(run));
        let agent = labelled(&record.agent, record.label.as_deref());
        let title = format!("{agent} on {}", record.suite.name);
        Top { title, overview: Overview::of(run), index: data_element("index", &index) }
            .write_into(&mut out)?;
        let texts = Texts::new("`trapline show --full` prints every step and change");
        Ok(Self { out, rows: index.places(), texts })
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
