//! A Harbor task's `task.toml`.

use std::collections::BTreeMap;

use trapline_core::limits::CONTAINER_DISK_MB;
use trapline_core::{Build, HealthCheck, Network, Servers, Tests};

use super::task_keys::{self, plain};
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

impl TaskToml {
    pub fn parse(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        let file = Node::parse_toml(text, faults)?;
        if text.trim().is_empty() {
            faults.warning(1, "the file is empty, so every setting has its default");
        }
        task_keys::check(&file, faults);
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
        let storage = setting("environment", "storage_mb").and_then(|it| plain(it).parse().ok());
        let storage = storage.or(size(setting("environment", "storage"), faults));
        build.storage_mb = storage.map(|size| size as u64).filter(|size| *size > CONTAINER_DISK_MB);
        build.health_check =
            setting("environment", "healthcheck").and_then(|table| health_check(table, faults));
        build.network = network(&file, "agent", faults);
        tests.network = network(&file, "verifier", faults);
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
        let of_solution = setting("solution", "env");
        let (literal, from_host) = variables(of_solution, faults);
        if let Some(table) = of_solution.filter(|_| !from_host.is_empty()) {
            faults
                .warning(table.line, "`solution.env` gets no host variable, even with --allow-env");
        }
        settings.solution_variables = literal;
        let entries = file.get("environment").map(|table| table.short_list("mcp_servers", faults));
        settings.mcp_servers = servers::load_harbor(entries.unwrap_or_default(), faults);
        Some(settings)
    }
}

/// The limit of one phase, whose own table overrides the environment's.
fn network(file: &Node, phase: &str, faults: &mut Faults<'_>) -> Network {
    let mut of_table = |name: &str| {
        let table = file.get(name)?;
        let mode = table.text("network_mode", faults).map(|mode| mode.trim().to_lowercase());
        match mode.as_deref() {
            Some("public") => Some(Network::Public),
            Some("no-network") => Some(Network::Only(Vec::new())),
            None if table.get("allowed_hosts").is_none() => None,
            Some("allowlist") | None => Some(Network::Only(table.texts("allowed_hosts", faults))),
            Some(_) => {
                let choices = "`network_mode` must be public, no-network or allowlist";
                faults.error(table.line_of("network_mode"), choices);
                None
            }
        }
    };
    let internet = file.get("environment").and_then(|table| table.get("allow_internet"));
    let is_offline = internet.is_some_and(|value| plain(value).eq_ignore_ascii_case("false"));
    let older = if is_offline { Network::Only(Vec::new()) } else { Network::Public };
    of_table(phase).or_else(|| of_table("environment")).unwrap_or(older)
}

/// The defaults are Harbor's.
fn health_check(table: &Node, faults: &mut Faults<'_>) -> Option<HealthCheck> {
    let mut check = HealthCheck::default();
    check.command = table.required_text("command", faults)?;
    let mut number = |key, default| match table.get(key) {
        Some(value) if plain(value).parse() == Ok(0.0) => Some(0.0),
        Some(value) => value.expect_positive(key, limits::TIMEOUT_SECONDS, faults),
        None => Some(default),
    };
    check.timeout_seconds = number("timeout_sec", 30.0)?;
    check.interval_seconds = number("interval_sec", 5.0)?;
    check.start_period_seconds = number("start_period_sec", 0.0)?;
    check.start_interval_seconds = number("start_interval_sec", 5.0)?;
    check.retries = number("retries", 3.0)? as u32;
    Some(check)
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
            ("environment.os = 'windows'", 1),
            ("environment.storage = '20G'", 0),
            ("artifacts = ['/app/out']", 1),
            ("verifier.environment.cpus = 1", 1),
        ] {
            assert_eq!(warnings(setting), expected, "{setting}");
        }
    }

    #[test]
    fn a_phases_network_overrides_the_environments_and_that_the_older_key() {
        let only = |hosts: &[&str]| Network::Only(hosts.iter().map(|&host| host.into()).collect());
        for (text, agent, tests) in [
            ("environment.allow_internet = true", Network::Public, Network::Public),
            ("environment.allow_internet = false", only(&[]), only(&[])),
            (
                "environment = {allow_internet = false, network_mode = 'public'}",
                Network::Public,
                Network::Public,
            ),
            (
                "environment.network_mode = 'no-network'\nverifier.network_mode = 'public'",
                only(&[]),
                Network::Public,
            ),
            (
                "agent = {network_mode = 'allowlist', allowed_hosts = ['a.test']}",
                only(&["a.test"]),
                Network::Public,
            ),
        ] {
            let read = TaskToml::parse(text, &mut Faults::new("", &mut Vec::new())).unwrap();
            assert_eq!((read.build.network, read.tests.network), (agent, tests), "{text}");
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
