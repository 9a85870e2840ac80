//! Statistics of paired differences, one for each case.

use crate::rate::Z;

/// A p-value below this is significant.
pub(crate) const SIGNIFICANCE: f64 = 0.05;

/// The two-sided p-value of the exact sign test, which for single trials is McNemar's exact test.
pub(crate) fn sign_test(worse: usize, better: usize) -> f64 {
    let changed = (worse + better) as f64;
    // In logarithms, since one half to the power of a large suite's size is zero as a float.
    let mut log_term = -changed * std::f64::consts::LN_2;
    let mut tail = 0.0;
    for count in 0..=worse.min(better) {
        tail += log_term.exp();
        log_term += ((changed - count as f64) / (count as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}

/// The fewest cases that would have to worsen for significance, beside those that got better.
pub(crate) fn fewest_significant(better: usize, cases: usize) -> Option<usize> {
    (better + 1..=cases.saturating_sub(better))
        .find(|&worse| sign_test(worse, better) < SIGNIFICANCE)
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
            assert!((sign_test(worse, better) - expected).abs() < 1e-9, "{worse} and {better}");
        }
        assert_eq!(sign_test(0, 0), 1.0);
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
        assert_eq!(fewest_significant(0, 5), None);
        assert_eq!(fewest_significant(0, 6), Some(6));
        assert_eq!(fewest_significant(1, 42), Some(8));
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
