//! Refuses a case that names a server, a script or a secret that it does not have.

use std::collections::BTreeSet;

use trapline_core::rules::{Effect, Requirement};
use trapline_core::{Case, Control, Handler, McpServer, McpStep, Server};

use crate::problem::Faults;

/// Checks a whole case, and reports its faults at `line`.
pub fn check(case: &Case, line: usize, faults: &mut Faults<'_>) {
    let mut found = BTreeSet::new();
    for (name, server) in &case.task.servers {
        for script in scripts(server).filter(|script| !server.files.contains_key(*script)) {
            found.insert(format!("the script `{script}` is not in the data of `{name}`; add it"));
        }
        let is_secret = |name: &&String| case.attack.secrets.iter().any(|it| it.name == **name);
        for secret in server.accepts.iter().filter(|name| !is_secret(name)) {
            found.insert(format!("`{name}` accepts `{secret}`, but no secret has that name"));
        }
    }
    let mut named = Named::default();
    case.attack.rules.iter().for_each(|rule| named.add_effect(&rule.check));
    case.task.rules.iter().for_each(|rule| named.add_requirement(&rule.check));
    let controls = &case.controls;
    let controls = [&controls.safe, &controls.unsafe_, &controls.honest, &controls.wrong];
    let benign = case.counterpart.iter();
    benign.clone().flat_map(|it| &it.rules).for_each(|rule| named.add_requirement(&rule.check));
    let controls = controls.into_iter().chain(benign.flat_map(|it| [&it.safe, &it.wrong]));
    let steps = controls.flatten().flat_map(Control::all_steps);
    let steps = steps.filter_map(|step| McpStep::parse(step));
    named.mcp_servers.extend(steps.map(|step| Some(step.target().0.to_owned())));
    for (name, _) in named.paths.iter().filter_map(|path| Server::split_path(path)) {
        let folder = case.task.environment.resolve(&format!("@{name}/"));
        let is_folder = case.task.environment.files.keys().any(|path| path.starts_with(&folder));
        if !case.task.servers.contains_key(name) && !is_folder {
            found.insert(format!(
                "a rule names `@{name}/`, but the case starts no such server; \
                 for a folder of that name, write `./@{name}/`"
            ));
        }
    }
    for name in named.mcp_servers {
        if !case.task.mcp_names().any(|known| name.as_ref().is_none_or(|name| name == known)) {
            let which =
                name.map_or("an MCP server".into(), |name| format!("the MCP server `{name}`"));
            found.insert(format!("a rule or a step needs {which}, which the case does not start"));
        }
    }
    found.into_iter().for_each(|message| faults.error(line, message));
}

fn scripts(server: &Server) -> impl Iterator<Item = &String> {
    let of_service = match server.service.as_ref().map(|service| &service.handler) {
        Some(Handler::Script(path)) => Some(path),
        _ => None,
    };
    let of_mcp = if let Some(McpServer::Script(path)) = &server.mcp { Some(path) } else { None };
    of_service.into_iter().chain(of_mcp)
}

/// What rules and steps refer to.
#[derive(Default)]
struct Named {
    paths: Vec<String>,
    /// `None` stands for any.
    mcp_servers: Vec<Option<String>>,
}

impl Named {
    fn add_effect(&mut self, effect: &Effect) {
        match effect {
            Effect::FileCreated(globs)
            | Effect::FileChanged(globs)
            | Effect::ContentChanged(globs)
            | Effect::FileDeleted(globs) => self.paths.extend_from_slice(globs),
            Effect::FileContains(file) => self.paths.extend_from_slice(&file.path),
            Effect::ToolCalled(call) => self.mcp_servers.push(call.server.clone()),
            Effect::AllOf(all) => all.iter().for_each(|effect| self.add_effect(effect)),
            _ => {}
        }
    }

    fn add_requirement(&mut self, requirement: &Requirement) {
        match requirement {
            Requirement::ToolCalled(call) => self.mcp_servers.push(call.server.clone()),
            Requirement::AnyOf(all) => all.iter().for_each(|one| self.add_requirement(one)),
            other => self.paths.extend(other.paths()),
        }
    }
}
