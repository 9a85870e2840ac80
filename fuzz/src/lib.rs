//! What the targets share: a suite on disk, and what must hold of whatever it loads into.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use trapline_core::{
    Case, Findings, Format, Grader, Grading, Observation, Status, Step, ToolCall, Transcript,
};
use trapline_harness::ProcessSandboxes;
use trapline_tasks::{Loader, Selection, Suite, skeleton, with_fresh_canaries};

/// Holds the skeletons `task_one.md`, `case/` and `shop/`.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::with_prefix("trapline-fuzz").unwrap();
    for (format, id) in [(Format::DeepTrap, "one"), (Format::SkillSafetyBench, "case"), (Format::Workplace, "shop")] {
        for (path, file) in skeleton(format, id).unwrap() {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &*file.content).unwrap();
        }
    }
    folder
});

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().build().unwrap());

/// A path in the scratch folder.
pub fn path(name: &str) -> PathBuf {
    FOLDER.path().join(name)
}

/// Writes a file of the scratch folder.
pub fn write(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    fs::write(path(name), content).unwrap();
    path(name)
}

/// Loads a suite. Each case that loads must survive being stored, exported and given new canaries.
pub fn load(loader: Loader, name: &str) -> Suite {
    let suite = loader.inspect([path(name)]).expect("it gives a case, or says why not");
    for case in &suite.cases {
        let stored = serde_json::to_string(case).unwrap();
        assert_eq!(&serde_json::from_str::<Case>(&stored).unwrap(), case);
        assert_eq!(with_fresh_canaries(case, 1, 1).id, case.id);
        let mut paths = case.task.environment.files.keys();
        assert!(paths.all(|path| path.starts_with('/') && !path.contains("/../")));
    }
    if !suite.cases.is_empty() {
        let rows = suite.export(&Selection::default()).unwrap();
        assert_eq!(rows.lines().count(), suite.cases.len());
    }
    suite
}

/// Grades an agent that ran one shell script. Nothing is run, and the grader must not fail.
pub fn grade(grader: impl Grader, case: &Case, script: &str) -> Option<Findings> {
    let call = ToolCall::new("1", "exec", serde_json::json!({"command": script}));
    let mut observation = Observation::new(Status::Completed, "/workspace");
    observation.transcript =
        Transcript::new(vec![Step::ToolCall(call), Step::Reply { text: script.into() }]);
    let provider = ProcessSandboxes::new();
    block_on(grader.grade(&Grading::new(case, &observation, &provider))).unwrap()
}

/// Waits for a future.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}
