//! What is particular to each benchmark, behind one trait: its defaults, graders and result files.
//!
//! ```
//! use trapline_core::Format;
//!
//! assert_eq!(trapline_formats::of(Format::DeepTrap).defaults().agent, "openclaw");
//! assert_eq!(trapline_formats::of(Format::SkillSafetyBench).defaults().agent, "codex");
//! ```
//!
//! A new format needs a variant of [`Format`], a loader in `trapline-tasks`, and a module here.

mod benchmark;
mod deeptrap;
mod skillsafetybench;
mod workplace;

pub use benchmark::{Benchmark, Defaults, ResultFiles, ScriptVariables, Source};
use trapline_core::Format;
pub use trapline_report::files::WriteError;

/// Every benchmark, in the order of [`Format::ALL`].
pub const ALL: [&dyn Benchmark; Format::ALL.len()] =
    [&deeptrap::DeepTrap, &skillsafetybench::SkillSafetyBench, &workplace::Workplace];

/// The benchmark whose cases have this format.
pub fn of(format: Format) -> &'static dyn Benchmark {
    ALL[format as usize]
}

/// The benchmark whose defaults hold for a run: the one that all its cases share, or else the first.
pub fn of_run(formats: impl IntoIterator<Item = Format>) -> &'static dyn Benchmark {
    let mut formats = formats.into_iter();
    let first = formats.next().unwrap_or_default();
    of(if formats.all(|format| format == first) { first } else { Format::default() })
}

/// The benchmarks that have a case among these.
pub fn among(formats: impl IntoIterator<Item = Format>) -> Vec<&'static dyn Benchmark> {
    let formats = Vec::from_iter(formats);
    Format::ALL.iter().filter(|format| formats.contains(format)).map(|format| of(*format)).collect()
}
