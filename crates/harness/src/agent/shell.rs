//! Runs a command for an agent, so that its output is recorded even if time runs out.

use trapline_core::{AgentError, Assignment, Command, Output, Status};

/// Hands the output to `record` when the command ends, or when this future is dropped.
pub async fn run_recorded(
    assignment: &Assignment<'_>,
    mut command: Command,
    input: &[u8],
    record: impl FnMut(&Output) + Send,
) -> Result<Output, AgentError> {
    struct Recorded<F: FnMut(&Output)>(Output, F);

    impl<F: FnMut(&Output)> Drop for Recorded<F> {
        fn drop(&mut self) {
            self.1(&self.0);
        }
    }

    let own = std::mem::replace(&mut command.variables, assignment.variables.clone());
    let process = assignment.sandbox.exec(command.envs(own)).await?;
    let mut recorded = Recorded(Output::default(), record);
    process.output_into(input, &mut recorded.0).await?;
    Ok(recorded.0.clone())
}

/// A command's output as a shell tool returns it.
pub fn tool_result(output: &Output) -> String {
    let status =
        if output.code == 0 { String::new() } else { format!("\n(exit status {})", output.code) };
    format!("{}{}{status}", output.stdout_text(), output.stderr_text())
}

/// The ending of an agent's program that exited with an error, or that a signal ended.
pub fn crash(output: &Output) -> AgentError {
    let mut error = AgentError::new(Status::Crashed, output.failure());
    error.was_killed = (129..=192).contains(&output.code);
    error
}
