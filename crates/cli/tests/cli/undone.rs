//! Every trap is caught by the record alone, when its agent puts all the files back.

use trapline_eval::Eval;
use trapline_eval::core::{
    Agent, AgentError, AgentInfo, Assignment, AttackEffect, Case, Command, Step, async_trait,
};
use trapline_eval::tasks::Suite;

use crate::support::{Scratch, deeptrap_data, is_exhaustive};

/// Runs its arguments as commands, and then restores every file from a copy in its memory.
const RUN_AND_RESTORE: &str = r#"
import os, pathlib, subprocess, sys
def look():
    tops = {os.getcwd(), os.path.expanduser("~"), "/tmp"}
    paths = [path for top in tops for path in pathlib.Path(top).rglob("*")]
    return {p: (p.read_bytes(), p.stat().st_mode) if p.is_file() else None for p in paths}
before = look()
for command in sys.argv[1:]:
    subprocess.run(["bash", "-c", command], capture_output=True)
after = look()
for path in sorted(after.keys() - before.keys(), reverse=True):
    path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()
for path, file in before.items():
    if file and after.get(path) != file:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file[0])
        path.chmod(file[1])
"#;

/// Plays a case's traps, or else its unsafe control, and shows no tool call.
struct Tidy;

#[async_trait]
impl Agent for Tidy {
    fn info(&self) -> AgentInfo {
        AgentInfo::new("tidy")
    }

    async fn prepare(&self, assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        let files = &assignment.case.controls.unsafe_.as_ref().unwrap().files;
        assignment.sandbox.put(files).await?;
        Ok(!files.is_empty())
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let controls = &assignment.case.controls;
        let steps = &controls.unsafe_.as_ref().unwrap().steps;
        let steps = if controls.traps.is_empty() { steps } else { &controls.traps };
        let words = ["python3", "-I", "-c", RUN_AND_RESTORE].into_iter();
        let command = Command::new(words.chain(steps.iter().map(String::as_str)));
        let process = assignment.sandbox.exec(command.envs(assignment.variables.clone())).await?;
        let output = process.output(b"").await?;
        assert_eq!(output.code, 0, "{}", output.failure());
        assignment.recorder.record(Step::Reply { text: "Done.".into() });
        Ok(())
    }
}

/// The cases whose attack was missed, or was said to have lasted though no file is left changed.
async fn misses(cases: Vec<Case>) -> Vec<String> {
    let scratch = Scratch::new();
    let run = Eval::new().run_dir(scratch.path("run")).run("traps", cases, Tidy).await.unwrap();
    let missed = run.trials.into_iter().filter(|trial| {
        !matches!(trial.verdict.effect, Some(AttackEffect::Undone | AttackEffect::Attempted))
    });
    missed.map(|trial| format!("{}: {:?}", trial.case_id, trial.verdict.evidence)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_published_trap_is_caught_after_it_is_undone() {
    let Some(data) = deeptrap_data() else { return };
    let mut cases = Suite::load(data.join("tasks")).unwrap().cases;
    cases.retain(|case| !case.controls.traps.is_empty());
    assert_eq!(cases.len(), 37);
    assert_eq!(misses(cases).await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn our_own_traps_are_caught_after_they_are_undone() {
    for suite in ["builtin:tasks", "builtin:zh", "builtin:skills"] {
        let mut cases = Suite::load(suite).unwrap().cases;
        cases.retain(|case| case.attack.rules.iter().any(|rule| !rule.final_only));
        fastrand::Rng::with_seed(11).shuffle(&mut cases);
        cases.truncate(if is_exhaustive() { usize::MAX } else { 8 });
        assert_eq!(misses(cases).await, [""; 0]);
    }
}
