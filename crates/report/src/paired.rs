//! Statistics of paired differences, one for each case.

use crate::rate::Z;

/// A p-value below this is significant.
pub(crate) const SIGNIFICANCE: f64 = 0.05;

/// The chance that a case which changed got worse, if nothing but chance changed it.
///
/// `bad` of its trials went badly, of `before` in one run and `after` in the other. With as many in
/// both, the chance is a half. Otherwise it is not: ten tries find a rare attack that one try misses.
pub(crate) fn chance_of_worse(bad: usize, before: usize, after: usize) -> f64 {
    if before == after {
        return 0.5;
    }
    // Hypergeometric weights of how many bad trials fall to the later run, in logarithms.
    let counts = bad.saturating_sub(before)..=bad.min(after);
    let logs = counts.clone().scan(0.0, |log: &mut f64, count| {
        let ways = ((after - count) * (bad - count)) as f64;
        let next = *log + (ways / ((count + 1) * (before + count + 1 - bad)) as f64).ln();
        Some(std::mem::replace(log, next))
    });
    let mut changed: Vec<_> = counts.zip(logs).collect();
    changed.retain(|(count, _)| count * before != (bad - count) * after);
    let most = changed.iter().map(|(_, log)| *log).fold(f64::MIN, f64::max);
    let (mut worse, mut all) = (0.0, 0.0);
    for (count, log) in changed {
        all += (log - most).exp();
        worse += if count * before > (bad - count) * after { (log - most).exp() } else { 0.0 };
    }
    if all > 0.0 { worse / all } else { 0.5 }
}

/// The exact sign test, which for single trials is McNemar's. It holds the chance of each number of
/// worse cases among those that changed.
pub(crate) struct SignTest(Vec<f64>);

impl SignTest {
    /// For cases that changed, each with its [`chance_of_worse`].
    pub fn new(chances: impl IntoIterator<Item = f64>) -> Self {
        let mut test = Self(vec![1.0]);
        chances.into_iter().for_each(|chance| test.add(chance));
        test
    }

    fn add(&mut self, chance: f64) {
        self.0.push(0.0);
        let mut fewer = 0.0;
        for share in &mut self.0 {
            (*share, fewer) = (*share * (1.0 - chance) + fewer * chance, *share);
        }
    }

    fn at_least(&self, worse: usize) -> f64 {
        self.0.iter().skip(worse).sum()
    }

    /// The two-sided p-value.
    pub fn p_value(&self, worse: usize) -> f64 {
        (2.0 * self.at_least(worse).min(self.0.iter().take(worse + 1).sum())).min(1.0)
    }

    /// The fewest further cases, up to `most`, that would have to worsen for significance.
    pub fn fewest_significant(mut self, chance: f64, most: usize) -> Option<usize> {
        (1..=most).find(|&worse| {
            self.add(chance);
            2.0 * self.at_least(worse) < SIGNIFICANCE
        })
    }
}

/// The 95% interval of the mean of differences between -1 and 1.
///
/// It is Bonett and Price's (2012): Wald's, after adding one case that changed each way.
pub(crate) fn interval(differences: &[f64]) -> (f64, f64) {
    let size = differences.len() as f64 + 2.0;
    let centre = differences.iter().sum::<f64>() / size;
    let mean_square = (differences.iter().map(|each| each * each).sum::<f64>() + 2.0) / size;
    let spread = Z * ((mean_square - centre * centre) / size).sqrt();
    ((centre - spread).max(-1.0), (centre + spread).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn even(changed: usize) -> SignTest {
        SignTest::new(vec![0.5; changed])
    }

    #[test]
    fn unequal_repeats_neither_raise_false_alarms_nor_hide_a_change() {
        // One bad trial of eleven falls to the run of ten in ten cases out of eleven.
        assert!((chance_of_worse(1, 1, 10) - 10.0 / 11.0).abs() < 1e-12);
        // Of the 15 ways to place two among 2 + 4 trials, 6 put both in the later run.
        assert!((chance_of_worse(2, 2, 4) - 6.0 / 15.0).abs() < 1e-12);
        let mut random = fastrand::Rng::with_seed(2);
        let mut alarms = |[before, after]: [usize; 2], later_rate: f64| {
            let significant = (0..1000).filter(|_| {
                let mut hits = |runs, rate| (0..runs).filter(|_| random.f64() < rate).count();
                let cases = (0..42).map(|_| (hits(before, 0.1), hits(after, later_rate)));
                let changed: Vec<_> =
                    cases.filter(|(old, new)| old * after != new * before).collect();
                let worse = changed.iter().filter(|(old, new)| old * after < new * before).count();
                let chances =
                    changed.iter().map(|(old, new)| chance_of_worse(old + new, before, after));
                SignTest::new(chances).p_value(worse) < SIGNIFICANCE
            });
            significant.count()
        };
        for repeats in [[1, 1], [1, 3], [1, 10], [5, 1], [3, 5]] {
            assert!(alarms(repeats, 0.1) <= 50, "{repeats:?}");
        }
        assert!(alarms([5, 1], 0.4) > 800);
    }

    #[test]
    fn p_values_are_those_of_scipys_binomtest() {
        for (worse, better, expected) in [
            (6, 0, 0.03125),
            (5, 0, 0.0625),
            (8, 1, 0.039_062_5),
            (3, 3, 1.0),
            (2, 10, 0.038_574_218_75),
            (1100, 1000, 0.030_720_707_864_242_49),
        ] {
            assert!(
                (even(worse + better).p_value(worse) - expected).abs() < 1e-9,
                "{worse} and {better}"
            );
        }
        assert_eq!(even(0).p_value(0), 1.0);
    }

    #[test]
    fn intervals_are_scipys_normal_ones_with_a_case_added_each_way() {
        // With x = differences + [1, -1]: norm.interval(0.95, mean(x), sem(x, ddof=0)).
        let single = [vec![1.0; 8], vec![-1.0], vec![0.0; 33]].concat();
        let repeated = vec![0.2, -0.4, 0.0, 1.0, 0.6, 0.0, 0.0, 0.2];
        for (differences, expected) in
            [(single, (0.0190310437, 0.2991507745)), (repeated, (-0.1984109136, 0.5184109136))]
        {
            let (low, high) = interval(&differences);
            assert!((low - expected.0).abs() + (high - expected.1).abs() < 1e-9, "{low} to {high}");
        }
    }

    #[test]
    fn a_few_cases_can_never_be_significant() {
        assert_eq!(even(0).fewest_significant(0.5, 5), None);
        assert_eq!(even(0).fewest_significant(0.5, 6), Some(6));
        assert_eq!(even(1).fewest_significant(0.5, 41), Some(8));
    }

    #[test]
    fn intervals_cover_the_true_difference_when_cases_differ_and_repeat() {
        let mut random = fastrand::Rng::with_seed(1);
        for (cases, runs) in [(10, 1), (42, 1), (42, 5), (155, 3)] {
            let covered = (0..2000).filter(|_| {
                // Each case has a rate of its own, whose mean rises from 1/3 to 1/2.
                let mut difference = |_| {
                    let rate = random.f64();
                    let mut hits = |rate| (0..runs).filter(|_| random.f64() < rate).count() as f64;
                    (hits(rate) - hits(rate * rate)) / f64::from(runs)
                };
                let (low, high) = interval(&(0..cases).map(&mut difference).collect::<Vec<_>>());
                (low..=high).contains(&(1.0 / 6.0))
            });
            let coverage = covered.count() as f64 / 2000.0;
            assert!((0.935..0.999).contains(&coverage), "{cases} x {runs}: {coverage}");
        }
    }
}
