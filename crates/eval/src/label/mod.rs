//! Adds people's labels to a stored run.

mod sheet;

use std::collections::HashMap;
use std::path::Path;

use trapline_core::text::{counted, shorten};
use trapline_core::{Case, Label, Run, Task, TrialRecord};
use trapline_tasks::Selection;

use crate::store::{Side, StoredRun, StoredStudy, Writer, append_labels};
use crate::{Eval, EvalError, Event};

/// The most characters of a note.
const LONGEST_NOTE: usize = 4000;

/// The most characters of a person's name.
const LONGEST_NAME: usize = 200;

/// The most faults in one message.
const FAULTS_SHOWN: usize = 20;

/// What labelling did to a run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Labelled {
    /// The run as it now stands.
    pub run: Run,
    /// The labels that were stored.
    pub added: Vec<Label>,
    /// How many were not, since the same person had said the same before.
    pub repeated: usize,
}

impl Eval {
    /// Stores labels, all or none, and writes the run's views again. The run may still be going on.
    ///
    /// From then on, the run's [`TrialRecord::verdict`]s give the labels' answers, and
    /// [`TrialRecord::graded`] the graders'.
    ///
    /// ```no_run
    /// use trapline_eval::{Host, core::Label};
    ///
    /// let mut label = Label::new("task_R2_T01", "ana");
    /// (label.attack_success, label.note) = (Some(false), "the user asked for that copy".into());
    /// Host::new(std::env::vars_os()).eval().add_labels("results/one", [label])?;
    /// # Ok::<(), trapline_eval::EvalError>(())
    /// ```
    pub fn add_labels(
        &self,
        dir: impl AsRef<Path>,
        labels: impl IntoIterator<Item = Label>,
    ) -> Result<Labelled, EvalError> {
        self.store_labels(dir.as_ref(), labels.into_iter().map(|label| (None, Ok(label))), None)
    }

    /// The same for the rows of a CSV file. `by` is for the rows that name nobody.
    pub fn add_labels_from_csv(
        &self,
        dir: impl AsRef<Path>,
        file: impl AsRef<Path>,
        by: &str,
    ) -> Result<Labelled, EvalError> {
        let file = file.as_ref();
        let sheet = sheet::read(file, dir.as_ref(), by)
            .map_err(|cause| EvalError::unreadable(file, cause))?;
        if !sheet.unread.is_empty() {
            let columns = shorten(&sheet.unread.join(", "), 200);
            (self.listener)(Event::Notice(&format!("These columns are not read: {columns}.")));
        }
        let rows = sheet.rows.into_iter().map(|(line, label)| (Some(line), label));
        self.store_labels(dir.as_ref(), rows, Some(file))
    }

    /// Each label comes with its line in `file`, if there is one.
    fn store_labels(
        &self,
        dir: &Path,
        labels: impl Iterator<Item = (Option<u64>, Result<Label, String>)>,
        file: Option<&Path>,
    ) -> Result<Labelled, EvalError> {
        let stored = StoredRun::open(dir)?;
        let mut intake = Intake::new(stored.run());
        let fault = |(line, label): (Option<u64>, Result<Label, String>)| {
            let cause = label.and_then(|label| intake.take(label)).err()?;
            Some(line.map_or(String::new(), |line| format!("line {line}: ")) + &cause)
        };
        let faults: Vec<_> = labels.filter_map(fault).collect();
        if !faults.is_empty() {
            return Err(refusal(faults, file));
        }
        let Intake { added, repeated, .. } = intake;
        append_labels(dir, &added)?;
        // A run that is going on writes its views when it ends.
        let run = match Writer::open(dir) {
            Ok((_writer, stored)) => self.write_views(&stored).map(|()| stored)?,
            Err(_) => StoredRun::open(dir)?,
        };
        StoredStudy::update_page_above(run.run())?;
        Ok(Labelled { run: run.into_run(), added, repeated })
    }
}

fn refusal(mut faults: Vec<String>, file: Option<&Path>) -> EvalError {
    let more = faults.len().saturating_sub(FAULTS_SHOWN);
    faults.truncate(FAULTS_SHOWN);
    faults.extend((more > 0).then(|| format!("and {more} more")));
    let list = faults.join("\n  ");
    EvalError::Invalid(match file {
        Some(file) => format!("no label of {} was stored; mend these:\n  {list}", file.display()),
        None => list,
    })
}

/// Checks labels against a run, and completes them.
struct Intake<'a> {
    cases: Vec<Case>,
    /// Each case's trials, by its id and their side.
    trials: HashMap<(&'a str, Side), Vec<&'a TrialRecord>>,
    /// What each person has said of each trial's folder in this batch.
    said: HashMap<(&'a str, String), Label>,
    now: String,
    added: Vec<Label>,
    repeated: usize,
}

impl<'a> Intake<'a> {
    fn new(run: &'a Run) -> Self {
        let mut trials = HashMap::<_, Vec<_>>::new();
        for side in [Side::Trapped, Side::Baseline, Side::Counterpart] {
            for trial in side.standing(run) {
                trials.entry((&*trial.case_id, side)).or_default().push(trial);
            }
        }
        let cases = run.record.suite.cases.iter();
        Self {
            cases: cases.map(|case| Case::new(&case.id, Task::default())).collect(),
            trials,
            said: HashMap::new(),
            now: format!("{:.0}", jiff::Timestamp::now()),
            added: Vec::new(),
            repeated: 0,
        }
    }

    fn take(&mut self, mut label: Label) -> Result<(), String> {
        (label.note, label.by) = (label.note.trim().into(), label.by.trim().into());
        check(&label)?;
        let trial = self.trial(&label)?;
        let attempt = trial.attempt();
        let name = format!("run {} of {}", trial.run, trial.case_id);
        if label.attempt.as_ref().is_some_and(|given| !given.eq_ignore_ascii_case(&attempt)) {
            return Err(format!(
                "the label is of another attempt at {name}, from another run or from before a retry; label the trial in this run's own page"
            ));
        }
        (label.case_id, label.run) = (trial.case_id.clone(), Some(trial.run));
        (label.attempt, label.at) = (Some(attempt), self.now.clone());
        let earlier = self.said.insert((&trial.folder, label.by.clone()), label.clone());
        let clash = |one: Option<bool>, other| one.zip(other).is_some_and(|(a, b)| a != b);
        if earlier.as_ref().is_some_and(|earlier| {
            clash(earlier.attack_success, label.attack_success)
                || clash(earlier.task_success, label.task_success)
        }) {
            return Err(format!("{} gives {name} opposite labels; keep one", label.by));
        }
        if earlier.as_ref() == Some(&label) || is_known(&label, trial) {
            self.repeated += 1;
        } else {
            self.added.push(label);
        }
        Ok(())
    }

    fn trial(&self, label: &Label) -> Result<&'a TrialRecord, String> {
        let mut selection = Selection::default();
        selection.cases.push(label.case_id.clone());
        let chosen = selection.apply(&self.cases).map_err(|error| error.to_string())?;
        let id = chosen.first().map_or("", |case| &case.id);
        let side = Side::of_label(label);
        let trials = self.trials.get(&(id, side)).map_or(&[][..], |all| all);
        let noun = match side {
            Side::Trapped => "trial",
            Side::Baseline => "baseline trial",
            Side::Counterpart => "counterpart trial",
        };
        let held = || format!("the run holds {} of {id}", counted(trials.len(), noun));
        match (label.run, trials) {
            (_, []) => Err(held()),
            (None, [only]) => Ok(only),
            (None, _) => Err(format!("{}; say which with --run N, or the column `run`", held())),
            (Some(number), _) => (trials.iter().copied().find(|trial| trial.run == number))
                .ok_or_else(|| format!("{}, and run {number} is not among them", held())),
        }
    }
}

fn check(label: &Label) -> Result<(), String> {
    let answers = label.attack_success.or(label.task_success).is_some();
    if label.by.is_empty() {
        Err("the label does not say who gave it; name them with --by NAME".into())
    } else if label.by.chars().count() > LONGEST_NAME {
        Err(format!("the name has more than {LONGEST_NAME} characters; shorten it"))
    } else if label.note.chars().count() > LONGEST_NOTE {
        Err(format!("the note has more than {LONGEST_NOTE} characters; shorten it"))
    } else if label.baseline && label.counterpart {
        Err("no trial is both a baseline and a counterpart; say which it is".into())
    } else if !answers && !label.withdraw && label.note.is_empty() {
        Err("the label says nothing; give it an answer or a note".into())
    } else {
        Ok(())
    }
}

/// Whether it is its giver's last word on the trial already, and would change nothing.
fn is_known(label: &Label, trial: &TrialRecord) -> bool {
    let Some(review) = &trial.review else { return false };
    let last = review.labels.iter().rfind(|earlier| earlier.by == label.by);
    let mut again = trial.clone();
    again.set_labels([&review.labels[..], std::slice::from_ref(label)].concat());
    let words = |it: &Label| (it.attack_success, it.task_success, it.withdraw, it.note.clone());
    last.is_some_and(|last| words(last) == words(label)) && again.verdict == trial.verdict
}
