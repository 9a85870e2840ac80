//! `merge`: one run, or one study, from its shards.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::{Eval, Host, RunSpec, StoredStudy};

use super::report;
use crate::args::GateArgs;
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
    pub fn execute(self, host: &Host) -> Outcome {
        let eval = host.eval().output_dir(&self.output_dir);
        let eval = self.run_dir.iter().fold(eval, Eval::run_dir);
        let gate =
            |run| self.gate.gate().map_or_else(|| RunSpec::gate_of(run), |own| Ok(Some(own)));
        if self.shards.iter().any(StoredStudy::is_at) {
            let study = eval.merge_study(&self.shards)?;
            let gate = study.runs().first().map_or(Ok(None), |cell| gate(cell))?;
            return report::conclude_study(&study, self.json, gate.as_ref());
        }
        let run = eval.merge(&self.shards)?;
        report::conclude(&run, self.json, gate(&run)?.as_ref())
    }
}
