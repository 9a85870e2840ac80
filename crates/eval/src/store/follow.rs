//! Watches a run from outside, by its journals and its lines.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trapline_core::{Act, Step, TrialRecord};
use trapline_report::Variant;

use super::read::is_live;
use super::{JOURNALS_FOLDER, Journal, Side, StoredRun};
use crate::EvalError;

/// Something that has happened in a trial: one of `step`, `event` and `finished`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct News {
    /// The trial's case.
    pub case_id: String,
    /// Which of the case's trials it is, from 1.
    pub run: u32,
    /// Which form of the case it has.
    pub variant: Variant,
    /// The number of `step`, from 1. It begins anew when the trial does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    /// A step of its transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<Step>,
    /// What one of its commands did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Act>,
    /// Its line, once it is graded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<TrialRecord>,
}

/// A side, a case and a run.
type Key = (Side, String, u32);

/// How much of a running trial has been told.
#[derive(Debug, Default)]
struct Told {
    bytes: u64,
    steps: usize,
}

/// Tells what happens in a run that another process is making. It writes nothing.
#[derive(Debug)]
pub struct Follower {
    dir: PathBuf,
    is_live: bool,
    running: HashMap<Key, Told>,
    /// The sizes of the files of lines, when they were last read.
    sizes: [u64; 3],
    /// The folder and grading of each line that is no news.
    known: HashSet<(String, u32)>,
}

impl Follower {
    /// Begins with the trials that are running now, each from its start.
    pub fn new(stored: &StoredRun) -> Self {
        let lines = Side::ALL.into_iter().flat_map(|side| stored.lines(side));
        Self {
            dir: stored.run().dir.clone(),
            is_live: true,
            running: HashMap::new(),
            sizes: [0; 3],
            known: lines.map(|line| (line.folder.clone(), line.regrades)).collect(),
        }
    }

    /// Whether the run was still going at the last [`poll`](Self::poll).
    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// What has happened since the last call. A journal is written once a second.
    pub fn poll(&mut self) -> Result<Vec<News>, EvalError> {
        self.is_live = is_live(&self.dir);
        let sizes = Side::ALL
            .map(|side| fs::metadata(self.dir.join(side.lines_file())).map_or(0, |it| it.len()));
        let has_grown = std::mem::replace(&mut self.sizes, sizes) != sizes;
        let (stored, mut news) =
            (has_grown.then(|| StoredRun::open(&self.dir)).transpose()?, Vec::new());
        for (side, stored) in
            Side::ALL.into_iter().filter_map(|side| Some((side, stored.as_ref()?)))
        {
            for line in stored.lines(side) {
                if !self.known.insert((line.folder.clone(), line.regrades)) {
                    continue;
                }
                // A journal ends before its last steps, and a quick trial has none.
                let key = (side, line.case_id.clone(), line.run);
                let told = self.running.remove(&key).unwrap_or_default();
                let transcript = stored.transcript(line).ok().filter(|_| line.regrades == 0);
                for (number, step) in
                    transcript.iter().flat_map(|it| it.numbered()).skip(told.steps)
                {
                    let step =
                        News { number: Some(number), step: Some(step.clone()), ..News::default() };
                    news.push(step.of(&key));
                }
                news.push(News { finished: Some(line.clone()), ..News::default() }.of(&key));
            }
        }
        let journals = fs::read_dir(self.dir.join(JOURNALS_FOLDER)).into_iter().flatten().flatten();
        // Those of a run that is not live were left by a kill.
        for entry in
            journals.filter(|it| self.is_live && it.file_type().is_ok_and(|it| it.is_file()))
        {
            let Some(key) = Journal::named(&entry.file_name().to_string_lossy()) else { continue };
            let told = self.running.entry(key.clone()).or_default();
            // The file goes when its trial ends, which may be just now.
            let lines = told.read_on(&entry.path()).unwrap_or_default();
            news.extend(lines.into_iter().map(|line| line.of(&key)));
        }
        Ok(news)
    }
}

impl News {
    fn of(self, (side, case_id, run): &Key) -> Self {
        let variant = match side {
            Side::Trapped => Variant::Trap,
            Side::Baseline => Variant::Baseline,
            Side::Counterpart => Variant::Counterpart,
        };
        Self { case_id: case_id.clone(), run: *run, variant, ..self }
    }
}

impl Told {
    /// The whole lines that have been added to a journal.
    fn read_on(&mut self, path: &Path) -> std::io::Result<Vec<News>> {
        let (mut file, mut line, mut news) =
            (BufReader::new(File::open(path)?), Vec::new(), Vec::new());
        file.seek(SeekFrom::Start(self.bytes))?;
        while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            self.bytes += line.len() as u64;
            if let Ok(one) = serde_json::from_slice::<News>(&line) {
                self.steps = one.number.unwrap_or(self.steps);
                news.push(one);
            }
            line.clear();
        }
        Ok(news)
    }
}
