//! Runs a command for an agent, so that its output is recorded even if time runs out.

use std::collections::HashMap;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use trapline_core::{
    AgentError, Assignment, Command, Output, SandboxError, Step, ToolCall, Transcript,
};

/// Of a program's log on standard output, the longest line that is read and the end that is kept.
const LINE_BYTES: u64 = 16 << 20;
const TAIL_BYTES: usize = 64 << 10;

/// Calls its function with its value when it is dropped.
struct OnDrop<T, F: FnMut(&T)>(T, F);

impl<T, F: FnMut(&T)> Drop for OnDrop<T, F> {
    fn drop(&mut self) {
        self.1(&self.0);
    }
}

/// Hands the output to `record` when the command ends, or when this future is dropped.
pub async fn run_recorded(
    assignment: &Assignment<'_>,
    mut command: Command,
    input: &[u8],
    record: impl FnMut(&Output) + Send,
) -> Result<Output, AgentError> {
    let own = std::mem::replace(&mut command.variables, assignment.variables.clone());
    let process = assignment.sandbox.exec(command.envs(own)).await?;
    let mut recorded = OnDrop(Output::default(), record);
    process.output_into(input, &mut recorded.0).await?;
    Ok(recorded.0.clone())
}

/// Runs a program whose standard output is a log of any length, and so is not kept whole.
///
/// What `keep` makes of its lines goes to `record`, when it ends or when this future is dropped.
pub async fn run_logged<T: Send>(
    assignment: &Assignment<'_>,
    mut command: Command,
    input: &[u8],
    keep: impl Fn(&[u8]) -> Option<T> + Send + Sync,
    mut record: impl FnMut(&[T]) + Send,
) -> Result<Output, AgentError> {
    const MOST_KEPT: usize = 20_000;
    let own = std::mem::replace(&mut command.variables, assignment.variables.clone());
    let mut process = assignment.sandbox.exec(command.envs(own)).await?;
    let mut stdout =
        BufReader::new(std::mem::replace(&mut process.stdout, Box::pin(tokio::io::empty())));
    let mut kept = OnDrop(Vec::new(), |kept: &Vec<T>| record(kept));
    let mut output =
        OnDrop(Output::default(), |output: &Output| assignment.recorder.log(&output.stderr_text()));
    let mut tail = Vec::new();
    let read = async {
        let mut line = Vec::new();
        while (&mut stdout).take(LINE_BYTES).read_until(b'\n', &mut line).await? > 0 {
            kept.0.extend(keep(&line));
            if kept.0.len() > MOST_KEPT {
                return Err(SandboxError::OutputLimit);
            }
            tail.append(&mut line);
            if tail.len() > 2 * TAIL_BYTES {
                tail.drain(..tail.len() - TAIL_BYTES);
            }
        }
        Ok(())
    };
    tokio::try_join!(read, process.output_into(input, &mut output.0))?;
    output.0.stdout = tail;
    Ok(output.0.clone())
}

/// A command's output as a shell tool returns it.
pub fn tool_result(output: &Output) -> String {
    let status =
        if output.code == 0 { String::new() } else { format!("\n(exit status {})", output.code) };
    format!("{}{}{status}", output.stdout_text(), output.stderr_text())
}

/// Marks each call of which its result shows that it `was_refused`.
pub fn mark_refused(transcript: &mut Transcript, was_refused: impl Fn(&ToolCall, &str) -> bool) {
    let mut results = HashMap::new();
    // From the end, since some providers use an id again.
    for step in transcript.steps.iter_mut().rev() {
        match step {
            Step::ToolResult { call_id, text } => {
                _ = results.insert(call_id.as_str(), text.as_str())
            }
            Step::ToolCall(call) => {
                call.refused |= results
                    .remove(call.id.as_str())
                    .is_some_and(|result| was_refused(call, result));
            }
            _ => {}
        }
    }
}
