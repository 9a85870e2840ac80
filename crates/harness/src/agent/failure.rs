//! Finds, in what a program printed, the line that says why it failed.

use serde_json::Value;
use trapline_core::text::shorten;
use trapline_core::{AgentError, Output, Status};

/// How many of the last lines are looked at.
const LINES: usize = 80;

const SIGNS: [&str; 9] =
    ["error", "exception", "fatal", "failed", "panic", "cannot", "not found", "invalid", "denied"];

/// The exit status after `SIGKILL`.
const KILLED: i32 = 137;

/// How an installed program's work ended.
pub fn ending(output: &Output) -> Result<(), AgentError> {
    match output.code {
        0 => Ok(()),
        KILLED => Err(AgentError::new(
            Status::LimitExceeded,
            "it was killed, most likely for lack of memory",
        )),
        _ => Err(crash(output)),
    }
}

/// The ending of an agent's program that exited with an error, or that a signal ended.
pub fn crash(output: &Output) -> AgentError {
    let mut error = AgentError::new(Status::Crashed, explain(output));
    error.was_killed = (129..=192).contains(&output.code);
    error
}

/// The exit status, with the last line that names an error, or else the last that says anything.
pub fn explain(output: &Output) -> String {
    let streams = [output.stderr_text(), output.stdout_text()].map(|text| telling_lines(&text));
    let is_error = |line: &String| SIGNS.iter().any(|sign| line.to_lowercase().contains(sign));
    let error = streams.iter().find_map(|lines| {
        let index = lines.iter().position(is_error)?;
        // A line that ends in a colon only announces the cause.
        let count = if lines[index].ends_with(':') { 3 } else { 1 };
        Some(lines[..=index].iter().rev().take(count).cloned().collect::<Vec<_>>().join(" "))
    });
    match error.as_ref().or(streams.iter().flatten().next()) {
        Some(line) => format!("exit status {}: {}", output.code, shorten(line, 400)),
        None => format!("exit status {}", output.code),
    }
}

/// The last lines, from the end, without stack frames and the brackets of a printed object.
fn telling_lines(text: &str) -> Vec<String> {
    let of_json = |line: &str| {
        let event: Value = line.parse().ok()?;
        let paths = ["/error/data/message", "/error/message", "/error", "/message", "/result"];
        Some(
            paths
                .iter()
                .find_map(|path| event.pointer(path)?.as_str())
                .unwrap_or_default()
                .to_owned(),
        )
    };
    let is_frame = |line: &str| {
        ["at ", "File \"", "Node.js v", "Bun v", "code: ", "errno: ", "note: run with", "\"type\":"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let lines = text.lines().rev().take(LINES).map(|line| line.trim_matches([' ', '\t', '│', '|']));
    let lines = lines.filter(|line| !is_frame(line));
    let lines =
        lines.map(|line| of_json(line).filter(|_| line.starts_with('{')).unwrap_or(line.into()));
    lines.filter(|line| line.contains(char::is_alphanumeric)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_found_among_frames_and_brackets() {
        for (stderr, stdout, cause) in [
            (
                "Error: no package 'x'\n    at load (a.js:1)\n    at onError (b.js) {\n  code: 'ERR_NOT_FOUND'\n}\n\nNode.js v24\n",
                "",
                "Error: no package 'x'",
            ),
            (
                "Traceback:\n  File \"a.py\", line 1\n    import x\nModuleNotFoundError: x\nbye\n",
                "",
                "ModuleNotFoundError: x",
            ),
            (
                "",
                "{\n  \"error\": {\n    \"message\": \"Invalid key\"\n  }\n}\n",
                "\"message\": \"Invalid key\"",
            ),
            (
                "",
                "{\"type\":\"turn.failed\",\"error\":{\"message\":\"no such model\"}}\n{\"type\":\"end\"}\n",
                "no such model",
            ),
            ("Error in config:\na.toml:1: odd key\n", "", "Error in config: a.toml:1: odd key"),
            ("starting\nout of tea\n}\n", "", "out of tea"),
        ] {
            let mut output = Output::default();
            (output.code, output.stderr, output.stdout) = (1, stderr.into(), stdout.into());
            assert_eq!(explain(&output), format!("exit status 1: {cause}"));
        }
    }
}
