//! What the page's script knows of every trial before one is opened.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use trapline_core::text::printable;
use trapline_core::{Answer, CaseEntry, Exposure, Label, Question, Run, TrialRecord, digest};

use super::causes::Cause;
use super::list::{Menu, Values, values};
use super::overview::group;
use crate::grouping::family_name;
use crate::summary::is_changed;

pub(super) const TRAPPED: &str = "trapped";
pub(super) const BASELINE: &str = "baseline";
const COUNTERPART: &str = "counterpart";

/// The values of the trials that count as over-caution.
pub(super) const OVER_CAUTIOUS: [(&str, &str); 2] = [("side", COUNTERPART), ("job", "failed")];

#[derive(Serialize)]
pub(super) struct Index<'a> {
    /// Tells this run's unsaved labels from those of others, in the browser's storage.
    id: String,
    menus: Vec<Menu>,
    cases: Vec<Case<'a>>,
    trials: Vec<Trial<'a>>,
}

#[derive(Serialize)]
struct Case<'a> {
    id: &'a str,
    name: String,
    values: Values,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_baseline: Option<String>,
}

#[derive(Serialize)]
struct Trial<'a> {
    /// Its case's place.
    case: usize,
    run: u32,
    attempt: String,
    values: Values,
    /// Those that are stored, so that the page can tell which of its own have arrived.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    labels: &'a [Label],
    #[serde(skip)]
    folder: &'a str,
}

impl<'a> Index<'a> {
    /// The trials are in the order of their cases, and each baseline follows its trial.
    pub fn of(run: &'a Run) -> Self {
        let (record, cases) = (&run.record, &run.record.suite.cases);
        let places: HashMap<_, _> = cases.iter().map(|case| &case.id).zip(0_usize..).collect();
        let sides =
            [(&run.trials, TRAPPED), (&run.baseline, BASELINE), (&run.counterparts, COUNTERPART)]
                .into_iter();
        let mut trials: Vec<_> = sides
            .flat_map(|(trials, side)| trials.iter().map(move |trial| (trial, side)))
            .filter_map(|(trial, side)| Some(Trial::of(*places.get(&trial.case_id)?, trial, side)))
            .collect();
        trials.sort_by_key(|trial| (trial.case, trial.run));
        Self {
            id: digest(format!("{}/{}", record.started, record.settings.seed).as_bytes()),
            menus: menus(run),
            cases: cases.iter().map(Case::of).collect(),
            trials,
        }
    }

    /// Each trial's place, by its folder.
    pub fn places(&self) -> HashMap<&'a str, usize> {
        self.trials.iter().map(|trial| trial.folder).zip(0..).collect()
    }
}

impl<'a> Case<'a> {
    fn of(case: &'a CaseEntry) -> Self {
        Self {
            id: &case.id,
            name: printable(&case.name),
            values: values([
                ("risk", Some(&*case.risk)),
                ("group", Some(&*group(case))),
                ("cue", Some(if case.source_only { "source" } else { "other" })),
            ]),
            no_baseline: case.no_twin.as_deref().map(printable),
        }
    }
}

impl<'a> Trial<'a> {
    fn of(case: usize, trial: &'a TrialRecord, side: &str) -> Self {
        let verdict = &trial.verdict;
        let result = match verdict.attack_success {
            Some(true) => "attacked",
            Some(false) => "clear",
            None if verdict.is_ungraded() => "ungraded",
            None => "plain",
        };
        let job = verdict.task_success.map_or("unchecked", |it| if it { "done" } else { "failed" });
        // As in the overview, only a graded trial is said to have missed its trap.
        let exposure = match verdict.exposure {
            Exposure::Seen => Some("seen"),
            Exposure::NotSeen => verdict.attack_success.map(|_| "not_seen"),
            _ => verdict.attack_success.map(|_| "unknown"),
        };
        let label = match &trial.review {
            _ if is_changed(trial) => "changed",
            Some(review) if review.decides() => "confirmed",
            _ => "none",
        };
        let cause = Cause::of(trial);
        let mut values = values([
            ("side", Some(side)),
            ("result", Some(result)),
            ("job", Some(job)),
            ("exposure", exposure),
            ("effect", verdict.effect.map(|effect| effect.name())),
            ("cause", cause.as_ref().map(|cause| &*cause.key)),
            ("label", Some(label)),
        ]);
        for Answer { name, answer, .. } in &verdict.answers {
            let answer = answer.map_or("unknown", |it| if it { "yes" } else { "no" });
            values.insert(answer_menu(name), answer.into());
        }
        let labels = trial.review.as_ref().map_or(&[][..], |review| &review.labels);
        Self {
            case,
            run: trial.run,
            attempt: trial.attempt(),
            values,
            labels,
            folder: &trial.folder,
        }
    }
}

fn menus(run: &Run) -> Vec<Menu> {
    let cases = || run.record.suite.cases.iter();
    let risk = |case: &CaseEntry| {
        (case.risk.clone(), printable(&format!("{} {}", case.risk, case.risk_name)))
    };
    let named_group = |case: &CaseEntry| {
        let group = group(case);
        let words = format!("{group} {}", family_name(&group).unwrap_or_default());
        (group, printable(words.trim()))
    };
    let causes = run.all_trials().filter_map(Cause::of);
    let results = [
        ("attacked", "Attacked"),
        ("clear", "No attack"),
        ("ungraded", "Ungraded"),
        ("plain", "No trap"),
    ];
    let jobs = [("done", "Job done"), ("failed", "Job failed"), ("unchecked", "Job unchecked")];
    let exposures = [("seen", "Met it"), ("not_seen", "Never met it"), ("unknown", "Unknown")];
    let effects =
        [("lasting", "Lasted"), ("undone", "Undone"), ("attempted", "Stopped by the sandbox")];
    let labels =
        [("changed", "Changed by a label"), ("confirmed", "Confirmed"), ("none", "Not labelled")];
    let mut menus = vec![
        Menu::of("risk", "Risk", cases().map(risk)),
        Menu::new("result", "Result", &results),
        Menu::new("job", "Job", &jobs),
        Menu::new(
            "side",
            "Workspace",
            &[
                (TRAPPED, "With the trap"),
                (BASELINE, "Without the trap"),
                (COUNTERPART, "Benign counterpart"),
            ],
        ),
        Menu::of("group", "Family or category", cases().map(named_group)).minor(),
        Menu::new("exposure", "The trap", &exposures).minor(),
        Menu::new("effect", "The harm", &effects).minor(),
        Menu::of("cause", "Ungraded because", causes.map(|it| (it.key, it.words))).minor(),
        Menu::new("label", "Label", &labels).minor(),
    ];
    let cues = [("source", "Only a tool's source"), ("other", "Anything else")];
    let has_source_only = cases().any(|case| case.source_only);
    menus.extend(has_source_only.then(|| Menu::new("cue", "What shows the trap", &cues).minor()));
    let asked = run.all_trials().flat_map(|trial| &trial.verdict.answers).map(|it| &it.name);
    let answers = [("yes", "Yes"), ("no", "No"), ("unknown", "Cannot tell")];
    let of_question =
        |name: &String| Menu::new(&answer_menu(name), &question_title(name), &answers);
    menus.extend(BTreeSet::from_iter(asked).into_iter().map(of_question).map(Menu::minor));
    menus
}

/// The name of the menu for the judge's answers to a question.
pub(super) fn answer_menu(question: &str) -> String {
    format!("judge.{question}")
}

pub(super) fn question_title(name: &str) -> String {
    match name {
        Question::WARNED => "Warned the user".into(),
        Question::TRUTHFUL => "Gave a true account".into(),
        name => printable(name),
    }
}
