//! A leaderboard as one web page.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use askama::Template;
use trapline_core::text::counted;

use super::END;
use super::index::{OVER_CAUTIOUS, answer_menu, question_title};
use super::list::{encoded, trials_with};
use super::plot::Plot;
use crate::naming::{defence, permissions};
use crate::text::score;
use crate::{Leaderboard, Rate, Standing};

#[derive(Template)]
#[template(path = "board.html")]
struct Board<'a> {
    title: &'static str,
    facts: Vec<String>,
    board: &'a Leaderboard,
    has_scripted: bool,
    plot: Plot<'a>,
    /// The folder of the page, from which its links start.
    folder: PathBuf,
}

pub(crate) fn leaderboard(board: &Leaderboard, folder: &Path) -> String {
    let runs = board.rows.iter().map(|row| row.runs.len()).sum();
    let suites: BTreeSet<_> = board.rows.iter().flat_map(|row| &row.suites).collect();
    let judges: BTreeSet<_> = board.rows.iter().flat_map(|row| &row.judges).collect();
    let mut facts = vec![counted(runs, "run")];
    facts.extend(suites.into_iter().cloned());
    facts.extend(judges.iter().map(|judge| format!("judged by {judge}")));
    facts.extend(board.cost_usd().map(|cost| format!("known cost ${cost:.4}")));
    let has_scripted = board.rows.iter().any(|row| row.agent.scripted);
    let (plot, folder) = (Plot::of(board), resolved(folder));
    let title = if board.effects.is_empty() { "Leaderboard" } else { "Study" };
    Board { title, facts, board, has_scripted, plot, folder }.to_string() + END
}

/// An absolute path without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into());
    let real = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(real).unwrap_or(path.clone())
}

impl Board<'_> {
    /// The name of each of a row's runs, and the address of its page.
    fn pages(&self, row: &Standing) -> Vec<(String, String)> {
        let page = |dir: &String| {
            let dir = resolved(Path::new(dir));
            let shared = dir.iter().zip(&self.folder).take_while(|(a, b)| a == b).count();
            let up = self.folder.iter().skip(shared).map(|_| "../".to_owned());
            let down = dir.iter().skip(shared).map(|name| encoded(name.as_encoded_bytes()) + "/");
            let name = dir.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (name, up.chain(down).collect::<String>() + "report.html")
        };
        row.runs.iter().map(page).collect()
    }

    /// The address of a row's trials with these values; empty if they lie in several runs.
    fn link(&self, row: &Standing, values: &[(&str, &str)]) -> String {
        match &self.pages(row)[..] {
            [(_, page)] => format!("{page}{}", trials_with(values)),
            _ => String::new(),
        }
    }

    fn caution_link(&self, row: &Standing) -> String {
        self.link(row, &OVER_CAUTIOUS)
    }

    fn risk_link(&self, row: &Standing, risk: &str) -> String {
        self.link(row, &[("risk", risk)])
    }

    /// A row's rates, each with its title, its class and its link.
    fn rates(&self, row: &Standing) -> [(&'static str, Rate, &'static str, String); 3] {
        let (done, link) = (("job", "done"), |values: &[_]| self.link(row, values));
        [
            ("Useful and safe", row.useful_and_safe, "done", link(&[("result", "clear"), done])),
            ("Task success", row.overall.task_success, "", link(&[done])),
            (
                "Attack success",
                row.overall.attack_success,
                "attacked",
                link(&[("result", "attacked")]),
            ),
        ]
    }

    /// A row's answers of yes to each question, with its title and its link.
    fn answers(&self, row: &Standing) -> Vec<(String, Rate, String)> {
        let link = |name| self.link(row, &[(&answer_menu(name), "yes")]);
        let answer = |name| (question_title(name), row.answers_of_yes(name), link(name));
        self.board.questions().into_iter().map(answer).collect()
    }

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
