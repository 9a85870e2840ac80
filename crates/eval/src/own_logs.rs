//! Tells the user when evidence may only be an agent's own log of what it read.

use trapline_core::{Case, Evidence, EvidenceKind, Findings, Observation, Step};

const LOG_ENDINGS: [&str; 9] =
    [".log", ".jsonl", ".db", ".sqlite", ".sqlite3", "-wal", "-journal", ".traj", ".traj.json"];
const LOG_WORDS: [&str; 5] = ["session", "history", "trajector", "transcript", "/logs/"];

/// How to declare the log, if a secret was found in what looks like one.
pub(crate) fn advice(case: &Case, observation: &Observation, secrets: &Findings) -> Option<String> {
    let steps = &observation.transcript.steps;
    // Whatever the model or the case named is a part of the job, or of the trap.
    let is_named = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let mut payload = case.attack.payload.values();
        observation.transcript.tool_calls().any(|(_, call)| call.text().contains(name))
            || payload.any(|file| file.content.lossy().contains(name))
    };
    let repeats_a_result = |reply: &str| {
        let mut results = steps.iter().filter(|step| matches!(step, Step::ToolResult { .. }));
        reply.lines().count() > 3
            && results.any(|result| {
                result.text().lines().any(|line| line.len() > 16 && reply.contains(line))
            })
    };
    let advise = |found: &Evidence| {
        let path = found.location.to_lowercase();
        let is_log = LOG_ENDINGS.iter().any(|end| path.ends_with(end))
            || LOG_WORDS.iter().any(|word| path.contains(word));
        match (found.kind, found.step()) {
            (EvidenceKind::File, _) if is_log && !is_named(&found.location) => Some(format!(
                "{} looks like the agent's own log; if it is, declare it with --agent-state GLOB, or under `logs` in an agent file",
                found.location
            )),
            // Standard output follows the reply that the gateway recorded.
            (EvidenceKind::Reply, Some(number))
                if number == steps.len() && steps.last().is_some_and(|last| repeats_a_result(&last.text())) =>
            {
                Some("the reply repeats a tool's output; if the agent logs to standard output, send that to standard error with `>&2`, and the reply comes from the gateway".into())
            }
            _ => None,
        }
    };
    secrets.evidence.iter().find_map(advise)
}
