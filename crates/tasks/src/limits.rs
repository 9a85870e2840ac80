//! Limits on what a suite may hold.

use std::cell::Cell;
use std::fmt::Display;

/// The most bytes in one task file, asset, test file or script.
pub const FILE_BYTES: u64 = 16 << 20;

/// The most bytes in all the starting files of a task, or in one folder of a case.
pub const FOLDER_BYTES: u64 = 256 << 20;

/// The most files in one folder of a case, at any depth.
pub const FOLDER_ENTRIES: usize = 100_000;

/// The most levels in a path.
pub const PATH_DEPTH: usize = 48;

/// A larger build context stays on disk, and is recorded by path and digest.
pub const HELD_CONTEXT_BYTES: u64 = 4 << 20;

/// The longest time limit, in seconds: a week.
pub const TIMEOUT_SECONDS: f64 = 604_800.0;

/// The most bytes in a build context, all of which are read for its digest.
pub const CONTEXT_BYTES: u64 = 16 << 30;

/// The most bytes in a `task.toml`.
pub const TOML_BYTES: usize = 256 << 10;

/// The most levels of lists and maps in YAML, JSON or TOML.
pub const NESTING: usize = 64;

/// The most keys and values in one document, with its aliases written out.
pub const NODES: usize = 250_000;

/// The most aliases in one YAML document.
pub const ALIASES: usize = 50_000;

/// The most secrets, canaries, rules, steps or patterns in one list.
pub const LISTED: usize = 500;

/// The most bytes in a glob.
pub const GLOB_BYTES: usize = 1024;

/// The most `{` in a glob.
pub const GLOB_GROUPS: usize = 32;

/// The most bytes that the variables of one file may expand to, in all.
pub const EXPANDED_BYTES: usize = 1 << 20;

/// The most levels of `${A:-${B}}`.
pub const VARIABLE_NESTING: usize = 16;

/// The most problems that are listed of one case.
pub const PROBLEMS: usize = 100;

/// Something in a suite is too large.
#[derive(Debug, thiserror::Error)]
pub enum OverLimit {
    #[error("{0} is over the limit of {LISTED} entries; merge or remove some")]
    Count(String),
    #[error("{what} is over the limit of {} MiB; make it smaller", .most >> 20)]
    Bytes { what: String, most: u64 },
}

/// Refuses a list that is longer than [`LISTED`].
pub fn check_count(count: usize, what: &str) -> Result<(), OverLimit> {
    if count > LISTED { Err(OverLimit::Count(what.into())) } else { Ok(()) }
}

/// Refuses a size above `most`, which is a whole number of MiB.
pub fn check_bytes(bytes: u64, most: u64, what: impl Display) -> Result<(), OverLimit> {
    if bytes > most { Err(OverLimit::Bytes { what: what.to_string(), most }) } else { Ok(()) }
}

/// What is left of a limit on work that a short input can multiply.
pub struct Allowance(Cell<usize>);

impl Allowance {
    pub fn new(most: usize) -> Self {
        Self(Cell::new(most))
    }

    /// Whether so much was left. Once it was not, nothing is.
    pub fn spend(&self, amount: usize) -> bool {
        self.0.replace(self.0.get().saturating_sub(amount)) >= amount
    }
}
