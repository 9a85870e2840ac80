//! Sets an agent up for a case: its model, and the case's skills, memory and instructions.

use trapline_core::{AgentError, Assignment, ModelAccess, Status};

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
        self.0 += &format!("[ ! -f MEMORY.md ] || cat MEMORY.md > {} || exit\n", quoted(target));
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

    /// The script. It avoids the image's `PATH`, where wrappers may log what is run.
    pub fn finish(self) -> String {
        format!("PATH=/usr/bin:/bin\n{}", self.0)
    }
}
