//! A case's `docker-compose.yaml`. Only known keys are taken, so none can reach the host unseen.

use std::collections::BTreeMap;

use trapline_core::Service;
use trapline_core::text::shorten;

use crate::limits::{self, Allowance};
use crate::node::Node;
use crate::paths::{self, PathError};
use crate::problem::Faults;
use crate::words::Words;

const READ: &[&str] = &[
    "image",
    "build",
    "entrypoint",
    "command",
    "working_dir",
    "user",
    "environment",
    "hostname",
    "container_name",
    "depends_on",
    "healthcheck",
    "volumes",
    "networks",
];

/// Of no use on an internal network, or set by the runner.
const IGNORED: &[&str] = &[
    "ports",
    "expose",
    "restart",
    "deploy",
    "tty",
    "stdin_open",
    "init",
    "labels",
    "logging",
    "pull_policy",
    "platform",
    "shm_size",
    "mem_limit",
    "cpus",
    "stop_grace_period",
    "stop_signal",
    "links",
    "cap_drop",
];

/// What Harbor gives a Compose file. Its log folders need no mount here.
const HARBOR_VARIABLES: [(&str, &str); 8] = [
    ("CONTEXT_DIR", "."),
    ("TEST_DIR", "/tests"),
    ("ENV_VERIFIER_LOGS_PATH", "/logs/verifier"),
    ("ENV_AGENT_LOGS_PATH", "/logs/agent"),
    ("ENV_ARTIFACTS_PATH", "/logs/artifacts"),
    ("HOST_VERIFIER_LOGS_PATH", HARBOR_LOGS),
    ("HOST_AGENT_LOGS_PATH", HARBOR_LOGS),
    ("HOST_ARTIFACTS_PATH", HARBOR_LOGS),
];
const HARBOR_LOGS: &str = "/harbor-logs";

pub fn load(text: &str, faults: &mut Faults<'_>) -> BTreeMap<String, Service> {
    let Some(file) = Node::parse_yaml(text, faults) else { return BTreeMap::new() };
    let listed = file.map("services");
    let mut services: BTreeMap<_, _> =
        listed.iter().map(|(name, node)| (name.clone(), service(node, faults))).collect();
    let main = services.entry("main".into()).or_default();
    main.privileges.extend(file.get("include").map(|_| "include".to_owned()));
    for (name, node) in listed {
        for (other, wait) in node.map("depends_on") {
            let to_its_end = wait
                .get("condition")
                .and_then(Node::as_text)
                .is_some_and(|text| text.contains("completed"));
            services.entry(other.clone()).and_modify(|other| other.is_one_shot |= to_its_end);
        }
        if let Some(other) =
            services[name].depends_on.iter().find(|other| !services.contains_key(*other))
        {
            faults.error(node.line_of("depends_on"), format!("there is no service `{other}`"));
        }
    }
    services
}

fn harbor_variable(name: &str) -> Option<String> {
    HARBOR_VARIABLES.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into())
}

/// The host's variables are never looked at: each is empty, or takes its default.
fn expand(text: &str) -> String {
    Words::new(text, &harbor_variable, &Allowance::new(limits::EXPANDED_BYTES))
        .interpolate()
        .unwrap_or_default()
}

fn service(node: &Node, faults: &mut Faults<'_>) -> Service {
    let text = |node: &Node, key: &str| {
        Some(expand(&node.get(key)?.as_text()?)).filter(|text| !text.is_empty())
    };
    let mut service = Service::default();
    match node.get("build") {
        Some(build) => {
            let context =
                build.as_text().map(|folder| expand(&folder)).or_else(|| text(build, "context"));
            let context = context.unwrap_or_default();
            let mut dockerfile = text(build, "dockerfile");
            if context.trim_end_matches('/') == ".." {
                dockerfile = dockerfile.map(|name| format!("../{}", name.trim_start_matches("./")));
            }
            service.context =
                faults.check(build.line, inside_context(&context)).unwrap_or_default();
            service.dockerfile =
                dockerfile.and_then(|name| faults.check(build.line, inside_context(&name)));
            service.build_arguments = variables(build, "args").0;
        }
        None => service.image = text(node, "image"),
    }
    (service.entrypoint, service.command) = (words(node, "entrypoint"), words(node, "command"));
    (service.workdir, service.user) = (text(node, "working_dir"), text(node, "user"));
    (service.variables, service.host_variables) = variables(node, "environment");
    let line = node.line_of("environment");
    for host_name in service.host_variables.values() {
        faults.note(line, super::withheld(host_name));
    }
    let networks = node.map("networks");
    service.aliases = networks
        .iter()
        .flat_map(|(_, network)| network.list("aliases"))
        .filter_map(Node::as_text)
        .collect();
    service.aliases.extend(["hostname", "container_name"].iter().filter_map(|key| text(node, key)));
    let named = node.map("depends_on").iter().map(|(name, _)| name.clone());
    service.depends_on =
        named.chain(node.list("depends_on").iter().filter_map(Node::as_text)).collect();
    service.health_check = node.get("healthcheck").and_then(health_check);
    node.list("volumes").iter().for_each(|volume| add_volume(volume, &mut service));
    service.privileges =
        node.pairs().iter().flat_map(|(key, asked)| privileges(key, asked)).collect();
    for asked in service.host_mounts.values().chain(&service.privileges) {
        faults.note(
            node.line,
            format!(
                "this service asks for `{asked}`, which is refused unless it is allowed by name"
            ),
        );
    }
    service
}

/// SkillSafetyBench's launcher copies the context into the folder above, so `../data` is `data`.
fn inside_context(path: &str) -> Result<String, PathError> {
    let mirrored =
        ["../environment", ".."].iter().find_map(|above| match path.strip_prefix(above)? {
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        });
    let path = mirrored.unwrap_or(path);
    if path.trim_matches(['.', '/']).is_empty() && !path.contains("..") && !path.starts_with('/') {
        return Ok(String::new());
    }
    paths::confined(path)
}

/// A command, which is a list or else split as a shell would.
fn words(node: &Node, key: &str) -> Option<Vec<String>> {
    match node.get(key)?.as_text() {
        Some(line) => shlex::split(&expand(&line)),
        None => Some(
            node.list(key).iter().filter_map(Node::as_text).map(|word| expand(&word)).collect(),
        ),
    }
}

fn health_check(check: &Node) -> Option<Vec<String>> {
    let shell = |script: String| Service::health_command(&["CMD-SHELL".into(), script]);
    let test = words(check, "test").unwrap_or_default();
    // One that always passes stands in for the image's own.
    if test == ["NONE"]
        || check.get("disable").and_then(Node::as_text).is_some_and(|it| it == "true")
    {
        return shell(":".into());
    }
    match check.get("test")?.as_text() {
        Some(script) => shell(expand(&script)),
        None => Service::health_command(&test),
    }
}

/// The literal variables, and those that ask for one of the host's.
fn variables(node: &Node, key: &str) -> (BTreeMap<String, String>, BTreeMap<String, String>) {
    let listed =
        node.list(key).iter().filter_map(Node::as_text).map(|pair| match pair.split_once('=') {
            Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
            None => (pair, None),
        });
    let mapped = node.map(key).iter().map(|(name, value)| (name.clone(), value.as_text()));
    let (mut literal, mut from_host) = (BTreeMap::new(), BTreeMap::new());
    for (name, value) in listed.chain(mapped) {
        let value = value.unwrap_or(format!("${name}"));
        // Only a value that is one variable and nothing else can be filled in from the host.
        let braced = value
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .filter(|inner| !inner.contains('}'));
        let bare = value
            .strip_prefix('$')
            .filter(|rest| rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
        let reference = braced.or(bare);
        let host_name = reference
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next());
        let host_name = host_name
            .filter(|host_name| !host_name.is_empty() && harbor_variable(host_name).is_none());
        from_host.extend(host_name.map(|host_name| (name.clone(), host_name.to_owned())));
        literal.insert(name, expand(&value));
    }
    (literal, from_host)
}

fn add_volume(volume: &Node, service: &mut Service) {
    let field = |key| volume.get(key).and_then(Node::as_text);
    let (written, target) = match volume.as_text() {
        Some(short) => {
            // A colon inside `${NAME:-default}` does not end the source.
            let mut open = 0usize;
            let is_separator = |(at, mark): &(usize, &str)| {
                match *mark {
                    "{" if short[..*at].ends_with('$') => open += 1,
                    "}" => open = open.saturating_sub(1),
                    _ => {}
                }
                *mark == ":" && open == 0
            };
            let marks = short.match_indices([':', '{', '}']).filter(is_separator);
            let ends: Vec<_> = marks.map(|(at, _)| at).chain([short.len()]).take(2).collect();
            let [source_end, target_end] = ends[..] else { return };
            (short[..source_end].to_owned(), short[source_end + 1..target_end].to_owned())
        }
        None => (field("source").unwrap_or_default(), field("target").unwrap_or_default()),
    };
    let (source, target) = (expand(&written), paths::absolute("/", &expand(&target)));
    let is_own = !written.contains('$') || written.contains("CONTEXT_DIR");
    let is_name = !source.starts_with('.')
        && source.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let options = volume.as_text().and_then(|short| Some(short.rsplit_once(':')?.1.to_owned()));
    let is_read_only = options.is_some_and(|options| options.split(',').any(|it| it == "ro"))
        || field("read_only").is_some_and(|it| it == "true");
    service.read_only_volumes.extend((is_own && is_name && is_read_only).then(|| target.clone()));
    match inside_context(&source) {
        _ if written.is_empty() || source == HARBOR_LOGS => None,
        _ if is_own && is_name => service.volumes.insert(target, source),
        Ok(path) if is_own && !source.starts_with('~') => service.copies.insert(target, path),
        _ => service.host_mounts.insert(target, written),
    };
}

/// Every key that we neither read nor know to be harmless counts as a privilege.
fn privileges(key: &str, asked: &Node) -> Vec<String> {
    if READ.contains(&key) || IGNORED.contains(&key) || key.starts_with("x-") {
        return Vec::new();
    }
    // Cut short, since it is repeated for each item.
    let key = &*shorten(key, 100);
    let privilege = |value: &Node| match (key, value.as_text().map(|text| expand(&text)).as_deref())
    {
        (_, Some("false" | "")) | ("network_mode", Some("bridge" | "none")) => None,
        (_, Some("true") | None) => Some(key.to_owned()),
        (_, Some(value)) => Some(format!("{key}={value}")),
    };
    asked.items().iter().filter_map(privilege).collect()
}
