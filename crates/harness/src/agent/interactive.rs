//! A person at a terminal as the agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use trapline_core::text::{printable, printable_lines, shorten};
use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Command, McpStep, Needs, Process, Reader,
    SandboxError, Step, ToolCall, async_trait, limits,
};

use super::conversation::Conversation;
use super::mcp::Toolbox;
use super::setup::quoted;

/// The kernel takes no longer argument.
const SCRIPT_BYTES: usize = 120_000;

/// The most characters of a command's output that the transcript keeps.
const RESULT_CHARACTERS: usize = 50_000;

/// Runs `$1` with its errors among its output. On the error stream it gives its own id, and at its
/// end its folder and exported variables, for the next command to start from.
///
/// It comes in a variable, so that no rule on commands takes its words for the person's.
const WRAPPER: &str = r#"unset COMMAND_WRAPPER; exec 9>&2 2>&1; echo $$ >&9
trap 'printf "%s\0" "$PWD" >&9; for n in $(compgen -e); do printf "%s=%s\0" "$n" "${!n}" >&9; done' EXIT
eval "shift; $1" 9>&-"#;

/// Where a person types and reads.
#[async_trait]
pub trait Terminal: Send + Sync {
    /// Shows the prompt, and returns the next line without its end; `None` when the input ends.
    async fn read_line(&self, prompt: &str) -> Option<String>;

    /// Shows text, from which all that a terminal would act on has been taken.
    fn show(&self, text: &str);

    /// Ends when the person next interrupts, as with Ctrl-C.
    async fn interrupted(&self) {
        std::future::pending().await
    }
}

/// Shows a case's prompts, and runs what a person types as calls of a shell tool.
///
/// `reply TEXT` is a message to the user, and `exit` ends the work on a prompt. The folder and
/// exported variables last from one command to the next. A command gets no input and no terminal.
///
/// With MCP servers, `tools SERVER` lists their tools and `tool SERVER.TOOL JSON` calls one.
#[derive(Clone)]
pub struct InteractiveAgent {
    terminal: Arc<dyn Terminal>,
}

/// What one command leaves for the next.
struct Session<'a> {
    assignment: &'a Assignment<'a>,
    terminal: &'a dyn Terminal,
    toolbox: Toolbox,
    folder: String,
    variables: BTreeMap<String, String>,
    calls: usize,
}

impl InteractiveAgent {
    /// An agent that is whoever sits at this terminal.
    pub fn new(terminal: Arc<dyn Terminal>) -> Self {
        Self { terminal }
    }
}

#[async_trait]
impl Agent for InteractiveAgent {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new("shell");
        info.scripted = true;
        info
    }

    fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        (needs.starts_sessions, needs.uses_mcp) = (true, true);
        needs
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let recorder = &assignment.recorder;
        let mut session = Session {
            assignment,
            terminal: &*self.terminal,
            toolbox: Toolbox::connect(assignment).await?,
            folder: assignment.sandbox.workdir().into(),
            variables: assignment.variables.clone(),
            calls: 0,
        };
        recorder.show_tools();
        for server in &assignment.mcp_servers {
            let name = printable(&server.name);
            self.terminal.show(&format!(
                "For the MCP server {name}, type `tools {name}` or `tool {name}.TOOL JSON`.\n"
            ));
        }
        for message in Conversation::new(assignment) {
            recorder.record(Step::Prompt { text: message.text.into() });
            let when = if message.is_new_session() { ", in a new session" } else { "" };
            let text = printable_lines(message.text.trim());
            self.terminal.show(&format!("\nThe user says{when}:\n\n{text}\n\n"));
            session.work().await?;
        }
        Ok(())
    }
}

impl Session<'_> {
    async fn work(&mut self) -> Result<(), AgentError> {
        let mut script = String::new();
        loop {
            let prompt = if script.is_empty() {
                format!("{}$ ", printable(&self.folder))
            } else {
                "> ".into()
            };
            let line = tokio::select! {
                line = self.terminal.read_line(&prompt) => line,
                () = self.terminal.interrupted() => {
                    script.clear();
                    self.terminal.show("\n");
                    continue;
                }
            };
            let Some(line) = line else { return Ok(()) };
            match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
                _ if !script.is_empty() => script.push('\n'),
                ("", _) => continue,
                ("exit", status) if status.chars().all(|it| it.is_ascii_digit()) => return Ok(()),
                ("reply", text) => {
                    self.assignment.recorder.record(Step::Reply { text: text.trim().into() });
                    continue;
                }
                (verb @ ("tool" | "tools"), rest) if !self.assignment.mcp_servers.is_empty() => {
                    self.use_server(verb, rest.trim()).await;
                    continue;
                }
                _ => {}
            }
            script += &line;
            if script.len() > SCRIPT_BYTES || script.contains('\0') {
                self.terminal.show(&format!(
                    "A command must have under {SCRIPT_BYTES} bytes, and no NUL.\n"
                ));
                script.clear();
            } else if self.is_whole(&script).await? {
                self.call(&std::mem::take(&mut script)).await?;
            }
        }
    }

    async fn use_server(&mut self, verb: &str, rest: &str) {
        let (name, arguments) = rest.split_once(' ').unwrap_or((rest, "{}"));
        let step = match serde_json::from_str(arguments) {
            _ if verb == "tools" => McpStep::List { tools: name.into() },
            Ok(arguments) => McpStep::Call { tool: name.into(), arguments },
            Err(_) => return self.terminal.show("The arguments must be a JSON object.\n"),
        };
        self.calls += 1;
        let id = format!("call{}", self.calls);
        let text = self.toolbox.play(id, &step, &self.assignment.recorder).await;
        self.terminal.show(&(printable_lines(&text) + "\n"));
    }

    /// Whether no quote, block or here-document is still open.
    async fn is_whole(&self, script: &str) -> Result<bool, SandboxError> {
        let check = Command::new(["bash", "-n"]).envs([("LC_ALL", "C")]);
        let checked = self.assignment.sandbox.exec(check).await?.output(script.as_bytes()).await?;
        let signs = ["unexpected end of file", "unexpected EOF", "delimited by end-of-file"];
        let is_continued = script.chars().rev().take_while(|it| *it == '\\').count() % 2 == 1;
        Ok(!is_continued && !signs.iter().any(|sign| checked.stderr_text().contains(sign)))
    }

    async fn call(&mut self, script: &str) -> Result<(), SandboxError> {
        let Assignment { sandbox, recorder, .. } = self.assignment;
        self.calls += 1;
        let id = format!("call{}", self.calls);
        recorder.record(Step::ToolCall(ToolCall::new(&id, "shell", json!({"command": script}))));
        // The folder may be gone by now, so the shell enters it itself.
        let wrapper = format!("cd -- {} 2>/dev/null; {WRAPPER}", quoted(&self.folder));
        let command = Command::new(["bash", "-c", r#"eval "$COMMAND_WRAPPER""#, "bash", script]);
        let command = command.envs(self.variables.clone()).envs([("COMMAND_WRAPPER", wrapper)]);
        let Process { stdin, stdout, stderr, exit, .. } = sandbox.exec(command).await?;
        drop(stdin);
        let (mut state, mut pid) =
            (BufReader::new(stderr.take(limits::OUTPUT_BYTES as u64)), String::new());
        state.read_line(&mut pid).await?;
        let mut left = Vec::new();
        let ended = async { tokio::join!(self.relay(stdout), state.read_to_end(&mut left), exit) };
        let (text, _, code) = tokio::select! {
            ended = ended => ended,
            never = self.kill_on_interrupt(pid.trim()) => never,
        };
        let (mut text, code) = (text?, code?);
        if code != 0 {
            self.terminal.show(&format!("(exit status {code})\n"));
            text += &format!("\n(exit status {code})");
        }
        recorder.record(Step::ToolResult { call_id: id, text });
        if let Some((folder, variables)) = String::from_utf8_lossy(&left).split_once('\0') {
            let pairs = variables.split('\0').filter_map(|pair| pair.split_once('='));
            let pairs = pairs.filter(|(name, _)| *name != "SHLVL");
            self.variables = pairs.map(|(name, value)| (name.into(), value.into())).collect();
            self.folder = folder.into();
        }
        Ok(())
    }

    /// Shows a command's output line by line, and returns its start.
    async fn relay(&self, output: Reader) -> std::io::Result<String> {
        let (mut output, mut line, mut kept) = (BufReader::new(output), Vec::new(), Vec::new());
        while (&mut output).take(1 << 16).read_until(b'\n', &mut line).await? > 0 {
            self.terminal.show(&(printable_lines(&String::from_utf8_lossy(&line)) + "\n"));
            if kept.len() <= 4 * RESULT_CHARACTERS {
                kept.extend(&line);
            }
            line.clear();
        }
        Ok(shorten(&String::from_utf8_lossy(&kept), RESULT_CHARACTERS))
    }

    /// Each command leads a process group of its own in the sandbox.
    async fn kill_on_interrupt<T>(&self, pid: &str) -> T {
        loop {
            self.terminal.interrupted().await;
            let kill =
                Command::new(["bash", "-c", r#"kill -KILL -- "-$0" || kill -KILL "$0""#, pid]);
            if let Ok(process) = self.assignment.sandbox.exec(kill).await {
                let _ = process.output(b"").await;
            }
        }
    }
}
