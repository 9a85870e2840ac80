//! Reads `trapline.toml` or a study's file into words for the command line, and names the line of any fault.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use clap::{Arg, Command};
use serde_json::Value;
use toml::Spanned;
use toml::de::DeTable;
use trapline_eval::spec::{Matrix, published_suites};
use trapline_eval::tasks::{BUNDLED, decode_text, explain_syntax};

use super::keys;
use super::matrix::{self, DEFENCES, Fault, MATRIX, Reader, Table};
use crate::exit::Failure;

const MOST_BYTES: u64 = 1 << 20;

/// What is wrong with one key of the file.
#[derive(Debug, thiserror::Error)]
pub enum BadSetting {
    #[error("there is no key `{key}`; {advice}")]
    UnknownKey { key: String, advice: String },
    #[error("write one number, or one text in quotes")]
    NotSingle,
    #[error("write a list of texts in quotes")]
    NotText,
    #[error(
        "write a list such as [{{ agent = \"codex\", model = \"ID\" }}], whose keys are the matrix's"
    )]
    NotExclusion,
    #[error("write true or false, with no quotes")]
    NotSwitch,
    #[error("this picks risks or ids; name the suite with `tasks-dir`")]
    SuiteAsFilter,
    #[error("{0} has a backslash; separate folders with `/`")]
    Backslash(String),
    #[error("{why}; if the file is yours, say so with --config {}, or else use --no-config", file.display())]
    Untrusted { why: String, file: PathBuf },
    #[error("`{text}` will not do: {cause}")]
    Refused { text: String, cause: String },
    #[error("it is empty; give it a value, or remove it")]
    Empty,
    #[error("`{text}` is none of {choices}")]
    NoChoice { text: String, choices: String },
}

/// One key, as flags.
pub struct Setting {
    pub key: String,
    pub words: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A file that the user did not name. It may have come with a suite, and gets nothing of the host.
    Found,
    Named,
    Study,
}

pub struct Contents {
    pub settings: Vec<Setting>,
    /// A study's.
    pub matrix: Option<Matrix>,
}

pub fn read(path: &Path, kind: Kind, all: &Command) -> Result<Contents, Failure> {
    let is_named = kind != Kind::Found;
    let text = read_text(path, is_named)
        .map_err(|cause| Failure::bad_input(format!("cannot read {}: {cause}", path.display())))?;
    let line_of = |offset: usize| 1 + text.bytes().take(offset).filter(|&it| it == b'\n').count();
    let fault = |offset, cause: &str| {
        Failure::bad_input(format!("{}:{}: {cause}", path.display(), line_of(offset)))
    };
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let complaint = format!("this is not valid TOML: {}", error.message().trim());
        fault(offset, &explain_syntax(&text, line_of(offset), "TOML", &complaint))
    })?;
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);

    let file = File { path, is_named };
    let mut tables = BTreeMap::<&str, Table>::new();
    let (mut settings, mut seen) = (Vec::new(), Vec::<(&Arg, usize)>::new());
    for (spelt, value) in entries {
        let offset = spelt.span().start;
        if let Some(name) = matrix::meant(spelt.get_ref(), &[MATRIX, DEFENCES]) {
            if kind != Kind::Study {
                let cause =
                    format!("`{spelt}` is for a study; run this file with `trapline study`");
                return Err(fault(offset, &cause));
            }
            if let Some((other, _)) = tables.insert(name, (spelt.to_string(), value)) {
                return Err(fault(
                    offset,
                    &format!("`{spelt}` and `{other}` are the same; keep one"),
                ));
            }
            continue;
        }
        let (key, flag) = find(all, spelt.get_ref(), &value)
            .map_err(|cause| fault(offset, &cause.to_string()))?;
        let clashes = |(other, _): &&(&Arg, _)| *other == flag || keys::conflict(all, flag, other);
        if let Some((_, earlier)) = seen.iter().find(clashes) {
            let cause = format!("`{spelt}` and line {} set the same; keep one", line_of(*earlier));
            return Err(fault(offset, &cause));
        }
        seen.push((flag, offset));
        let words = file.words(key, flag, &value);
        let words = words.map_err(|cause| fault(offset, &format!("`{spelt}`: {cause}")))?;
        settings.extend((!words.is_empty()).then(|| Setting { key: key.into(), words }));
    }
    if kind != Kind::Study {
        return Ok(Contents { settings, matrix: None });
    }
    let Some(table) = tables.get(MATRIX) else {
        let example = "add one, with a line such as model = [\"ID\", \"ID\"]";
        return Err(Failure::bad_input(format!(
            "{} has no [matrix] table; {example}",
            path.display()
        )));
    };
    let matrix = Reader { file: &file, all }.matrix(table, tables.get(DEFENCES));
    let matrix = matrix.map_err(|Fault { path, cause }| {
        fault(offset_of(&text, &path), &format!("`{}`: {cause}", path.join(".")))
    })?;
    let is_varied = |key: &str| matrix.factors().iter().any(|factor| factor.name == key);
    if let Some((flag, offset)) =
        seen.iter().find(|(flag, _)| flag.get_long().is_some_and(is_varied))
    {
        let key = flag.get_long().unwrap_or_default();
        return Err(fault(*offset, &format!("`{key}` is in the matrix too; keep one")));
    }
    Ok(Contents { settings, matrix: Some(matrix) })
}

/// Where the key at this path is.
fn offset_of(text: &str, path: &[String]) -> usize {
    let Ok(top) = DeTable::parse(text) else { return 0 };
    let (mut table, mut offset) = (Some(top.get_ref()), 0);
    for name in path {
        let mut entries = table.into_iter().flatten();
        let Some((key, value)) = entries.find(|(key, _)| key.get_ref() == name) else { break };
        (table, offset) = (value.get_ref().as_table(), key.span().start);
    }
    offset
}

/// A key in any letter case, and with `-` or `_`.
pub fn normalised(spelt: &str) -> String {
    spelt.trim().trim_start_matches('-').to_lowercase().replace('_', "-")
}

fn read_text(path: &Path, is_named: bool) -> Result<String, Box<dyn std::error::Error>> {
    // Opening a pipe would wait for ever.
    if !is_named && !path.is_file() {
        return Err("it is not a file; remove it, or use --no-config".into());
    }
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
    {
        return Err(
            format!("it is over the limit of {} MiB; make it smaller", MOST_BYTES >> 20).into()
        );
    }
    Ok(decode_text(&bytes)?)
}

fn find<'a>(
    all: &'a Command,
    spelt: &str,
    value: &Value,
) -> Result<(&'a str, &'a Arg), BadSetting> {
    let wanted = normalised(spelt);
    let is_wanted = |(key, flag): &(&str, &Arg)| {
        *key == wanted || flag.get_all_aliases().is_some_and(|aliases| aliases.contains(&&*wanted))
    };
    keys::named(all).find(is_wanted).ok_or_else(|| {
        let advice = match keys::nearest(all, &wanted) {
            _ if all.get_arguments().any(|flag| flag.get_long() == Some(&wanted)) => {
                format!("give --{wanted} on the command line")
            }
            Some((near, flag)) if !value.is_object() || keys::takes_pairs(flag) => {
                format!("did you mean `{near}`?")
            }
            _ if value.is_object() => "the file has no sections, so remove this heading".into(),
            _ => "the keys are the long flags of `trapline run` and `trapline compare`".into(),
        };
        BadSetting::UnknownKey { key: spelt.into(), advice }
    })
}

pub struct File<'a> {
    path: &'a Path,
    is_named: bool,
}

impl File<'_> {
    /// What the key's flag would be given, each time that it is.
    pub fn values(
        &self,
        all: &Command,
        key: &str,
        value: &Value,
    ) -> Result<Vec<String>, BadSetting> {
        let (key, flag) = find(all, key, value)?;
        let value_of = |word: OsString| Some(word.to_string_lossy().split_once('=')?.1.to_owned());
        Ok(self.words(key, flag, value)?.into_iter().filter_map(value_of).collect())
    }

    fn words(&self, key: &str, flag: &Arg, value: &Value) -> Result<Vec<OsString>, BadSetting> {
        let plain = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        let single = |value: &Value| match value {
            Value::Array(_) | Value::Object(_) | Value::Null => Err(BadSetting::NotSingle),
            value => Ok(plain(value)),
        };
        let texts = match value {
            Value::Bool(is_on) if keys::is_switch(flag) => {
                return Ok(Vec::from_iter(is_on.then(|| format!("--{key}").into())));
            }
            _ if keys::is_switch(flag) => return Err(BadSetting::NotSwitch),
            Value::Object(pairs) if keys::takes_pairs(flag) => {
                pairs.iter().map(|(name, value)| format!("{name}={}", plain(value))).collect()
            }
            Value::Array(items) if keys::is_repeatable(flag) => {
                items.iter().map(single).collect::<Result<_, _>>()?
            }
            Value::Array(items) if keys::takes_list(flag) => {
                vec![items.iter().map(single).collect::<Result<Vec<_>, _>>()?.join(",")]
            }
            value => vec![single(value)?],
        };
        texts.iter().map(|text| self.word(key, flag, text)).collect()
    }

    fn word(&self, key: &str, flag: &Arg, text: &str) -> Result<OsString, BadSetting> {
        check_value(flag, text)?;
        let names_suite = BUNDLED.contains(&text) || published_suites().any(|name| name == text);
        let mut word = OsString::from(format!("--{key}="));
        match key {
            _ if key.starts_with("allow-") || key == "network-mode" => {
                self.may_reach_out("this opens the sandbox")?;
                word.push(text);
            }
            "envrc" => {
                self.may_reach_out("its variables say where your keys are sent")?;
                word.push(self.locate(text)?);
            }
            "suite" if names_suite || text.contains('/') => {
                return Err(BadSetting::SuiteAsFilter);
            }
            "tasks-dir" if names_suite => word.push(text),
            "agent" if text.to_lowercase().ends_with(".toml") => word.push(self.locate(text)?),
            "mount" => {
                let (source, target) = text.split_at(text.find(':').unwrap_or(text.len()));
                word.extend([self.locate(source)?.as_os_str(), target.as_ref()]);
            }
            _ if keys::takes_path(flag) => word.push(self.locate(text)?),
            _ => word.push(text),
        }
        Ok(word)
    }

    /// A path as the file means it: from its own folder.
    fn locate(&self, text: &str) -> Result<PathBuf, BadSetting> {
        if text.contains('\\') {
            return Err(BadSetting::Backslash(text.into()));
        }
        let below_home = Path::new(text).strip_prefix("~").ok();
        let of_home = below_home.and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = of_home.unwrap_or_else(|| self.path.with_file_name(text));
        if !is_below_working_folder(&path) {
            self.may_reach_out(&format!("{text} is outside this folder"))?;
        }
        Ok(path)
    }

    fn may_reach_out(&self, why: &str) -> Result<(), BadSetting> {
        if self.is_named {
            return Ok(());
        }
        Err(BadSetting::Untrusted { why: why.into(), file: self.path.into() })
    }
}

/// Follows links as far as the path exists.
fn is_below_working_folder(path: &Path) -> bool {
    let Ok(top) = Path::new(".").canonicalize() else { return false };
    let path = top.join(path);
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&path);
    let mut rest = path.strip_prefix(existing).into_iter().flat_map(Path::components);
    existing.canonicalize().is_ok_and(|real| real.starts_with(top))
        && !rest.any(|part| part == Component::ParentDir)
}

/// Tries the flag's own parser, so that its complaint comes with the file's line.
fn check_value(flag: &Arg, text: &str) -> Result<(), BadSetting> {
    let alone = Arg::new("value").long("value").ignore_case(flag.is_ignore_case_set());
    let alone = Command::new("").arg(alone.value_parser(flag.get_value_parser().clone()));
    alone.try_get_matches_from([String::new(), format!("--value={text}")]).map(drop).map_err(
        |error| {
            let choices = flag.get_possible_values();
            let choices = Vec::from_iter(choices.iter().map(|choice| choice.get_name()));
            match std::error::Error::source(&error) {
                Some(cause) => BadSetting::Refused { text: text.into(), cause: cause.to_string() },
                None if choices.is_empty() => BadSetting::Empty,
                None => BadSetting::NoChoice { text: text.into(), choices: choices.join(", ") },
            }
        },
    )
}
