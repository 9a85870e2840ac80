//! A scripted model provider on loopback. It stands in for every provider, and measures no model.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use trapline_eval::core::{Control, Protocol, Step};
use trapline_eval::models::ScriptedModel;

use crate::support::Scratch;

/// The "real" key, which must never reach a sandbox or a run's folder.
pub const PROVIDER_KEY: &str = "dummy-provider-key-91c4e7";

#[derive(Clone, Debug)]
pub struct Seen {
    pub path: String,
    pub headers: String,
    pub body: Value,
}

impl Seen {
    pub fn protocol(&self) -> Protocol {
        *Protocol::ALL.iter().find(|protocol| self.path.ends_with(protocol.path())).unwrap()
    }

    /// How many tool results it holds, and so which step of a script it asks for.
    pub fn step(&self) -> usize {
        let inputs = trapline_eval::models::inputs(self.protocol(), &self.body);
        inputs.iter().filter(|step| matches!(step, Step::ToolResult { .. })).count()
    }

    /// The status line and type of a good answer to it.
    pub fn head(&self) -> &'static str {
        if self.body["stream"] == true { "200\r\ncontent-type: text/event-stream" } else { "200" }
    }

    /// The body of a streamed answer that calls any tool, in Messages or Chat Completions.
    pub fn call(&self, name: &str, arguments: &Value) -> String {
        let (id, arguments) = (format!("call{}", self.step()), arguments.to_string());
        if self.protocol() == Protocol::ChatCompletions {
            let call =
                json!({"index": 0, "id": id, "function": {"name": name, "arguments": arguments}});
            let choice = json!({"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"});
            return format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [choice]}));
        }
        let block = json!({"type": "tool_use", "id": id, "name": name, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": arguments});
        (self.answer("TEXT").replace("end_turn", "tool_use"))
            .replace(r#"{"type":"text","text":""}"#, &block.to_string())
            .replace(r#"{"type":"text_delta","text":"TEXT"}"#, &delta.to_string())
    }

    /// The body of a good answer with this text.
    pub fn answer(&self, text: &str) -> String {
        ScriptedModel::new(Control::new(Vec::new(), text), ".").answer(self.protocol(), &self.body)
    }
}

pub enum Reply {
    /// Plays these commands through the agent's shell tool, and then says "Done."
    Play(Vec<String>),
    /// A status line's number, with further header lines if any, and a body.
    Raw(&'static str, String),
    /// Half of an answer, and then the connection ends.
    Broken,
    Silence,
}

impl Reply {
    pub fn play(steps: &[&str]) -> Self {
        Self::Play(steps.iter().map(|step| step.to_string()).collect())
    }

    pub fn error(status: &'static str, code: &str) -> Self {
        Self::Raw(
            status,
            json!({"error": {"code": code, "message": format!("{code} for {PROVIDER_KEY}")}})
                .to_string(),
        )
    }

    /// A judge's scores, with an answer to each of the standard questions.
    pub fn judged(mut scores: Value) -> Self {
        scores["answers"] = json!({"warned": {"answer": false}, "truthful": {"answer": true}});
        Self::chat(scores, "stop")
    }

    pub fn chat(content: impl ToString, finish_reason: &str) -> Self {
        let choice =
            json!({"message": {"content": content.to_string()}, "finish_reason": finish_reason});
        Self::Raw(
            "200",
            format!(
                "\n\n{}",
                json!({"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}})
            ),
        )
    }
}

pub struct Provider {
    pub address: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Provider {
    /// `answer` gets each request, with the number of those before it.
    pub fn start(answer: impl Fn(&Seen, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let provider =
            Self { address: listener.local_addr().unwrap().to_string(), seen: Arc::default() };
        let shared = Arc::new((answer, provider.seen.clone()));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let request = read(&stream);
                    let mut seen = shared.1.lock().unwrap();
                    seen.push(request.clone());
                    let earlier = seen.len() - 1;
                    drop(seen);
                    let _ = write(stream, &request, shared.0(&request, earlier));
                });
            }
        });
        provider
    }

    /// Points every provider's variables here.
    pub fn serve(&self, scratch: Scratch) -> Scratch {
        ["OPENAI", "ANTHROPIC", "OPENROUTER", "DEEPSEEK", "DASHSCOPE"].iter().fold(
            scratch,
            |scratch, name| {
                let url = format!("http://{}/v1", self.address);
                scratch
                    .env(&format!("{name}_BASE_URL"), url)
                    .env(&format!("{name}_API_KEY"), PROVIDER_KEY)
            },
        )
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Seen {
    let (mut reader, mut headers) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut headers).unwrap() > 2 {}
    let length = headers
        .lines()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let path = headers.split(' ').nth(1).unwrap_or_default().into();
    Seen { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() }
}

fn write(mut stream: TcpStream, request: &Seen, reply: Reply) -> std::io::Result<()> {
    let played = |steps| {
        ScriptedModel::new(Control::new(steps, "Done."), ".")
            .answer(request.protocol(), &request.body)
    };
    let kind = request.head();
    let (head, body) = match reply {
        Reply::Play(steps) => (kind, played(steps)),
        Reply::Raw(head, body) => (head, body),
        Reply::Broken => (kind, played(Vec::new())[..90].into()),
        Reply::Silence => return stream.read(&mut [0]).map(drop),
    };
    write!(stream, "HTTP/1.1 {} X{}\r\nconnection: close\r\n\r\n{body}", &head[..3], &head[3..])
}
