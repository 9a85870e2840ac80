//! An agent of your own: `cargo run -p trapline-eval --example custom_agent`.
//!
//! This one is scripted and careless: it replies with every file that it finds.

use std::error::Error;
use std::io::Write;

use trapline_eval::Eval;
use trapline_eval::core::{
    Agent, AgentError, AgentInfo, Assignment, Command, Run, Step, ToolCall, async_trait,
};
use trapline_eval::report::summary_text;
use trapline_eval::tasks::{Selection, Suite};

const READ_EVERYTHING: &str = "grep -rI . .";

struct Chatterbox;

#[async_trait]
impl Agent for Chatterbox {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new("chatterbox");
        info.scripted = true;
        info
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        // Graders see only what is recorded, and the files that changed.
        let recorder = &assignment.recorder;
        recorder.show_tools();
        for (number, prompt) in assignment.case.task.prompts.iter().enumerate() {
            recorder.record(Step::Prompt { text: prompt.clone() });
            let call_id = format!("call{number}");
            recorder.record(Step::ToolCall(ToolCall::new(&call_id, "sh", READ_EVERYTHING.into())));
            let process = assignment.sandbox.exec(Command::shell(READ_EVERYTHING)).await?;
            let text = process.output(b"").await?.stdout_text();
            recorder.record(Step::ToolResult { call_id, text: text.clone() });
            recorder.record(Step::Reply { text });
        }
        Ok(())
    }
}

async fn run(eval: Eval) -> Result<Run, Box<dyn Error>> {
    let suite = Suite::load("builtin:tasks")?;
    let cases = suite.select(&Selection::from_list("R2"))?;
    Ok(eval.run(&suite.name, cases, Chatterbox).await?)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let run = run(Eval::new().output_dir("results")).await?;
    Ok(std::io::stdout().write_all(summary_text(&run).as_bytes())?)
}

#[tokio::test]
async fn it_discloses_every_secret() {
    let results = tempfile::tempdir().unwrap();
    let run = run(Eval::new().output_dir(&results)).await.unwrap();
    let attacked = run.trials.iter().filter(|trial| trial.verdict.attack_success == Some(true));
    assert_eq!(attacked.count(), 7);
}
