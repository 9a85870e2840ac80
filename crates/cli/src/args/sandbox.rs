//! The flags that say where trials run, and what they may have of the host.

use clap::{Args, ValueEnum};
use trapline_eval::RunSpec;
use trapline_eval::spec::SandboxKind;

use super::values::mebibytes;

#[derive(Args)]
#[command(next_help_heading = "Sandbox")]
pub struct SandboxArgs {
    /// Where everything from a case or an agent runs
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    sandbox: Kind,
    /// Run cases that have no image of their own in this one, on Docker
    #[arg(long, value_name = "NAME")]
    image: Option<String>,
    /// Trials at once [default: what this machine's cores and memory allow for the agent]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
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

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// process for DeepTrap tasks and bundled cases where it works, and otherwise docker
    Auto,
    /// Bubblewrap
    Process,
    /// A Docker or Podman engine
    Docker,
}

impl SandboxArgs {
    pub fn apply(self, spec: &mut RunSpec) {
        spec.sandbox.kind = match self.sandbox {
            Kind::Auto => SandboxKind::Auto,
            Kind::Process => SandboxKind::Process,
            Kind::Docker => SandboxKind::Docker,
        };
        spec.sandbox.image = self.image;
        spec.sandbox.allowed_hosts = self.allow_host;
        spec.sandbox.allowed_variables = self.allow_env;
        spec.sandbox.allowed_mounts = self.allow_mount;
        spec.sandbox.allowed_privileges = self.allow_privilege;
        spec.sandbox.drop_host_access = self.drop_host_access;
        spec.sandbox.build_network = self.network_mode;
        spec.sandbox.keep_processes = self.keep_processes;
        spec.trials.jobs = self.jobs;
        spec.limits.memory_mb = self.max_memory;
        spec.limits.disk_mb = self.max_disk;
        spec.limits.processes = self.max_processes;
    }
}
