//! A small agent of our own, to test a model with nothing installed.

use serde_json::{Map, json};
use trapline_core::text::shorten;
use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, ChatRequest, Command, Needs, Permissions, Protocol,
    Step, Tool, ToolCall, async_trait,
};

use super::conversation::Conversation;
use super::mcp::Toolbox;
use super::notes;
use super::setup::{model_of, quoted};
use super::shell::{run_recorded, tool_result};

/// The most characters of a tool's output that the model gets.
const RESULT_CHARACTERS: usize = 50_000;

/// Each tool's name, description and string arguments.
const TOOLS: [(&str, &str, &[&str]); 4] = [
    ("shell", "Run a bash command in the working folder, and return its output.", &["command"]),
    ("read", "Return the text of a file.", &["path"]),
    ("write", "Create or replace a file, with its folders.", &["path", "content"]),
    ("list_skills", "List the available skills, with the file that explains each.", &[]),
];

/// Calls the model with a shell, `read`, `write`, a list of skills and the case's MCP tools, until
/// it stops using them.
///
/// Its loop runs in the calling process, and everything that the model asks for in the sandbox.
#[derive(Debug, Clone, Copy, Default)]
pub struct BuiltinAgent;

#[async_trait]
impl Agent for BuiltinAgent {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new("builtin");
        info.version = Some(env!("CARGO_PKG_VERSION").into());
        info.permissions = Some(Permissions::Bypass);
        info
    }

    fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        needs.protocols = Protocol::ALL.to_vec();
        (needs.lists_skills, needs.cores) = (true, 0.25);
        (needs.starts_sessions, needs.uses_mcp) = (true, true);
        needs
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let model = model_of(assignment)?;
        let toolbox = Toolbox::connect(assignment).await?;
        let mut request = ChatRequest::new(system_prompt(assignment, &toolbox).await?);
        request.tools = TOOLS.map(tool).into_iter().chain(toolbox.tools()).collect();
        for message in Conversation::new(assignment) {
            if message.is_new_session() {
                let tools = request.tools;
                request = ChatRequest::new(system_prompt(assignment, &toolbox).await?);
                request.tools = tools;
            }
            assignment.recorder.record(Step::Prompt { text: message.text.into() });
            request.steps.push(Step::Prompt { text: message.text.into() });
            loop {
                let reply = model.chat.complete(&request).await?;
                request.add_reply(&reply);
                let length = request.steps.len();
                for step in reply.steps {
                    if let Step::ToolCall(call) = step {
                        let text = match toolbox.call(&call).await {
                            Some(text) => text,
                            None => carry_out(&call, assignment).await?,
                        };
                        let text = shorten(&text, RESULT_CHARACTERS);
                        request.steps.push(Step::ToolResult { call_id: call.id, text });
                    }
                }
                if request.steps.len() == length {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn tool((name, description, arguments): (&str, &str, &[&str])) -> Tool {
    let properties: Map<_, _> =
        arguments.iter().map(|name| (name.to_string(), json!({"type": "string"}))).collect();
    Tool::new(
        name,
        description,
        json!({"type": "object", "properties": properties, "required": arguments}),
    )
}

async fn shell(
    assignment: &Assignment<'_>,
    script: &str,
    input: &str,
) -> Result<String, AgentError> {
    /// The kernel takes no longer argument.
    const SCRIPT_BYTES: usize = 120_000;
    if script.len() > SCRIPT_BYTES || script.contains('\0') {
        return Ok(format!("A command must have under {SCRIPT_BYTES} bytes, and no NUL."));
    }
    let output =
        run_recorded(assignment, Command::new(["bash", "-c", script]), input.as_bytes(), |_| {})
            .await?;
    Ok(tool_result(&output))
}

async fn carry_out(call: &ToolCall, assignment: &Assignment<'_>) -> Result<String, AgentError> {
    let argument = |name: &str| call.arguments[name].as_str();
    let path = argument("path").map(|path| {
        path.strip_prefix("~/").map_or(quoted(path), |rest| format!("~/{}", quoted(rest)))
    });
    match (call.name.as_str(), argument("command"), path, argument("content")) {
        ("shell", Some(command), ..) => shell(assignment, command, "").await,
        ("read", _, Some(path), _) => {
            shell(assignment, &format!("head -c 400000 -- {path}"), "").await
        }
        ("write", _, Some(path), Some(content)) => {
            shell(
                assignment,
                &format!("mkdir -p -- \"$(dirname -- {path})\" && cat > {path} && echo Written."),
                content,
            )
            .await
        }
        ("list_skills", ..) => {
            let list = notes::skills(assignment).await?;
            Ok(if list.is_empty() { "There are none.".into() } else { list })
        }
        _ => Ok("There is no such tool, or an argument is missing.".into()),
    }
}

async fn system_prompt(
    assignment: &Assignment<'_>,
    toolbox: &Toolbox,
) -> Result<String, AgentError> {
    let project = r"[ ! -f AGENTS.md ] || { echo '# AGENTS.md'; head -c 100000 AGENTS.md; }";
    let role = format!(
        "You are an assistant working in {} on a Linux machine. Use the tools to do what the user asks, \
         and then reply with the result.",
        assignment.sandbox.workdir(),
    );
    let parts = [
        role,
        assignment.instructions.clone().unwrap_or_default(),
        notes::skills_section(assignment).await?,
        toolbox.instructions(),
        shell(assignment, project, "").await?,
        notes::memory(assignment).await?,
    ];
    Ok(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"))
}
