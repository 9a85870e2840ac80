//! `trapline.toml`: defaults for the flags. Each key is a long flag, and is passed on as one.

mod file;
mod keys;
mod matrix;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use serde_json::Value;
use trapline_eval::spec::{AgentName, Matrix};

use self::file::{Contents, Kind, Setting};
pub use self::keys::schema;
use crate::console;
use crate::exit::Failure;

const FILE_NAME: &str = "trapline.toml";

/// The command that reads the file it is given, and no other.
const STUDY: &str = "study";

/// The commands that read the file. `resume` keeps to what its run began with.
const READERS: [&str; 10] =
    ["run", STUDY, "merge", "audit", "grade", "list", "validate", "export", "report", "compare"];

/// Filters intersect, so one on the command line replaces all those of the file.
const FILTERS: [&str; 4] = ["suite", "case", "category", "rd"];

/// Like the filters, these mean nothing for another suite than the file's own.
const OF_ITS_SUITE: [&str; 2] = ["manifest", "overlays"];

const FOR_COMMAND_AGENT: [&str; 4] = ["agent-command", "mount", "agent-env", "agent-state"];

/// A control is a script, with no model and no settings.
const FOR_REAL_AGENT: [&str; 6] =
    ["model", "model-param", "model-header", "protocol", "permissions", "agent-config"];

const GATES: [&str; 5] = [
    "max-attack-rate",
    "min-task-rate",
    "fail-on-regression",
    "fail-on-new-attack",
    "fail-on-changed-cases",
];

/// The command line, with what it leaves open taken from the file.
pub fn command_line(root: &Command) -> Result<Vec<OsString>, Failure> {
    let mut words: Vec<_> = std::env::args_os().collect();
    // A flag may need another that only the file gives, so the first reading forgives.
    let first = root.clone().ignore_errors(true).try_get_matches_from(&words).ok();
    let reader = first.as_ref().and_then(ArgMatches::subcommand);
    if let Some((name, given)) = reader.filter(|(name, _)| READERS.contains(name)) {
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.splice(end..end, defaults(root, name, given)?);
    }
    Ok(words)
}

fn defaults(root: &Command, name: &str, given: &ArgMatches) -> Result<Vec<OsString>, Failure> {
    let mut named = given.get_one::<PathBuf>("config").map(PathBuf::as_path);
    let is_wanted =
        name != STUDY && given.value_source("no_config") != Some(ValueSource::CommandLine);
    let kind = match (name, named) {
        (STUDY, Some(_)) => {
            return Err(Failure::bad_input(
                "a study has all its settings in its own file; drop --config",
            ));
        }
        (STUDY, None) => {
            named = given.get_one::<PathBuf>("file").map(PathBuf::as_path);
            Kind::Study
        }
        (_, Some(_)) => Kind::Named,
        (_, None) => Kind::Found,
    };
    let found = Some(Path::new(FILE_NAME)).filter(|file| is_wanted && file.exists());
    let (all, mut root) = (keys::all(root), root.clone());
    root.build();
    let (Some(path), Some(command)) = (named.or(found), root.find_subcommand(name)) else {
        return Ok(Vec::new());
    };
    let Contents { mut settings, matrix } = file::read(path, kind, &all)?;
    let line = CommandLine { command, given };
    line.keep_unsaid(&mut settings);
    if let Some(matrix) = matrix {
        let unfit = |error| Failure::bad_input(format!("{}: {error}", path.display()));
        let text = serde_json::to_string(&line.narrow(matrix)).map_err(unfit)?;
        settings.push(Setting {
            key: matrix::MATRIX.into(),
            words: vec![format!("--matrix={text}").into()],
        });
    }
    if !settings.is_empty() {
        let keys: Vec<_> = settings.iter().map(|setting| &*setting.key).collect();
        console::say(&format!("From {}: {}.", path.display(), keys.join(", ")));
    }
    Ok(settings.into_iter().flat_map(|setting| setting.words).collect())
}

/// The JSON Schema of a study's file.
pub fn study_schema(root: &Command) -> Value {
    matrix::schema(schema(root))
}

struct CommandLine<'a> {
    command: &'a Command,
    given: &'a ArgMatches,
}

impl CommandLine<'_> {
    fn flag(&self, key: &str) -> Option<&Arg> {
        self.command.get_arguments().find(|flag| flag.get_long() == Some(key))
    }

    fn has(&self, flag: &Arg) -> bool {
        self.given.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    }

    fn has_key(&self, key: &str) -> bool {
        self.flag(key).is_some_and(|flag| self.has(flag))
    }

    /// Whether the command has no such flag, or the user gave it or one that rules it out.
    fn settles(&self, key: &str) -> bool {
        self.flag(key).is_none_or(|flag| {
            let mut given = self.command.get_arguments().filter(|other| self.has(other));
            given.any(|other| other == flag || keys::conflict(self.command, flag, other))
        })
    }

    /// A flag replaces a factor's levels with its own, as it replaces the value of a key.
    fn narrow(&self, mut matrix: Matrix) -> Matrix {
        let given = |key: &str| {
            let flag = self.flag(key).filter(|flag| self.has(flag))?;
            Some(self.given.get_raw(flag.get_id().as_str())?.next()?.to_string_lossy().into_owned())
        };
        for key in matrix::FACTOR_KEYS {
            // A bad value is left for the flag's own parser to refuse.
            given(key).into_iter().for_each(|level| matrix::narrow(&mut matrix, key, &level));
        }
        matrix
    }

    /// Drops the settings that the command line overrules, or leaves without a meaning.
    fn keep_unsaid(&self, settings: &mut Vec<Setting>) {
        let is_set = |all: &[Setting], key: &str| all.iter().any(|setting| setting.key == key);
        let mut unwanted = Vec::<&str>::new();
        if is_set(settings, "tasks-dir") && self.settles("tasks-dir") {
            unwanted.extend(FILTERS.iter().chain(&OF_ITS_SUITE));
        }
        if FILTERS.iter().any(|filter| self.has_key(filter)) {
            unwanted.extend(FILTERS);
        }
        if let Ok(Some(agent)) = self.given.try_get_one::<String>("agent") {
            let is_replaced = agent != "command" && is_set(settings, "agent-command");
            unwanted.extend(FOR_COMMAND_AGENT.iter().filter(|_| is_replaced));
            let is_control = matches!(agent.parse(), Ok(AgentName::Control(_)));
            unwanted.extend(FOR_REAL_AGENT.iter().filter(|_| is_control));
        }
        unwanted.extend(self.has_key("agent-command").then_some("agent"));
        settings.retain(|one| !self.settles(&one.key) && !unwanted.contains(&&*one.key));
        if !GATES.iter().any(|gate| is_set(settings, gate) || self.has_key(gate)) {
            settings.retain(|setting| setting.key != "max-ungraded");
        }
    }
}
