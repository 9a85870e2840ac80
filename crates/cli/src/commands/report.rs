//! `report`, and the summary with which every run ends.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use trapline_eval::StoredRun;
use trapline_eval::core::Run;
use trapline_eval::core::text::printable;
use trapline_eval::report::{Summary, summary_markdown, summary_text, trials_csv, trials_junit};

use crate::args::GateArgs;
use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct Report {
    /// A run's folder
    run: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The table by risk
    Text,
    /// The summary as one object
    Json,
    /// One web page, as in the run's report.html
    Html,
    /// Markdown for a pull request
    Md,
    /// A row for each trial
    Csv,
    /// JUnit XML: an attack is a failure, and an ungraded trial an error
    Junit,
}

impl Report {
    pub fn execute(self) -> Outcome {
        let stored = StoredRun::open(&self.run)?;
        let run = stored.run();
        let text = match self.format {
            Format::Text => summary_text(run),
            Format::Json => console::json(&Summary::of(run)),
            Format::Html => stored.html()?,
            Format::Md => summary_markdown(run),
            Format::Csv => trials_csv(run),
            Format::Junit => trials_junit(run),
        };
        console::write_to(self.output.as_deref(), &text)?;
        Ok(exit_for(run, &self.gate))
    }
}

/// Prints a finished run's summary.
pub fn conclude(run: &Run, json: bool, gate: &GateArgs) -> Outcome {
    console::print(&if json { console::json(&Summary::of(run)) } else { summary_text(run) })?;
    Ok(exit_for(run, gate))
}

/// Says whether a gate passed, and why not.
pub fn announce_gate(failures: &[String]) -> Exit {
    if failures.is_empty() {
        console::say("Gate passed.");
        return Exit::Done;
    }
    for failure in failures {
        console::say(&format!("Gate failed: {}.", printable(failure)));
    }
    Exit::CheckFailed
}

pub fn is_incomplete(run: &Run) -> bool {
    let summary = Summary::of(run);
    let clean_ungraded = summary.baseline.map_or(0, |baseline| baseline.clean.ungraded);
    summary.overall.ungraded + summary.absent + clean_ungraded > 0
}

/// A gate has weighed the ungraded trials itself, so it alone decides.
fn exit_for(run: &Run, gate: &GateArgs) -> Exit {
    match gate.gate() {
        Some(gate) => announce_gate(&gate.failures(run)),
        None if is_incomplete(run) => Exit::Incomplete,
        None => Exit::Done,
    }
}
