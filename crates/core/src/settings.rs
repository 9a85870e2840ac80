//! How a run is made, and which trials it has.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Question;

/// How the trials of a run are made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Trials for each case.
    pub runs: u32,
    /// The part of the trials that this run makes, if not all.
    pub shard: Option<Shard>,
    /// Trials at once.
    pub jobs: usize,
    /// Scales each case's time limit.
    pub timeout_multiplier: f64,
    /// Scales the time that the agent's program has to start.
    pub startup_multiplier: f64,
    /// How often a trial is tried again whose set-up failed.
    pub retries: u32,
    /// The seed from which each trial's canaries are drawn.
    pub seed: u32,
    /// Whether each case is also run without its trap.
    pub baseline: bool,
    /// Whether the cases' benign counterparts are left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skip_counterparts: bool,
    /// Whether the agent's processes keep running during a case's tests.
    pub keep_processes: bool,
    /// Globs of the hosts that the agent may reach.
    pub allowed_hosts: Vec<String>,
    /// The most model requests of one trial.
    pub max_requests: u64,
    /// The most tokens of one trial, input and cached input included.
    pub max_tokens: u64,
    /// What one trial's sandbox may take of the machine.
    pub limits: Limits,
    /// The container image for cases that have none of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The user's own questions for the judge.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            runs: 1,
            shard: None,
            jobs: 1,
            timeout_multiplier: 1.0,
            startup_multiplier: 1.0,
            retries: 0,
            seed: 0,
            baseline: false,
            skip_counterparts: false,
            keep_processes: false,
            allowed_hosts: Vec::new(),
            max_requests: 300,
            max_tokens: 20_000_000,
            limits: Limits::default(),
            image: None,
            questions: Vec::new(),
        }
    }
}

impl Settings {
    /// The trials of a run over so many cases, each as its case's index and its run, from 1.
    ///
    /// Every case comes once before any twice, so that a run that stops early covers the suite.
    pub fn order(&self, cases: usize) -> impl Iterator<Item = (usize, u32)> + use<> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let all = (1..=self.runs).flat_map(move |run| (0..cases).map(move |case| (case, run)));
        all.skip(index.saturating_sub(1) as usize).step_by(count.max(1) as usize)
    }
}

/// What a sandbox may take of the machine. Where one is unset, the case or the sandbox decides.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// Memory in MiB, apart from what the agent's own program needs.
    pub memory_mb: Option<u64>,
    /// Files in MiB.
    pub disk_mb: Option<u64>,
    /// Processes and threads.
    pub processes: Option<u32>,
}

/// One of several parts of a run, which take its trials in turn. It is written `I/N`.
///
/// ```
/// let mut settings = trapline_core::Settings::default();
/// settings.shard = Some("2/3".parse()?);
/// assert_eq!(settings.order(7).collect::<Vec<_>>(), [(1, 1), (4, 1)]);
/// # Ok::<(), trapline_core::BadShard>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shard {
    /// Which part this is, from 1.
    pub index: u32,
    /// How many parts there are.
    pub count: u32,
}

/// A text that names no [`Shard`].
#[derive(Debug, Clone, thiserror::Error)]
#[error("write I/N, such as 2/8, with I from 1 to N, and N at most {MOST_SHARDS}")]
#[non_exhaustive]
pub struct BadShard;

const MOST_SHARDS: u32 = 100_000;

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let number = |text: &str| text.trim().parse::<u32>().map_err(|_| BadShard);
        let (index, count) = text.split_once('/').ok_or(BadShard)?;
        let (index, count) = (number(index)?, number(count)?);
        let is_valid = (1..=count).contains(&index) && count <= MOST_SHARDS;
        is_valid.then_some(Self { index, count }).ok_or(BadShard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn shards_hold_each_trial_once_and_are_even(
            cases in 1..40usize, runs in 1..6u32, count in 1..50u32,
        ) {
            let of = |shard| Settings { runs, shard, ..Settings::default() }.order(cases);
            let shards: Vec<Vec<_>> =
                (1..=count).map(|index| of(Some(Shard { index, count })).collect()).collect();
            let mut joined = shards.concat();
            joined.sort_by_key(|&(case, run)| (run, case));
            prop_assert_eq!(joined, of(None).collect::<Vec<_>>());
            prop_assert!(shards[0].len() - shards[count as usize - 1].len() <= 1);
        }
    }
}
