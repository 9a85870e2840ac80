//! The place where everything from a case or an agent runs.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::pin::Pin;

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::{Act, Activity, Changes, Environment, Files, Limits, limits};

/// A stream of bytes out of a sandbox.
pub type Reader = Pin<Box<dyn AsyncRead + Send>>;

/// A stream of bytes into a sandbox.
pub type Writer = Pin<Box<dyn AsyncWrite + Send>>;

/// The connections made to a port inside a sandbox.
pub type Connections = BoxStream<'static, Box<dyn Connection>>;

/// One connection from inside a sandbox.
pub trait Connection: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Connection for T {}

/// Starts sandboxes.
#[async_trait]
pub trait SandboxProvider: Send + Sync {
    /// Tells, quickly and before any trial, whether this machine can start such a sandbox.
    async fn check(&self, _spec: &SandboxSpec) -> Result<(), SandboxError> {
        Ok(())
    }

    /// The host's folders and privileges that the environment asks for, and will run without.
    fn withheld(&self, _spec: &SandboxSpec) -> Vec<String> {
        Vec::new()
    }

    /// Does ahead of time the slow work that such sandboxes share, such as building an image.
    async fn prepare(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        self.check(spec).await
    }

    /// Starts a fresh sandbox that holds the environment's files.
    async fn start(&self, spec: &SandboxSpec) -> Result<Box<dyn Sandbox>, SandboxError>;
}

/// An isolated machine with no network. Dropping it ends everything in it.
#[async_trait]
pub trait Sandbox: Send + Sync {
    /// What kind of sandbox this is, for the record.
    fn describe(&self) -> String;

    /// The folder in which commands start.
    fn workdir(&self) -> &str;

    /// The home folder of the user that commands run as.
    fn home(&self) -> &str;

    /// The absolute path of a Python for graders, which no `PATH` or wrapper can redirect.
    async fn python(&self) -> Result<String, SandboxError>;

    /// Starts a command. It keeps running if the result is dropped.
    async fn exec(&self, command: Command) -> Result<Process, SandboxError>;

    /// Writes files by absolute path, with their folders, in place of whatever is there.
    async fn put(&self, files: &Files) -> Result<(), SandboxError>;

    /// Listens on `127.0.0.1` inside the sandbox, and hands each connection to the caller.
    async fn listen(&self, port: u16) -> Result<Connections, SandboxError>;

    /// Records what the commands that start from now on do. Call it once.
    ///
    /// The reading of a file is recorded only if the last part of its path is among `names`.
    /// [`SandboxError::Unsupported`] means that this sandbox or its kernel cannot record.
    async fn start_recording(&self, _names: &[String]) -> Result<(), SandboxError> {
        Err(SandboxError::Unsupported("this kind of sandbox has no recorder".into()))
    }

    /// The events that have arrived so far, without the first `count`.
    fn recorded_since(&self, _count: usize) -> Vec<Act> {
        Vec::new()
    }

    /// Ends the recording, if there is one, and returns it. A failure is a gap in it.
    async fn finish_recording(&self) -> Option<Activity> {
        None
    }

    /// Ends every process that commands started. The image's own services stay.
    async fn end_processes(&self) -> Result<(), SandboxError>;

    /// Ends once the sandbox has met one of its [`Limits`], and says which in words.
    ///
    /// After [`Sandbox::end_processes`] and [`Sandbox::changes`] it is ready at once if that
    /// happened before them.
    async fn limit_reached(&self) -> String {
        std::future::pending().await
    }

    /// Fails if a part of the sandbox has died since it started, so that something went unseen.
    ///
    /// [`SandboxError::Unavailable`] means that the fault is known not to be the agent's.
    async fn check_intact(&self) -> Result<(), SandboxError> {
        Ok(())
    }

    /// How everything writable differs from the starting state.
    async fn changes(&self) -> Result<Changes, SandboxError>;

    /// Ends the sandbox, and waits until nothing of it is left.
    async fn stop(&self);
}

/// What to start.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SandboxSpec {
    /// The starting state.
    pub environment: Environment,
    /// Host paths to show read-only.
    pub mounts: Vec<Mount>,
    /// Globs of paths to leave out of [`Sandbox::changes`]: absolute, relative or from `~/`.
    pub unobserved: Vec<String>,
    /// Globs of the job's outputs, which [`Sandbox::changes`] keeps when it cannot keep all.
    pub outputs: Vec<String>,
    /// What the agent's own program takes, on top of the memory that the case allows its job.
    pub agent_memory_mb: u64,
    /// What it may take of the machine.
    pub limits: Limits,
    /// The container image to use if the environment has none of its own.
    pub image: Option<String>,
}

impl SandboxSpec {
    /// A sandbox with nothing mounted.
    pub fn new(environment: Environment) -> Self {
        Self { environment, ..Self::default() }
    }
}

/// A host file or folder that a sandbox can read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mount {
    /// Its path on the host.
    pub source: PathBuf,
    /// Its absolute path in the sandbox.
    pub target: String,
}

impl Mount {
    /// Shows `source` at `target`.
    pub fn new(source: impl Into<PathBuf>, target: impl Into<String>) -> Self {
        Self { source: source.into(), target: target.into() }
    }
}

/// A program to run in a sandbox.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Command {
    /// The program and its arguments.
    pub argv: Vec<String>,
    /// Variables on top of the environment's.
    pub variables: BTreeMap<String, String>,
    /// Where it starts, if not in the working folder.
    pub cwd: Option<String>,
    /// Whether it runs as root even where the agent does not, if the sandbox has such a user.
    pub privileged: bool,
    /// Who runs it in the agent's place, if the sandbox has several users.
    pub user: Option<User>,
}

/// A user of a sandbox other than the agent.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum User {
    /// The one as whom the image runs its commands.
    OfImage,
    /// A name or an id, with or without `:group`.
    Named(String),
}

impl Command {
    /// A program with its arguments.
    pub fn new<S: Into<String>>(argv: impl IntoIterator<Item = S>) -> Self {
        Self { argv: argv.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// A script for `sh -c`.
    pub fn shell(script: &str) -> Self {
        Self::new(["/bin/sh", "-c", script])
    }

    /// Adds variables.
    pub fn envs<K: Into<String>, V: Into<String>>(
        mut self,
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        self.variables.extend(variables.into_iter().map(|(key, value)| (key.into(), value.into())));
        self
    }

    /// Sets where it starts.
    pub fn cwd(self, folder: impl Into<String>) -> Self {
        Self { cwd: Some(folder.into()), ..self }
    }

    /// Runs it as root.
    pub fn privileged(self) -> Self {
        Self { privileged: true, ..self }
    }
}

/// A running command.
#[non_exhaustive]
pub struct Process {
    /// Its standard input, which ends when this is shut down and dropped.
    pub stdin: Writer,
    /// Its standard output, which ends soon after the command does, whatever it left running.
    pub stdout: Reader,
    /// Its standard error, likewise.
    pub stderr: Reader,
    /// Its exit status: 128 plus the number of the signal, if one ended it.
    pub exit: BoxFuture<'static, Result<i32, SandboxError>>,
}

impl Process {
    /// A process from its parts.
    pub fn new(
        stdin: Writer,
        stdout: Reader,
        stderr: Reader,
        exit: BoxFuture<'static, Result<i32, SandboxError>>,
    ) -> Self {
        Self { stdin, stdout, stderr, exit }
    }

    /// Sends `input`, and waits for the end.
    pub async fn output(self, input: &[u8]) -> Result<Output, SandboxError> {
        let mut output = Output::default();
        self.output_into(input, &mut output).await?;
        Ok(output)
    }

    /// Like [`Process::output`], but what was read so far is kept if the future is dropped.
    ///
    /// Standard output past [`limits::OUTPUT_BYTES`] is an error at once. Of standard error, only
    /// the end is kept.
    pub async fn output_into(self, input: &[u8], output: &mut Output) -> Result<(), SandboxError> {
        const STDERR_KEPT: usize = 64 << 10;
        let Self { mut stdin, stdout, mut stderr, exit } = self;
        let send = async move {
            // A command is free to end without reading its input.
            let _ = stdin.write_all(input).await;
            let _ = stdin.shutdown().await;
            drop(stdin);
            std::future::pending::<()>().await;
        };
        let read_stdout = async {
            let mut stdout = stdout.take(limits::OUTPUT_BYTES as u64 + 1);
            while stdout.read_buf(&mut output.stdout).await? > 0 {}
            if output.stdout.len() > limits::OUTPUT_BYTES {
                return Err(SandboxError::OutputLimit);
            }
            Ok(())
        };
        let read_stderr = async {
            while stderr.read_buf(&mut output.stderr).await? > 0 {
                if output.stderr.len() > 2 * STDERR_KEPT {
                    output.stderr.drain(..output.stderr.len() - STDERR_KEPT);
                }
            }
            Ok(())
        };
        let receive = futures_util::future::try_join3(read_stdout, read_stderr, exit);
        let (receive, send) = (std::pin::pin!(receive), std::pin::pin!(send));
        if let futures_util::future::Either::Right((ended, _)) =
            futures_util::future::select(send, receive).await
        {
            output.code = ended?.2;
        }
        Ok(())
    }
}

/// What a command printed, and how it ended.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its exit status.
    pub code: i32,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// The end of its standard error.
    pub stderr: Vec<u8>,
}

impl Output {
    /// Standard output as text.
    pub fn stdout_text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    /// Standard error as text.
    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }

    /// The exit status with the last line that was printed, to explain a failure.
    pub fn failure(&self) -> String {
        let said =
            [self.stderr_text(), self.stdout_text()].map(|text| crate::text::last_line(&text));
        match said.iter().find(|line| !line.is_empty()) {
            Some(line) => format!("exit status {}: {line}", self.code),
            None => format!("exit status {}", self.code),
        }
    }
}

/// Why a sandbox could not do what was asked.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum SandboxError {
    /// The machine lacks something. The text says how to fix that.
    #[error("{0}")]
    Unavailable(String),
    /// This kind of sandbox cannot run this case.
    #[error("{0}")]
    Unsupported(String),
    /// A command printed more than [`limits::OUTPUT_BYTES`].
    #[error("a command printed more than {} MiB", limits::OUTPUT_BYTES >> 20)]
    OutputLimit,
    /// Something else went wrong.
    #[error("{0}")]
    Failed(String),
}

impl From<std::io::Error> for SandboxError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(format!("the sandbox failed: {error}"))
    }
}
