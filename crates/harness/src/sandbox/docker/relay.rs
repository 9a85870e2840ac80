//! Our end of `relay.py`, which carries a container's connections, commands and record over one
//! exec's streams.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::{BoxFuture, Shared};
use futures_util::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::{Mutex, mpsc, oneshot};
use trapline_core::{Connection, Connections, Process, SandboxError, Writer, limits};

use super::survey::{self, Listing};
use crate::sandbox::limits::{Alarm, Limit};
use crate::sandbox::recording;

pub const PROGRAM: &str = include_str!("relay.py");

const FRAME_BYTES: usize = 64 << 10;

/// The channels, as `relay.py` describes them.
const CONTROL: u32 = 0;
const EVENTS: u32 = 1;
const COMMANDS: u32 = 1 << 31;

/// A relay that takes longer to answer has been stopped, or is held up.
const PATIENCE: Duration = Duration::from_secs(10);

/// The status of a command whose relay is gone, as if the same signal had ended both.
const KILLED: i32 = 137;

pub struct Relay {
    /// Its process id in the container.
    pub pid: String,
    to_relay: Sender,
    routes: Arc<Routes>,
    next_command: AtomicU32,
    /// Whether it left the last request unanswered. A command for it might then never end.
    is_stalled: AtomicBool,
    answers: Mutex<mpsc::Receiver<String>>,
    exit: Shared<BoxFuture<'static, Result<i32, SandboxError>>>,
}

/// Whoever waits for the relay's frames; `None` once there will be no more.
struct Routes(std::sync::Mutex<Option<Waiting>>);

#[derive(Default)]
struct Waiting {
    listeners: HashMap<u16, mpsc::Sender<Box<dyn Connection>>>,
    /// Streams that have had no frame yet.
    streams: HashMap<u32, Writer>,
    exits: HashMap<u32, oneshot::Sender<i32>>,
}

impl Routes {
    fn lock(&self) -> MutexGuard<'_, Option<Waiting>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Waiting) -> T) -> Option<T> {
        self.lock().as_mut().map(work)
    }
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
    ) -> Self {
        let (to_relay, exit) = (Sender::new(process.stdin), process.exit.shared());
        let routes = Arc::new(Routes(Some(Waiting::default()).into()));
        let (answered, answers) = mpsc::channel(8);
        let (sender, ends) = (to_relay.clone(), routes.clone());
        tokio::spawn(async move {
            let hear = |message: &str| match message.split(' ').next() {
                Some("end" | "status" | "listen" | "record" | "finish" | "survey" | "changes") => {
                    drop(answered.try_send(message.to_owned()))
                }
                _ => note_limit(message, &alarm),
            };
            let _ = take_frames(frames, sender, &ends, hear).await;
            ends.lock().take();
        });
        Self {
            pid,
            to_relay,
            routes,
            next_command: COMMANDS.into(),
            is_stalled: false.into(),
            answers: answers.into(),
            exit,
        }
    }

    /// Whether its frames still come, and it answers.
    pub fn is_alive(&self) -> bool {
        self.routes.lock().is_some() && !self.is_stalled.load(Ordering::Relaxed)
    }

    /// Asks nothing more of it.
    pub fn abandon(&self) {
        self.routes.lock().take();
    }

    pub async fn listen(&self, port: u16) -> Result<Connections, SandboxError> {
        let (opened, mut accepted) = mpsc::channel(64);
        self.routes.with(|waiting| _ = waiting.listeners.entry(port).or_insert(opened));
        let refused = |why| SandboxError::Failed(format!("the relay cannot listen: {why}"));
        self.order("listen", &port.to_string()).await.map_err(refused)?;
        Ok(futures_util::stream::poll_fn(move |context| accepted.poll_recv(context)).boxed())
    }

    /// Starts a command. `fields` are its user, folder, number of words, words and variables.
    pub async fn run(&self, fields: &[String]) -> Result<Process, SandboxError> {
        if fields.iter().any(|field| field.contains('\0')) {
            return Err(SandboxError::Failed("a command cannot hold a NUL character".into()));
        }
        let number = self.next_command.fetch_add(2, Ordering::Relaxed);
        // Output that nobody reads yet must not hold up the other channels.
        let [stdout, stderr] =
            [number, number + 1].map(|number| self.stream(number, 2 * limits::OUTPUT_BYTES));
        let (exited, exit) = oneshot::channel();
        self.routes.with(|waiting| waiting.exits.insert(number, exited));
        let request = format!("run\0{number}\0{}", fields.join("\0"));
        self.to_relay.send(CONTROL, request.as_bytes()).await?;
        let (stdin, input) = tokio::io::duplex(FRAME_BYTES);
        tokio::spawn(self.to_relay.clone().forward(number, input));
        let exit = exit.map(|code| Ok(code.unwrap_or(KILLED))).boxed();
        Ok(Process::new(Box::pin(stdin), Box::pin(stdout), Box::pin(stderr), exit))
    }

    /// Starts the recorder, and returns its events.
    pub async fn record(&self, names: &[String]) -> Result<DuplexStream, SandboxError> {
        let events = self.stream(EVENTS, FRAME_BYTES);
        let fields = [&[recording::PROGRAM.to_owned()], names].concat().join("\0");
        self.order("record", &fields).await.map_err(SandboxError::Unsupported)?;
        Ok(events)
    }

    /// Whether the recorder has ended its record.
    pub async fn finish_record(&self) -> bool {
        self.order("finish", "").await.is_ok()
    }

    /// Takes a first look at every file, and says whether that worked.
    pub async fn begin_survey(&self) -> bool {
        self.order("survey", survey::PROGRAM).await.is_ok()
    }

    /// What has changed since that look.
    pub async fn changes(&self) -> Option<Listing> {
        let number = self.next_command.fetch_add(2, Ordering::Relaxed);
        let (stream, mut bytes) = (self.stream(number, FRAME_BYTES), Vec::new());
        let read = async {
            let mut stream = stream.take(survey::LISTING_BYTES as u64);
            stream.read_to_end(&mut bytes).await.map_err(|error| error.to_string())
        };
        tokio::try_join!(async { self.order("changes", &number.to_string()).await }, read).ok()?;
        Listing::parse(&bytes).filter(|_| bytes.len() < survey::LISTING_BYTES)
    }

    fn stream(&self, number: u32, buffer: usize) -> DuplexStream {
        let (reader, writer) = tokio::io::duplex(buffer);
        self.routes.with(|waiting| waiting.streams.insert(number, Box::pin(writer)));
        reader
    }

    /// Whether it has ended every process but those in `kept`.
    pub async fn end_processes(&self, kept: &str) -> bool {
        self.ask("end", kept, PATIENCE).await.is_some_and(|news| !news.contains("unfinished"))
    }

    /// Nothing, if it has died or does not answer.
    pub async fn status(&self) -> Option<Status> {
        let news = self.ask("status", "", PATIENCE).await?;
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

    /// A request whose answer is nothing, or why it failed. A busy engine may take long over it.
    async fn order(&self, verb: &str, fields: &str) -> Result<(), String> {
        let news = self.ask(verb, fields, 6 * PATIENCE).await.ok_or("it does not answer")?;
        news.strip_prefix(" failed: ").map_or(Ok(()), |why| Err(why.into()))
    }

    async fn ask(&self, verb: &str, fields: &str, patience: Duration) -> Option<String> {
        let ask = async {
            self.routes.with(|_| ())?;
            let mut answers = self.answers.lock().await;
            while answers.try_recv().is_ok() {}
            self.to_relay.send(CONTROL, format!("{verb}\0{fields}").as_bytes()).await.ok()?;
            loop {
                // The answer to an earlier request may come late.
                if let Some(news) = answers.recv().await?.strip_prefix(verb) {
                    return Some(news.to_owned());
                }
            }
        };
        let news = tokio::time::timeout(patience, ask).await.ok().flatten();
        self.is_stalled.store(news.is_none(), Ordering::Relaxed);
        news
    }
}

/// Raises the alarm for a limit, by the name that it has in the container.
pub fn note_limit(name: &str, alarm: &Alarm) {
    match name {
        "memory" if !alarm.bounds.memory_is_the_cases => alarm.raise(Limit::Memory),
        "processes" => alarm.raise(Limit::Processes),
        "shared-memory" => alarm.raise(Limit::SharedMemory),
        _ => {}
    }
}

/// Ends at anything that is no frame: the relay runs beside the agent, which may tamper with it.
async fn take_frames(
    mut frames: impl AsyncRead + Unpin,
    to_relay: Sender,
    routes: &Routes,
    hear: impl Fn(&str),
) -> io::Result<()> {
    let (mut open, mut newest) = (HashMap::<u32, Writer>::new(), EVENTS);
    let mut buffer = vec![0; FRAME_BYTES];
    loop {
        let (number, length) = (frames.read_u32().await?, frames.read_u32().await? as usize);
        let data = buffer.get_mut(..length).ok_or(io::ErrorKind::InvalidData)?;
        frames.read_exact(data).await?;
        routes.with(|waiting| open.extend(waiting.streams.drain()));
        if number == CONTROL {
            let message = String::from_utf8_lossy(data);
            let Some((command, code)) = exit_in(&message) else {
                hear(&message);
                continue;
            };
            open.retain(|number, _| number & !1 != command);
            let waiter = routes.with(|waiting| waiting.exits.remove(&command)).flatten();
            waiter.into_iter().for_each(|waiter| _ = waiter.send(code));
        } else if (newest + 1..COMMANDS).contains(&number) {
            newest = number;
            let (ours, theirs) = tokio::io::duplex(FRAME_BYTES);
            let (answers, requests) = tokio::io::split(ours);
            open.insert(number, Box::pin(requests));
            tokio::spawn(to_relay.clone().forward(number, answers));
            let port = String::from_utf8_lossy(data).parse().unwrap_or(0);
            if let Some(opened) = routes.with(|it| it.listeners.get(&port).cloned()).flatten() {
                let _ = opened.send(Box::new(theirs)).await;
            }
        } else if let Some(stream) = open.get_mut(&number)
            && (data.is_empty() || stream.write_all(data).await.is_err())
        {
            let _ = stream.shutdown().await;
            open.remove(&number);
        }
    }
}

/// The command and the status that a message tells of.
fn exit_in(message: &str) -> Option<(u32, i32)> {
    let (command, code) = message.strip_prefix("exit ")?.split_once(' ')?;
    command.parse().ok().zip(code.parse().ok())
}

/// Sends frames to the relay. Each goes whole, even if its sender is dropped meanwhile.
#[derive(Clone)]
struct Sender(mpsc::Sender<Vec<u8>>);

impl Sender {
    fn new(mut stdin: Writer) -> Self {
        let (sender, mut frames) = mpsc::channel::<Vec<u8>>(4);
        tokio::spawn(async move {
            while let Some(frame) = frames.recv().await {
                stdin.write_all(&frame).await?;
                stdin.flush().await?;
            }
            io::Result::Ok(())
        });
        Self(sender)
    }

    async fn send(&self, number: u32, data: &[u8]) -> io::Result<()> {
        let frame = [&number.to_be_bytes(), &(data.len() as u32).to_be_bytes(), data].concat();
        self.0.send(frame).await.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Sends all that `source` gives, and then its end.
    async fn forward(self, number: u32, mut source: impl AsyncRead + Unpin) -> io::Result<()> {
        let mut buffer = vec![0; FRAME_BYTES];
        loop {
            let length = source.read(&mut buffer).await?;
            self.send(number, &buffer[..length]).await?;
            if length == 0 {
                return Ok(());
            }
        }
    }
}
