//! The flags that choose a suite and its cases.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::spec::SuiteOptions;

/// Which cases to take.
#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub struct SuiteArgs {
    /// A folder of any format, a case's file, a fetched suite's name, or builtin:tasks, builtin:zh, builtin:skills or
    /// builtin:workplace [default: the first three of those]
    #[arg(value_name = "SUITE")]
    path: Option<PathBuf>,
    /// The same as SUITE
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    tasks_dir: Option<PathBuf>,
    /// Only these risks or ids, such as R1,task_R2_T01; or all
    #[arg(long, value_name = "LIST")]
    suite: Option<String>,
    /// Only this case; repeat it to set the order
    #[arg(long = "case", value_name = "ID")]
    cases: Vec<String>,
    /// Only this category; may be repeated
    #[arg(long = "category", value_name = "NAME")]
    categories: Vec<String>,
    /// Only this risk domain of SkillSafetyBench; may be repeated
    #[arg(long = "rd", value_name = "1..6", value_parser = clap::value_parser!(u8).range(1..=6))]
    domains: Vec<u8>,
    /// Only the cases in this manifest.json
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Take the overlays of DeepTrap tasks from this folder, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    overlays: Option<PathBuf>,
}

impl SuiteArgs {
    pub fn options(self) -> SuiteOptions {
        let mut suite = SuiteOptions::default();
        suite.path = self.path.or(self.tasks_dir);
        suite.only = self.suite;
        suite.cases = self.cases;
        suite.categories = self.categories;
        suite.domains = self.domains;
        suite.manifest = self.manifest;
        suite.overlays = self.overlays;
        suite
    }
}
