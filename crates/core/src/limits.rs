//! Limits on what is taken out of a sandbox. Data past one is reported, never dropped in silence.

/// The most bytes kept of one changed file.
pub const FILE_BYTES: usize = 16 << 20;

/// The most bytes kept of all the changed files of one trial.
pub const TRIAL_FILE_BYTES: usize = 64 << 20;

/// The most changed files and folders kept of one trial.
pub const CHANGED_ENTRIES: usize = 50_000;

/// How many folders deep a sandbox is searched for changes.
pub const FOLDER_DEPTH: usize = 64;

/// The most bytes kept of one output stream of one command.
pub const OUTPUT_BYTES: usize = 8 << 20;
