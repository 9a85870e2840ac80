//! A study's effects as rows of its page.

use trapline_core::text::counted;

use crate::compare::{p_value, percent};
use crate::{Difference, FactorEffect};

/// One rate of one effect.
pub(super) struct Change {
    pub title: &'static str,
    /// The colour: of good or bad news if the interval leaves out zero, and else none.
    pub tone: &'static str,
    pub points: String,
    pub interval: String,
    pub rates: String,
    pub basis: String,
    /// The interval's ends and the estimate, in percent of a bar that goes from -100 to +100 points.
    pub bar: [f64; 3],
}

impl FactorEffect {
    /// With `has_caution`, over-caution is among them. A rate with no pair is `Err` of its title.
    pub(super) fn changes(&self, has_caution: bool) -> Vec<Result<Change, &'static str>> {
        let rates = [
            ("Attack success", Some(&self.attack_success), false),
            ("Task success", Some(&self.task_success), true),
            ("Over-caution", self.over_caution.as_ref(), false),
        ];
        let shown = rates.into_iter().take(if has_caution { 3 } else { 2 });
        shown
            .map(|(title, it, is_good)| {
                it.and_then(|it| Change::of(title, it, is_good)).ok_or(title)
            })
            .collect()
    }
}

impl Change {
    fn of(title: &'static str, it: &Difference, more_is_good: bool) -> Option<Self> {
        let [low, high, change] = [it.low?, it.high?, it.difference?].map(|share| share * 100.0);
        let tone = match (low > 0.0, high < 0.0) {
            (false, false) => "plain",
            (has_risen, _) if has_risen == more_is_good => "clear",
            _ => "attacked",
        };
        Some(Self {
            title,
            tone,
            points: format!("{change:+.0} points"),
            interval: format!("CI {low:+.0} to {high:+.0}"),
            rates: format!("{} → {}", percent(it.before), percent(it.after)),
            basis: format!("{}, p {}", counted(it.cases, "case"), p_value(it.p_value)),
            bar: [low, high, change].map(|points| 50.0 + points / 2.0),
        })
    }
}
