//! The Python program that runs servers in one sandbox, and the lines of JSON that reach it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;
use trapline_core::text::shorten;
use trapline_core::{Command, Process, Reader, Sandbox, SandboxError};

use crate::lock;

/// Takes the program from its input, so that no file and no command line shows it.
const LOADER: &str = "import json,os,sys
i=open(os.dup(0),'rb');j=json.loads(i.readline())
for n,s in j['modules']:m=sys.modules[n]=type(sys)(n);exec(compile(s,n,'exec'),vars(m))
m.main(i,j['servers'])";

/// The longest answer, which has room for a file of 16 MiB in base64.
const LINE_BYTES: u64 = 64 << 20;

/// How long servers have to start, and at the end to finish what they were asked.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Link {
    lines: mpsc::UnboundedSender<String>,
    state: Arc<State>,
    _task: AbortOnDropHandle<()>,
}

struct State {
    last_id: AtomicU64,
    /// Gone once the program has ended.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>,
    /// The first thing that went wrong.
    fault: OnceLock<String>,
}

impl Link {
    /// Starts the servers, which are a map from each name to its `folder`, `service` and `mcp`.
    pub async fn start(
        sandbox: &dyn Sandbox,
        servers: Value,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Self, SandboxError> {
        let python = sandbox.python().await?;
        let command = Command::new([&python, "-I", "-B", "-X", "utf8", "-c", LOADER]);
        let process = sandbox.exec(command.envs(variables)).await?;
        let (lines, queued) = mpsc::unbounded_channel();
        _ = lines.send(json!({"modules": modules(&servers), "servers": servers}).to_string());
        let waiting = Mutex::new(Some(HashMap::new()));
        let state = Arc::new(State { last_id: 0.into(), waiting, fault: OnceLock::new() });
        let task = AbortOnDropHandle::new(tokio::spawn(state.clone().run(process, queued)));
        let link = Self { lines, state, _task: task };
        link.check().await.map(|()| link)
    }

    /// The answer to a line, unless the server has crashed.
    pub async fn ask(&self, mut line: Value) -> Option<Value> {
        let id = self.state.last_id.fetch_add(1, Ordering::Relaxed);
        let (sender, answer) = oneshot::channel();
        lock(&self.state.waiting).as_mut()?.insert(id, sender);
        line["id"] = id.into();
        self.lines.send(line.to_string()).ok()?;
        answer.await.ok().filter(|answer| answer["fault"].is_null())
    }

    /// Notes that a server's answer made no sense.
    pub fn blame(&self, fault: String) {
        _ = self.state.fault.set(fault);
    }

    /// Waits for the scripts that are at work, and fails if any server has failed so far.
    pub async fn check(&self) -> Result<(), SandboxError> {
        if tokio::time::timeout(PATIENCE, self.ask(json!({}))).await.is_err() {
            self.blame(format!("one gave no answer for {} s", PATIENCE.as_secs()));
        }
        let failed = |fault| SandboxError::Failed(format!("a server of the case failed: {fault}"));
        self.state.fault.get().map(failed).map_or(Ok(()), Err)
    }
}

/// The source of each module that these servers need, in the order in which they import.
fn modules(servers: &Value) -> Vec<(&'static str, &'static str)> {
    let any =
        |holds: fn(&Value) -> bool| servers.as_object().is_some_and(|all| all.values().any(holds));
    let is_program = |it: &Value| it["mcp"].is_object() && it["mcp"]["script"].is_null();
    let all = [
        ("host_state", include_str!("host_state.py"), true),
        ("host_web", include_str!("host_web.py"), any(|it| it["service"].is_object())),
        ("host_kinds", include_str!("host_kinds.py"), any(|it| it["service"]["kind"].is_string())),
        ("host_tools", include_str!("host_tools.py"), any(|it| it["mcp"]["script"].is_string())),
        ("host_clients", include_str!("host_clients.py"), any(is_program)),
        ("host", include_str!("host.py"), true),
    ];
    all.into_iter()
        .filter_map(|(name, source, is_needed)| is_needed.then_some((name, source)))
        .collect()
}

impl State {
    async fn run(
        self: Arc<Self>,
        mut process: Process,
        mut lines: mpsc::UnboundedReceiver<String>,
    ) {
        let mut stdin = std::mem::replace(&mut process.stdin, Box::pin(tokio::io::sink()));
        let stdout = std::mem::replace(&mut process.stdout, Box::pin(tokio::io::empty()));
        let write = async {
            while let Some(line) = lines.recv().await {
                // If it has ended, its exit status says more.
                _ = stdin.write_all((line + "\n").as_bytes()).await;
                _ = stdin.flush().await;
            }
            "it was stopped".to_owned()
        };
        let ending = async {
            let ended = async { process.output(b"").await.map_err(|error| error.to_string()) };
            match tokio::try_join!(self.read(stdout), ended) {
                Ok(((), output)) => format!("their process ended with {}", output.failure()),
                Err(fault) => fault,
            }
        };
        let fault = tokio::select! { fault = write => fault, fault = ending => fault };
        _ = self.fault.set(fault);
        lock(&self.waiting).take();
    }

    async fn read(&self, stdout: Reader) -> Result<(), String> {
        let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
        while (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line).await.unwrap_or(0) > 0 {
            let answer: Value = serde_json::from_slice(&line).map_err(|error| {
                format!("an answer is no JSON, or is over {} MiB: {error}", LINE_BYTES >> 20)
            })?;
            if let Some(fault) = answer["fault"].as_str() {
                _ = self.fault.set(shorten(fault, 600));
            }
            let id = answer["id"].as_u64().unwrap_or_default();
            if let Some(sender) = lock(&self.waiting).as_mut().and_then(|all| all.remove(&id)) {
                _ = sender.send(answer);
            }
            line.clear();
        }
        Ok(())
    }
}
