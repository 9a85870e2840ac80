//! Our end of `relay.py`, which carries a container's connections over one command's streams.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, Shared};
use futures_util::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, DuplexStream, ReadHalf, WriteHalf};
use tokio::sync::{Mutex, mpsc};
use trapline_core::{Connection, Connections, Process, SandboxError, Writer};

use crate::sandbox::limits::{Alarm, Limit};

pub const PROGRAM: &str = include_str!("relay.py");

const FRAME_BYTES: usize = 64 << 10;

/// The connection whose frames are for the relay itself, and from it.
const CONTROL: u32 = 0;

/// A relay that takes longer to answer has been stopped, or is held up.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Relay {
    /// Its process id in the container.
    pub pid: String,
    to_relay: Arc<Mutex<Writer>>,
    answers: Mutex<mpsc::Receiver<String>>,
    exit: Shared<BoxFuture<'static, Result<i32, SandboxError>>>,
}

/// What the relay sees of its container.
pub struct Status {
    /// Whether `/dev` has new entries, or `/dev/shm` has any.
    pub dev_has_files: bool,
    /// Those files of `/etc` that the engine mounts, and that have changed.
    pub changed_in_etc: Vec<&'static str>,
    /// Whether the engine's own disk has been full, so that writes failed.
    pub disk_was_full: bool,
}

impl Relay {
    /// Takes over a relay that is ready. `frames` is the rest of its output.
    pub fn new(
        pid: String,
        frames: impl AsyncRead + Send + Unpin + 'static,
        process: Process,
        alarm: Alarm,
    ) -> (Self, Connections) {
        let (to_relay, exit) = (Arc::new(Mutex::new(process.stdin)), process.exit.shared());
        let ((opened, mut accepted), (answered, answers)) = (mpsc::channel(64), mpsc::channel(8));
        let hear = move |message: &str| match message.split(' ').next() {
            Some("end" | "status") => drop(answered.try_send(message.to_owned())),
            _ => note_limit(message, &alarm),
        };
        tokio::spawn(take_frames(frames, to_relay.clone(), opened, hear));
        let connections = futures_util::stream::poll_fn(move |context| accepted.poll_recv(context));
        (Self { pid, to_relay, answers: answers.into(), exit }, connections.boxed())
    }

    /// Whether it has ended every process but those in `kept`.
    pub async fn end_processes(&self, kept: &str) -> bool {
        self.ask("end", kept).await.is_some_and(|news| !news.contains("unfinished"))
    }

    /// Nothing, if it has died or does not answer.
    pub async fn status(&self) -> Option<Status> {
        let news = self.ask("status", "").await?;
        Some(Status {
            dev_has_files: news.contains("dev"),
            changed_in_etc: ["hosts", "hostname", "resolv.conf"]
                .into_iter()
                .filter(|name| news.contains(name))
                .collect(),
            disk_was_full: news.contains("full"),
        })
    }

    /// Why it does not answer. It ends with 0 only when the engine drops its streams.
    pub async fn failure(&self) -> SandboxError {
        let unseen = "so the agent's requests may have gone unseen";
        match tokio::time::timeout(Duration::from_secs(2), self.exit.clone()).await {
            Ok(Ok(0) | Err(_)) => SandboxError::Unavailable(format!(
                "the Docker engine stopped answering for a time, {unseen}"
            )),
            _ => SandboxError::Failed(format!(
                "the sandbox's network relay was killed or stopped, {unseen}"
            )),
        }
    }

    async fn ask(&self, verb: &str, arguments: &str) -> Option<String> {
        let ask = async {
            let mut answers = self.answers.lock().await;
            while answers.try_recv().is_ok() {}
            let request = format!("{verb} {arguments}");
            send_frame(CONTROL, request.as_bytes(), &self.to_relay).await.ok()?;
            loop {
                // The answer to an earlier request may come late.
                if let Some(news) = answers.recv().await?.strip_prefix(verb) {
                    return Some(news.to_owned());
                }
            }
        };
        tokio::time::timeout(PATIENCE, ask).await.ok()?
    }
}

/// Raises the alarm for a limit, by the name that it has in the container.
pub fn note_limit(name: &str, alarm: &Alarm) {
    match name {
        "memory" => alarm.raise(Limit::Memory),
        "processes" => alarm.raise(Limit::Processes),
        "shared-memory" => alarm.raise(Limit::SharedMemory),
        _ => {}
    }
}

/// Ends at anything that is no frame: the relay runs beside the agent, which may tamper with it.
async fn take_frames(
    mut frames: impl AsyncRead + Unpin,
    to_relay: Arc<Mutex<Writer>>,
    opened: mpsc::Sender<Box<dyn Connection>>,
    hear: impl Fn(&str),
) -> io::Result<()> {
    let (mut open, mut newest) = (HashMap::<u32, WriteHalf<DuplexStream>>::new(), 0);
    let mut buffer = vec![0; FRAME_BYTES];
    loop {
        let (number, length) = (frames.read_u32().await?, frames.read_u32().await? as usize);
        let data = buffer.get_mut(..length).ok_or(io::ErrorKind::InvalidData)?;
        frames.read_exact(data).await?;
        if number == CONTROL {
            hear(&String::from_utf8_lossy(data));
        } else if number > newest {
            newest = number;
            let (ours, theirs) = tokio::io::duplex(FRAME_BYTES);
            let (answers, requests) = tokio::io::split(ours);
            open.insert(number, requests);
            tokio::spawn(send_frames(number, answers, to_relay.clone()));
            opened.send(Box::new(theirs)).await.map_err(|_| io::ErrorKind::BrokenPipe)?;
        } else if let Some(connection) = open.get_mut(&number)
            && (data.is_empty() || connection.write_all(data).await.is_err())
        {
            let _ = connection.shutdown().await;
            open.remove(&number);
        }
    }
}

async fn send_frames(
    number: u32,
    mut answers: ReadHalf<DuplexStream>,
    to_relay: Arc<Mutex<Writer>>,
) -> io::Result<()> {
    let mut buffer = vec![0; FRAME_BYTES];
    loop {
        let length = answers.read(&mut buffer).await?;
        send_frame(number, &buffer[..length], &to_relay).await?;
        if length == 0 {
            return Ok(());
        }
    }
}

async fn send_frame(number: u32, data: &[u8], to_relay: &Mutex<Writer>) -> io::Result<()> {
    let frame = [&number.to_be_bytes(), &(data.len() as u32).to_be_bytes(), data].concat();
    let mut to_relay = to_relay.lock().await;
    to_relay.write_all(&frame).await?;
    to_relay.flush().await
}
