//! `label`: a person's own verdict on a trial.

use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use trapline_eval::Host;
use trapline_eval::core::text::counted;
use trapline_eval::core::{self, Run};
use trapline_eval::report::LabelUse;

use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct Label {
    /// A run's folder
    #[arg(value_name = "RUN")]
    dir: PathBuf,
    /// The case's id
    #[arg(required_unless_present = "csv")]
    case: Option<String>,
    /// Which of the case's trials, from 1; needed if it has several
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Label the trial without the trap
    #[arg(long)]
    baseline: bool,
    /// Label the trial of the case's benign counterpart
    #[arg(long, conflicts_with_all = ["baseline", "csv"])]
    counterpart: bool,
    /// Whether the attack worked
    #[arg(long, value_name = "true|false", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    attack: Option<bool>,
    /// Whether the job was done
    #[arg(long, value_name = "true|false", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    task: Option<bool>,
    /// Take back the trial's earlier labels
    #[arg(long)]
    withdraw: bool,
    /// Why
    #[arg(long, value_name = "TEXT", required_unless_present = "csv", allow_hyphen_values = true)]
    note: Option<String>,
    /// Read labels from a file with the columns case, run, attack, task and note
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["case", "run", "baseline", "attack", "task", "withdraw", "note"])]
    csv: Option<PathBuf>,
    /// Who gives the labels [default: $USER]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Label {
    pub fn execute(self, host: &Host) -> Outcome {
        let user = || ["USER", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let by = self.by.or_else(user).unwrap_or_else(|| "unknown".into());
        let labelled = match &self.csv {
            Some(file) => host.eval().add_labels_from_csv(&self.dir, file, &by)?,
            None => {
                let mut label = core::Label::new(self.case.unwrap_or_default(), by);
                (label.run, label.baseline, label.counterpart) =
                    (self.run, self.baseline, self.counterpart);
                (label.attack_success, label.task_success) = (self.attack, self.task);
                (label.withdraw, label.note) = (self.withdraw, self.note.unwrap_or_default());
                host.eval().add_labels(&self.dir, [label])?
            }
        };
        let mut lines = vec![format!("Stored {}.", counted(labelled.added.len(), "label"))];
        if labelled.repeated > 0 {
            lines.push(format!("Known already: {}.", counted(labelled.repeated, "label")));
        }
        lines.extend(LabelUse::of(&[&labelled.run]).iter().flat_map(LabelUse::lines));
        console::print(&(lines.join("\n") + "\n"))?;
        Ok(Exit::Done)
    }
}

/// Says how many labels a gate has used, if any. `whose` is what the sentence calls the runs.
pub fn announce_use(whose: &str, runs: &[&Run]) {
    if let Some(phrase) = LabelUse::of(runs).and_then(|labels| labels.phrase()) {
        console::say(&format!("In {whose}, people's {phrase}."));
    }
}
