//! Tells what a run will do, and who will get its data.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use trapline_eval::core::Protocol;
use trapline_eval::core::text::{counted, printable_lines};
use trapline_eval::models::{Role, Route};

use super::agent::{AgentChoice, ModelChoice};
use crate::console;
use crate::exit::Failure;
use crate::variables::Variables;

pub struct Plan {
    pub agent: AgentChoice,
    pub model: ModelChoice,
    pub judge: Option<Route>,
}

impl Plan {
    fn routes(&self) -> impl Iterator<Item = (&'static str, &Route, Protocol)> {
        let model = if let ModelChoice::Real(route, protocol) = &self.model {
            Some(("model", route, *protocol))
        } else {
            None
        };
        let judge = self
            .judge
            .as_ref()
            .and_then(|route| Some(("judge", route, *route.protocols().first()?)));
        model.into_iter().chain(judge)
    }

    /// An `.envrc` that nobody named may have come with the cases, and must not divert a user's key.
    pub fn check_found_envrc(&self, file: &Path, variables: &Variables) -> Result<(), Failure> {
        let sources: [fn(&str) -> Option<String>; 2] = [|name| std::env::var(name).ok(), |_| None];
        for (_, route, _) in self.routes() {
            let is_usual = |role| {
                let mut usual = sources.iter().map(|read| Route::resolve(route.id(), role, read));
                usual.any(|usual| usual.is_ok_and(|usual| usual.host() == route.host()))
            };
            let key = variables.get(route.key_variable());
            let is_users = key.is_some_and(|key| std::env::vars_os().any(|(_, own)| own == *key));
            if is_users
                && ![Role::Agent, Role::MessagesAgent, Role::Judge].into_iter().any(is_usual)
            {
                return Err(Failure::bad_input(format!(
                    "{0} would send the {1} of your environment to {2}; if you mean that, add --envrc {0}",
                    file.display(),
                    route.key_variable(),
                    route.host()
                )));
            }
        }
        Ok(())
    }

    /// The line with which every run begins.
    pub fn recipients(&self, allowed_hosts: &[String], has_tests: bool) -> String {
        let models = self.routes().map(|(role, route, _)| format!("{} (the {role})", route.host()));
        let hosts: Vec<_> = models
            .chain(allowed_hosts.iter().map(|host| format!("{host} (--allow-host)")))
            .collect();
        let tests = if has_tests { " A case's tests may reach public hosts." } else { "" };
        if hosts.is_empty() {
            format!("No host gets data from the agent.{tests}")
        } else {
            format!("Data goes to {}.{tests}", hosts.join(", "))
        }
    }

    /// The result of a dry run. `folder` holds the files that it wrote.
    pub fn print(
        &self,
        [cases, trials]: [usize; 2],
        as_json: bool,
        folder: Option<PathBuf>,
    ) -> Result<(), Failure> {
        let folder = folder.map(|folder| folder.display().to_string());
        let mut object: Value = json!({"cases": cases, "trials": trials, "agent": self.agent.name(), "model": null, "judge": null, "run_dir": folder});
        let mut text = format!(
            "Dry run: {} of {} with {}\n",
            counted(trials, "trial"),
            counted(cases, "case"),
            self.agent.name()
        );
        for (role, route, protocol) in self.routes() {
            let (url, key, has_key) = (
                route.url(protocol).unwrap_or_default(),
                route.key_variable(),
                route.check_key().is_ok(),
            );
            object[role] = json!({"id": route.id(), "url": url, "protocol": protocol.to_string(), "key_variable": key, "has_key": has_key});
            text += &format!(
                "{role}: {} at {url} ({protocol}), key in {key}{}\n",
                route.id(),
                if has_key { "" } else { " (not set)" }
            );
        }
        text.extend(folder.map(|folder| {
            format!("Wrote selected_cases.json and batch_config.json in {folder}\n")
        }));
        console::print(&if as_json {
            console::json(&object)
        } else {
            printable_lines(&text) + "\n"
        })
    }
}
