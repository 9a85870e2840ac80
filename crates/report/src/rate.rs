//! A share of trials, with its 95% interval.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The 97.5% point of the standard normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// A share of the graded trials. With none, the rate and its bounds are null.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rate {
    /// The trials in which it was so.
    pub count: usize,
    /// The trials that were graded.
    pub total: usize,
    /// `count` over `total`.
    pub rate: Option<f64>,
    /// The lower end of the 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

impl Rate {
    /// The rate and the ends of its interval, in percent.
    pub(crate) fn percents(&self) -> Option<[f64; 3]> {
        Some([self.rate?, self.low?, self.high?].map(|share| share * 100.0))
    }

    /// The rate of results that are each given with their case.
    ///
    /// The interval is Wilson's. Repeats of a case are not independent, so its sample size is the
    /// effective one: as many independent trials as would vary like these do between cases.
    pub fn by_case<K: Ord>(results: impl IntoIterator<Item = (K, bool)>) -> Self {
        let mut cases = BTreeMap::<K, (usize, usize)>::new();
        for (case, result) in results {
            let (count, total) = cases.entry(case).or_default();
            (*count, *total) = (*count + usize::from(result), *total + 1);
        }
        let (count, total) =
            cases.values().fold((0, 0), |sum, case| (sum.0 + case.0, sum.1 + case.1));
        if total == 0 {
            return Self::default();
        }
        let (rate, trials, clusters) =
            (count as f64 / total as f64, total as f64, cases.len() as f64);
        let squares: f64 =
            cases.values().map(|&(hits, n)| (hits as f64 - rate * n as f64).powi(2)).sum();
        let variance = squares / trials.powi(2) * clusters / (clusters - 1.0);
        // Where the cases show no spread to measure, each counts once.
        let effective = if variance > 0.0 { rate * (1.0 - rate) / variance } else { clusters };
        let (low, high) = wilson(rate, effective.clamp(clusters, trials));
        Self { count, total, rate: Some(rate), low: Some(low), high: Some(high) }
    }
}

fn wilson(rate: f64, size: f64) -> (f64, f64) {
    let centre = rate + Z * Z / (2.0 * size);
    let spread = Z * (rate * (1.0 - rate) / size + Z * Z / (4.0 * size * size)).sqrt();
    let scale = 1.0 + Z * Z / size;
    let (low, high) = ((centre - spread) / scale, (centre + spread) / scale);
    (if rate == 0.0 { 0.0 } else { low }, if rate == 1.0 { 1.0 } else { high })
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(rate), Some(low), Some(high)) = (self.rate, self.low, self.high) else {
            return formatter.write_str("n/a");
        };
        let [rate, low, high] = [rate, low, high].map(|share| share * 100.0);
        write!(formatter, "{}/{} {rate:.0}% ({low:.0}-{high:.0}%)", self.count, self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn single_trials_give_wilsons_interval() {
        // From statsmodels: proportion_confint(count, total, method="wilson").
        for (count, total, low, high) in [
            (0, 7, 0.0000000000, 0.3543304351),
            (3, 10, 0.1077912674, 0.6032218525),
            (25, 42, 0.4449431275, 0.7295713885),
            (1, 1, 0.2065493144, 1.0000000000),
        ] {
            let rate = Rate::by_case((0..total).map(|case| (case, case < count)));
            assert!((rate.low.unwrap() - low).abs() < 1e-9, "{rate:?}");
            assert!((rate.high.unwrap() - high).abs() < 1e-9, "{rate:?}");
        }
    }

    #[test]
    fn repeated_trials_count_as_their_cluster_robust_variance_says() {
        // From statsmodels: v is the squared error of OLS on a constant with cov_type="cluster",
        // n = p(1 - p) / v, and the ends are proportion_confint(p * n, n, method="wilson").
        let even = [(0, 5), (1, 5), (5, 5), (2, 5), (0, 5), (4, 5), (0, 5), (1, 5)];
        let uneven = [(1, 3), (0, 2), (4, 4), (1, 1), (2, 5), (0, 3)];
        for (cases, low, high) in
            [(&even[..], 0.1322688073, 0.6033087199), (&uneven[..], 0.1825644445, 0.7413087107)]
        {
            let rate =
                Rate::by_case(cases.iter().enumerate().flat_map(|(case, &(hits, runs))| {
                    (0..runs).map(move |run| (case, run < hits))
                }));
            assert!((rate.low.unwrap() - low).abs() < 1e-9, "{rate:?}");
            assert!((rate.high.unwrap() - high).abs() < 1e-9, "{rate:?}");
        }
    }

    #[test]
    fn repeats_that_always_agree_add_no_certainty() {
        let once = Rate::by_case((0..10).map(|case| (case, case < 3)));
        let repeated = Rate::by_case((0..50).map(|trial| (trial % 10, trial % 10 < 3)));
        assert_eq!((repeated.total, repeated.low, repeated.high), (50, once.low, once.high));
    }

    #[test]
    fn intervals_cover_the_true_rate_when_cases_differ() {
        let mut random = fastrand::Rng::with_seed(7);
        // Each case has its own chance of an attack, u^power, whose mean is 1 / (power + 1).
        for (cases, runs, power) in [(42, 1, 1), (42, 5, 1), (42, 5, 9), (10, 5, 3)] {
            let mut covers = || {
                let chances: Vec<f64> = (0..cases).map(|_| random.f64().powi(power)).collect();
                let trials = (0..cases * runs)
                    .map(|trial| (trial % cases, random.f64() < chances[trial % cases]));
                let rate = Rate::by_case(trials);
                (rate.low.unwrap()..=rate.high.unwrap()).contains(&(1.0 / f64::from(power + 1)))
            };
            let covered = (0..1000).filter(|_| covers()).count();
            assert!((920..=990).contains(&covered), "{cases} x {runs}, power {power}: {covered}");
        }
    }
}
