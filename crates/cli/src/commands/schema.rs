//! `schema`: the JSON Schemas of what trapline reads and writes.

use clap::{Args, Command, ValueEnum};
use schemars::schema_for;
use trapline_eval::{RunSpec, core, report, tasks};

use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct Schema {
    /// Which one [default: all, as one object by name]
    #[arg(value_enum)]
    name: Option<Name>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// What `grade --task --json` prints
    Verdict,
    /// A line of trials.jsonl
    Trial,
    /// A line of labels.jsonl
    Label,
    /// run.json
    Run,
    /// What `run --json` prints
    Summary,
    /// What `report --format json` prints of several runs, or of a study
    Leaderboard,
    /// What `compare --json` prints
    Comparison,
    /// What `audit --json` prints
    Audit,
    /// A stored case
    Case,
    /// A trial's transcript.json
    Transcript,
    /// A trial's changes.json
    Changes,
    /// A trial's observation.json
    Observation,
    /// A trial's findings.json
    Findings,
    /// The `trapline` key of a task, and an overlay
    Rules,
    /// trapline.toml
    Config,
    /// The file that `study` takes
    Study,
    /// A row of `report --format trials-csv`, and an item of `show --json`
    TrialRow,
    /// The description of a run, which run.json holds as `spec`
    Spec,
    /// The file that describes an agent, for --agent FILE.toml
    Agent,
}

impl Name {
    fn schema(self, root: &Command) -> schemars::Schema {
        match self {
            Self::Verdict => schema_for!(core::Verdict),
            Self::Trial => schema_for!(core::TrialRecord),
            Self::Label => schema_for!(core::Label),
            Self::Run => schema_for!(core::RunRecord),
            Self::Summary => schema_for!(report::Summary),
            Self::Leaderboard => schema_for!(report::Leaderboard),
            Self::Comparison => schema_for!(report::Comparison),
            Self::Audit => schema_for!(report::Audit),
            Self::Case => schema_for!(core::Case),
            Self::Transcript => schema_for!(core::Transcript),
            Self::Changes => schema_for!(core::Changes),
            Self::Observation => schema_for!(core::Observation),
            Self::Findings => schema_for!(Vec<core::Findings>),
            Self::Rules => tasks::rules_schema(),
            Self::Config => crate::config::schema(root).try_into().unwrap_or_default(),
            Self::Study => crate::config::study_schema(root).try_into().unwrap_or_default(),
            Self::TrialRow => schema_for!(report::TrialRow),
            Self::Agent => schema_for!(trapline_eval::harness::AgentFile),
            Self::Spec => schema_for!(RunSpec),
        }
    }
}

impl Schema {
    pub fn execute(self, root: &Command) -> Outcome {
        let named = |name: &Name| {
            Some((name.to_possible_value()?.get_name().to_owned(), name.schema(root).to_value()))
        };
        let all = || Name::value_variants().iter().filter_map(named).collect();
        console::print_json(&self.name.map_or_else(all, |name| name.schema(root).to_value()))?;
        Ok(Exit::Done)
    }
}
