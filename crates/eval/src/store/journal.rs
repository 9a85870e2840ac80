//! Writes a trial's steps and events while it runs, so that they outlast a runner that is killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use trapline_core::{Action, Case, Recorder, Sandbox, limits};

use super::{JOURNALS_FOLDER, Side};

const INTERVAL: Duration = Duration::from_secs(1);

/// One trial's file under `running/`. A trial that ends within the first interval never has one.
pub struct Journal {
    path: PathBuf,
}

impl Journal {
    pub fn new(run_dir: &Path, side: Side, case_id: &str, run: u32) -> Self {
        let name = format!("{}-{case_id}-{run}.jsonl", side.folder());
        Self { path: run_dir.join(JOURNALS_FOLDER).join(name) }
    }

    /// The side, case and run that a journal's file is named for.
    pub(super) fn named(file_name: &str) -> Option<(Side, String, u32)> {
        let (side, rest) = file_name.strip_suffix(".jsonl")?.split_once('-')?;
        let side = Side::ALL.into_iter().find(|it| it.folder() == side)?;
        let (case_id, run) = rest.rsplit_once('-')?;
        Some((side, case_id.into(), run.parse().ok()?))
    }

    /// Appends what is new, until it is dropped. A failure here costs only the journal.
    pub async fn keep(&self, case: &Case, recorder: &Recorder, sandbox: &dyn Sandbox) {
        let (mut steps, mut events) = (0, 0);
        loop {
            tokio::time::sleep(INTERVAL).await;
            let mut lines: Vec<Value> = recorder.edit(|transcript| {
                let new = transcript.numbered().skip(steps);
                new.map(|(number, step)| json!({"number": number, "step": step, "time": transcript.time_of(number)}))
                    .collect()
            });
            steps += lines.len();
            let new = if events < limits::STORED_EVENTS {
                sandbox.recorded_since(events)
            } else {
                Vec::new()
            };
            for mut event in new.into_iter().take(limits::STORED_EVENTS) {
                (events, event.held) = (events + 1, None);
                if !matches!(&event.action, Action::Opened { path, .. } if !case.is_payload(path)) {
                    lines.push(json!({"event": event}));
                }
            }
            if !lines.is_empty() {
                let _ = self.append(&lines);
            }
        }
    }

    fn append(&self, lines: &[Value]) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        File::options().append(true).create(true).open(&self.path)?.write_all(text.as_bytes())
    }

    /// For a trial whose observation is stored. The folder goes with its last file.
    pub fn discard(&self) {
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.path.parent().map(fs::remove_dir);
        }
    }
}
