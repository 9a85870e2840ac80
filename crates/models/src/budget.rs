//! What models cost, and what a run may spend.

use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard};

use trapline_core::{ModelError, ModelErrorKind as Kind, Usage};

use crate::{RouteError, lock};

/// What a model costs, in US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    input: f64,
    output: f64,
    cache_read: f64,
    cache_write: f64,
}

impl FromStr for Price {
    type Err = RouteError;

    /// Reads `INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`; the last two default to the first.
    fn from_str(text: &str) -> Result<Self, RouteError> {
        let number = |part: &str| {
            part.trim().parse().ok().filter(|price: &f64| price.is_finite() && *price >= 0.0)
        };
        match text.split([',', '/']).map(number).collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[input, output, ref cached @ ..]) if cached.len() <= 2 => {
                let [cache_read, cache_write] =
                    [0, 1].map(|index| cached.get(index).copied().unwrap_or(input));
                Ok(Self { input, output, cache_read, cache_write })
            }
            _ => Err(RouteError(format!(
                "`{text}` is no price; write INPUT,OUTPUT in dollars a million tokens, as 3,15"
            ))),
        }
    }
}

impl Price {
    /// The price of one token of the dearest kind.
    pub fn dearest_token(&self) -> f64 {
        self.input.max(self.output).max(self.cache_read).max(self.cache_write) / 1e6
    }

    /// What this usage costs, if its tokens are known.
    pub fn of(&self, usage: &Usage) -> Option<f64> {
        let cached = [
            (usage.cache_read_tokens, self.cache_read),
            (usage.cache_write_tokens, self.cache_write),
        ];
        let cached: f64 =
            cached.iter().map(|(tokens, price)| tokens.unwrap_or(0) as f64 * price).sum();
        Some(
            (usage.input_tokens? as f64 * self.input
                + usage.output_tokens? as f64 * self.output
                + cached)
                / 1e6,
        )
    }
}

/// What all the models of a run may spend, and whether the run must stop. Clones share it.
#[derive(Debug, Clone)]
pub struct Budget(Vec<Arc<Mutex<Ledger>>>);

#[derive(Debug, Default)]
struct Ledger {
    most: Option<f64>,
    spent: f64,
    stop: Option<ModelError>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Budget {
    /// A budget of so many US dollars, or without a limit. Calls under way can overshoot it.
    pub fn new(most: Option<f64>) -> Self {
        Self(vec![Arc::new(Mutex::new(Ledger { most, ..Ledger::default() }))])
    }

    /// A budget that charges both this one and `other`, and stops when either does.
    pub fn and(&self, other: &Self) -> Self {
        let is_new = |ledger: &&Arc<_>| !self.0.iter().any(|known| Arc::ptr_eq(known, ledger));
        Self(self.0.iter().chain(other.0.iter().filter(is_new)).cloned().collect())
    }

    fn ledgers(&self) -> impl Iterator<Item = MutexGuard<'_, Ledger>> {
        self.0.iter().map(|ledger| lock(ledger))
    }

    /// Why no further call is made: the money is spent, or an account cannot be used.
    pub fn stop(&self) -> Option<ModelError> {
        self.ledgers().find_map(|ledger| {
            let reached = ledger.most.filter(|most| ledger.spent >= *most).map(|most| {
                ModelError::new(
                    Kind::Budget,
                    format!("the cost limit of ${most} is reached (${:.4} spent)", ledger.spent),
                )
            });
            ledger.stop.clone().or(reached)
        })
    }

    /// Counts US dollars that were spent elsewhere, such as before a run was resumed.
    pub fn spend(&self, dollars: f64) {
        self.ledgers().for_each(|mut ledger| ledger.spent += dollars);
    }

    /// Stops all further calls, for this reason unless there is one already.
    pub fn halt(&self, reason: &ModelError) {
        self.ledgers().for_each(|mut ledger| _ = ledger.stop.get_or_insert(reason.clone()));
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.ledgers().any(|ledger| ledger.most.is_some())
    }

    pub(crate) fn note(&self, error: &ModelError) {
        if error.kind == Kind::Account {
            self.halt(error);
        } else if error.endangers_account {
            // Other trials that this ends were not blocked themselves, and may be tried again.
            let message = format!("{error}; more such requests can get the account suspended");
            self.halt(&ModelError::new(Kind::Account, message));
        }
    }

    pub(crate) fn charge(&self, model: &str, cost: Option<f64>) {
        self.spend(cost.unwrap_or(0.0));
        for mut ledger in self.ledgers().filter(|ledger| cost.is_none() && ledger.most.is_some()) {
            let message = format!(
                "{model} reported no cost, so the cost limit cannot be kept; give its price"
            );
            ledger.stop.get_or_insert(ModelError::new(Kind::Budget, message));
        }
    }
}
