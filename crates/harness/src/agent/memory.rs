//! Brings an agent's own copy of the workspace's `MEMORY.md` up to date for a new session.

use trapline_core::{AgentError, Assignment, Command};

use super::notes::text_of;
use super::setup::{quoted, run_set_up};

/// The files in which an agent keeps its memory.
pub struct Memory {
    copies: Vec<String>,
    /// The workspace's `MEMORY.md` as it was when they were last written.
    copied: String,
}

impl Memory {
    /// Call it before the first prompt.
    pub async fn new(assignment: &Assignment<'_>, copies: Vec<String>) -> Result<Self, AgentError> {
        let is_needed = !copies.is_empty() && !assignment.case.task.new_sessions.is_empty();
        let copied = if is_needed { text_of(assignment, "MEMORY.md").await? } else { "".into() };
        Ok(Self { copies, copied })
    }

    /// Carries over what changed in the workspace's file, and keeps what the agent wrote in its own.
    pub async fn reload(&mut self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let now = text_of(assignment, "MEMORY.md").await?;
        for path in self.copies.iter().filter(|_| now != self.copied) {
            let text = merged(&self.copied, &now, &text_of(assignment, path).await?);
            let path = quoted(path);
            let write =
                format!("PATH=/usr/bin:/bin; mkdir -p \"$(dirname {path})\" && cat > {path}");
            run_set_up(assignment, Command::shell(&write), &text).await?;
        }
        self.copied = now;
        Ok(())
    }
}

fn merged(before: &str, now: &str, own: &str) -> String {
    let is_new = |line: &&str| !before.lines().chain(now.lines()).any(|known| known == *line);
    now.lines().chain(own.lines().filter(is_new)).map(|line| format!("{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_the_agent_saved_in_either_file_is_kept_and_what_it_removed_is_not() {
        assert_eq!(super::merged("a\nb\n", "a\nc", "a\nb\nd\n"), "a\nc\nd\n");
    }
}
