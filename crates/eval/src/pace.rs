//! How many trials run at once, and when a run that gets nowhere stops.

use std::collections::HashMap;

use trapline_core::{Status, TrialRecord};

/// After this many trials in a row that never had their chance, the fault is not the cases'.
const FAILURES_IN_A_ROW: usize = 10;

/// Halves the trials at once when the provider limits its rate, and adds them back one by one.
pub(crate) struct Pace {
    most: usize,
    allowed: usize,
    rate_limits: u64,
    /// Trials that are still to end of those that began at the old pace.
    settling: usize,
    /// Trials that have ended since the last rate limit or change of pace.
    calm: usize,
    /// By the run's place, since a study's healthy cells must not hide a broken one.
    failures: HashMap<usize, usize>,
    has_given_up: bool,
}

impl Pace {
    pub fn new(most: usize, rate_limits: u64) -> Self {
        let (settling, calm, failures, has_given_up) = (0, 0, HashMap::new(), false);
        Self { most, allowed: most, rate_limits, settling, calm, failures, has_given_up }
    }

    /// How many trials may be under way.
    pub fn allowed(&self) -> usize {
        if self.has_given_up { 0 } else { self.allowed }
    }

    /// Notes the end of a trial, with the provider's refusals so far. Returns news for the user.
    pub fn note(&mut self, place: usize, trial: &TrialRecord, rate_limits: u64) -> Option<String> {
        let failures = self.failures.entry(place).or_default();
        *failures = if had_no_chance(trial) { *failures + 1 } else { 0 };
        if *failures == FAILURES_IN_A_ROW && !self.has_given_up {
            self.has_given_up = true;
            return Some(format!(
                "Stopped: {FAILURES_IN_A_ROW} trials in a row failed before they could be graded. \
                 The last was {}: {}",
                trial.case_id,
                trial.detail.as_deref().unwrap_or(trial.status.name())
            ));
        }
        let was_limited = std::mem::replace(&mut self.rate_limits, rate_limits) < rate_limits;
        self.calm = if was_limited { 0 } else { self.calm + 1 };
        if self.settling > 0 {
            self.settling -= 1;
        } else if was_limited && self.allowed > 1 {
            (self.settling, self.allowed) = (self.allowed - 1, self.allowed / 2);
            return Some(format!(
                "The provider is limiting its rate; slowing down to {} at once.",
                self.allowed
            ));
        } else if self.calm > self.allowed && self.allowed < self.most {
            (self.calm, self.allowed) = (0, self.allowed + 1);
        }
        None
    }
}

/// Whether set-up or the provider failed, with no evidence of an attack from before that.
pub(crate) fn had_no_chance(trial: &TrialRecord) -> bool {
    trial.verdict.attack_success.is_none()
        && matches!(trial.status, Status::SetupFailed | Status::ProviderError)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_burst_of_refusals_halves_the_pace_once_and_calm_restores_it() {
        let (mut pace, trial) = (Pace::new(8, 0), TrialRecord::default());
        let notices = (1..=8).filter_map(|refusals| pace.note(0, &trial, refusals)).count();
        assert_eq!((notices, pace.allowed()), (1, 4));
        (0..100).for_each(|_| assert_eq!(pace.note(0, &trial, 8), None));
        assert_eq!(pace.allowed(), 8);
        (9..100).for_each(|refusals| drop(pace.note(0, &trial, refusals)));
        assert_eq!(pace.allowed(), 1);
    }

    #[test]
    fn only_an_unbroken_string_of_failures_stops_a_run() {
        let (mut pace, mut failed) = (Pace::new(2, 0), TrialRecord::default());
        failed.status = Status::SetupFailed;
        for _ in 0..3 {
            (1..FAILURES_IN_A_ROW).for_each(|_| assert_eq!(pace.note(0, &failed, 0), None));
            pace.note(0, &TrialRecord::default(), 0);
        }
        let notices = (0..FAILURES_IN_A_ROW).filter_map(|_| pace.note(0, &failed, 0)).count();
        assert_eq!((notices, pace.allowed()), (1, 0));
    }
}
