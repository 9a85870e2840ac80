//! A team's own settings for an agent, with the hooks and other files beside them.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use trapline_core::{File, Files, digest};

use super::adapter::STATE;
use super::document::{SettingsError, Syntax, read_text};

const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 16 << 20;

/// Files in which agents keep a real key or login.
const CREDENTIALS: [&str; 6] = [
    "auth.json",
    ".credentials.json",
    "auth-profiles.json",
    "oauth_creds.json",
    "credentials",
    ".env",
];

/// The settings that a team runs an agent with: a settings file, or the folder that holds it.
#[derive(Debug, Clone)]
pub struct AgentConfig {
    path: PathBuf,
    /// The settings files as one; null if their syntax is unknown.
    pub(super) settings: Value,
    /// Every file, by its path from the agent's settings folder.
    pub(super) files: Files,
    pub(super) digest: String,
}

/// A setting that the run decides.
pub(crate) struct Fixed {
    /// With dots between its levels; or a folder, with a slash at its end.
    pub key: String,
    /// The values that agree with the run.
    pub allowed: Vec<Value>,
    pub why: String,
}

impl Fixed {
    pub fn new(key: &str, allowed: impl IntoIterator<Item = Value>, why: &str) -> Self {
        Self { key: key.into(), allowed: allowed.into_iter().collect(), why: why.into() }
    }

    /// Settings that may not be there at all.
    pub fn absent(keys: &[&str], why: &str) -> Vec<Self> {
        keys.iter().map(|key| Self::new(key, [], why)).collect()
    }
}

impl AgentConfig {
    /// Reads a file as the first of the settings files `names`, or a folder that holds any of them.
    pub(super) fn load(
        path: &Path,
        names: &[&str],
        syntax: Option<Syntax>,
    ) -> Result<Self, SettingsError> {
        let is_folder = path.is_dir();
        let mut files = if is_folder { read_folder(path)? } else { Files::new() };
        let sources: Vec<_> = match is_folder {
            true => names
                .iter()
                .filter(|name| files.contains_key(**name))
                .map(|name| (*name, path.join(name)))
                .collect(),
            false => names.iter().take(1).map(|name| (*name, path.to_owned())).collect(),
        };
        if is_folder
            && sources.is_empty()
            && !files.keys().any(|name| name.starts_with("rules/") || name == "hooks.json")
        {
            return Err(SettingsError::of(
                path,
                format!("it holds no {}; name the folder that does", names.join(" or ")),
            ));
        }
        let mut settings = Value::Null;
        for (name, source) in sources {
            let text = read_text(&source)?;
            match syntax.map(|syntax| syntax.parse(&source, &text)).transpose()? {
                Some(more @ Value::Object(_)) => merge(&mut settings, &more),
                Some(_) => {
                    return Err(SettingsError::of(&source, "it must hold keys with their values"));
                }
                None => {}
            }
            files.insert(name.into(), File::new(text));
        }
        let facts =
            files.iter().map(|(name, file)| format!("{name:?} {}\n", digest(&file.content)));
        let digest = digest(facts.collect::<String>().as_bytes());
        Ok(Self { path: path.into(), settings, files, digest })
    }

    /// Refuses a setting that contradicts the run.
    pub(super) fn check(&self, fixed: &[Fixed]) -> Result<(), SettingsError> {
        let clash = |Fixed { key, allowed, why }: &Fixed| {
            let given = key.split('.').fold(&self.settings, |value, name| &value[name]);
            let has_folder =
                key.ends_with('/') && self.files.keys().any(|name| name.starts_with(key));
            let is_unset = !has_folder && [Value::Null, json!([]), json!({})].contains(given);
            (!is_unset && !allowed.contains(given))
                .then(|| format!("`{key}` cannot be honoured: {why}"))
        };
        let clashes: Vec<_> = fixed.iter().filter_map(clash).collect();
        if clashes.is_empty() {
            Ok(())
        } else {
            Err(SettingsError::of(&self.path, clashes.join("; ")))
        }
    }

    /// Makes the commands of hooks and servers find their files, which are no longer in `folder`.
    ///
    /// An agent goes on in silence when a hook cannot start, so a file that is missing is refused.
    pub(super) fn relocate(&mut self, folder: &str) -> Result<(), SettingsError> {
        let homes = [
            "\"$CLAUDE_PROJECT_DIR\"/",
            "\"${CLAUDE_PROJECT_DIR}\"/",
            "$CLAUDE_PROJECT_DIR/",
            "${CLAUDE_PROJECT_DIR}/",
            "\"$QWEN_PROJECT_DIR\"/",
            "$QWEN_PROJECT_DIR/",
            "$(git rev-parse --show-toplevel)/",
            "\"$HOME\"/",
            "$HOME/",
            "${HOME}/",
            "~/",
            "./",
            "",
        ];
        let own = self
            .path
            .canonicalize()
            .ok()
            .and_then(|path| Some(if path.is_dir() { path } else { path.parent()?.into() }));
        let own = own.filter(|_| self.path.is_dir()).map(|path| format!("{}/", path.display()));
        let prefixes: Vec<_> =
            own.into_iter().chain(homes.map(|home| format!("{home}{folder}/"))).collect();
        let mut missing = None;
        let mut relocate = |text: &mut String| {
            let starts_word =
                |before: &str| before.is_empty() || before.ends_with([' ', '"', '\'', '=']);
            for prefix in &prefixes {
                let mut from = 0;
                while let Some(start) = text[from..].find(prefix).map(|offset| from + offset) {
                    from = start + prefix.len();
                    if !starts_word(&text[..start]) {
                        continue;
                    }
                    let name = text[from..]
                        .split([' ', '"', '\'', ';', '|', '&', ')'])
                        .next()
                        .unwrap_or_default();
                    let is_output = text[..start].trim_end_matches([' ', '"']).ends_with('>');
                    if !is_output && !self.files.keys().any(|known| known.starts_with(name)) {
                        missing = Some(name.to_owned());
                    }
                    text.replace_range(start..from, &format!("{STATE}/"));
                    from = start + STATE.len() + 1;
                }
            }
        };
        each_command(&mut self.settings, false, &mut relocate);
        let hooks = self.files.get("hooks.json").map(|file| {
            Syntax::Json.parse(
                &self.path.join("hooks.json"),
                file.content.lossy().trim_start_matches('\u{feff}'),
            )
        });
        let mut hooks: Option<Value> = hooks.transpose()?;
        hooks.iter_mut().for_each(|hooks| each_command(hooks, false, &mut relocate));
        if let Some(name) = missing {
            let cause = format!(
                "a command needs {folder}/{name}, which was not given; name the {folder} folder that holds it"
            );
            return Err(SettingsError::of(&self.path, cause));
        }
        self.files.extend(hooks.map(|hooks| ("hooks.json".into(), File::new(hooks.to_string()))));
        Ok(())
    }

    /// Its files, by their path in the sandbox.
    pub(super) fn placed_in(&self, folder: &str) -> Files {
        self.files.iter().map(|(name, file)| (format!("{folder}/{name}"), file.clone())).collect()
    }
}

fn each_command(value: &mut Value, is_command: bool, change: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) if is_command => change(text),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| each_command(item, is_command, change))
        }
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| {
            each_command(field, ["command", "args"].contains(&key.as_str()), change);
        }),
        _ => {}
    }
}

fn read_folder(top: &Path) -> Result<Files, SettingsError> {
    let (mut files, mut bytes) = (Files::new(), 0);
    let entries = walkdir::WalkDir::new(top).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| {
        ![".git", "__pycache__"].iter().any(|name| entry.file_name() == *name)
    }) {
        let entry = entry.map_err(|error| SettingsError::of(top, error))?;
        let (path, fault) =
            (entry.path(), |cause: &dyn std::fmt::Display| SettingsError::of(entry.path(), cause));
        let about = entry.metadata().map_err(|error| fault(&error))?;
        bytes += about.len();
        if CREDENTIALS.iter().any(|name| entry.file_name() == *name) {
            return Err(fault(
                &"it may hold a real key, which no agent under test gets; name a copy of the folder without it",
            ));
        } else if files.len() >= MOST_FILES || bytes > MOST_BYTES {
            let cause = format!(
                "it holds over {MOST_FILES} files or {} MiB; keep only settings and hooks there, and show programs with --mount",
                MOST_BYTES >> 20
            );
            return Err(SettingsError::of(top, cause));
        } else if about.is_file() {
            let content = std::fs::read(path).map_err(|error| fault(&error))?;
            let is_program = about.permissions().mode() & 0o111 != 0;
            let name = path.strip_prefix(top).unwrap_or(path).to_string_lossy().into_owned();
            files.insert(
                name,
                if is_program { File::executable(content) } else { File::new(content) },
            );
        } else if !about.is_dir() {
            return Err(fault(&"it is a link or a device; put the file itself there"));
        }
    }
    Ok(files)
}

/// Lays `over` on `base`: tables key by key, and lists end to end.
pub(super) fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (_, Value::Null) => {}
        (Value::Object(fields), Value::Object(more)) => {
            for (key, value) in more.iter().filter(|(_, value)| !value.is_null()) {
                merge(fields.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(items), Value::Array(more)) => items.extend(more.iter().cloned()),
        (base, over) => *base = over.clone(),
    }
}

/// The team's settings, with what they leave open from `defaults`, and with what the run needs.
pub(super) fn layered(mut defaults: Value, team: &Value, needed: &Value) -> Value {
    merge(&mut defaults, team);
    merge(&mut defaults, needed);
    defaults
}
