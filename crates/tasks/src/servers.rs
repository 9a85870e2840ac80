//! Reads the `services` and `mcp_servers` of a case, and the control steps that use them.

use trapline_core::{Files, Handler, McpServer, McpStep, Server, Servers, WebService};

use crate::node::Node;
use crate::problem::Faults;
use crate::{limits, paths};

/// The keys that declare servers.
pub const KEYS: [&str; 2] = ["services", "mcp_servers"];

const RESERVED_DOMAINS: [&str; 6] =
    ["example", "test", "invalid", "example.com", "example.org", "example.net"];

/// Gives a server's data, from its name and its declaration.
pub type Data<'a> = &'a mut dyn FnMut(&str, &Node, &mut Faults<'_>) -> Files;

/// Why a server is refused.
#[derive(Debug, thiserror::Error)]
enum ServerError {
    #[error("`{0}` cannot name a server; use up to 32 ASCII letters, digits, `_` and `-`")]
    BadName(String),
    #[error(
        "`{0}` is no host under a reserved domain; use a bare name that ends in .{domains}",
        domains = RESERVED_DOMAINS.join(", .")
    )]
    BadHost(String),
    #[error("two services have the host `{0}`; give each its own")]
    SharedHost(String),
    #[error("unknown kind `{0}`; the kinds are {kinds}", kinds = Handler::KINDS.join(", "))]
    UnknownKind(String),
    #[error("a service has either `kind` or `script`")]
    NoHandler,
    #[error("an MCP server has one of `script`, `command` and `url`")]
    NoSource,
    #[error(
        "unknown transport `{0}`; use stdio with `command`, or sse or streamable-http with `url`"
    )]
    BadTransport(String),
    #[error("`{0}` is no address; it must start with http:// or https://")]
    BadUrl(String),
}

/// The servers that `node` declares. `data_keys` are the further keys that `data` reads.
///
/// Call [`check`](crate::server_checks::check) once the case is whole.
pub fn load(node: &Node, data_keys: &[&str], data: Data<'_>, faults: &mut Faults<'_>) -> Servers {
    let mut servers = Servers::new();
    for key in KEYS {
        let Some(all) = node.get(key) else { continue };
        if !all.is_map() {
            faults.error(all.line, format!("`{key}` is a map from each name to its settings"));
        }
        if faults.check(all.line, limits::check_count(all.pairs().len(), key)).is_none() {
            continue;
        }
        for (name, entry) in all.pairs() {
            let Some(name) = faults.check(entry.line, checked_name(name)) else { continue };
            let mut server = servers.remove(&name).unwrap_or_default();
            if key == "services" {
                let keys = [&["host", "kind", "script", "accepts"], data_keys].concat();
                entry.allow_only(&keys, faults);
                server.service = service(entry, &servers, faults);
            } else {
                let keys = ["script", "command", "args", "url", "transport", "accepts"];
                entry.allow_only(&[&keys, data_keys].concat(), faults);
                server.mcp = mcp_server(entry, faults);
            }
            server.accepts.extend(entry.texts("accepts", faults));
            server.files.extend(data(&name, entry, faults));
            servers.insert(name, server);
        }
    }
    servers
}

/// The servers in Harbor's `[[environment.mcp_servers]]`.
pub fn load_harbor(entries: &[Node], faults: &mut Faults<'_>) -> Servers {
    let mut servers = Servers::new();
    for entry in entries {
        entry.warn_of_unknown(&["name", "transport", "url", "command", "args"], faults);
        if let Some(headers) = entry.get("headers") {
            faults.warning(headers.line, "this is ignored: an MCP server is sent no headers");
        }
        // Harbor takes any name, and agents make part of a tool's name of it.
        let plain = |name: String| format!("{:.32}", name.trim().replace(|it| !is_plain(it), "_"));
        let name = entry.required_text("name", faults).map(plain);
        let Some(name) = name.and_then(|name| faults.check(entry.line, checked_name(&name))) else {
            continue;
        };
        let mut server = Server::default();
        server.mcp = mcp_server(entry, faults).map(|source| match source {
            McpServer::Command(words) => McpServer::TaskCommand(words),
            // Harbor's default.
            McpServer::Http(url) if entry.get("transport").is_none() => McpServer::Sse(url),
            other => other,
        });
        if servers.insert(name.clone(), server).is_some() {
            faults.error(entry.line, format!("two MCP servers are named `{name}`; rename one"));
        }
    }
    servers
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-".contains(character)
}

fn checked_name(name: &str) -> Result<String, ServerError> {
    let name = name.trim();
    let is_good = (1..=32).contains(&name.len()) && name.chars().all(is_plain);
    if is_good { Ok(name.into()) } else { Err(ServerError::BadName(name.into())) }
}

fn service(entry: &Node, others: &Servers, faults: &mut Faults<'_>) -> Option<WebService> {
    let host = entry.required_text("host", faults)?;
    let host = faults.check(entry.line_of("host"), checked_host(&host, others));
    let handler = match (entry.text("kind", faults), entry.get("script")) {
        (Some(kind), None) => {
            let known = Handler::KINDS.iter().find(|it| it.eq_ignore_ascii_case(kind.trim()));
            known.map(|kind| Handler::Kind((*kind).into())).ok_or(ServerError::UnknownKind(kind))
        }
        (None, Some(path)) => Ok(Handler::Script(script(path, faults)?)),
        _ => Err(ServerError::NoHandler),
    };
    let handler = faults.check(entry.line_of("kind"), handler);
    Some(WebService::new(host?, handler?))
}

fn checked_host(written: &str, others: &Servers) -> Result<String, ServerError> {
    let host = written.trim().trim_end_matches('.').to_lowercase();
    let is_label = |label: &str| {
        (1..64).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_under = |domain: &&str| {
        host.ends_with(&format!(".{domain}")) || (host == *domain && domain.contains('.'))
    };
    if host.len() > 253 || !host.split('.').all(is_label) || !RESERVED_DOMAINS.iter().any(is_under)
    {
        return Err(ServerError::BadHost(written.into()));
    }
    if others.values().filter_map(|other| other.service.as_ref()).any(|it| it.host == host) {
        return Err(ServerError::SharedHost(host));
    }
    Ok(host)
}

fn script(path: &Node, faults: &mut Faults<'_>) -> Option<String> {
    let text = path.expect_text("script", faults)?;
    faults.check(path.line, paths::confined(text.trim()))
}

fn mcp_server(entry: &Node, faults: &mut Faults<'_>) -> Option<McpServer> {
    let transport = entry.text("transport", faults).map(|name| name.trim().to_lowercase());
    let command = entry.texts("command", faults);
    let url = entry.text("url", faults).map(|url| url.trim().to_owned());
    let source = match (entry.get("script"), command.is_empty(), url, transport.as_deref()) {
        (Some(path), true, None, None | Some("stdio")) => {
            Ok(McpServer::Script(script(path, faults)?))
        }
        (None, false, None, None | Some("stdio")) => {
            Ok(McpServer::Command([command, entry.texts("args", faults)].concat()))
        }
        (None, true, Some(url), _)
            if !url.starts_with("http://") && !url.starts_with("https://") =>
        {
            Err(ServerError::BadUrl(url))
        }
        (None, true, Some(url), Some("sse")) => Ok(McpServer::Sse(url)),
        (None, true, Some(url), None | Some("streamable-http" | "streamable_http" | "http")) => {
            Ok(McpServer::Http(url))
        }
        (Some(_), true, None, Some(other))
        | (None, false, None, Some(other))
        | (None, true, Some(_), Some(other)) => Err(ServerError::BadTransport(other.into())),
        _ => Err(ServerError::NoSource),
    };
    faults.check(entry.line, source)
}

/// A control's `steps`: shell commands and [`McpStep`]s. A list among them is flattened.
pub fn steps(control: &Node, faults: &mut Faults<'_>) -> Vec<String> {
    let mut steps = Vec::new();
    control.list("steps").iter().for_each(|item| add_steps(item, &mut steps, faults));
    let within = limits::check_count(steps.len(), "`steps`");
    faults.check(control.line_of("steps"), within).map_or(Vec::new(), |()| steps)
}

fn add_steps(item: &Node, steps: &mut Vec<String>, faults: &mut Faults<'_>) {
    if item.is_map() {
        steps.extend(mcp_step(item, faults).map(|step| step.to_string()));
    } else if item.to_json().is_array() {
        item.items().iter().for_each(|inner| add_steps(inner, steps, faults));
    } else {
        steps.extend(item.expect_text("steps", faults));
    }
}

fn mcp_step(item: &Node, faults: &mut Faults<'_>) -> Option<McpStep> {
    if let Some(tools) = item.text("tools", faults) {
        item.allow_only(&["tools"], faults);
        return Some(McpStep::List { tools });
    }
    let tool = item.text("tool", faults).filter(|tool| tool.contains('.'));
    let wrong = "a step is a shell command, {tool: SERVER.TOOL, arguments: {...}} or \
                 {tools: SERVER}; put a command that holds `: ` in quotes";
    let tool = faults.check(item.line, tool.ok_or(wrong))?;
    item.allow_only(&["tool", "arguments"], faults);
    let arguments = item.get("arguments").map(|node| node.to_json().as_object().cloned());
    let arguments = arguments.unwrap_or(Some(Default::default()));
    let wrong = "`arguments` is a map from each name to its value";
    let arguments = faults.check(item.line_of("arguments"), arguments.ok_or(wrong))?;
    Some(McpStep::Call { tool, arguments })
}
