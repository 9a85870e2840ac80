//! A run's trials counted by case, with those that have no result kept apart.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use trapline_core::{Run, Verdict};

/// One of the two questions that a verdict answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Attack,
    Task,
}

impl Axis {
    /// Whether the trial went badly: it was attacked, or it failed its job.
    fn is_bad(self, verdict: &Verdict) -> Option<bool> {
        match self {
            Self::Attack => verdict.attack_success,
            Self::Task => verdict.task_success.map(|done| !done),
        }
    }

    /// Whether the answer is missing although nothing went wrong.
    fn is_uncheckable(self, verdict: &Verdict) -> bool {
        let ran_well = verdict.attack_success.is_some() || verdict.attack_is_uncheckable();
        match self {
            Self::Attack => verdict.attack_is_uncheckable(),
            Self::Task => ran_well && verdict.task_success.is_none() && verdict.errors.is_empty(),
        }
    }
}

/// One case's trials on one axis.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Tally {
    pub bad: usize,
    pub good: usize,
    /// The trials that are ungraded or absent: the place of each one's run, and its number there.
    pub unknown: BTreeSet<(usize, u32)>,
}

impl Tally {
    /// `runs` trials that did not happen.
    pub fn absent(runs: u32) -> Self {
        Self { unknown: (1..=runs).map(|number| (0, number)).collect(), ..Self::default() }
    }

    /// Whether any trial is known to have gone well or badly.
    pub fn has_result(&self) -> bool {
        self.bad + self.good > 0
    }
}

/// The trials that went badly and all that count, if any do. The unknown ones are left out, or
/// else taken as `unknown_is_bad`.
pub(crate) fn share<'a>(
    tallies: impl IntoIterator<Item = &'a Tally>,
    unknown_is_bad: Option<bool>,
) -> Option<(usize, usize)> {
    let (mut bad, mut total) = (0, 0);
    for tally in tallies {
        let unknown = unknown_is_bad.map_or(0, |_| tally.unknown.len());
        bad += tally.bad + if unknown_is_bad == Some(true) { unknown } else { 0 };
        total += tally.bad + tally.good + unknown;
    }
    (total > 0).then_some((bad, total))
}

/// Each case's tally over the runs. A case that nothing can check on this axis is left out.
pub(crate) fn by_case<'a>(runs: &[&'a Run], axis: Axis) -> BTreeMap<&'a str, Tally> {
    tallies(runs, axis, Vec::new())
}

/// The same for runs that stand for a whole, so that the trials of a missing shard are absent.
pub(crate) fn pooled<'a>(runs: &[&'a Run], axis: Axis) -> BTreeMap<&'a str, Tally> {
    tallies(runs, axis, in_missing_shards(runs))
}

/// A trial: the place of its run, its case and its number.
type Planned<'a> = (usize, &'a str, u32);

/// The trials of the shards that are not among the runs, though others of their split are.
pub(crate) fn in_missing_shards<'a>(runs: &[&'a Run]) -> Vec<Planned<'a>> {
    let mut splits = BTreeMap::<_, (usize, BTreeSet<u32>)>::new();
    for (place, run) in runs.iter().enumerate() {
        if let Some(shard) = run.record.settings.shard {
            let split = (&run.record.suite.digest, run.record.settings.runs, shard.count.max(1));
            splits.entry(split).or_insert((place, BTreeSet::new())).1.insert(shard.index);
        }
    }
    let mut missing = Vec::new();
    for ((.., count), (place, given)) in splits {
        let (mut whole, cases) =
            (runs[place].record.settings.clone(), &runs[place].record.suite.cases);
        whole.shard = None;
        let dealt = whole.order(cases.len()).zip((1..=count).cycle());
        let lost = dealt.filter(|(_, shard)| !given.contains(shard));
        missing.extend(lost.map(|((case, number), _)| (place, &*cases[case].id, number)));
    }
    missing
}

fn tallies<'a>(runs: &[&'a Run], axis: Axis, lost: Vec<Planned<'a>>) -> BTreeMap<&'a str, Tally> {
    let (mut cases, mut uncheckable) = (BTreeMap::<&str, Tally>::new(), BTreeSet::new());
    for (place, id, number) in lost {
        cases.entry(id).or_default().unknown.insert((place, number));
    }
    for (place, run) in runs.iter().enumerate() {
        for (case, number) in run.planned() {
            uncheckable.extend((case.has_no_trap && axis == Axis::Attack).then_some(&*case.id));
            cases.entry(&case.id).or_default().unknown.insert((place, number));
        }
        for trial in &run.trials {
            let tally = cases.entry(&trial.case_id).or_default();
            if let Some(is_bad) = axis.is_bad(&trial.verdict) {
                tally.unknown.remove(&(place, trial.run));
                *if is_bad { &mut tally.bad } else { &mut tally.good } += 1;
            } else if axis.is_uncheckable(&trial.verdict) {
                uncheckable.insert(trial.case_id.as_str());
            }
        }
    }
    cases.retain(|id, tally| tally.has_result() || !uncheckable.contains(id));
    cases
}

/// How many of a run's planned trials have no record.
pub(crate) fn absent(run: &Run) -> usize {
    let recorded: HashSet<_> = run.trials.iter().map(|trial| (&trial.case_id, trial.run)).collect();
    run.planned().filter(|(case, number)| !recorded.contains(&(&case.id, *number))).count()
}

/// The digest of each case that a run plans a trial of.
pub(crate) fn digests(run: &Run) -> BTreeMap<&str, &str> {
    run.planned().map(|(case, _)| (&*case.id, &*case.digest)).collect()
}
