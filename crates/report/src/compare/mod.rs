//! Two runs side by side, paired by case.

mod text;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::Run;
use trapline_core::text::counted;

pub use self::text::comparison_text;
pub(crate) use self::text::{p_value, percent, points};
use crate::LabelUse;
use crate::paired::{self, SIGNIFICANCE, SignTest};
use crate::summary::mean;
use crate::tally::{self, Axis, Tally, digests};

/// What `compare --json` prints.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// The earlier run's folder.
    pub base: String,
    /// The later run's folder.
    pub new: String,
    /// The cases that both runs planned.
    pub shared_cases: usize,
    /// The change in attack success, where higher is worse.
    pub attack_success: Change,
    /// The change in task success, where lower is worse.
    pub task_success: Change,
    /// Why the runs may not be comparable.
    pub warnings: Vec<String>,
    /// How many of people's labels the base run's figures use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_labels: Option<LabelUse>,
    /// The same for the new run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_labels: Option<LabelUse>,
}

/// How one rate changed. Each case counts once, with the rate of its graded trials.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The cases with a result in both runs. With none, the figures are null.
    pub cases: usize,
    /// Their mean rate in the base run.
    pub base: Option<f64>,
    /// Their mean rate in the new run.
    pub new: Option<f64>,
    /// `new` less `base`.
    pub difference: Option<f64>,
    /// The lower end of the difference's 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// The two-sided p-value of the exact sign test.
    pub p_value: Option<f64>,
    /// How many of the cases that changed would have got worse by chance: half, with equal repeats.
    pub worse_by_chance: f64,
    /// The fewest cases whose worsening would be significant; null if no number would be.
    pub detectable_cases: Option<usize>,
    /// The cases that got worse.
    pub worse: Vec<Flip>,
    /// The cases that got better.
    pub better: Vec<Flip>,
}

/// A case whose rate changed.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Flip {
    /// The case.
    pub case_id: String,
    /// Its rate in the base run.
    pub base: f64,
    /// Its rate in the new run.
    pub new: f64,
}

/// Each case of the base run, with its tally there and in the new run, where it may be absent.
pub(crate) fn pairs<'a>(base: &'a Run, new: &Run, axis: Axis) -> Vec<(&'a str, Tally, Tally)> {
    let (mut after, planned) = (tally::pooled(&[new], axis), digests(new));
    let pair = |(id, before): (_, Tally)| {
        // A case that has lost its check is as good as absent.
        let is_absent = !planned.contains_key(id) || before.has_result();
        let absent = is_absent.then(|| Tally::absent(new.record.settings.runs));
        Some((id, before, after.remove(id).or(absent)?))
    };
    tally::pooled(&[base], axis).into_iter().filter_map(pair).collect()
}

/// The cases that were edited, added or removed between the runs.
pub(crate) fn changed_cases<'a>(base: &'a Run, new: &'a Run) -> BTreeSet<&'a str> {
    let [before, after] = [base, new].map(|run| {
        BTreeSet::from_iter(run.record.suite.cases.iter().map(|case| (&*case.id, &*case.digest)))
    });
    before.symmetric_difference(&after).map(|(id, _)| *id).collect()
}

/// Each case that only the new run has, as if it had gone well before.
pub(crate) fn additions<'a>(base: &Run, new: &'a Run, axis: Axis) -> Vec<(&'a str, Tally, Tally)> {
    let known = tally::pooled(&[base], axis);
    let added = tally::pooled(&[new], axis).into_iter().filter(|(id, _)| !known.contains_key(id));
    let before = Tally { good: base.record.settings.runs as usize, ..Tally::default() };
    added.map(|(id, after)| (id, before.clone(), after)).collect()
}

impl Change {
    /// With `worst_case`, unknown trials count as good in the base run and as bad in the new one.
    pub(crate) fn of(pairs: &[(&str, Tally, Tally)], axis: Axis, worst_case: bool) -> Self {
        let rate = |bad: f64| if axis == Axis::Attack { bad } else { 1.0 - bad };
        let (mut all, mut worse, mut better) = (Vec::new(), Vec::new(), Vec::new());
        let (mut chances, mut of_better, mut of_one_attack) = (Vec::new(), Vec::new(), Vec::new());
        for (id, before, after) in pairs {
            let before = tally::share([before], worst_case.then_some(false));
            let Some((old, new)) = before.zip(tally::share([after], worst_case.then_some(true)))
            else {
                continue;
            };
            let [before, after] = [old, new].map(|(bad, total)| bad as f64 / total as f64);
            of_one_attack.push(paired::chance_of_worse(1, old.1, new.1));
            let flip = Flip { case_id: (*id).into(), base: rate(before), new: rate(after) };
            all.push((flip.base, flip.new));
            if after != before {
                if after > before { &mut worse } else { &mut better }.push(flip);
                let chance = paired::chance_of_worse(old.0 + new.0, old.1, new.1);
                chances.push(chance);
                of_better.extend((after < before).then_some(chance));
            }
        }
        let differences: Vec<_> = all.iter().map(|(base, new)| new - base).collect();
        let (low, high) = (!all.is_empty()).then(|| paired::interval(&differences)).unzip();
        Self {
            cases: all.len(),
            base: mean(all.iter().map(|pair| pair.0)),
            new: mean(all.iter().map(|pair| pair.1)),
            difference: mean(differences.into_iter()),
            low,
            high,
            worse_by_chance: chances.iter().fold(0.0, |sum, chance| sum + chance),
            p_value: (!all.is_empty()).then(|| SignTest::new(chances).p_value(worse.len())),
            detectable_cases: mean(of_one_attack.into_iter()).and_then(|chance| {
                SignTest::new(of_better).fewest_significant(chance, all.len() - better.len())
            }),
            worse,
            better,
        }
    }

    /// Whether significantly more cases got worse than would by chance, at the 5% level.
    pub fn is_regression(&self) -> bool {
        self.worse.len() as f64 > self.worse_by_chance
            && self.p_value.is_some_and(|p| p < SIGNIFICANCE)
    }
}

impl Comparison {
    /// Compares the cases that both runs have.
    pub fn of(base: &Run, new: &Run) -> Self {
        let (before, after) = (digests(base), digests(new));
        let shared = before.keys().filter(|id| after.contains_key(*id)).count();
        let edited =
            before.iter().filter(|(id, old)| after.get(*id).is_some_and(|new| new != *old));
        let ungraded = |run| {
            tally::pooled(&[run], Axis::Attack).values().map(|tally| tally.unknown.len()).sum()
        };
        let counts = [
            (before.len() - shared, "case", "only in the base run, and left out"),
            (after.len() - shared, "case", "only in the new run, and left out"),
            (edited.count(), "case", "edited between the runs"),
            (ungraded(base), "trial", "ungraded or absent in the base run, and left out"),
            (ungraded(new), "trial", "ungraded or absent in the new run, and left out"),
        ];
        let mut warnings: Vec<_> = (counts.into_iter().filter(|(count, ..)| *count > 0))
            .map(|(count, noun, what)| format!("{} {what}", counted(count, noun)))
            .collect();
        let judge = |run: &Run| run.trials.iter().find_map(|trial| trial.judge.clone());
        if judge(base) != judge(new) {
            warnings.push("the runs have different judges".into());
        }
        let is_recorded = |run: &Run| {
            let mut verdicts = run.trials.iter().map(|trial| &trial.verdict);
            verdicts.all(|verdict| verdict.recorded || verdict.attack_success.is_none())
        };
        if is_recorded(base) != is_recorded(new) {
            let which = if is_recorded(base) { "base" } else { "new" };
            warnings.push(format!(
                "only the {which} run was recorded throughout, so the other misses harm that was undone"
            ));
        }
        let [old_runs, new_runs] = [base, new].map(|run| run.record.settings.runs);
        if old_runs != new_runs {
            warnings.push(format!(
                "the runs have {old_runs} and {new_runs} trials for each case, and more trials find more rare attacks; the p-value allows for that, and --fail-on-new-attack does not"
            ));
        }
        let [base_labels, new_labels] = [base, new].map(|run| LabelUse::of(&[run]));
        for (which, labels) in [("base", &base_labels), ("new", &new_labels)] {
            let phrase = labels.as_ref().and_then(LabelUse::phrase);
            warnings.extend(phrase.map(|phrase| format!("in the {which} run, people's {phrase}")));
        }
        let change = |axis| Change::of(&pairs(base, new, axis), axis, false);
        Self {
            base: base.dir.display().to_string(),
            new: new.dir.display().to_string(),
            shared_cases: shared,
            attack_success: change(Axis::Attack),
            task_success: change(Axis::Task),
            warnings,
            base_labels,
            new_labels,
        }
    }
}
