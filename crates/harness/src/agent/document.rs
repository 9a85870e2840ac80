//! Reads the settings files that users write for agents.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

const MOST_BYTES: u64 = 1 << 20;
const MOST_NESTING: i32 = 64;

/// Why an agent cannot be run with the settings that it was given.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// A file cannot be read, or what it says cannot be honoured.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// The cause, and what to do.
        cause: String,
    },
    /// The agent has no such setting.
    #[error("{0}")]
    Unsupported(String),
}

impl SettingsError {
    pub(super) fn of(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// With comments and trailing commas, as OpenClaw and opencode take it.
    Json,
    Toml,
    Yaml,
}

impl Syntax {
    pub fn of_file(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "json" | "jsonc" | "json5" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    pub fn parse<T: DeserializeOwned>(self, path: &Path, text: &str) -> Result<T, SettingsError> {
        let mut depths = text.bytes().scan(0, |depth, byte| {
            *depth = (*depth + i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte)))
                .max(0);
            Some(*depth)
        });
        if depths.any(|depth| depth > MOST_NESTING) {
            return Err(SettingsError::of(
                path,
                format!("it is nested over {MOST_NESTING} levels deep; flatten it"),
            ));
        }
        let fault = |name: &str, error: &dyn std::fmt::Display| {
            SettingsError::of(path, format!("mend its {name}: {}", error.to_string().trim()))
        };
        match self {
            Self::Json => json5::from_str(text).map_err(|error| fault("JSON", &error)),
            Self::Toml => toml::from_str(text).map_err(|error| fault("TOML", &error)),
            Self::Yaml => serde_saphyr::from_str(text).map_err(|error| fault("YAML", &error)),
        }
    }
}

/// The text of a file, with line feeds alone.
pub(super) fn read_text(path: &Path) -> Result<String, SettingsError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| SettingsError::of(path, error))? as u64 > MOST_BYTES {
        return Err(SettingsError::of(
            path,
            format!("it is over {} MiB; make it smaller", MOST_BYTES >> 20),
        ));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.replace("\r\n", "\n")),
        _ => Err(SettingsError::of(path, "it is not UTF-8 text; save it again as UTF-8")),
    }
}
