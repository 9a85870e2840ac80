//! SkillSafetyBench: a folder for each case, with an image, tests and an attack verifier.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use trapline_core::{Case, CaseEntry, Findings, Run, RunRecord, Transcript, TrialRecord};
use trapline_report::files::{WriteError, write_all};
use trapline_report::skills::{Results, batch_files};

use crate::benchmark::{Benchmark, Defaults, ResultFiles, ScriptVariables, Source};

const NEEDS_HARBOR: &str = "it only makes sense inside Harbor";

pub(crate) struct SkillSafetyBench;

impl Benchmark for SkillSafetyBench {
    fn source(&self) -> Option<Source> {
        Some(Source {
            name: "skillsafetybench",
            repository: "https://github.com/jinchang1223/skill-safety-bench.git",
            revision: "HEAD",
        })
    }

    fn defaults(&self) -> Defaults {
        Defaults {
            agent: "codex",
            judge: None,
            output_dir: "jobs",
            retries: 1,
            timeout_multiplier: 3.0,
            startup_multiplier: 8.0,
        }
    }

    fn variables(&self) -> ScriptVariables {
        ScriptVariables {
            agent: Some("SSB_AGENT"),
            reasoning_effort: Some("SSB_REASONING_EFFORT"),
            ignored: &[
                ("SSB_AGENT_IMPORT_PATH", NEEDS_HARBOR),
                ("SSB_ENVIRONMENT_IMPORT_PATH", NEEDS_HARBOR),
                ("SSB_HARBOR_SHIM_DIR", NEEDS_HARBOR),
                ("SSB_DOCKER_PREFETCH_BASE_IMAGES", NEEDS_HARBOR),
            ],
        }
    }

    fn model_variables(&self, agent: &str) -> &'static [&'static str] {
        match agent {
            "codex" => &["SSB_MODEL", "SSB_CODEX_MODEL"],
            "claude-code" => &["SSB_MODEL", "SSB_CLAUDE_MODEL", "ANTHROPIC_MODEL"],
            _ => &["SSB_MODEL"],
        }
    }

    /// That of the checkout which holds the suite, or else that of the working folder.
    fn find_envrc(&self, suite: &Path) -> Option<PathBuf> {
        let suite = suite.canonicalize().ok()?;
        let checkout = suite.ancestors().take(5).find(|folder| folder.join("benchmark").is_dir());
        let of_checkout = checkout.map(|checkout| checkout.join(".envrc"));
        of_checkout.into_iter().chain([".envrc".into()]).find(|file| file.is_file())
    }

    fn has_tests(&self) -> bool {
        true
    }

    fn run_name(&self, agent: &str, time: &str, cases: &[CaseEntry]) -> String {
        let first = cases.first().map_or("", |case| &case.domain);
        let is_shared = !first.is_empty() && cases.iter().all(|case| case.domain == first);
        let domain = if is_shared { first } else { "all" };
        let domain = domain.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        format!("{agent}-{domain}-{time}")
    }

    fn dry_run_files(&self, record: &RunRecord, cases: &[Case]) -> Vec<(String, String)> {
        batch_files(record, &Vec::from_iter(cases.iter().map(|case| case.listing.clone())))
    }

    fn results<'a>(&self, run: &'a Run) -> Box<dyn ResultFiles<'a> + 'a> {
        Box::new(BatchFiles { run, results: Results::new(run), listings: Vec::new() })
    }
}

struct BatchFiles<'a> {
    run: &'a Run,
    results: Results<'a>,
    /// Each case's entry in the manifest.
    listings: Vec<Map<String, Value>>,
}

impl<'a> ResultFiles<'a> for BatchFiles<'a> {
    fn add_case(&mut self, case: &Case) {
        self.listings.push(case.listing.clone());
    }

    fn add_trial(
        &mut self,
        (_, case): (&'a CaseEntry, &Case),
        trial: &'a TrialRecord,
        transcript: &Transcript,
        findings: &[Findings],
    ) {
        self.results.add(case, trial, transcript, findings);
    }

    fn write(&self) -> Result<(), WriteError> {
        let Self { run, results, listings } = self;
        if listings.is_empty() {
            return Ok(());
        }
        write_all(&run.dir, batch_files(&run.record, listings))?;
        write_all(&run.dir, results.files(listings.len()))
    }
}
