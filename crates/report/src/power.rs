//! How many repeats it takes to detect a difference in attack success.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::Run;
use trapline_core::text::counted;

use crate::rate::Z;
use crate::summary::mean;
use crate::tally::{self, Axis};

/// The 80% point of the standard normal distribution.
const Z_OF_POWER: f64 = 0.841_621_233_572_914_3;

const MOST_REPEATS: usize = 100;
const MOST_CASES: usize = 1_000_000;

/// What holds if the cases' own rates are spread evenly from 0 to 1.
const EVEN_RATE: f64 = 0.5;
const EVEN_CORRELATION: f64 = 1.0 / 3.0;

/// What it takes for the 95% interval of a paired difference to leave out zero 80% of the time.
///
/// The difference is taken to remove the same share of every case's attacks. If it is larger than
/// the rate, it removes the same share of every case's safe trials.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Power {
    /// The difference in attack success, from 0 to 1.
    pub difference: f64,
    /// The cases.
    pub cases: usize,
    /// The fewest trials of each case in each run; null if 100 are too few.
    pub repeats: Option<usize>,
    /// If they are, the cases that it would take at 100 repeats.
    pub cases_needed: Option<usize>,
    /// The attack rate that is assumed: the earlier runs', or else a half.
    pub attack_rate: f64,
    /// How alike two trials of one case are assumed to be: as in the earlier runs, or else a third.
    pub correlation: f64,
}

impl Power {
    /// For `pairs` pairs of runs over the same cases: one for `compare`, and more in a study.
    ///
    /// ```
    /// let power = trapline_report::Power::of(0.2, 42, 1, &[]);
    /// assert_eq!(power.repeats, Some(3));
    /// ```
    pub fn of(difference: f64, cases: usize, pairs: usize, earlier: &[&Run]) -> Self {
        let (attack_rate, correlation) = spread(earlier);
        let mut power =
            Self { difference, cases, repeats: None, cases_needed: None, attack_rate, correlation };
        power.repeats = (1..=MOST_REPEATS).find(|repeats| power.suffices(cases, repeats * pairs));
        let is_enough = |cases: &usize| power.suffices(*cases, MOST_REPEATS * pairs);
        let cases_needed =
            power.repeats.is_none().then(|| (cases..MOST_CASES).find(is_enough)).flatten();
        Self { cases_needed, ..power }
    }

    /// By the normal approximation to [`paired::interval`](crate::paired::interval).
    fn suffices(&self, cases: usize, trials: usize) -> bool {
        let (difference, cases) = (self.difference, cases as f64);
        let rate =
            if difference <= self.attack_rate { self.attack_rate } else { 1.0 - self.attack_rate };
        let rate = rate.max(difference);
        let (between, kept) = (self.correlation * rate * (1.0 - rate), 1.0 - difference / rate);
        let square = rate * rate + between;
        let within = (rate - square) + (kept * rate - kept * kept * square);
        let variance = (1.0 - kept).powi(2) * between + within / trials as f64;

        let size = cases + 2.0;
        let centre = cases * difference / size;
        let mean_square = (cases * (variance + difference * difference) + 2.0) / size;
        let half_width = Z * ((mean_square - centre * centre) / size).sqrt();
        centre - half_width >= Z_OF_POWER * (cases * variance).sqrt() / size
    }
}

/// The attack rate of some runs, and the share of its variance that lies between cases.
fn spread(runs: &[&Run]) -> (f64, f64) {
    let tallies = runs.iter().flat_map(|run| tally::by_case(&[run], Axis::Attack).into_values());
    let counts = tallies.filter_map(|tally| tally::share([&tally], None));
    let counts = Vec::from_iter(counts.map(|(bad, all)| (bad as f64, all as f64)));
    let rate = mean(counts.iter().map(|(bad, all)| bad / all)).unwrap_or(EVEN_RATE);
    let repeated = counts.iter().filter(|(_, all)| *all > 1.0);
    let within = mean(repeated.map(|(bad, all)| bad * (all - bad) / (all * (all - 1.0))));
    let total = rate * (1.0 - rate);
    let correlation =
        within.filter(|_| total > 0.0).map(|within| (1.0 - within / total).clamp(0.0, 1.0));
    (rate, correlation.unwrap_or(EVEN_CORRELATION))
}

/// The advice alone, such as `--runs 3`.
impl fmt::Display for Power {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cases = counted(self.cases, "case");
        match (self.repeats, self.cases_needed) {
            (Some(repeats), _) => write!(formatter, "--runs {repeats}, with these {cases}"),
            (_, Some(needed)) => write!(
                formatter,
                "at least {needed} cases; with {cases}, even --runs {MOST_REPEATS} is too few"
            ),
            _ => write!(formatter, "out of reach with any number of cases"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Power;
    use crate::paired::interval;

    #[test]
    fn the_repeats_that_it_names_detect_the_difference_and_fewer_do_not() {
        let mut random = fastrand::Rng::with_seed(3);
        for (difference, cases) in [(0.2, 42), (0.1, 100), (0.15, 42), (0.3, 20), (0.06, 155)] {
            let mut detected = |runs: usize| {
                let found = (0..1500).filter(|_| {
                    let mut of_case = |_| {
                        let rate = random.f64();
                        let mut hits =
                            |rate| (0..runs).filter(|_| random.f64() < rate).count() as f64;
                        (hits(rate * (1.0 - difference / 0.5)) - hits(rate)) / runs as f64
                    };
                    interval(&Vec::from_iter((0..cases).map(&mut of_case))).1 < 0.0
                });
                found.count() as f64 / 1500.0
            };
            let repeats = Power::of(difference, cases, 1, &[]).repeats.unwrap();
            let (enough, fewer) = (detected(repeats), detected(repeats - 1));
            assert!(enough > 0.77 && fewer < 0.83, "{difference}, {cases}: {enough} and {fewer}");
        }
    }

    #[test]
    fn repeats_cannot_make_up_for_too_few_cases() {
        let power = Power::of(0.1, 7, 1, &[]);
        let needed = power.cases_needed.unwrap();
        assert_eq!(power.repeats, None);
        assert!(Power::of(0.1, needed, 1, &[]).repeats.is_some());
        assert_eq!(Power::of(0.1, needed - 1, 1, &[]).repeats, None);
    }
}
