//! Starts bubblewrap, and ends everything in it.

use std::collections::BTreeSet;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, Signal};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;
use trapline_core::text::last_line;
use trapline_core::{SandboxError, SandboxSpec};

use super::channel::{Channel, Pending};
use super::host::{Host, diagnose};
use crate::sandbox::limits::{Bounds, SHARED_MEMORY_MB, bytes};
use crate::sandbox::{HOSTNAME, USER, folders_above};

/// Who a sandbox is on the host when root starts it. As root it would own `/dev/null`.
pub const NOBODY: u32 = 65534;

/// Holds `python`, which tasks call and Debian lacks.
pub const EXTRA_PROGRAMS: &str = "/opt/local/bin";

/// The program of process 1.
pub const INIT: &str = include_str!("init.py");

const START_LIMIT: Duration = Duration::from_secs(60);

/// A running bubblewrap.
pub struct Launched {
    pub channel: Arc<Channel>,
    /// The sandbox's `/`.
    pub root: OwnedFd,
    /// The folders that bubblewrap made on the way to its mounts.
    pub folders: BTreeSet<String>,
    init: OwnedFd,
    bubblewrap: Mutex<Child>,
}

impl Launched {
    /// Process 1 runs `compiled`, or else the source of [`INIT`].
    pub async fn start(
        host: &Host,
        compiled: Option<&[u8]>,
        spec: &SandboxSpec,
        bounds: Bounds,
    ) -> Result<Self, SandboxError> {
        let (channel, socket, ready) = Channel::new()?;
        let user = if spec.environment.as_root { 0 } else { USER };
        // The program comes over the socket, so that `ps` in the sandbox does not show it.
        let (loader, program) = match compiled {
            Some(code) => ("import marshal,posix;exec(marshal.loads(posix.read(0,65536)))", code),
            None => ("import posix;exec(posix.read(0,65536))", INIT.as_bytes()),
        };
        let (mut command, folders) = command(host, spec, bounds, user, loader);
        let mut child =
            command.stdin(socket).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // Our copy of the sandbox's socket would hide its end.
        drop(command);
        let greeting =
            greet(&mut child, &channel, program, ready, host.setpriv.as_ref().map(|_| user));
        match tokio::time::timeout(START_LIMIT, greeting).await {
            Ok(Ok((init, root))) => {
                child.stderr.take();
                Ok(Self { channel: channel.into(), root, folders, init, bubblewrap: child.into() })
            }
            Ok(Err(error)) => {
                drop(channel);
                let mut said = String::new();
                if let Some(mut stderr) = child.stderr.take() {
                    let read = stderr.read_to_string(&mut said);
                    let _ = tokio::time::timeout(Duration::from_secs(1), read).await;
                }
                Err(if said.is_empty() { error } else { diagnose(&last_line(&said)) })
            }
            Err(_) => Err(SandboxError::Failed("the sandbox did not start in time".into())),
        }
    }

    /// Returns when every process of the sandbox is gone: the kernel reaps process 1 last.
    pub async fn stop(&self) {
        self.kill();
        let _ = self.bubblewrap.lock().await.wait().await;
    }

    fn kill(&self) {
        let _ = rustix::process::pidfd_send_signal(&self.init, Signal::KILL);
    }
}

impl Drop for Launched {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Hands process 1 its program, and returns a handle on it and its root folder.
async fn greet(
    child: &mut Child,
    channel: &Channel,
    program: &[u8],
    ready: Pending,
    mapped_user: Option<u32>,
) -> Result<(OwnedFd, OwnedFd), SandboxError> {
    let silent = || SandboxError::Failed("bubblewrap ended without a word".into());
    let mut info = Vec::new();
    BufReader::new(child.stdout.take().ok_or_else(silent)?).read_until(b'}', &mut info).await?;
    let info: serde_json::Value = serde_json::from_slice(&info).map_err(|_| silent())?;
    let pid =
        info["child-pid"].as_i64().and_then(|pid| Pid::from_raw(pid as i32)).ok_or_else(silent)?;
    let init =
        rustix::process::pidfd_open(pid, PidfdFlags::empty()).map_err(std::io::Error::from)?;
    if let Some(user) = mapped_user {
        // Root stays mapped, as "nobody", so that bubblewrap can reach the mounts' sources.
        let map = format!("{user} {NOBODY} 1\n{NOBODY} 0 1\n");
        for file in ["uid_map", "gid_map"] {
            std::fs::write(format!("/proc/{}/{file}", pid.as_raw_nonzero()), &map)?;
        }
        channel.send(b"!", &[]).await?;
    }
    channel.send(program, &[]).await?;
    Ok((init, ready.wait().await?.1.ok_or_else(silent)?))
}

fn command(
    host: &Host,
    spec: &SandboxSpec,
    bounds: Bounds,
    user: u32,
    loader: &str,
) -> (Command, BTreeSet<String>) {
    let user = user.to_string();
    let mut command = Command::new(&host.bubblewrap);
    command.env_clear().process_group(0).kill_on_drop(true).current_dir("/");
    command.args(["--unshare-all", "--unshare-user", "--as-pid-1", "--new-session"]);
    command.args([
        "--die-with-parent",
        "--hostname",
        HOSTNAME,
        "--info-fd",
        "1",
        "--cap-drop",
        "ALL",
    ]);
    let tmpfs = |command: &mut Command, path: &str, mebibytes: u64| {
        if host.limits_disk {
            command.args(["--size", &bytes(mebibytes).to_string()]);
        }
        command.args(["--tmpfs", path]);
    };
    tmpfs(&mut command, "/", bounds.disk_mb);

    let system = host.folders.iter().map(|path| (Path::new(path), *path));
    let asked = spec.mounts.iter().map(|mount| (mount.source.as_path(), mount.target.as_str()));
    let mounts: Vec<_> = system.chain(asked).collect();
    let python = format!("{EXTRA_PROGRAMS}/python");
    let targets = mounts.iter().map(|(_, target)| *target).chain([python.as_str()]);
    let folders: BTreeSet<String> = targets.flat_map(folders_above).map(str::to_owned).collect();
    // Left to itself, bubblewrap would make these for their owner alone.
    folders.iter().for_each(|folder| _ = command.args(["--dir", folder]));
    for (path, target) in host.links.iter().chain([(&python, &host.python)]) {
        command.args(["--symlink", target, path]);
    }
    for (source, target) in mounts {
        command.arg("--ro-bind").arg(source).arg(target);
    }
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    tmpfs(&mut command, "/dev/shm", SHARED_MEMORY_MB);
    command.args(["--remount-ro", "/dev", "--chdir", "/"]);

    match &host.setpriv {
        Some(setpriv) => command
            .args(["--userns-block-fd", "0", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"])
            .args(["--cap-add", "CAP_SETPCAP", "--"])
            .arg(setpriv)
            .args(["--reuid", &user, "--regid", &user, "--clear-groups", "--pdeathsig", "keep"])
            .args(["--inh-caps=-all", "--bounding-set=-all"]),
        None => command.args(["--uid", &user, "--gid", &user, "--"]),
    };
    command.args([&host.python, "-I", "-S", "-c", loader]);
    // The kernel's limit lies above ours, so that one look can tell that ours was passed.
    command.arg((u64::from(bounds.processes) * 9 / 8 + 16).to_string());
    (command, folders)
}
