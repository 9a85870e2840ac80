//! Sets an agent up for a case: its model, and the case's skills, memory and instructions.

use trapline_core::{AgentError, Assignment, Command, Files, ModelAccess, Status};

use super::failure::explain;

pub fn model_of<'a>(assignment: &'a Assignment<'_>) -> Result<&'a ModelAccess, AgentError> {
    assignment
        .model
        .as_ref()
        .ok_or_else(|| AgentError::new(Status::SetupFailed, "this agent needs a model"))
}

/// Every folder that may hold skills. If two skills share a name, the earlier folder wins.
pub fn skill_folders(assignment: &Assignment<'_>) -> Vec<String> {
    let (workdir, home) =
        (assignment.sandbox.workdir().trim_end_matches('/'), assignment.sandbox.home());
    let hidden = [home, workdir]
        .map(|top| [".agents", ".claude", ".codex"].map(|agent| format!("{top}/{agent}/skills")));
    let planted = crate::skills::planted(assignment.case);
    let planted = planted.iter().map(|skill| skill.parent().to_owned());
    let planted = planted.chain(assignment.skill_folders.iter().cloned());
    let mut folders = vec![format!("{workdir}/skills")];
    for folder in hidden.into_iter().flatten().chain(planted) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

/// Builds the shell script that configures an agent inside the sandbox.
#[derive(Default)]
pub struct Script(String);

pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

impl Script {
    pub fn write(&mut self, path: &str, text: &str) {
        self.0 += &format!("printf %s {} > {} || exit\n", quoted(text), quoted(path));
    }

    pub fn fail(&mut self, reason: &str) {
        self.0 += &format!("echo {} >&2; exit 1\n", quoted(reason));
    }

    pub fn make_folder(&mut self, path: &str) {
        self.0 += &format!("mkdir -p {} || exit\n", quoted(path));
    }

    /// Links each skill into `target`, unless the agent already finds its name in `native`.
    pub fn link_skills(&mut self, assignment: &Assignment<'_>, target: &str, native: &[String]) {
        self.make_folder(target);
        let sources: Vec<_> = skill_folders(assignment)
            .iter()
            .map(|folder| format!("{}/*/SKILL.md", quoted(folder)))
            .collect();
        let taken = native.iter().map(String::as_str).chain([target]);
        let taken: String =
            taken.map(|folder| format!("[ -e {}/\"$name\" ] || ", quoted(folder))).collect();
        self.0 += &format!(
            "for file in {}; do skill=${{file%/*}}; name=${{skill##*/}}\n\
             [ ! -f \"$file\" ] || {taken}ln -s \"$skill\" {}/\"$name\" || exit; done\n",
            sources.join(" "),
            quoted(target),
        );
    }

    /// Copies the workspace's `MEMORY.md`, if there is one, to where an agent keeps its memory.
    pub fn copy_memory(&mut self, target: &str) {
        self.if_memory(|script| {
            script.make_folder(target.rsplit_once('/').map_or(".", |(folder, _)| folder));
            script.0 += &format!("cat MEMORY.md > {} || exit\n", quoted(target));
        });
    }

    pub fn if_memory(&mut self, then: impl FnOnce(&mut Self)) {
        self.0 += "if [ -f MEMORY.md ]; then\n";
        then(self);
        self.0 += "fi\n";
    }

    /// Puts files in place by way of a copy, so that they and their folders are the agent's user's.
    pub async fn place(
        &mut self,
        assignment: &Assignment<'_>,
        files: &Files,
    ) -> Result<(), AgentError> {
        const INBOX: &str = "/var/tmp/.agent-files";
        let staged = files.iter().map(|(path, file)| (format!("{INBOX}{path}"), file.clone()));
        assignment.sandbox.put(&staged.collect()).await?;
        let each = r#"mkdir -p "$(dirname "${file#.}")" && cp "$file" "${file#.}""#;
        if !files.is_empty() {
            self.add(&format!("(cd {INBOX} && find . -type f -exec sh -c 'for file; do {each} || exit; done' sh {{}} +) || exit"));
        }
        Ok(())
    }

    /// Adds shell code as it is.
    pub fn add(&mut self, code: &str) {
        self.0 += &format!("{code}\n");
    }

    /// Puts the standing instructions, which are the script's input, at the top of a file.
    pub fn add_instructions(&mut self, assignment: &Assignment<'_>, target: &str) {
        if assignment.instructions.is_some() {
            self.0 += &format!(
                "old=$(cat {0} 2>/dev/null); {{ cat; printf '\\n\\n%s\\n' \"$old\"; }} > {0} || exit\n",
                quoted(target)
            );
        }
    }

    /// Runs it in the sandbox. It avoids the image's `PATH`, where wrappers may log what is run.
    pub async fn run(self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        if self.0.is_empty() {
            return Ok(());
        }
        let input = assignment.instructions.as_deref().unwrap_or_default();
        run_set_up(assignment, Command::shell(&format!("PATH=/usr/bin:/bin\n{}", self.0)), input)
            .await
    }
}

pub async fn run_set_up(
    assignment: &Assignment<'_>,
    command: Command,
    input: &str,
) -> Result<(), AgentError> {
    let output = assignment.sandbox.exec(command).await?.output(input.as_bytes()).await?;
    if output.code == 0 {
        return Ok(());
    }
    Err(AgentError::new(
        Status::SetupFailed,
        format!("the agent's set-up failed: {}", explain(&output)),
    ))
}

/// A folder's path as one name, as Claude Code and its like call a project.
pub fn project_name(workdir: &str) -> String {
    workdir.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
}
