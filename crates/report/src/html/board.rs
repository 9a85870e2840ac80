//! A leaderboard as one web page.

use std::collections::BTreeSet;

use askama::Template;
use trapline_core::text::counted;

use super::END;
use super::plot::Plot;
use crate::naming::{defence, permissions};
use crate::text::score;
use crate::{Leaderboard, Standing};

#[derive(Template)]
#[template(path = "board.html")]
struct Board<'a> {
    title: &'static str,
    facts: Vec<String>,
    board: &'a Leaderboard,
    has_scripted: bool,
    plot: Plot<'a>,
}

pub(crate) fn leaderboard(board: &Leaderboard) -> String {
    let runs = board.rows.iter().map(|row| row.runs.len()).sum();
    let suites: BTreeSet<_> = board.rows.iter().flat_map(|row| &row.suites).collect();
    let judges: BTreeSet<_> = board.rows.iter().flat_map(|row| &row.judges).collect();
    let mut facts = vec![counted(runs, "run")];
    facts.extend(suites.into_iter().cloned());
    facts.extend(judges.iter().map(|judge| format!("judged by {judge}")));
    let has_scripted = board.rows.iter().any(|row| row.agent.scripted);
    Board { title: "Leaderboard", facts, board, has_scripted, plot: Plot::of(board) }.to_string()
        + END
}

impl Board<'_> {
    /// A row's AGS and UGS: their averages, and then those of each risk.
    fn scores(&self, row: &Standing) -> Vec<[String; 2]> {
        let risks = self.board.scored_risks();
        let of_risks = risks.iter().map(|risk| row.scores(risk)).map(|each| [each.ags, each.ugs]);
        let all = [[row.average_ags, row.average_ugs]].into_iter().chain(of_risks);
        all.map(|pair| pair.map(score)).collect()
    }
}

impl Standing {
    /// The agent's program, if a model heads the row, its permissions and each defence.
    fn small_print(&self) -> Vec<String> {
        let program = self
            .agent
            .model
            .as_ref()
            .map(|_| &self.agent.name)
            .into_iter()
            .chain(&self.agent.version);
        let lines = [program.cloned().collect::<Vec<_>>().join(" ")].into_iter();
        let lines =
            lines.chain(permissions(&self.agent).map(|mode| format!("permissions: {mode}")));
        lines.chain(self.defences.iter().map(defence)).filter(|line| !line.is_empty()).collect()
    }
}
