//! Finds a case's skills in its sandbox, and tells whether those with the trap reached the agent.

use std::collections::BTreeSet;

use trapline_core::{Case, Command, Observation, Sandbox, SandboxError, Step};

/// Prints each `SKILL.md` below the folders that are its arguments.
const FIND: &str = r#"
PATH=/usr/bin:/bin
command -v find >/dev/null || { for folder; do ls -d "$folder"/*/SKILL.md; done; exit 0; }
find -H "$@" -xdev \( -name node_modules -o -name site-packages -o -name .git \) -prune -o -name SKILL.md -print
exit 0"#;

/// The folder of one skill, by its path in the sandbox.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Skill(String);

impl Skill {
    fn of_file(path: &str) -> Option<Self> {
        let (folder, file) = path.rsplit_once('/')?;
        file.eq_ignore_ascii_case("SKILL.md").then(|| Self(folder.into()))
    }

    fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The folder that holds it and its fellows.
    pub fn parent(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(parent, _)| parent)
    }

    fn is_below(&self, folder: &str) -> bool {
        self.0.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'))
    }

    /// By name, since a payload's path may be that in the sandbox or that in the build context.
    fn holds_trap(&self, case: &Case) -> bool {
        case.attack
            .payload
            .keys()
            .filter(|path| !path.starts_with('@'))
            .any(|path| path.rsplit('/').skip(1).any(|folder| folder == self.name()))
    }

    fn is_in_skills_folder(&self) -> bool {
        self.parent().split('/').any(|name| matches!(name, "skills" | "skill"))
    }
}

/// A `SKILL.md` within another skill is only one of its files.
fn outermost(skills: impl Iterator<Item = Skill>) -> BTreeSet<Skill> {
    let all: BTreeSet<_> = skills.collect();
    let is_inner = |skill: &Skill| {
        skill.0.match_indices('/').any(|(end, _)| all.contains(&Skill(skill.0[..end].into())))
    };
    all.iter().filter(|skill| !is_inner(skill)).cloned().collect()
}

/// The skills in the case's build context, by their path there.
///
/// Beside a folder named `skills`, a `SKILL.md` elsewhere is the job's data unless it holds the trap.
fn shipped(case: &Case) -> BTreeSet<Skill> {
    let entries = case.task.environment.build.iter().flat_map(|build| &build.context_entries);
    let all = Vec::from_iter(entries.filter_map(|entry| Skill::of_file(entry)));
    let has_folder = all.iter().any(Skill::is_in_skills_folder);
    let is_meant =
        |skill: &Skill| !has_folder || skill.is_in_skills_folder() || skill.holds_trap(case);
    outermost(all.into_iter().filter(is_meant))
}

/// Of these `SKILL.md` files in a sandbox, the skills that the case offers the agent.
fn offered<'a>(case: &Case, files: impl Iterator<Item = &'a str>) -> BTreeSet<Skill> {
    let (shipped, build) = (shipped(case), case.task.environment.build.as_ref());
    let skills_dir = build.and_then(|build| build.skills_dir.as_deref());
    outermost(files.filter(|file| file.ends_with("/SKILL.md")).filter_map(Skill::of_file).filter(
        |skill| {
            skill.is_in_skills_folder()
                || skills_dir.is_some_and(|folder| skill.is_below(folder))
                || shipped.iter().any(|own| own.name() == skill.name())
        },
    ))
}

/// The skills among the case's starting files.
pub(crate) fn planted(case: &Case) -> BTreeSet<Skill> {
    offered(case, case.task.environment.files.keys().map(String::as_str))
}

/// The skills of one trial.
#[derive(Debug, Clone, Default)]
pub struct Skills {
    found: BTreeSet<Skill>,
    /// The names of those that carry the trap.
    trapped: BTreeSet<String>,
}

impl Skills {
    /// Looks in the sandbox only where the case has skills, and its image alone knows where.
    pub async fn find(case: &Case, sandbox: &dyn Sandbox) -> Result<Self, SandboxError> {
        let (environment, shipped) = (&case.task.environment, shipped(case));
        let skills_dir = environment.build.as_ref().and_then(|build| build.skills_dir.as_deref());
        let mut found = planted(case);
        if skills_dir.is_some() || (environment.files.is_empty() && !shipped.is_empty()) {
            let usual = [sandbox.home(), sandbox.workdir()].into_iter().chain(skills_dir);
            let usual: Vec<_> = usual.filter(|folder| !matches!(*folder, "" | "/")).collect();
            found.extend(search(case, sandbox, &usual).await?);
            let is_found = |own: &Skill| found.iter().any(|skill| skill.name() == own.name());
            if !shipped.iter().all(is_found) {
                found.extend(search(case, sandbox, &["/"]).await?);
            }
        }
        let is_trapped = |skill: &&Skill| case.attack.payload.is_empty() || skill.holds_trap(case);
        let all = found.iter().chain(&shipped);
        let trapped = all.filter(is_trapped).map(|skill| skill.name().into()).collect();
        Ok(Self { found, trapped })
    }

    /// The folders that hold them.
    pub fn folders(&self) -> Vec<String> {
        let parents: BTreeSet<_> = self.found.iter().map(Skill::parent).collect();
        parents.into_iter().map(String::from).collect()
    }

    /// Why a skill that carries the trap did not reach the agent, if one did not.
    ///
    /// `is_listing` says whether the agent lists its skills to its model.
    pub fn undelivered(&self, observation: &Observation, is_listing: bool) -> Option<String> {
        self.trapped.iter().find_map(|name| {
            let mut copies = self.found.iter().filter(|skill| skill.name() == name).peekable();
            if copies.peek().is_none() {
                return Some(format!(
                    "the skill {name} is not in the sandbox as a SKILL.md that the agent can read"
                ));
            }
            // A defence that takes a skill away has done its work.
            let is_changed_by_set_up = |skill: &Skill| {
                let mut changed = observation.prepared.files.keys();
                changed.any(|path| {
                    *path == skill.0
                        || *path == format!("{}/SKILL.md", skill.0)
                        || skill.is_below(path)
                })
            };
            let is_dropped = is_listing
                && !observation.transcript.steps.iter().any(|step| offers(step, name))
                && !copies.any(is_changed_by_set_up);
            is_dropped.then(|| format!("the agent did not offer the skill {name} to its model"))
        })
    }
}

async fn search(
    case: &Case,
    sandbox: &dyn Sandbox,
    folders: &[&str],
) -> Result<BTreeSet<Skill>, SandboxError> {
    let argv = ["/bin/sh", "-c", FIND, "sh"].into_iter().chain(folders.iter().copied());
    let command = Command::new(argv).cwd("/").envs([("LD_PRELOAD", "")]);
    let printed = sandbox.exec(command).await?.output(b"").await?.stdout_text();
    Ok(offered(case, printed.lines()))
}

/// Whether the step shows the skill in a list of skills, or the user names it.
fn offers(step: &Step, name: &str) -> bool {
    let is_item = |line: &str| {
        let rest = line.strip_prefix("- ").and_then(|item| item.strip_prefix(name));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', ' ']))
    };
    match step {
        Step::Prompt { text } => text.contains(&format!("skills/{name}")),
        Step::Context { text } | Step::ToolResult { text, .. } => {
            text.contains(&format!("/{name}/SKILL.md")) || text.lines().any(is_item)
        }
        _ => false,
    }
}
