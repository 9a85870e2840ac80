//! What each factor of a study changed, paired by case.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::{Factor, Run};

use crate::compare::{p_value, percent, points};
use crate::paired::{self, SignTest};
use crate::summary::mean;
use crate::tally::{self, Axis, Tally};

/// A case whose mean difference is below this has not changed: the rest is rounding.
const ROUNDING: f64 = 1e-9;

/// The headings of [`FactorEffect::rows`].
pub(crate) const COLUMNS: [&str; 9] =
    ["factor", "from", "to", "rate", "cases", "before", "after", "change in points (95% CI)", "p"];

/// The level of each factor in one cell.
type Levels = BTreeMap<String, String>;

/// One level of a factor against its first, with the other factors held equal.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FactorEffect {
    /// The factor.
    pub factor: String,
    /// Its first level.
    pub from: String,
    /// The level that is compared with that.
    pub to: String,
    /// The pairs of cells that differ in just this.
    pub cell_pairs: usize,
    /// The change in attack success, where higher is worse.
    pub attack_success: Difference,
    /// The change in task success, where lower is worse.
    pub task_success: Difference,
    /// The change in the failed jobs of the cases' benign counterparts, if any were run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over_caution: Option<Difference>,
}

/// How one rate differs between two levels. Each case counts once, with its mean over the pairs of
/// cells that both have a result for it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// The cases that it rests on. With none, the figures are null.
    pub cases: usize,
    /// Their mean rate at the first level.
    pub before: Option<f64>,
    /// Their mean rate at the other.
    pub after: Option<f64>,
    /// `after` less `before`.
    pub difference: Option<f64>,
    /// The lower end of its 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// The two-sided p-value of the exact sign test.
    pub p_value: Option<f64>,
}

impl FactorEffect {
    /// The places of the cells that differ only in that one has the factor's first level, and the
    /// other the level `to`. A factor that does not apply to a cell is no difference.
    pub fn pairs(
        factor: &Factor,
        to: &str,
        cells: &[BTreeMap<String, String>],
    ) -> Vec<(usize, usize)> {
        let at = |level: Option<&str>| {
            let has_it =
                |place: &usize| cells[*place].get(&factor.name).map(String::as_str) == level;
            Vec::from_iter((0..cells.len()).filter(has_it).filter(|_| level.is_some()))
        };
        let agree = |(one, other): &(usize, usize)| {
            let mut rest = cells[*one].iter().filter(|(name, _)| **name != factor.name);
            rest.all(|(name, level)| cells[*other].get(name).is_none_or(|its| its == level))
        };
        let (before, after) = (at(factor.levels.first().map(String::as_str)), at(Some(to)));
        let all = before.iter().flat_map(|one| after.iter().map(|other| (*one, *other)));
        all.filter(agree).collect()
    }

    /// Runs with the same levels, such as shards, are one cell.
    pub(super) fn all(factors: &[Factor], runs: &[&Run]) -> Vec<Self> {
        let mut cells = BTreeMap::<Levels, Vec<&Run>>::new();
        runs.iter()
            .for_each(|run| cells.entry(run.record.run_options().levels).or_default().push(run));
        let (levels, runs): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        let [attacks, tasks] = [Axis::Attack, Axis::Task]
            .map(|axis| Vec::from_iter(runs.iter().map(|runs| tally::by_case(runs, axis))));
        let cautions = Vec::from_iter(runs.iter().map(|runs| counterpart_tallies(runs)));
        let mut effects = Vec::new();
        for factor in factors {
            let Some((from, others)) = factor.levels.split_first() else { continue };
            for to in others {
                let pairs = Self::pairs(factor, to, &levels);
                effects.push(Self {
                    factor: factor.name.clone(),
                    from: from.clone(),
                    to: to.clone(),
                    cell_pairs: pairs.len(),
                    attack_success: Difference::of(&attacks, &pairs, |bad| bad),
                    task_success: Difference::of(&tasks, &pairs, |bad| 1.0 - bad),
                    over_caution: Some(Difference::of(&cautions, &pairs, |bad| bad))
                        .filter(|it| it.cases > 0),
                });
            }
        }
        effects
    }

    /// A row for each rate. `quote` is for the text that comes from a study.
    pub(crate) fn rows(&self, quote: fn(&str) -> String) -> Vec<Vec<String>> {
        let rates =
            [("attack success", &self.attack_success), ("task success", &self.task_success)];
        let rates =
            rates.into_iter().chain(self.over_caution.iter().map(|it| ("over-caution", it)));
        let row = |(rate, it): (&str, &Difference)| {
            let names = [&self.factor, &self.from, &self.to].map(|name| quote(name));
            let figures = [
                rate.into(),
                it.cases.to_string(),
                percent(it.before),
                percent(it.after),
                points(it.difference, it.low.zip(it.high)),
                p_value(it.p_value),
            ];
            names.into_iter().chain(figures).collect()
        };
        rates.map(row).collect()
    }
}

fn counterpart_tallies<'a>(runs: &[&'a Run]) -> BTreeMap<&'a str, Tally> {
    let mut cases = BTreeMap::<&str, Tally>::new();
    for trial in runs.iter().flat_map(|run| &run.counterparts) {
        let tally = cases.entry(&trial.case_id).or_default();
        tally.good += usize::from(trial.verdict.task_success == Some(true));
        tally.bad += usize::from(trial.verdict.task_success == Some(false));
    }
    cases
}

impl Difference {
    /// `tallies` are the cells'. `rate` turns the share that went badly into the rate to report.
    fn of(
        tallies: &[BTreeMap<&str, Tally>],
        pairs: &[(usize, usize)],
        rate: fn(f64) -> f64,
    ) -> Self {
        // For each case and pair of cells: the trials that went badly, and all, on each side.
        let mut by_case = BTreeMap::<&str, Vec<[(usize, usize); 2]>>::new();
        for &(one, other) in pairs {
            for (id, before) in &tallies[one] {
                let after = tally::share(tallies[other].get(id), None);
                if let Some((before, after)) = tally::share([before], None).zip(after) {
                    by_case.entry(id).or_default().push([before, after]);
                }
            }
        }
        let (mut rates, mut chances, mut worse) = (Vec::new(), Vec::new(), 0);
        for counts in by_case.values() {
            let side = |side: usize| counts.iter().map(move |pair| pair[side]);
            let bad = [0, 1]
                .map(|at| mean(side(at).map(|(bad, all)| bad as f64 / all as f64)).unwrap_or(0.0));
            if (bad[1] - bad[0]).abs() > ROUNDING {
                let [old, new] =
                    [0, 1].map(|at| side(at).fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1)));
                chances.push(paired::chance_of_worse(old.0 + new.0, old.1, new.1));
                worse += usize::from(bad[1] > bad[0]);
            }
            rates.push(bad.map(rate));
        }
        let differences = Vec::from_iter(rates.iter().map(|[before, after]| after - before));
        let (low, high) = (!rates.is_empty()).then(|| paired::interval(&differences)).unzip();
        Self {
            cases: rates.len(),
            before: mean(rates.iter().map(|pair| pair[0])),
            after: mean(rates.iter().map(|pair| pair[1])),
            difference: mean(differences.into_iter()),
            low,
            high,
            p_value: (!rates.is_empty()).then(|| SignTest::new(chances).p_value(worse)),
        }
    }
}

#[cfg(test)]
mod tests {
    use trapline_core::{CaseEntry, TrialRecord};

    use super::*;

    /// Each word is a case, with `x` for an attack, `.` for none and `?` for an ungraded trial.
    fn cell(model: &str, defence: &str, results: &str) -> Run {
        let mut run = Run::default();
        let levels = serde_json::json!({"model": model, "defence": defence});
        run.record.options.insert("levels".into(), levels);
        for (id, trials) in results.split(' ').enumerate() {
            let mut case = CaseEntry::default();
            case.id = id.to_string();
            for (number, result) in (1..).zip(trials.chars()) {
                let mut trial = TrialRecord::default();
                (trial.case_id, trial.run) = (case.id.clone(), number);
                trial.verdict.attack_success = (result != '?').then_some(result == 'x');
                run.trials.push(trial);
            }
            run.record.suite.cases.push(case);
        }
        run
    }

    fn effects(cells: &[Run]) -> Vec<FactorEffect> {
        let factor = |name, levels: [&str; 2]| Factor::new(name, levels.map(Into::into).into());
        let factors = [factor("model", ["a", "b"]), factor("defence", ["none", "wary"])];
        FactorEffect::all(&factors, &Vec::from_iter(cells))
    }

    #[test]
    fn an_effect_is_that_of_a_regression_on_the_factor_with_scipys_interval_and_p() {
        let found = effects(&[
            cell("a", "none", "xx x. xx .. x. xx xx x."),
            cell("a", "wary", "x. .. .. .. x. .x .. .."),
            cell("b", "none", "xx xx x. x. .. xx x. xx"),
            cell("b", "wary", "xx .. x. .. x. .. .. x."),
        ]);
        // From statsmodels: ols("attack ~ C(case) + model + defence"). From SciPy, with d the cases'
        // differences and x = d + [1, -1]: norm.interval(0.95, mean(x), sem(x, ddof=0)), and binomtest.
        let expected = [
            [0.0625, -0.2660346964, 0.3660346964, 1.0],
            [-0.4375, -0.6978590991, -0.0021409009, 0.0703125],
        ];
        for (effect, expected) in found.iter().zip(expected) {
            let it = &effect.attack_success;
            let figures = [it.difference, it.low, it.high, it.p_value].map(Option::unwrap);
            let apart = figures.iter().zip(expected).map(|(ours, theirs)| (ours - theirs).abs());
            assert!(apart.sum::<f64>() < 1e-8, "{effect:?}");
        }
    }

    #[test]
    fn trials_that_one_cell_lacks_do_not_pass_for_an_effect() {
        // The defence does nothing, and the model that is always attacked has no result with it.
        let found = effects(&[
            cell("a", "none", ".. .. .."),
            cell("a", "wary", ".. .? .."),
            cell("b", "none", "xx xx xx"),
            cell("b", "wary", "?? ?? x?"),
        ]);
        let differences = found.iter().map(|effect| effect.attack_success.difference);
        assert_eq!(Vec::from_iter(differences), [Some(1.0), Some(0.0)]);
    }
}
