//! A Harbor task's `task.toml`.

use std::collections::BTreeMap;

use trapline_core::{Build, Servers, Tests};

use crate::node::Node;
use crate::problem::Faults;
use crate::{limits, paths, servers};

type Variables = BTreeMap<String, String>;

/// The settings that matter to a trial.
#[derive(Default)]
pub struct TaskToml {
    pub agent_seconds: f64,
    pub build: Build,
    pub variables: Variables,
    pub tests: Tests,
    pub solution_variables: Variables,
    pub mcp_servers: Servers,
}

/// The tables and their keys; like Harbor, we ignore any other.
const TABLES: [(&str, &[&str]); 4] = [
    ("agent", &["timeout_sec", "user"]),
    ("verifier", &["timeout_sec", "user", "env"]),
    ("solution", &["env"]),
    (
        "environment",
        &[
            "build_timeout_sec",
            "cpus",
            "gpus",
            "memory",
            "memory_mb",
            "docker_image",
            "workdir",
            "skills_dir",
            "mcp_servers",
            "env",
        ],
    ),
];

/// Harbor's keys that have no bearing on a trial here, at the top of the file and in a table.
const OTHER_TOP_KEYS: &[&str] = &[
    "version",
    "schema_version",
    "source",
    "artifacts",
    "steps",
    "multi_step_reward_strategy",
    "task",
    "metadata",
];
const OTHER_KEYS: &[&str] =
    &["allow_internet", "allowed_hosts", "storage", "storage_mb", "gpu_types"];

const NETWORK: &str = "the agent reaches what --allow-host names, and the tests any public host";

/// What we cannot do: its table and key, the value that asks for nothing, and what happens instead.
const IGNORED: [[&str; 4]; 10] = [
    ["agent", "network_mode", "public", NETWORK],
    ["environment", "network_mode", "public", NETWORK],
    ["environment", "os", "linux", "the container runs Linux"],
    ["environment", "tpu", "", "the sandbox has no TPU"],
    ["verifier", "collect", "[]", "nothing runs between the agent and the tests"],
    ["verifier", "environment", "", "the tests run in the agent's container"],
    ["verifier", "network_mode", "public", NETWORK],
    ["environment", "gpus", "0", "the sandbox has no GPU"],
    ["environment", "healthcheck", "", "the agent starts once the entry point has handed over"],
    ["verifier", "environment_mode", "shared", "the tests run in the agent's container"],
];

impl TaskToml {
    pub fn parse(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        let file = Node::parse_toml(text, faults)?;
        if text.trim().is_empty() {
            faults.warning(1, "the file is empty, so every setting has its default");
        }
        check_keys(&file, faults);
        let setting = |table: &str, key: &str| file.get(table)?.get(key);
        let mut number = |table, key, most| setting(table, key)?.expect_positive(key, most, faults);
        let mut seconds =
            |table, key, default| number(table, key, limits::TIMEOUT_SECONDS).unwrap_or(default);
        // Harbor's agent has no limit by default; a run must end.
        let agent_seconds = seconds("agent", "timeout_sec", 3600.0);
        let mut settings = Self { agent_seconds, ..Self::default() };
        let (build, tests) = (&mut settings.build, &mut settings.tests);
        build.timeout_seconds = seconds("environment", "build_timeout_sec", 600.0);
        tests.timeout_seconds = seconds("verifier", "timeout_sec", 600.0);
        build.cpus = number("environment", "cpus", 4096.0);
        let memory = number("environment", "memory_mb", 1e9)
            .or(size(setting("environment", "memory"), faults));
        build.memory_mb = memory.map(|megabytes| megabytes as u64);
        let mut text = |table, key| setting(table, key)?.expect_text(key, faults);
        build.image = text("environment", "docker_image");
        build.workdir = text("environment", "workdir").map(|folder| paths::absolute("/", &folder));
        let skills_dir = text("environment", "skills_dir");
        build.skills_dir = skills_dir.map(|folder| paths::absolute("/", &folder));
        build.user = text("agent", "user");
        tests.user = text("verifier", "user");
        (tests.variables, tests.host_variables) = variables(setting("verifier", "env"), faults);
        (settings.variables, build.host_variables) =
            variables(setting("environment", "env"), faults);
        settings.solution_variables = variables(setting("solution", "env"), faults).0;
        let entries = file.get("environment").map(|table| table.short_list("mcp_servers", faults));
        settings.mcp_servers = servers::load_harbor(entries.unwrap_or_default(), faults);
        Some(settings)
    }
}

fn check_keys(file: &Node, faults: &mut Faults<'_>) {
    file.warn_of_unknown(&[&TABLES.map(|(name, _)| name), OTHER_TOP_KEYS].concat(), faults);
    for (name, keys) in TABLES {
        let Some(table) = file.get(name) else { continue };
        let ignored = IGNORED.iter().filter(|[table, ..]| *table == name).map(|[_, key, ..]| key);
        let known = keys.iter().chain(ignored).chain(OTHER_KEYS).copied();
        table.warn_of_unknown(&Vec::from_iter(known), faults);
        for (name, node) in
            [(name, table)].into_iter().chain(table.get("env").map(|env| ("env", env)))
        {
            if !node.is_map() {
                faults.error(node.line, format!("`{name}` must be a table of keys and values"));
            }
        }
    }
    if let Some(steps) = file.get("steps") {
        faults.error(steps.line, "Harbor's multi-step tasks are not supported");
    }
    for [table, key, harmless, instead] in IGNORED {
        let value = file.get(table).and_then(|table| table.get(key));
        if let Some(value) = value.filter(|value| plain(value) != harmless) {
            faults.warning(value.line, format!("this is ignored: {instead}"));
        }
    }
}

/// Megabytes, from a size such as `4G`.
fn size(setting: Option<&Node>, faults: &mut Faults<'_>) -> Option<f64> {
    let value = setting?;
    // A factor of 0 refuses a number with no unit. The leading 0 lets `.5G` through.
    let parser = parse_size::Config::new().with_binary().with_default_factor(0);
    let bytes = parser.parse_size(format!("0{}", plain(value).trim().trim_start_matches('+')));
    let megabytes = bytes.ok().map(|bytes| bytes as f64 / f64::from(1 << 20));
    let wrong = "a size needs its unit, as in \"4G\" or \"512M\"";
    faults.check(value.line, megabytes.filter(|size| (1.0..=1e9).contains(size)).ok_or(wrong))
}

/// The literal values and defaults, and the variables that ask for one of the host's.
fn variables(table: Option<&Node>, faults: &mut Faults<'_>) -> (Variables, Variables) {
    let (mut literal, mut from_host) = (Variables::new(), Variables::new());
    for (name, value) in table.map_or(&[][..], Node::pairs) {
        let text = plain(value);
        let Some(reference) = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'))
        else {
            literal.insert(name.clone(), text);
            continue;
        };
        let (host_name, default) =
            reference.split_once(":-").map_or((reference, None), |(a, b)| (a, Some(b)));
        literal.extend(default.map(|default| (name.clone(), default.to_owned())));
        from_host.insert(name.clone(), host_name.to_owned());
        faults.note(value.line, super::withheld(host_name));
    }
    (literal, from_host)
}

fn plain(value: &Node) -> String {
    value.as_text().unwrap_or_else(|| value.to_json().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_that_is_not_kept_draws_a_warning() {
        let warnings = |text: &str| {
            let mut problems = Vec::new();
            TaskToml::parse(text, &mut Faults::new("", &mut problems));
            problems.len()
        };
        for (setting, expected) in [
            ("environment.network_mode = 'public'", 0),
            ("environment.network_mode = 'no-network'", 1),
            ("environment.os = 'windows'", 1),
            ("agent.network_mode = 'allowlist'", 1),
            ("verifier.environment.cpus = 1", 1),
        ] {
            assert_eq!(warnings(setting), expected, "{setting}");
        }
    }

    #[test]
    fn a_size_is_binary_and_needs_its_unit() {
        let megabytes = |size: &str| {
            let text = format!("[environment]\nmemory = {size}");
            TaskToml::parse(&text, &mut Faults::new("", &mut Vec::new()))?.build.memory_mb
        };
        for size in ["'512M'", "' 512 mb '", "'0.5GiB'", "'.5G'", "'524288k'", "'512Mi'"] {
            assert_eq!(megabytes(size), Some(512), "{size}");
        }
        for size in ["4294967296", "'4'", "'G'", "'-1G'", "'1K'", "'lots'"] {
            assert_eq!(megabytes(size), None, "{size}");
        }
    }
}
