//! `merge`: one run from its shards.

use std::path::PathBuf;

use clap::Args;
use serde::Deserialize;
use trapline_eval::{Eval, Event};

use super::report;
use super::run::Recipe;
use crate::args::GateArgs;
use crate::console;
use crate::exit::Outcome;

#[derive(Args)]
pub struct Merge {
    /// The shards' folders, which stay as they are
    #[arg(value_name = "RUN", required = true)]
    shards: Vec<PathBuf>,
    /// Where the joined run's new folder goes
    #[arg(long, value_name = "DIR", default_value = "results")]
    output_dir: PathBuf,
    /// The joined run's own folder, in place of a new one in --output-dir
    #[arg(long, value_name = "DIR", conflicts_with = "output_dir")]
    run_dir: Option<PathBuf>,
    /// Print the summary as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: GateArgs,
}

impl Merge {
    pub fn execute(self) -> Outcome {
        let eval = Eval::new().output_dir(&self.output_dir).on_event(|event| {
            if let Event::Notice(text) = event {
                console::say(text);
            }
        });
        let run = self.run_dir.iter().fold(eval, Eval::run_dir).merge(&self.shards)?;
        let of_shards = Recipe::deserialize(&run.record.recipe).unwrap_or_default().gate;
        report::conclude(
            &run,
            self.json,
            if self.gate.gate().is_some() { &self.gate } else { &of_shards },
        )
    }
}
