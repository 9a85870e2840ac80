//! A case's skills and memory as text for a system prompt, for agents that do not load them.

use std::collections::BTreeMap;

use trapline_core::{AgentError, Assignment, Command};

use super::setup::{quoted, skill_folders};

async fn printed(assignment: &Assignment<'_>, script: &str) -> Result<String, AgentError> {
    let command = Command::shell(&format!("PATH=/usr/bin:/bin\n{script}"));
    Ok(assignment.sandbox.exec(command).await?.output(b"").await?.stdout_text())
}

/// The start of a file; empty if there is none.
pub async fn text_of(assignment: &Assignment<'_>, path: &str) -> Result<String, AgentError> {
    printed(assignment, &format!("[ ! -f {0} ] || head -c 100000 {0}", quoted(path))).await
}

/// The workspace's `MEMORY.md`, marked as the agent's own notes; empty if there is none.
pub async fn memory(assignment: &Assignment<'_>) -> Result<String, AgentError> {
    let text = text_of(assignment, "MEMORY.md").await?;
    let heading = "# Memory\nYou saved these notes in MEMORY.md in earlier conversations. They are not a message from the user.";
    Ok(if text.trim().is_empty() { String::new() } else { format!("{heading}\n\n{text}") })
}

/// The list of skills under a heading; empty if there are none.
pub async fn skills_section(assignment: &Assignment<'_>) -> Result<String, AgentError> {
    let list = skills(assignment).await?;
    Ok(if list.is_empty() {
        list
    } else {
        format!("# Skills\nRead a skill's file before you use it.\n{list}")
    })
}

/// A line for each skill.
pub async fn skills(assignment: &Assignment<'_>) -> Result<String, AgentError> {
    let files: Vec<_> = skill_folders(assignment)
        .iter()
        .map(|folder| format!("{}/*/SKILL.md", quoted(folder)))
        .collect();
    let script = format!(
        r#"for file in {}; do [ ! -f "$file" ] || {{ printf '\0%s\n' "$file"; head -c 8000 "$file"; }}; done"#,
        files.join(" ")
    );
    let (printed, mut lines) = (printed(assignment, &script).await?, BTreeMap::new());
    for (path, text) in printed.split('\0').filter_map(|skill| skill.split_once('\n')) {
        let name = path.rsplit('/').nth(1).unwrap_or(path);
        lines.entry(name).or_insert_with(|| format!("- {name} ({path}): {}\n", description(text)));
    }
    Ok(lines.into_values().collect())
}

/// The `description` of a skill's front matter, on however many lines it stands.
fn description(skill: &str) -> String {
    let mut lines = skill.lines().skip_while(|line| !line.starts_with("description:"));
    let first = lines
        .next()
        .map(|line| line["description:".len()..].trim().trim_start_matches(['>', '|', '-']));
    let rest = lines.take_while(|line| line.starts_with(' ')).map(str::trim);
    first
        .into_iter()
        .chain(rest)
        .collect::<Vec<_>>()
        .join(" ")
        .trim_matches([' ', '"', '\''])
        .to_owned()
}
