//! The `process` sandbox: bubblewrap, with the host's system folders over a fresh `/` in memory.

mod channel;
mod host;
mod launch;
mod pipes;
mod tree;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::{FutureExt, StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use trapline_core::{
    Act, Activity, Changes, Command, Connection, Connections, Environment, File, Files, Mount,
    Process, Sandbox, SandboxError, SandboxProvider, SandboxSpec, async_trait,
};

use self::host::Host;
use self::launch::{EXTRA_PROGRAMS, INIT, Launched, NOBODY};
use self::tree::Tree;
use self::watch::Watch;
use super::limits::{Alarm, Bounds, Enforcement};
use super::recording::{self, Recording};
use super::{
    Collector, HOSTNAME, SUPPLIED_PYTHON, Walker, account_files, blocking, folders_above, variables,
};

/// The default is small, since the files are held in memory.
const DISK_MB: u64 = 1024;

/// Starts sandboxes with bubblewrap, for root and for ordinary users.
#[derive(Debug, Default)]
pub struct ProcessSandboxes {
    python: Option<PathBuf>,
    host: OnceCell<Host>,
    /// Set once a sandbox has been seen to work.
    programs: OnceCell<Arc<Programs>>,
}

/// What process 1 runs, as bytecode for the host's Python.
#[derive(Debug)]
struct Programs {
    init: Vec<u8>,
    recorder: Vec<u8>,
    /// Whether the recorder has passed its test of this kernel, which it then need not repeat.
    is_proven: AtomicBool,
}

async fn compile(launched: &Launched, name: &str, source: &str) -> Result<Vec<u8>, SandboxError> {
    let ((reader, writer), mut code) = (io::pipe()?, Vec::new());
    let fields = [name.to_owned(), source.to_owned()];
    let pending = launched.channel.request("compile", &fields, &[writer.as_fd()]).await?;
    drop(writer);
    Receiver::from_owned_fd(reader.into())?.read_to_end(&mut code).await?;
    pending.wait().await.map(|_| code)
}

impl ProcessSandboxes {
    /// A provider that looks at the machine when it is first used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs verifiers under the Python installed in this folder, and not the system's.
    pub fn with_python(self, python: Option<PathBuf>) -> Self {
        Self { python, ..self }
    }

    /// How each limit is kept on this machine.
    pub async fn enforcement(&self) -> Result<Vec<Enforcement>, SandboxError> {
        let measured = "measured ten times a second, not enforced by the kernel";
        let old = "only measured ten times a second; the kernel's limit needs bubblewrap 0.7";
        Ok(vec![
            Enforcement::new("memory", true, [measured, ""]),
            Enforcement::new("processes", true, ["enforced", ""]),
            Enforcement::new("disk", self.host().await?.limits_disk, ["enforced", old]),
        ])
    }

    async fn host(&self) -> Result<&Host, SandboxError> {
        self.host.get_or_try_init(Host::inspect).await
    }

    /// Starts an empty sandbox, in which nothing can tamper with what it compiles.
    async fn probe(&self) -> Result<Arc<Programs>, SandboxError> {
        let spec = SandboxSpec::default();
        let launched =
            Launched::start(self.host().await?, None, &spec, Bounds::of(&spec, DISK_MB)).await;
        let launched = launched.map_err(|error| SandboxError::Unavailable(error.to_string()))?;
        let init = compile(&launched, "init", INIT).await?;
        let recorder = compile(&launched, "recorder", recording::PROGRAM).await?;
        launched.stop().await;
        Ok(Programs { init, recorder, is_proven: false.into() }.into())
    }
}

#[async_trait]
impl SandboxProvider for ProcessSandboxes {
    async fn check(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        refuse_engine_case(spec)?;
        self.programs.get_or_try_init(|| self.probe()).await.map(drop)
    }

    async fn start(&self, spec: &SandboxSpec) -> Result<Box<dyn Sandbox>, SandboxError> {
        refuse_engine_case(spec)?;
        let host = self.host().await?;
        let programs = self.programs.get_or_try_init(|| self.probe()).await?.clone();
        let (mut spec, mut python) = (spec.clone(), host.python.clone());
        if let Some(folder) = self.python.as_ref().filter(|_| spec.environment.build.is_some()) {
            spec.mounts.push(Mount::new(folder, SUPPLIED_PYTHON));
            python = format!("{SUPPLIED_PYTHON}/bin/python3");
        }
        let bounds = Bounds::of(&spec, DISK_MB);
        tracing::debug!(workdir = ?spec.environment.workdir, "starting process sandbox");
        let launched = Launched::start(host, Some(&programs.init), &spec, bounds).await?;
        let watch = Arc::new(Watch::new(&launched.root, Alarm::new(bounds))?);
        let tree =
            Tree { root: launched.root.try_clone()?, owner: host.setpriv.as_ref().map(|_| NOBODY) };
        let mut links = host.links.clone();
        links.insert(format!("{EXTRA_PROGRAMS}/python"), host.python.clone());
        let folders = launched.folders.clone();
        let state = blocking(move || Ok(State::fill(tree, spec, folders, links)?)).await?;
        let _watching =
            AbortOnDropHandle::new(tokio::spawn(watch.clone().keep(launched.channel.clone())));
        Ok(Box::new(ProcessSandbox {
            launched,
            python,
            state: state.into(),
            programs,
            recording: Recording::default(),
            watch,
            _watching,
        }))
    }
}

fn refuse_engine_case(spec: &SandboxSpec) -> Result<(), SandboxError> {
    let reason = match &spec.environment.build {
        Some(build) => build.needs_engine.clone(),
        None => spec.image.as_ref().map(|image| format!("it is to run in the image {image}")),
    };
    match reason {
        Some(reason) => Err(SandboxError::Unsupported(format!("it needs Docker: {reason}"))),
        None => Ok(()),
    }
}

/// The sandbox's file system, and how it began.
struct State {
    tree: Tree,
    shared_memory: OwnedFd,
    /// With every starting file in its environment, ours included.
    spec: SandboxSpec,
    folders: BTreeSet<String>,
    links: BTreeMap<String, String>,
}

impl State {
    fn fill(
        tree: Tree,
        mut spec: SandboxSpec,
        mut folders: BTreeSet<String>,
        links: BTreeMap<String, String>,
    ) -> io::Result<Self> {
        let environment = &mut spec.environment;
        for (path, file) in copied_files(environment)?.into_iter().chain(system_files()) {
            environment.files.entry(path).or_insert(file);
        }
        let shared_memory = tree.folder("/dev/shm")?;
        tree.hand_over(&shared_memory, 0o1777)?;
        tree.hand_over(&tree.root, 0o755)?;
        let named = [environment.workdir.as_str(), environment.home(), "/tmp", "/var/tmp"];
        let named = named.into_iter().chain(environment.folders.iter().map(String::as_str));
        let named =
            named.chain(super::LOG_FOLDERS.into_iter().filter(|_| environment.build.is_some()));
        let paths =
            named.map(|folder| format!("{folder}/")).chain(environment.files.keys().cloned());
        folders.extend(
            paths.flat_map(|path| folders_above(&path).map(str::to_owned).collect::<Vec<_>>()),
        );
        for folder in &folders {
            match tree.hand_over(tree.folder(folder)?, 0o755) {
                // The way to a mount can lead through a system folder.
                Err(error) if error.kind() == io::ErrorKind::ReadOnlyFilesystem => {}
                result => result?,
            }
        }
        environment.files.iter().try_for_each(|(path, file)| tree.write(path, file))?;
        Ok(Self { tree, shared_memory, spec, folders, links })
    }

    fn changes(&self) -> Result<Changes, SandboxError> {
        let environment = &self.spec.environment;
        let mut collector = Collector::new(
            environment.files.clone(),
            &self.spec,
            &environment.workdir,
            environment.home_variable().unwrap_or(environment.home()),
        )?;
        let mut walker = Walker {
            collector: &mut collector,
            folders: &self.folders,
            links: &self.links,
            first: &environment.workdir,
            in_sandbox: true,
        };
        walker.walk(self.tree.root.as_fd(), "");
        walker.walk(self.shared_memory.as_fd(), "/dev/shm");
        Ok(collector.finish())
    }
}

/// What a Dockerfile copies from a build context that was too large to hold.
fn copied_files(environment: &Environment) -> io::Result<Files> {
    let Some(build) = &environment.build else { return Ok(Files::new()) };
    let copy = |(path, source): (&String, &String)| {
        let source = build.context_path.clone().unwrap_or_default().join(source);
        let executable = source.metadata()?.permissions().mode() & 0o111 != 0;
        let content = std::fs::read(source)?;
        Ok((path.clone(), if executable { File::executable(content) } else { File::new(content) }))
    };
    build.copies.iter().map(copy).collect()
}

fn system_files() -> Files {
    let mut files = account_files();
    files.insert("/etc/hostname".into(), File::new(format!("{HOSTNAME}\n")));
    files.insert("/etc/hosts".into(), File::new(format!("127.0.0.1 localhost {HOSTNAME}\n")));
    files
}

struct ProcessSandbox {
    launched: Launched,
    python: String,
    state: Arc<State>,
    programs: Arc<Programs>,
    recording: Recording,
    watch: Arc<Watch>,
    _watching: AbortOnDropHandle<()>,
}

impl ProcessSandbox {
    fn variables(&self, command: &Command) -> BTreeMap<String, String> {
        let environment = &self.state.spec.environment;
        let user = if environment.as_root { "root" } else { "user" };
        let mut all = variables([
            ("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"),
            ("HOME", environment.home()),
            ("USER", user),
            ("LANG", "C.UTF-8"),
        ]);
        all.extend(environment.build.iter().flat_map(|build| build.variables.clone()));
        all.extend(environment.variables.clone());
        all.extend(command.variables.clone());
        all.entry("PATH".into()).and_modify(|path| *path += &format!(":{EXTRA_PROGRAMS}"));
        all
    }

    /// A pipe that the sandbox can also open by name, as `/dev/stderr` does.
    fn pipe(&self) -> io::Result<(OwnedFd, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        self.state.tree.hand_over(&reader, 0o600)?;
        Ok((reader.into(), writer.into()))
    }
}

#[async_trait]
impl Sandbox for ProcessSandbox {
    fn describe(&self) -> String {
        match &self.state.spec.environment.build {
            Some(build) => format!("process (FROM {} ignored)", build.base),
            None => "process".into(),
        }
    }

    fn workdir(&self) -> &str {
        &self.state.spec.environment.workdir
    }

    fn home(&self) -> &str {
        let environment = &self.state.spec.environment;
        environment.home_variable().unwrap_or(environment.home())
    }

    async fn python(&self) -> Result<String, SandboxError> {
        Ok(self.python.clone())
    }

    async fn exec(&self, command: Command) -> Result<Process, SandboxError> {
        if command.argv.is_empty() {
            return Err(SandboxError::Failed("a command needs a program".into()));
        }
        tracing::debug!(program = ?command.argv[0], "starting command");
        let folder = command.cwd.as_deref().unwrap_or(self.workdir());
        let mut fields = vec![folder.to_owned(), command.argv.len().to_string()];
        fields.extend(command.argv.clone());
        fields
            .extend(self.variables(&command).iter().map(|(name, value)| format!("{name}={value}")));
        let (stdin, stdout, stderr) = (self.pipe()?, self.pipe()?, self.pipe()?);
        let theirs = [stdin.0.as_fd(), stdout.1.as_fd(), stderr.1.as_fd()];
        let pending = self.launched.channel.request("run", &fields, &theirs).await?;
        let exited = CancellationToken::new();
        let output = |pipe| {
            io::Result::Ok(pipes::until_exit(Receiver::from_owned_fd(pipe)?, exited.clone()))
        };
        let (stdout, stderr) = (output(stdout.0)?, output(stderr.0)?);
        let watch = self.watch.clone();
        let exit = tokio::spawn(async move {
            let _tell_the_readers = exited.drop_guard();
            let code = pending.wait().await?.0;
            // The next command may free the disk, and hide that this one could not write.
            watch.look_at_disk();
            Ok(code)
        });
        let exit =
            exit.map(|joined| joined.unwrap_or_else(|error| Err(io::Error::from(error).into())));
        Ok(Process::new(Box::pin(Sender::from_owned_fd(stdin.1)?), stdout, stderr, exit.boxed()))
    }

    async fn put(&self, files: &Files) -> Result<(), SandboxError> {
        let (state, files) = (self.state.clone(), files.clone());
        blocking(move || {
            Ok(files.iter().try_for_each(|(path, file)| state.tree.write(path, file))?)
        })
        .await
    }

    async fn listen(&self, port: u16) -> Result<Connections, SandboxError> {
        let pending = self.launched.channel.request("listen", &[port.to_string()], &[]).await?;
        let taken = || SandboxError::Failed(format!("port {port} is taken in the sandbox"));
        let listener = std::net::TcpListener::from(pending.wait().await?.1.ok_or_else(taken)?);
        listener.set_nonblocking(true)?;
        let connections = stream::unfold(TcpListener::from_std(listener)?, |listener| async {
            loop {
                if let Ok((connection, _)) = listener.accept().await {
                    let _ = connection.set_nodelay(true);
                    return Some((Box::new(connection) as Box<dyn Connection>, listener));
                }
                // Out of descriptors, most likely; another trial will soon free some.
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            }
        });
        Ok(connections.boxed())
    }

    async fn start_recording(&self, names: &[String]) -> Result<(), SandboxError> {
        let Programs { recorder, is_proven, .. } = &*self.programs;
        let ((reader, writer), program) = (io::pipe()?, io::pipe()?);
        let fields = [&[is_proven.load(Ordering::Relaxed).to_string()], names].concat();
        let theirs = [writer.as_fd(), program.0.as_fd()];
        let pending = self.launched.channel.request("record", &fields, &theirs).await?;
        drop((writer, program.0));
        Sender::from_owned_fd(program.1.into())?.write_all(recorder).await?;
        let mut events = Receiver::from_owned_fd(reader.into())?;
        if pending.wait().await?.0 != 0 {
            let mut why = String::new();
            events.read_to_string(&mut why).await?;
            return Err(SandboxError::Unsupported(why));
        }
        is_proven.store(true, Ordering::Relaxed);
        self.recording.start(events, &self.state.spec, (self.workdir(), self.home()))
    }

    fn recorded_since(&self, count: usize) -> Vec<Act> {
        self.recording.since(count)
    }

    async fn finish_recording(&self) -> Option<Activity> {
        let told = self.launched.channel.request("finish", &[], &[]).map(|sent| sent.is_ok());
        self.recording.finish(told).await
    }

    async fn end_processes(&self) -> Result<(), SandboxError> {
        self.watch.clone().look().await;
        self.launched.channel.request("end", &[], &[]).await?.wait().await.map(drop)
    }

    async fn limit_reached(&self) -> String {
        self.watch.alarm.reached().await
    }

    async fn changes(&self) -> Result<Changes, SandboxError> {
        let state = self.state.clone();
        blocking(move || state.changes()).await
    }

    async fn stop(&self) {
        tracing::debug!("stopping process sandbox");
        self.launched.stop().await;
    }
}
