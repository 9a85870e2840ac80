//! Limits on what a suite may hold.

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
