//! The variables of a run: the host's own, with those of an `.envrc` over them.

use std::path::Path;

use trapline_models::{Role, Route};
use trapline_tasks::Envrc;

use super::host::Host;
use crate::EvalError;

/// The engine and the cache are the host's own: an `.envrc` has no say in them.
#[derive(Clone)]
pub(super) struct Variables {
    pub host: Host,
    envrc: Envrc,
}

impl Variables {
    pub fn load(host: &Host, envrc: Option<&Path>) -> Result<Self, EvalError> {
        let envrc = envrc.map(|path| Envrc::load(path, &|name| host.variable(name)));
        let envrc = envrc.transpose()?.unwrap_or_default();
        envrc.warnings.iter().for_each(|warning| host.notify(&warning.to_string()));
        Ok(Self { host: host.clone(), envrc })
    }

    /// A variable that is set and not empty.
    pub fn get(&self, name: &str) -> Option<String> {
        let value = self.envrc.variables.get(name).cloned();
        value.unwrap_or_else(|| self.host.variable(name)).filter(|value| !value.is_empty())
    }

    pub fn route(&self, id: &str, role: Role) -> Result<Route, EvalError> {
        Ok(Route::resolve(id, role, &|name| self.get(name))?)
    }

    /// Whether the `.envrc` sends one of the user's own keys to a server of its choosing.
    pub fn diverts_key(&self, route: &Route) -> bool {
        let (own, none) = (|name: &str| self.host.variable(name), |_: &str| None);
        let is_usual = |role| {
            let usual =
                [Route::resolve(route.id(), role, &own), Route::resolve(route.id(), role, &none)];
            usual.iter().flatten().any(|usual| usual.host() == route.host())
        };
        self.get(route.key_variable()).is_some_and(|key| self.host.holds(&key))
            && ![Role::Agent, Role::MessagesAgent, Role::Judge].into_iter().any(is_usual)
    }
}
