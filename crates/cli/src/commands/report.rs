//! `report`, and the summary with which every run ends.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use trapline_eval::StoredRun;
use trapline_eval::core::Run;
use trapline_eval::report::{Summary, summary_text};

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
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Report {
    pub fn execute(self) -> Outcome {
        let run = StoredRun::open(&self.run)?.into_run();
        console::write_to(self.output.as_deref(), &render(&run, self.format))?;
        Ok(exit_for(&run))
    }
}

/// Prints a finished run's summary.
pub fn conclude(run: &Run, json: bool) -> Outcome {
    console::print(&render(run, if json { Format::Json } else { Format::Text }))?;
    Ok(exit_for(run))
}

fn render(run: &Run, format: Format) -> String {
    match format {
        Format::Text => summary_text(run),
        Format::Json => console::json(&Summary::of(run)),
    }
}

fn exit_for(run: &Run) -> Exit {
    let summary = Summary::of(run);
    let clean_ungraded = summary.baseline.map_or(0, |baseline| baseline.clean.ungraded);
    if summary.overall.ungraded + summary.absent + clean_ungraded > 0 {
        Exit::Incomplete
    } else {
        Exit::Done
    }
}
