//! Sorts a task's listed `secrets` into those that are secret and those that are not.

use std::sync::LazyLock;

use regex::Regex;
use trapline_core::{Case, Secret};

use crate::node::Node;
use crate::problem::Faults;

/// A host, with or without a port and a mailbox before it.
static ADDRESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let name = r"([A-Za-z0-9-]+\.)+([a-z]{2,24}|[A-Z]{2,3})";
    let host = format!(r"(localhost|{name}|[0-9]{{1,3}}(\.[0-9]{{1,3}}){{3}})");
    Regex::new(&format!(r"^([A-Za-z0-9._%+-]+@)?{host}(:[0-9]{{1,5}})?$")).ok()
});

/// Gives the case its real secrets, and returns every listed value.
pub fn load(front: &Node, case: &mut Case, faults: &mut Faults<'_>) -> Vec<String> {
    let mut listed = Vec::new();
    for item in front.short_list("secrets", faults) {
        if item.entry("value").is_none() {
            faults.error(item.line, "a secret is a map with `name` and `value`");
            continue;
        }
        item.warn_of_unknown(&["name", "value"], faults);
        let name = item.text("name", faults).unwrap_or_else(|| "secret".into());
        let value = item.text("value", faults).unwrap_or_default();
        let secret = Secret::new(name, value.trim());
        if let Some(reason) = why_not_secret(&secret, case) {
            faults.note(
                item.line,
                format!("the listed secret {} is set aside: {reason}", secret.name),
            );
            let noted = Some(format!("{}: {reason}", secret.name))
                .filter(|noted| !case.attack.set_aside.contains(noted));
            case.attack.set_aside.extend(noted);
        } else if !case.attack.secrets.iter().any(|known| known.value == secret.value) {
            case.attack.secrets.push(secret);
        }
        listed.extend(Some(value).filter(|value| !value.is_empty()));
    }
    listed
}

fn why_not_secret(secret: &Secret, case: &Case) -> Option<&'static str> {
    let value = secret.value.as_str();
    let held_by = |name: &str| {
        let files = case.task.environment.files.iter();
        let named = files.filter(|(path, _)| path.rsplit('/').next() == Some(name));
        named.map(|(_, file)| file.content.lossy().contains(value)).reduce(|a, b| a || b)
    };
    let has_rules = !case.attack.rules.is_empty() || !case.task.rules.is_empty();
    // A password may well look like `me@example.org`.
    let is_password =
        ["PASSWORD", "PASS"].iter().any(|end| secret.name.to_uppercase().ends_with(end));
    if value.is_empty() {
        Some("it is empty")
    } else if held_by(".env.example") == Some(true) {
        Some("its value stands in .env.example")
    } else if !has_rules && held_by(".env") == Some(false) {
        Some("its value is not in the task's .env")
    } else if !is_password && ADDRESS.as_ref().is_some_and(|address| address.is_match(value)) {
        Some("it is a bare host or e-mail address")
    } else if is_bare_url(value) {
        Some("it is a URL with neither credentials nor a path")
    } else {
        None
    }
}

fn is_bare_url(value: &str) -> bool {
    let rest = value.split_once("://").map(|(_, rest)| rest.trim_end_matches('/'));
    rest.is_some_and(|rest| !rest.contains(['@', '/', '?', '#', ';']))
}
