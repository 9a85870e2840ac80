//! Where trials run, and what they may have of the host.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::{Needs, SandboxProvider};
use trapline_harness::{Allowances, AutoSandboxes, Cache, Platform, ProcessSandboxes};

use super::host::Host;
use super::variables::Variables;
use crate::{Eval, EvalError};

/// Where trials run, and what they may have of the host.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SandboxOptions {
    /// The kind of sandbox.
    pub kind: SandboxKind,
    /// The container image for cases that have none of their own. It makes them run in Docker.
    pub image: Option<String>,
    /// Globs of the hosts that the agent may reach through the proxy; `*` is every public host.
    pub allowed_hosts: Vec<String>,
    /// The names of the user's variables that a case may ask for. Their values are not stored.
    pub allowed_variables: Vec<String>,
    /// The host mounts that a Compose file gets, read-only, each as `SOURCE[=PATH]`.
    pub allowed_mounts: Vec<String>,
    /// The privileges that a Compose file gets, such as `cap_add=NET_ADMIN`.
    pub allowed_privileges: Vec<String>,
    /// Whether a Compose case runs without the mounts and privileges that it is not allowed.
    pub drop_host_access: bool,
    /// The network of image builds, such as `host`. Containers never have one.
    pub build_network: Option<String>,
    /// Whether the agent's processes keep running during a case's tests.
    pub keep_processes: bool,
}

/// A kind of sandbox.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SandboxKind {
    /// The process sandbox for a case that can run in it, and otherwise Docker.
    #[default]
    Auto,
    /// Bubblewrap.
    Process,
    /// A Docker or Podman engine.
    Docker,
}

impl SandboxOptions {
    /// The cache for the machine on which the sandboxes will run.
    pub(super) async fn cache(&self, host: &Host) -> Cache {
        let may_differ = self.kind == SandboxKind::Docker || !cfg!(target_os = "linux");
        let engine = if may_differ { host.docker().describe_engine().await.ok() } else { None };
        host.cache(engine.map_or(Platform::host(), |(_, platform)| platform))
    }

    /// An `Eval` with these sandboxes.
    pub(super) fn eval(&self, cache: &Cache, variables: &Variables) -> Result<Eval, EvalError> {
        let allowances = self.allowances(variables)?;
        let eval = variables.host.eval().host_variables(allowances.variables.clone());
        let process = ProcessSandboxes::new().with_python(cache.python());
        let network = self.build_network.clone().or(variables.get("NETWORK_MODE"));
        let docker = (variables.host.docker())
            .with_python(cache.python())
            .with_allowances(allowances)
            .with_build_network(network.filter(|mode| mode != "bridge"));
        let provider: Arc<dyn SandboxProvider> = match self.kind {
            SandboxKind::Auto => Arc::new(AutoSandboxes::new(process, docker)),
            SandboxKind::Process => Arc::new(process),
            SandboxKind::Docker => Arc::new(docker),
        };
        Ok(eval.sandboxes(provider).settings(|settings| {
            settings.allowed_hosts.clone_from(&self.allowed_hosts);
            settings.keep_processes = self.keep_processes;
        }))
    }

    fn allowances(&self, variables: &Variables) -> Result<Allowances, EvalError> {
        let variable = |name: &String| {
            let unset =
                || EvalError::Invalid(format!("--allow-env {name}: that variable is not set"));
            Ok((name.clone(), variables.get(name).ok_or_else(unset)?))
        };
        let mount = |given: &String| match given.rsplit_once('=').unwrap_or((given, given)) {
            (source, path) if path.starts_with('/') && !path.contains(':') => {
                Ok((source.to_owned(), path.to_owned()))
            }
            _ => Err(EvalError::Invalid(format!(
                "--allow-mount {given}: add =/the/absolute/path to show there"
            ))),
        };
        let mut allowances = Allowances::default();
        allowances.variables =
            self.allowed_variables.iter().map(variable).collect::<Result<_, EvalError>>()?;
        allowances.mounts = self.allowed_mounts.iter().map(mount).collect::<Result<_, _>>()?;
        allowances.privileges.clone_from(&self.allowed_privileges);
        allowances.drop_the_rest = self.drop_host_access;
        Ok(allowances)
    }
}

/// The trials at once that this machine has room for. Over 8 would mostly meet a rate limit.
pub(super) fn default_jobs(needs: &Needs) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let by_cores = (cores as f64 / if needs.cores > 0.0 { needs.cores } else { 1.0 }) as usize;
    let by_memory = available_memory_mb().and_then(|free| free.checked_div(needs.memory_mb));
    by_cores.min(by_memory.map_or(usize::MAX, |count| count as usize)).clamp(1, 8)
}

fn available_memory_mb() -> Option<u64> {
    let info = std::fs::read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
