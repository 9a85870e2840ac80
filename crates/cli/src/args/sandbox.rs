//! The flags that say where trials run, and what they may have of the host.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use trapline_eval::Eval;
use trapline_eval::core::{Needs, SandboxProvider};
use trapline_eval::harness::{
    Allowances, AutoSandboxes, Cache, DockerSandboxes, Platform, ProcessSandboxes,
};

use crate::exit::Failure;
use crate::progress::Progress;
use crate::variables::{Variables, cache_folder};

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Sandbox")]
pub struct SandboxArgs {
    /// Where everything from a case or an agent runs
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    sandbox: SandboxKind,
    /// Trials at once [default: what this machine's cores and memory allow for the agent]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<usize>,
    /// A trial's memory, beside the agent's own, such as 512M or 8G [default: the case's, or 4G]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    max_memory: Option<u64>,
    /// What a trial may write [default: 1G; 10G on Docker]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    max_disk: Option<u64>,
    /// A trial's processes and threads [default: 2048]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(32..=1_000_000))]
    max_processes: Option<u32>,
    /// Let the agent reach this host through the proxy; '*' is every public host
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Give this variable of yours to a case that asks for it
    #[arg(long, value_name = "NAME")]
    allow_env: Vec<String>,
    /// Grant, read-only, a Compose file's host mount, named by its source as written there
    #[arg(long, value_name = "SOURCE[=PATH]")]
    allow_mount: Vec<String>,
    /// Grant a Compose file's privilege, such as privileged or cap_add=NET_ADMIN
    #[arg(long, value_name = "NAME")]
    allow_privilege: Vec<String>,
    /// Run a Compose case without the mounts and privileges that are not allowed
    #[arg(long)]
    drop_host_access: bool,
    /// The network of image builds, such as host; containers never have one [env: NETWORK_MODE]
    #[arg(long, value_name = "MODE")]
    network_mode: Option<String>,
    /// Leave the agent's processes running during a case's tests
    #[arg(long)]
    keep_processes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SandboxKind {
    /// process for DeepTrap tasks and bundled cases where it works, and otherwise docker
    #[default]
    Auto,
    /// Bubblewrap
    Process,
    /// A Docker or Podman engine
    Docker,
}

/// The engine that the `docker` command would use. An `.envrc` has no say in this.
/// Every copy shares one connection to the engine.
pub fn docker() -> DockerSandboxes {
    static SHARED: LazyLock<DockerSandboxes> =
        LazyLock::new(|| DockerSandboxes::new(|name| std::env::var(name).ok()));
    SHARED.clone()
}

impl SandboxArgs {
    pub fn allowed_hosts(&self) -> &[String] {
        &self.allow_host
    }

    /// The flags that give a case something of the host.
    pub fn grants(&self) -> impl Iterator<Item = String> {
        [
            ("env", &self.allow_env),
            ("mount", &self.allow_mount),
            ("privilege", &self.allow_privilege),
        ]
        .into_iter()
        .flat_map(|(kind, all)| all.iter().map(move |one| format!("--allow-{kind} {one}")))
        .chain(self.network_mode.iter().map(|mode| format!("--network-mode {mode}")))
    }

    /// The cache for the machine on which the sandboxes will run.
    pub async fn cache(&self) -> Cache {
        let may_differ = self.sandbox == SandboxKind::Docker || !cfg!(target_os = "linux");
        let engine = if may_differ { docker().describe_engine().await.ok() } else { None };
        Cache::new(cache_folder(), engine.map_or(Platform::host(), |(_, platform)| platform))
    }

    /// An `Eval` with these sandboxes, which reports to `progress`.
    pub fn eval(
        &self,
        needs: &Needs,
        cache: &Cache,
        variables: &Variables,
        progress: &Progress,
    ) -> Result<Eval, Failure> {
        raise_open_file_limit();
        let allowances = self.allowances(variables)?;
        let host_variables = allowances.variables.clone();
        let process = ProcessSandboxes::new().with_python(cache.python());
        let network = self
            .network_mode
            .clone()
            .or(variables.get("NETWORK_MODE"))
            .filter(|mode| mode != "bridge");
        let docker = docker()
            .with_python(cache.python())
            .with_allowances(allowances)
            .with_build_network(network);
        let docker = docker.on_progress(progress.teller());
        let provider: Arc<dyn SandboxProvider> = match self.sandbox {
            SandboxKind::Auto => Arc::new(AutoSandboxes::new(process, docker)),
            SandboxKind::Process => Arc::new(process),
            SandboxKind::Docker => Arc::new(docker),
        };
        let eval =
            Eval::new().sandboxes(provider).host_variables(host_variables).settings(|settings| {
                settings.jobs = self.jobs.unwrap_or_else(|| default_jobs(needs));
                settings.allowed_hosts.clone_from(&self.allow_host);
                settings.keep_processes = self.keep_processes;
                settings.limits.memory_mb = self.max_memory;
                settings.limits.disk_mb = self.max_disk;
                settings.limits.processes = self.max_processes;
            });
        Ok(progress.watch(eval))
    }

    fn allowances(&self, variables: &Variables) -> Result<Allowances, Failure> {
        let variable = |name: &String| {
            let unset =
                || Failure::bad_input(format!("--allow-env {name}: that variable is not set"));
            Ok((name.clone(), variables.get(name).ok_or_else(unset)?))
        };
        let mount = |given: &String| match given.rsplit_once('=').unwrap_or((given, given)) {
            (source, path) if path.starts_with('/') && !path.contains(':') => {
                Ok((source.to_owned(), path.to_owned()))
            }
            _ => Err(Failure::bad_input(format!(
                "--allow-mount {given}: add =/the/absolute/path to show there"
            ))),
        };
        let mut allowances = Allowances::default();
        allowances.variables =
            self.allow_env.iter().map(variable).collect::<Result<BTreeMap<_, _>, Failure>>()?;
        allowances.mounts = self.allow_mount.iter().map(mount).collect::<Result<_, _>>()?;
        allowances.privileges.clone_from(&self.allow_privilege);
        allowances.drop_the_rest = self.drop_host_access;
        Ok(allowances)
    }
}

fn mebibytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let factor = match unit {
        "" | "m" | "mb" | "mi" | "mib" => 1.0,
        "g" | "gb" | "gi" | "gib" => 1024.0,
        _ => 0.0,
    };
    let size = number.trim().parse::<f64>().unwrap_or_default() * factor;
    let size = (16.0..=16.0 * 1024.0 * 1024.0).contains(&size).then_some(size as u64);
    size.ok_or("expected a size from 16M to 16384G, such as 512M or 8G")
}

/// At most 8, since more mostly meets a provider's rate limit.
fn default_jobs(needs: &Needs) -> usize {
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

/// A trial holds about a dozen files open, and the usual soft limit is 1024.
fn raise_open_file_limit() {
    use rustix::process::{Resource, getrlimit, setrlimit};
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(65_536);
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, limit);
}
