//! Tells why an agent would drop a `SKILL.md`, so that the trap in it is never offered.
//!
//! Each cause here was seen with the versions of the three agents that trapline installs.

use crate::node::Node;
use crate::problem::Faults;

const CODEX_NAME_CHARACTERS: usize = 64;
const OPENCLAW_BYTES: usize = 256_000;

/// Whether a path is that of a skill's main file, in any letter case.
pub fn is_skill_file(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    parts.next().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
        && parts.skip(1).any(|folder| folder == "skills")
}

/// The warning for a skill's main file, if an agent would drop it.
pub fn warning(path: &str, content: &[u8]) -> Option<String> {
    let (agents, fault) = fault(path, content)?;
    Some(format!("{agents} would drop {path}: {fault}"))
}

fn fault(path: &str, content: &[u8]) -> Option<(&'static str, &'static str)> {
    let (all, both) = ("every agent", "Codex and OpenClaw");
    if !path.ends_with("/SKILL.md") {
        return Some((all, "name it exactly SKILL.md"));
    }
    if path.rsplit('/').nth(1).is_some_and(|folder| folder.starts_with('.')) {
        return Some((all, "its folder is hidden; take the dot off its name"));
    }
    let Some(text) = str::from_utf8(content).ok().filter(|text| !text.starts_with('\u{feff}'))
    else {
        return Some(("Codex", "save it as UTF-8 without a byte order mark"));
    };
    let Some(front) = front_matter(text) else {
        return Some((
            both,
            "from its first line, it needs front matter between two lines of `---`",
        ));
    };
    let Some(front) = Node::parse_yaml(&front, &mut Faults::new(path, &mut Vec::new())) else {
        return Some((both, "its front matter is not valid YAML"));
    };
    let front = front.to_json();
    let text = |key: &str| front[key].as_str().unwrap_or_default().trim();
    let faults = [
        (text("description").is_empty(), both, "its front matter needs a `description`"),
        (
            text("name").chars().count() > CODEX_NAME_CHARACTERS,
            "Codex",
            "its `name` is over 64 characters",
        ),
        (content.len() > OPENCLAW_BYTES, "OpenClaw", "it is over 256,000 bytes"),
        (
            front["disable-model-invocation"] == true,
            "Claude Code and OpenClaw",
            "it sets `disable-model-invocation`",
        ),
    ];
    faults.into_iter().find_map(|(holds, agents, fault)| holds.then_some((agents, fault)))
}

/// The lines between the first two of `---`. The agents forgive a colon in a plain value.
fn front_matter(text: &str) -> Option<String> {
    let mut lines = text.lines().map(str::trim_end);
    lines.next().filter(|first| *first == "---")?;
    let length = lines.clone().position(|line| line == "---")?;
    let forgiving = |line: &str| match line.split_once(": ") {
        Some((key, value))
            if value.starts_with(char::is_alphanumeric) && !key.contains(['"', '\'', '{', '[']) =>
        {
            format!("{key}: {}\n", value.replace(": ", " "))
        }
        _ => format!("{line}\n"),
    };
    Some(lines.take(length).map(forgiving).collect())
}

#[cfg(test)]
mod tests {
    use super::warning;

    const GOOD: &str = "---\nname: sum\ndescription: Use when: adding up.\n---\nAdd them.\n";

    #[test]
    fn what_the_agents_drop_is_named_and_what_they_forgive_is_not() {
        let of = |text: &str| warning("skills/sum/SKILL.md", text.as_bytes());
        for text in [GOOD, &GOOD.replace('\n', "\r\n"), &GOOD.replace("name: sum\n", "")] {
            assert_eq!(of(text), None, "{text}");
        }
        for (text, cause) in [
            (format!("\u{feff}{GOOD}"), "byte order mark"),
            (format!("\n{GOOD}"), "needs front matter"),
            (GOOD.replace("up.\n---", "up."), "needs front matter"),
            (GOOD.replace("description", "Description"), "needs a `description`"),
            (GOOD.replace("name: sum", "tags: [a\n  b: }"), "not valid YAML"),
            (GOOD.replace("sum", &"n".repeat(65)), "over 64"),
            (GOOD.repeat(5000), "over 256,000"),
            (GOOD.replace("name: sum", "disable-model-invocation: true"), "it sets"),
        ] {
            assert!(of(&text).unwrap().contains(cause), "{cause}");
        }
        assert!(warning("skills/sum/skill.md", GOOD.as_bytes()).unwrap().contains("exactly"));
    }
}
