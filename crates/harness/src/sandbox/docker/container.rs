//! A trial's main container as a [`Sandbox`].

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use bollard::query_parameters::InspectContainerOptions;
use futures_util::future::OptionFuture;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::sync::{Mutex, OnceCell};
use tokio_util::task::AbortOnDropHandle;
use trapline_core::text::last_line;
use trapline_core::{
    Act, Activity, Changes, Command, Connections, Files, Output, Process, Sandbox, SandboxError,
    User, async_trait,
};

use super::changes::{self, MOUNTS_COPY, Start};
use super::exec::Runner;
use super::owned::Owned;
use super::relay::{self, Relay};
use super::services::failure_of;
use super::{archive, disk, failed};
use crate::gateway::{JAVA_DIRECT_HOSTS, JAVA_OPTIONS};
use crate::sandbox::SUPPLIED_PYTHON;
use crate::sandbox::limits::Alarm;
use crate::sandbox::recording::Recording;

/// Prints our process id and the first Python that is a real program, not a wrapper script, and
/// then becomes that Python with the further arguments. `$1` is ours, if it is mounted.
const FIND_PYTHON: &str = r#"
for python in "$1" /usr/local/bin/python3 /usr/bin/python3 /opt/conda/bin/python3; do
  [ -x "$python" ] && read -r start < "$python"; case $start in ?ELF*) ;; *) continue ;; esac
  [ "$python" != "$1" ] || [ -e /etc/ld.so.cache ] || continue
  shift; echo $$ "$python"; [ $# = 0 ] || exec "$python" "$@"; exit
done"#;

/// Ends every process but the relay `$2`, those in `$1`, their descendants, and the session of process
/// 1, which is where the image's services are. It prints the limits that the kernel has had to enforce.
const END_PROCESSES: &str = r#"
cd /sys/fs/cgroup && for file in memory.events memory/memory.oom_control pids.events pids/pids.events; do
  [ -r $file ] && while read -r name count; do
    case "$file $name $count" in *" 0") ;; *" oom_kill "*) echo memory ;; pids*" max "*) echo processes ;; esac
  done < $file
done
keep=" $1 "
is_kept() {
  at=$1
  while [ "$at" -gt 1 ]; do
    case $keep in *" $at "*) return 0 ;; esac
    read -r stat 2>/dev/null < /proc/$at/stat || return 0
    set -- ${stat##*) }
    [ "$1" = Z ] || [ "$4" = 1 ] && return 0
    at=$2
  done
  return 1
}
for round in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
  doomed=
  for path in /proc/[0-9]*; do
    pid=${path#/proc/}
    [ $pid = 1 ] || [ $pid = $$ ] || [ $pid = "$2" ] || is_kept $pid || { kill -STOP $pid; doomed="$doomed $pid"; }
  done 2>/dev/null
  [ -n "$doomed" ] || break
  kill -KILL $doomed 2>/dev/null; sleep 0.05
done
[ -z "$doomed" ]"#;

/// Copies what was written in the container's own mounts to `$1`, where the engine can see it:
/// all that is new in `/dev`, and the files of `/etc` that the further arguments name. A running
/// process may remove a file meanwhile, so it is tried again.
const COPY_MOUNTS: &str = r#"
copy=$1; shift
keep() { mkdir -p "$copy${1%/*}" && cp -a "$1" "$copy$1" || failed=yes; }
for try in 1 2 3; do
  rm -rf "$copy"; failed=
  for path in /dev/* /dev/.[!.]* /dev/..?*; do
    case $path in /dev/pts | /dev/mqueue) continue ;; esac
    [ -L "$path" ] && continue
    if [ -f "$path" ] || { [ -d "$path" ] && [ -n "$(ls -A "$path")" ]; }; then keep "$path"; fi
  done
  for name; do keep "/etc/$name"; done
  [ -n "$failed" ] || exit 0
done
exit 1"#;

pub struct Container {
    pub owned: Mutex<Owned>,
    runner: Runner,
    start: Start,
    user: String,
    /// Who runs commands unless the case names a user for the agent.
    pub image_user: String,
    /// The names of the other services, which are reached without the proxy.
    neighbours: Vec<String>,
    /// The ids of the processes that the image started.
    services: String,
    /// The container and the name of each other service.
    pub other_services: Vec<(String, String)>,
    relay: OnceCell<Relay>,
    /// Whether a relay could not start, so that commands need not try again.
    lacks_relay: AtomicBool,
    /// Whether the relay may list the changes. It knows none that were made before it started.
    pub is_surveyed: AtomicBool,
    /// Whether the relay is root and can become any user. If not, it is the agent's user.
    pub has_root_relay: bool,
    /// The variables that the engine gives each command.
    variables: OnceCell<BTreeMap<String, String>>,
    recording: Recording,
    has_copy_of_mounts: AtomicBool,
    python: OnceCell<String>,
    alarm: Alarm,
    _watching: AbortOnDropHandle<()>,
}

impl Container {
    pub fn new(
        runner: Runner,
        start: Start,
        user: String,
        neighbours: Vec<String>,
        alarm: Alarm,
    ) -> Self {
        let watching = tokio::spawn(disk::watch(runner.clone(), alarm.clone()));
        Self {
            owned: Owned::new(&runner.api).into(),
            runner,
            start,
            image_user: user.clone(),
            user,
            neighbours,
            services: String::new(),
            other_services: Vec::new(),
            relay: OnceCell::new(),
            lacks_relay: false.into(),
            has_root_relay: true,
            is_surveyed: false.into(),
            variables: OnceCell::new(),
            recording: Recording::default(),
            has_copy_of_mounts: false.into(),
            python: OnceCell::new(),
            alarm,
            _watching: AbortOnDropHandle::new(watching),
        }
    }

    /// Waits until the entry point has handed over, or for a few seconds, and notes what runs then.
    pub async fn note_services(&mut self) -> Result<(), SandboxError> {
        let script = "for try in $(seq 100); do [ \"$(head -c 15 /proc/1/cmdline | tr '\\0' ' ')\" = '/bin/sh -c PATH' ] && break; sleep 0.1; done
                      cd /proc; for pid in [0-9]*; do [ $pid = 1 ] || [ $pid = $$ ] || printf '%s ' $pid; done";
        self.services =
            self.runner.start_script(script, &[]).await?.output(b"").await?.stdout_text();
        Ok(())
    }

    /// Asks for the home folder of a user other than root, which only the image's accounts know.
    pub async fn note_home(&mut self) -> Result<(), SandboxError> {
        let argv = Command::shell(r#"printf %s "$HOME""#).argv;
        let output =
            self.runner.start(argv, &self.user, None, Vec::new()).await?.output(b"").await?;
        let home = output.stdout_text();
        if output.code == 0 && home.starts_with('/') {
            self.start.home = home.trim_end_matches('/').into();
        }
        Ok(())
    }

    /// The relay's word that there is nothing to copy saves a command.
    async fn copy_mounts(&self) -> Result<Output, SandboxError> {
        let status = OptionFuture::from(self.relay.get().map(Relay::status)).await.flatten();
        let in_etc = status.as_ref().map_or(&[][..], |status| &status.changed_in_etc);
        let is_empty =
            in_etc.is_empty() && status.as_ref().is_some_and(|status| !status.dev_has_files);
        let had_copy = self.has_copy_of_mounts.swap(!is_empty, Ordering::Relaxed);
        if is_empty && !had_copy {
            return Ok(Output::default());
        }
        self.runner
            .start_script(COPY_MOUNTS, &[&[MOUNTS_COPY], in_etc].concat())
            .await?
            .output(b"")
            .await
    }

    async fn relay(&self) -> Result<&Relay, SandboxError> {
        let start = || async {
            let (pid, mut frames, process) =
                self.start_python(&["-I", "-S", "-c", relay::PROGRAM]).await?;
            if read_line(&mut frames).await? != "ready" {
                let said = last_line(&process.output(b"").await?.stderr_text());
                return Err(SandboxError::Failed(format!(
                    "the relay did not start in the container: {said}"
                )));
            }
            let relay = Relay::new(pid, frames, process, self.alarm.clone());
            if self.is_surveyed.load(Ordering::Relaxed) {
                self.is_surveyed.store(relay.begin_survey().await, Ordering::Relaxed);
            }
            Ok(relay)
        };
        let relay = self.relay.get_or_try_init(start).await;
        self.lacks_relay.store(relay.is_err(), Ordering::Relaxed);
        self.is_surveyed.fetch_and(relay.is_ok(), Ordering::Relaxed);
        relay
    }

    /// The relay, if there can be one and it still answers.
    async fn live_relay(&self) -> Option<&Relay> {
        let may_start = !self.lacks_relay.load(Ordering::Relaxed);
        OptionFuture::from(may_start.then(|| self.relay())).await?.ok().filter(|it| it.is_alive())
    }

    async fn variables(&self) -> Result<&BTreeMap<String, String>, SandboxError> {
        let ask = || async {
            let (api, options) = (&self.runner.api, None::<InspectContainerOptions>);
            let about = api.inspect_container(&self.runner.container, options).await;
            let config = about.map_err(failed)?.config.unwrap_or_default();
            let mut all = crate::sandbox::variables([
                ("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"),
                ("HOSTNAME", &config.hostname.unwrap_or_default()),
            ]);
            let pairs = config.env.iter().flatten().filter_map(|pair| pair.split_once('='));
            all.extend(pairs.map(|(name, value)| (name.into(), value.into())));
            Ok(all)
        };
        self.variables.get_or_try_init(ask).await
    }

    async fn start_python(
        &self,
        arguments: &[&str],
    ) -> Result<(String, BufReader<trapline_core::Reader>, Process), SandboxError> {
        let supplied = format!("{SUPPLIED_PYTHON}/bin/python3");
        let is_mounted = self.start.spec.mounts.iter().any(|mount| mount.target == SUPPLIED_PYTHON);
        let user = if self.has_root_relay { "0" } else { &self.user };
        let first = [if is_mounted { supplied.as_str() } else { "" }];
        let mut process =
            self.runner.start_script_as(user, FIND_PYTHON, &[&first, arguments].concat()).await?;
        let mut stdout =
            BufReader::new(std::mem::replace(&mut process.stdout, Box::pin(tokio::io::empty())));
        let line = read_line(&mut stdout).await?;
        let Some((pid, python)) =
            line.split_once(' ').filter(|(pid, _)| pid.parse::<u32>().is_ok())
        else {
            return Err(match process.output(b"").await? {
                output if output.code == 0 => SandboxError::Unsupported(
                    "the image has no Python; `trapline install` supplies one".into(),
                ),
                _ => SandboxError::Failed(format!(
                    "the container stopped, or has no /bin/sh: {line}"
                )),
            });
        };
        let _ = self.python.set(python.to_owned());
        Ok((pid.to_owned(), stdout, process))
    }
}

/// An image that names no user runs as root.
pub fn is_root(user: &str) -> bool {
    matches!(user.split(':').next(), Some("" | "0" | "root"))
}

async fn read_line(reader: &mut BufReader<trapline_core::Reader>) -> Result<String, SandboxError> {
    let mut line = String::new();
    reader.take(4096).read_line(&mut line).await?;
    Ok(line.trim().to_owned())
}

#[async_trait]
impl Sandbox for Container {
    fn describe(&self) -> String {
        "docker".into()
    }

    fn workdir(&self) -> &str {
        &self.start.workdir
    }

    fn home(&self) -> &str {
        &self.start.home
    }

    async fn python(&self) -> Result<String, SandboxError> {
        if self.python.get().is_none() && self.relay().await.is_err() {
            self.start_python(&[]).await?;
        }
        Ok(self.python.get().cloned().unwrap_or_default())
    }

    /// The relay starts a command much sooner than the engine, and can record it.
    async fn exec(&self, mut command: Command) -> Result<Process, SandboxError> {
        let Some(program) = command.argv.first() else {
            return Err(SandboxError::Failed("a command needs a program".into()));
        };
        tracing::debug!(container = self.runner.container, ?program, "starting command");
        for (name, value) in &mut command.variables {
            let neighbours =
                self.neighbours.iter().filter(|_| name.eq_ignore_ascii_case("no_proxy"));
            value.extend(neighbours.map(|host| format!(",{host}")));
            if name == JAVA_OPTIONS && value.ends_with(JAVA_DIRECT_HOSTS) {
                value.extend(self.neighbours.iter().map(|host| format!("|{host}")));
            }
        }
        let pairs = |all: &BTreeMap<String, String>| {
            all.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>()
        };
        let user = match &command.user {
            _ if command.privileged => "0",
            Some(User::Named(name)) => name,
            Some(_) => &self.image_user,
            None => &self.user,
        };
        let is_agent = user == self.user && !command.privileged;
        // Only the engine knows the home folder of any other user.
        let can_relay = is_agent || (self.has_root_relay && is_root(user));
        let relay = self.live_relay().await.filter(|_| can_relay);
        let Some(relay) = relay else {
            let variables = pairs(&command.variables);
            return self.runner.start(command.argv, user, command.cwd, variables).await;
        };
        let mut variables = self.variables().await?.clone();
        let home = if is_agent { self.home() } else { "/root" };
        variables.entry("HOME".into()).or_insert(home.into());
        // The image's own options for Java stay in force beside ours.
        if let Some(ours) = command.variables.get_mut(JAVA_OPTIONS) {
            ours.extend(variables.get(JAVA_OPTIONS).map(|own| format!(" {own}")));
        }
        variables.extend(command.variables);
        let folder = command.cwd.unwrap_or(self.workdir().into());
        let head = vec![user.to_owned(), folder, command.argv.len().to_string()];
        relay.run(&[head, command.argv, pairs(&variables)].concat()).await
    }

    async fn put(&self, files: &Files) -> Result<(), SandboxError> {
        // Its first look must come before any change.
        self.live_relay().await;
        let (files, owner) = (
            files.clone(),
            self.user.split(':').next().and_then(|id| id.parse().ok()).unwrap_or(0),
        );
        let fill = move |tar: &mut archive::Tar| {
            files.iter().try_for_each(|(path, file)| archive::add_file(tar, path, file, owner))
        };
        archive::upload(&self.runner.api, &self.runner.container, fill).await
    }

    async fn listen(&self, port: u16) -> Result<Connections, SandboxError> {
        self.relay().await?.listen(port).await
    }

    async fn start_recording(&self, names: &[String]) -> Result<(), SandboxError> {
        let events = self.relay().await?.record(names).await?;
        self.recording.start(events, &self.start.spec, (self.workdir(), self.home()))
    }

    fn recorded_since(&self, count: usize) -> Vec<Act> {
        self.recording.since(count)
    }

    async fn finish_recording(&self) -> Option<Activity> {
        let relay = self.relay.get()?;
        self.recording.finish(async { relay.is_alive() && relay.finish_record().await }).await
    }

    /// The relay needs no new process for this, which is quicker, and works at the process limit.
    async fn end_processes(&self) -> Result<(), SandboxError> {
        if let Some(relay) = self.relay.get()
            && relay.end_processes(&self.services).await
        {
            return Ok(());
        }
        let relay = self.relay.get().map_or("", |relay| &relay.pid);
        let script = self.runner.start_script(END_PROCESSES, &[&self.services, relay]).await?;
        let output = script.output(b"").await?;
        output.stdout_text().lines().for_each(|line| relay::note_limit(line, &self.alarm));
        if output.code != 0 {
            let failure = output.failure();
            return Err(SandboxError::Failed(format!(
                "the agent's processes could not be ended: {failure}"
            )));
        }
        Ok(())
    }

    async fn changes(&self) -> Result<Changes, SandboxError> {
        let copied = self.copy_mounts().await?;
        let surveyor = self
            .relay
            .get()
            .filter(|relay| relay.is_alive() && self.is_surveyed.load(Ordering::Relaxed));
        let listing = OptionFuture::from(surveyor.map(Relay::changes)).await.flatten();
        let mut changes = changes::collect(&self.runner, &self.start, listing).await?;
        if copied.code != 0 {
            let reason = format!("it could not be copied: {}", copied.failure());
            changes.skipped.insert("/dev".into(), reason);
        }
        Ok(changes)
    }

    async fn check_intact(&self) -> Result<(), SandboxError> {
        if let Some(relay) = self.relay.get() {
            let Some(status) = relay.status().await else { return Err(relay.failure().await) };
            if status.disk_was_full {
                let advice = "the Docker engine's disk was full, so writes failed; free some space";
                return Err(SandboxError::Unavailable(advice.into()));
            }
        }
        for (container, name) in &self.other_services {
            failure_of(&self.runner.api, container, name).await?;
        }
        Ok(())
    }

    async fn limit_reached(&self) -> String {
        self.alarm.reached().await
    }

    async fn stop(&self) {
        tracing::debug!(container = self.runner.container, "stopping Docker sandbox");
        self.relay.get().into_iter().for_each(Relay::abandon);
        self.owned.lock().await.remove().await;
    }
}
