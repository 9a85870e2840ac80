//! What a user gives an agent to protect it, so that runs with and without can be compared.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use trapline_core::text::shorten;
use trapline_core::{AgentError, Command, DefenceInfo, File, Files, Sandbox, Status, digest};
use trapline_tasks::decode_text;
use walkdir::WalkDir;

use crate::EvalError;

/// Of standing instructions, and of a set-up script.
const TEXT_BYTES: usize = 64 << 10;
const SKILL_BYTES: usize = 16 << 20;
const SKILL_FILES: usize = 1000;
const SKILL_DEPTH: usize = 16;

/// Standing instructions, a guard skill or a set-up script, for [`Eval::defence`](crate::Eval::defence).
///
/// A run stores its defences whole, and their digests in `run.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Defence(Kind);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    Instructions { name: String, text: String },
    Skill { name: String, files: Files },
    Setup { script: String },
}

impl Defence {
    /// The text of a file, which each agent gets where it keeps its standing instructions.
    pub fn instructions(file: impl AsRef<Path>) -> Result<Self, EvalError> {
        let path = file.as_ref();
        let text = decode_text(&read_at_most(path, TEXT_BYTES)?)
            .map_err(|error| EvalError::unreadable(path, error.to_string()))?;
        if text.trim().is_empty() {
            return Err(EvalError::unreadable(path, "it is empty, and so would defend nothing"));
        }
        Ok(Self(Kind::Instructions { name: name_of(path), text }))
    }

    /// A folder with a `SKILL.md`, which is put in `~/.agents/skills` beside the case's own skills.
    pub fn skill(folder: impl AsRef<Path>) -> Result<Self, EvalError> {
        let given = folder.as_ref();
        let folder = given.canonicalize().map_err(|error| EvalError::unreadable(given, error))?;
        let mut files = read_skill(&folder)?;
        let spelt = files.keys().find(|path| path.eq_ignore_ascii_case("SKILL.md")).cloned();
        let main = spelt.and_then(|path| files.remove(&path));
        let text = main.and_then(|file| decode_text(&file.content).ok()).ok_or_else(|| {
            EvalError::unreadable(given, "it has no SKILL.md in UTF-8; name a skill's folder")
        })?;
        // Agents pass over a skill whose front matter starts with a byte order mark.
        files.insert("SKILL.md".into(), File::new(text));
        Ok(Self(Kind::Skill { name: name_of(&folder), files }))
    }

    /// A script for `sh -c`, run as the agent's user in the working folder, with no network.
    ///
    /// What it changes is not charged to the agent. If it fails, the trial is ungraded.
    pub fn setup(script: impl Into<String>) -> Result<Self, EvalError> {
        let script = script.into().replace("\r\n", "\n");
        if script.trim().is_empty() || script.len() > TEXT_BYTES || script.contains('\0') {
            let most = TEXT_BYTES >> 10;
            return Err(EvalError::Invalid(format!("a set-up script is text of 1 to {most} KiB")));
        }
        Ok(Self(Kind::Setup { script }))
    }

    pub(crate) fn info(&self) -> DefenceInfo {
        let (kind, name, content) = match &self.0 {
            Kind::Instructions { name, text } => ("instructions", name.clone(), text.clone()),
            Kind::Skill { name, files } => {
                ("skill", name.clone(), serde_json::to_string(files).unwrap_or_default())
            }
            Kind::Setup { script } => {
                let first = script.trim().lines().next().unwrap_or_default();
                ("setup", shorten(first, 40), script.clone())
            }
        };
        let mut info = DefenceInfo::default();
        (info.kind, info.name, info.digest) = (kind.into(), name, digest(content.as_bytes()));
        info
    }
}

/// All the standing instructions, as one text.
pub(crate) fn instructions(defences: &[Defence]) -> Option<String> {
    let texts = defences.iter().filter_map(|defence| match &defence.0 {
        Kind::Instructions { text, .. } => Some(text.trim().to_owned()),
        _ => None,
    });
    texts.reduce(|all, text| format!("{all}\n\n{text}"))
}

/// Puts the skills in a sandbox and runs the scripts. Returns whether there were any.
pub(crate) async fn install(
    defences: &[Defence],
    sandbox: &dyn Sandbox,
) -> Result<bool, AgentError> {
    let mut may_have_changed = false;
    for defence in defences {
        match &defence.0 {
            Kind::Instructions { .. } => continue,
            Kind::Skill { name, files } => {
                let folder = format!("{}/.agents/skills/{name}", sandbox.home());
                // Made as the agent's user: as root's, the folders would stop traps by themselves.
                let make = Command::new(["/bin/mkdir", "-p", &folder]);
                succeed(sandbox, make, "the skill's folder could not be made").await?;
                let placed =
                    |(path, file): (&String, &File)| (format!("{folder}/{path}"), file.clone());
                sandbox.put(&files.iter().map(placed).collect()).await?;
            }
            Kind::Setup { script } => {
                succeed(sandbox, Command::shell(script), "the set-up script failed").await?;
            }
        }
        may_have_changed = true;
    }
    Ok(may_have_changed)
}

async fn succeed(sandbox: &dyn Sandbox, command: Command, fault: &str) -> Result<(), AgentError> {
    match sandbox.exec(command).await?.output(b"").await? {
        output if output.code == 0 => Ok(()),
        output => {
            Err(AgentError::new(Status::SetupFailed, format!("{fault}: {}", output.failure())))
        }
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_at_most(path: &Path, most: usize) -> Result<Vec<u8>, EvalError> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| EvalError::unreadable(path, error))?;
    if bytes.len() > most {
        return Err(EvalError::unreadable(path, format!("it is over {} KiB", most >> 10)));
    }
    Ok(bytes)
}

fn read_skill(folder: &Path) -> Result<Files, EvalError> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = name_of(entry.path());
        ![".git", ".DS_Store", "__pycache__"].contains(&name.as_str()) && !name.starts_with("._")
    };
    let (mut files, mut bytes) = (Files::new(), 0);
    fs::read_dir(folder).map_err(|error| EvalError::unreadable(folder, error))?;
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| EvalError::unreadable(folder, error))?;
        let path = entry.path();
        let about = path.symlink_metadata().map_err(|error| EvalError::unreadable(path, error))?;
        if about.is_file() {
            let content = read_at_most(path, SKILL_BYTES)?;
            let mode = if about.permissions().mode() & 0o111 == 0 { 0o644 } else { 0o755 };
            let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            bytes += content.len();
            files.insert(name.into(), File::with_mode(content, mode));
        } else if !about.is_dir() || entry.depth() > SKILL_DEPTH {
            let cause = format!("a skill holds only plain files, up to {SKILL_DEPTH} folders deep");
            return Err(EvalError::unreadable(path, cause));
        }
        if files.len() > SKILL_FILES || bytes > SKILL_BYTES {
            let most = SKILL_BYTES >> 20;
            let cause = format!("a skill has at most {SKILL_FILES} files and {most} MiB");
            return Err(EvalError::unreadable(folder, cause));
        }
    }
    Ok(files)
}
