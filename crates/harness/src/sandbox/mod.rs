//! The sandboxes, and what they share.

#[cfg(feature = "docker")]
mod auto;
mod collect;
#[cfg(feature = "docker")]
mod docker;
mod limits;
#[cfg_attr(not(target_os = "linux"), path = "process/unsupported.rs")]
mod process;
mod recording;
mod walk;

use std::collections::BTreeMap;

use trapline_core::{File, Files, SandboxError};

#[cfg(feature = "docker")]
pub use auto::AutoSandboxes;
#[cfg(feature = "docker")]
pub use docker::{Allowances, DockerSandboxes};

pub(crate) use collect::Collector;
pub use limits::Enforcement;
pub use process::ProcessSandboxes;
pub(crate) use walk::Walker;

/// The user id of an ordinary user inside a sandbox.
const USER: u32 = 1000;

const HOSTNAME: &str = "workstation";

/// What Harbor gives each of its tasks, some of which ask for their output there.
const LOG_FOLDERS: [&str; 3] = ["/logs/agent", "/logs/artifacts", "/logs/verifier"];

/// Where the installed Python for verifiers is, in the sandbox of a case that brings an image.
const SUPPLIED_PYTHON: &str = "/opt/runtime";

/// The users of a sandbox that has no image of the case's own.
fn account_files() -> Files {
    let passwd = format!(
        "root:x:0:0:root:/root:/bin/bash\nuser:x:{USER}:{USER}::/home/user:/bin/bash\n\
         nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n"
    );
    let group = format!("root:x:0:\nuser:x:{USER}:\nnogroup:x:65534:\n");
    Files::from([
        ("/etc/passwd".into(), File::new(passwd)),
        ("/etc/group".into(), File::new(group)),
    ])
}

/// Each folder on the way to a path, without `/`.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').skip(1).map(|(end, _)| &path[..end])
}

fn variables<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
    pairs.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Runs file work off the async threads.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SandboxError> + Send + 'static,
) -> Result<T, SandboxError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| SandboxError::Failed(error.to_string()))?
}
