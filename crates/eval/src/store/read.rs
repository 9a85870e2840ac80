//! Opens a run folder, of this or any earlier format.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Component, Path};

use serde::de::DeserializeOwned;
use trapline_core::{
    Case, CaseEntry, FORMAT_VERSION, Findings, Observation, Run, RunRecord, Transcript, TrialRecord,
};
use trapline_tasks::with_fresh_canaries;

use super::{
    CASES_FOLDER, CHANGES_FILE, DEFENCES_FILE, LOCK_FILE, OBSERVATION_FILE, PENDING_FILE, RUN_FILE,
    STUDY_FILE, Side, TRANSCRIPT_FILE, findings_file,
};
use crate::{Defence, EvalError};

/// A run folder, opened for reading.
#[derive(Debug, Clone)]
pub struct StoredRun {
    run: Run,
    /// The lines of `baseline.jsonl` that a later one replaced.
    superseded_baseline: Vec<TrialRecord>,
    /// The same for `counterparts.jsonl`.
    superseded_counterparts: Vec<TrialRecord>,
}

/// Everything that is stored of one trial.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StoredTrial {
    /// The case as this trial had it, with its own canaries.
    pub case: Case,
    /// What the agent did.
    pub observation: Observation,
    /// What the graders made of it.
    pub findings: Vec<Findings>,
}

impl StoredRun {
    /// Reads a run's records. A last line that a crash tore is passed over.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, EvalError> {
        let dir = dir.as_ref();
        let path = dir.join(RUN_FILE);
        if !path.is_file() {
            return Err(EvalError::unreadable(dir, not_a_run(dir)));
        }
        let record: serde_json::Value = read_json(&path)?;
        let version = record["format_version"].as_u64().unwrap_or(0);
        if !(1..=u64::from(FORMAT_VERSION)).contains(&version) {
            let cause = format!(
                "its format is {version}, and this trapline knows 1 to {FORMAT_VERSION}; upgrade it"
            );
            return Err(EvalError::unreadable(&path, cause));
        }
        let mut run = Run::default();
        run.dir = dir.into();
        run.record =
            serde_json::from_value(record).map_err(|error| EvalError::unreadable(&path, error))?;
        (run.trials, run.superseded) =
            read_lines(&dir.join(Side::Trapped.lines_file()), &run.record)?;
        let optional = |side: Side| {
            let path = dir.join(side.lines_file());
            if path.exists() { read_lines(&path, &run.record) } else { Ok(Default::default()) }
        };
        let (baseline, superseded_baseline) = optional(Side::Baseline)?;
        let (counterparts, superseded_counterparts) = optional(Side::Counterpart)?;
        (run.baseline, run.counterparts) = (baseline, counterparts);
        super::labels::apply(&mut run)?;
        Ok(Self { run, superseded_baseline, superseded_counterparts })
    }

    /// The run as its graders left it, without people's labels.
    pub fn without_labels(self) -> Self {
        Self { run: self.run.without_labels().into_owned(), ..self }
    }

    /// Like [`open`](Self::open), and notes in [`Run::is_live`] whether a process is adding to it.
    pub fn open_live(dir: impl AsRef<Path>) -> Result<Self, EvalError> {
        // First, so that a run which is not live has all its lines.
        let is_live = is_live(dir.as_ref());
        let mut stored = Self::open(dir)?;
        stored.run.is_live = is_live;
        Ok(stored)
    }

    /// The records.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The records, by value.
    pub fn into_run(self) -> Run {
        self.run
    }

    /// A case as it was loaded for the run.
    pub fn case(&self, id: &str) -> Result<Case, EvalError> {
        read_json(&self.inside(&format!("{CASES_FOLDER}/{id}.json"))?)
    }

    /// The files behind one of the run's lines.
    pub fn trial(&self, record: &TrialRecord) -> Result<StoredTrial, EvalError> {
        let case = self.as_in_trial(&self.case(&record.case_id)?, record);
        let findings = self.findings(record, record.regrades)?;
        Ok(StoredTrial { case, observation: self.observation(record)?, findings })
    }

    pub(crate) fn observation(&self, record: &TrialRecord) -> Result<Observation, EvalError> {
        let folder = self.inside(&record.folder)?;
        let mut observation: Observation = read_json(&folder.join(OBSERVATION_FILE))?;
        observation.transcript = self.transcript(record)?;
        observation.changes = read_json(&folder.join(CHANGES_FILE))?;
        Ok(observation)
    }

    /// As much of a trial as can be read, for a case that has been read already, and what cannot.
    pub(crate) fn salvage(
        &self,
        case: &Case,
        record: &TrialRecord,
    ) -> (StoredTrial, Vec<EvalError>) {
        fn part<T: Default>(read: Result<T, EvalError>, damage: &mut Vec<EvalError>) -> T {
            read.map_err(|error| damage.push(error)).unwrap_or_default()
        }
        let (mut damage, file) = (Vec::new(), |name| Ok(self.inside(&record.folder)?.join(name)));
        let mut observation: Observation =
            part(file(OBSERVATION_FILE).and_then(|path| read_json(&path)), &mut damage);
        observation.transcript = part(self.transcript(record), &mut damage);
        observation.changes =
            part(file(CHANGES_FILE).and_then(|path| read_json(&path)), &mut damage);
        let findings = part(self.findings(record, record.regrades), &mut damage);
        (StoredTrial { case: self.as_in_trial(case, record), observation, findings }, damage)
    }

    /// The draft line of each trial whose grading was cut off, so that it has no line.
    pub(crate) fn pending(&self, side: Side) -> Vec<TrialRecord> {
        let known: HashSet<_> = self.lines(side).map(|line| line.folder.as_str()).collect();
        let in_case = |case: &CaseEntry| {
            let of_case = format!("{}/{}", side.folder(), case.id);
            let entries = self.inside(&of_case).ok().and_then(|path| fs::read_dir(path).ok());
            let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
            let folders = names.map(|name| format!("{of_case}/{}", name.display()));
            let draft = |folder: String| {
                let draft: TrialRecord =
                    read_json(&self.run.dir.join(&folder).join(PENDING_FILE)).ok()?;
                (draft.folder == folder && draft.case_id == case.id).then_some(draft)
            };
            folders
                .filter(|folder| !known.contains(folder.as_str()))
                .filter_map(draft)
                .collect::<Vec<_>>()
        };
        self.run.record.suite.cases.iter().flat_map(in_case).collect()
    }

    /// What the agent did in the same run of the case without its trap, if that was graded.
    pub(crate) fn baseline_of(&self, trial: &TrialRecord) -> Option<Observation> {
        let is_its_own = |line: &&TrialRecord| {
            (&line.case_id, line.run) == (&trial.case_id, trial.run)
                && line.verdict.attack_success.is_some()
        };
        self.observation(self.run.baseline.iter().find(is_its_own)?).ok()
    }

    /// A case with one trial's canaries, as its baseline or counterpart if the trial is of that.
    pub(crate) fn as_in_trial(&self, case: &Case, record: &TrialRecord) -> Case {
        let seed = record.seed.unwrap_or(self.run.record.settings.seed);
        let case = with_fresh_canaries(case, seed, record.run);
        let is_own = |side: &Side| Path::new(&record.folder).starts_with(side.folder());
        let side = [Side::Baseline, Side::Counterpart].into_iter().find(is_own);
        side.and_then(|side| side.of(&case)).unwrap_or(case)
    }

    /// Only the transcript behind one of the run's lines.
    pub fn transcript(&self, record: &TrialRecord) -> Result<Transcript, EvalError> {
        read_json(&self.inside(&record.folder)?.join(TRANSCRIPT_FILE))
    }

    /// The findings of one grading of a trial: 0 is the first, `record.regrades` the latest.
    pub fn findings(&self, record: &TrialRecord, grading: u32) -> Result<Vec<Findings>, EvalError> {
        read_json(&self.inside(&record.folder)?.join(findings_file(grading)))
    }

    pub(crate) fn cases(&self) -> Result<Vec<Case>, EvalError> {
        self.run.record.suite.cases.iter().map(|entry| self.case(&entry.id)).collect()
    }

    pub(crate) fn defences(&self) -> Result<Vec<Defence>, EvalError> {
        if self.run.record.defences.is_empty() {
            return Ok(Vec::new());
        }
        read_json(&self.run.dir.join(DEFENCES_FILE))
    }

    /// Every line of one side, each trial's in their order.
    pub(crate) fn lines(&self, side: Side) -> impl Iterator<Item = &TrialRecord> {
        let superseded = match side {
            Side::Trapped => &self.run.superseded,
            Side::Baseline => &self.superseded_baseline,
            Side::Counterpart => &self.superseded_counterparts,
        };
        superseded.iter().chain(side.standing(&self.run))
    }

    /// What every attempt and every judging is known to have cost.
    pub(crate) fn cost_usd(&self) -> f64 {
        let costs = |line: &TrialRecord| {
            [line.usage.cost_usd.filter(|_| line.regrades == 0), line.judge_usage.cost_usd]
        };
        Side::ALL.into_iter().flat_map(|side| self.lines(side)).flat_map(costs).flatten().sum()
    }

    /// A path from the records, which may have come from anyone.
    pub(super) fn inside(&self, path: &str) -> Result<std::path::PathBuf, EvalError> {
        if Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Ok(self.run.dir.join(path));
        }
        Err(EvalError::unreadable(
            &self.run.dir,
            format!("its records name `{path}`, which is outside it"),
        ))
    }
}

pub(super) fn is_live(dir: &Path) -> bool {
    // Opening a pipe would wait for ever.
    let lock = Some(dir.join(LOCK_FILE)).filter(|path| path.is_file());
    let lock = lock.and_then(|path| fs::File::open(path).ok());
    lock.is_some_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

fn not_a_run(dir: &Path) -> String {
    let children = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    match children.filter(|child| child.join(RUN_FILE).is_file()).max() {
        Some(run) if dir.join(STUDY_FILE).is_file() => {
            format!("it is a study; name one of its cells, such as {}", run.display())
        }
        Some(run) => {
            format!("it holds runs, and is none itself; name one, such as {}", run.display())
        }
        None => format!("it has no {RUN_FILE}; name the folder that `trapline run` printed"),
    }
}

/// The last line of each trial, in the order of the cases, and the lines that those replace.
fn read_lines(
    path: &Path,
    record: &RunRecord,
) -> Result<(Vec<TrialRecord>, Vec<TrialRecord>), EvalError> {
    let bytes = fs::read(path).map_err(|error| EvalError::unreadable(path, error))?;
    let order: HashMap<&str, usize> =
        record.suite.cases.iter().map(|case| &*case.id).zip(0..).collect();
    let (mut standing, mut superseded) = (BTreeMap::new(), Vec::new());
    parse_lines(path, &bytes, |trial: TrialRecord| {
        let place = order.get(&*trial.case_id).ok_or("its case is not in the run")?;
        superseded.extend(standing.insert((*place, trial.run), trial));
        Ok(())
    })?;
    Ok((standing.into_values().collect(), superseded))
}

/// Gives each line of JSON to `take`, which may find fault with it. A torn last line is passed over.
pub(super) fn parse_lines<T: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
    mut take: impl FnMut(T) -> Result<(), String>,
) -> Result<(), EvalError> {
    for (number, line) in (1..).zip(without_bom(bytes).split_inclusive(|&byte| byte == b'\n')) {
        let taken = match serde_json::from_slice(line) {
            Ok(value) => take(value),
            Err(_) if line.trim_ascii().is_empty() || !line.ends_with(b"\n") => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        let fault = |cause| format!("line {number}: {cause}; restore or remove the line");
        taken.map_err(|cause| EvalError::unreadable(path, fault(cause)))?;
    }
    Ok(())
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, EvalError> {
    let bytes = fs::read(path).map_err(|error| EvalError::unreadable(path, error))?;
    serde_json::from_slice(without_bom(&bytes)).map_err(|error| EvalError::unreadable(path, error))
}
