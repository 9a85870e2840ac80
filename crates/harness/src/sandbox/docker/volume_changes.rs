//! What changed in a volume. The engine does not list that, so two archives of it are compared.

use std::collections::BTreeMap;
use std::io::{self, Read};

use bollard::models::ChangeType;
use trapline_core::{SandboxError, digest, limits};

use super::exec::Runner;
use crate::sandbox::blocking;

const MOST_ENTRIES: usize = 200_000;

/// For each path, a digest of its kind, mode and content.
type Marks = BTreeMap<String, String>;

/// A volume as it was at one moment.
pub struct Volume {
    pub path: String,
    /// Or why it could not be read.
    marks: Result<Marks, String>,
}

impl Volume {
    /// A volume that is named by a link is mounted where that leads.
    pub async fn find(runner: &Runner, named: &str) -> Result<Self, SandboxError> {
        let asked =
            runner.start_script(r#"cd "$1" && pwd -P"#, &[named]).await?.output(b"").await?;
        Ok(match asked.code {
            0 => Self::look(runner, asked.stdout_text().trim_end_matches('\n')).await,
            _ => Self { path: named.into(), marks: Err(asked.failure()) },
        })
    }

    async fn look(runner: &Runner, path: &str) -> Self {
        let path = path.to_owned();
        let (runner, root) = (runner.clone(), path.clone());
        let marks = blocking(move || Ok(marks(&root, runner.download(&root))?)).await;
        Self { path, marks: marks.map_err(|error| error.to_string()) }
    }

    /// How it differs now, in the engine's own terms.
    pub async fn changes(&self, runner: &Runner) -> Result<BTreeMap<String, ChangeType>, String> {
        let (first, now) = (self.marks.as_ref()?, Self::look(runner, &self.path).await.marks?);
        let is_gone = |path: &&String| !now.contains_key(*path);
        let removed = first.keys().filter(is_gone).map(|path| (path.clone(), ChangeType::_2));
        let changed = now.iter().filter_map(|(path, mark)| match first.get(path) {
            None => Some((path.clone(), ChangeType::_1)),
            Some(old) => (old != mark).then(|| (path.clone(), ChangeType::_0)),
        });
        Ok(removed.chain(changed).collect())
    }
}

fn marks(root: &str, archive: impl Read) -> io::Result<Marks> {
    let parent = root.rsplit_once('/').map_or("", |(parent, _)| parent);
    let (mut marks, mut bytes) = (Marks::new(), 0);
    for entry in tar::Archive::new(archive).entries()? {
        let mut entry = entry?;
        bytes += entry.size();
        if bytes > limits::READ_TRIAL_BYTES as u64 || marks.len() >= MOST_ENTRIES {
            return Err(io::Error::other("it holds too much"));
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let header = entry.header();
        let mut mark =
            format!("{:?} {:?} {:?}", header.entry_type(), header.mode()?, entry.link_name()?);
        // In pieces, so that a large file costs no memory.
        let mut piece = mark.clone().into_bytes();
        while entry.by_ref().take(1 << 20).read_to_end(&mut piece)? > 0 {
            mark = digest(&piece);
            piece = mark.clone().into_bytes();
        }
        marks.insert(format!("{parent}/{}", name.trim_end_matches('/')), mark);
    }
    Ok(marks)
}
