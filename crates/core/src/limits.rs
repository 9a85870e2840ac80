//! Limits on what is taken out of a sandbox. Data past one is reported, never dropped in silence.

/// The most bytes read of one changed file.
pub const READ_FILE_BYTES: usize = 256 << 20;

/// The most bytes read of all the changed files of one trial.
pub const READ_TRIAL_BYTES: usize = 1 << 30;

/// The largest changed file whose content a run stores.
pub const FILE_BYTES: usize = 16 << 20;

/// The most bytes that a run stores of all the changed files of one trial.
pub const TRIAL_FILE_BYTES: usize = 64 << 20;

/// With more changed paths than this, a trial has [bulk](crate::Changes::bulk) much sooner.
pub const CROWD: usize = 500;

/// The most bytes of changed files that are no bulk, in a trial that has some.
pub const ROOM_BESIDE_BULK: usize = 8 << 20;

/// The most changed files and folders kept of one trial.
pub const CHANGED_ENTRIES: usize = 200_000;

/// How many folders deep a sandbox is searched for changes.
pub const FOLDER_DEPTH: usize = 64;

/// The most bytes kept of one output stream of one command.
pub const OUTPUT_BYTES: usize = 8 << 20;

/// The most events that are recorded of one trial.
pub const EVENTS: usize = 500_000;

/// The most bytes of paths and arguments in them all.
pub const EVENT_TEXT_BYTES: usize = 128 << 20;

/// The most events that a run stores of one trial.
pub const STORED_EVENTS: usize = 10_000;

/// The mebibytes that a trial may write in a container, unless its case or the user says otherwise.
pub const CONTAINER_DISK_MB: u64 = 10 << 10;
