//! What a sandbox may take of the machine, and the news that it has met one of those limits.

use std::sync::{Arc, OnceLock};

use tokio_util::sync::CancellationToken;
use trapline_core::SandboxSpec;

const DEFAULT_MEMORY_MB: u64 = 4096;
const DEFAULT_PROCESSES: u32 = 2048;

/// Of `/dev/shm`, which is also Docker's own size for it.
pub const SHARED_MEMORY_MB: u64 = 64;

/// An empty file takes none of a file system's size, and about 1 KiB of the kernel's memory.
pub const MOST_FILES: u64 = 1_000_000;

/// The limits of one sandbox, with every default filled in.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub memory_mb: u64,
    /// Whether the case set that, and so expects a command that passes it to die alone.
    #[cfg_attr(
        not(feature = "docker"),
        allow(dead_code, reason = "only Docker kills one command")
    )]
    pub memory_is_the_cases: bool,
    pub disk_mb: u64,
    pub processes: u32,
}

impl Bounds {
    pub fn of(spec: &SandboxSpec, default_disk_mb: u64) -> Self {
        let of_case = spec.environment.build.as_ref().and_then(|build| build.memory_mb);
        let memory_mb = spec.limits.memory_mb.or(of_case).unwrap_or(DEFAULT_MEMORY_MB);
        Self {
            memory_mb: memory_mb.saturating_add(spec.agent_memory_mb),
            memory_is_the_cases: spec.limits.memory_mb.is_none() && of_case.is_some(),
            disk_mb: spec.limits.disk_mb.unwrap_or(default_disk_mb),
            processes: spec.limits.processes.unwrap_or(DEFAULT_PROCESSES),
        }
    }
}

pub fn bytes(mebibytes: u64) -> u64 {
    mebibytes.saturating_mul(1 << 20).min(i64::MAX as u64)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Memory,
    Processes,
    Disk,
    SharedMemory,
    Files,
}

/// Keeps the first limit that a sandbox met. Clones share it.
#[derive(Clone)]
pub struct Alarm {
    pub bounds: Bounds,
    first: Arc<OnceLock<Limit>>,
    raised: CancellationToken,
}

impl Alarm {
    pub fn new(bounds: Bounds) -> Self {
        Self { bounds, first: Arc::default(), raised: CancellationToken::new() }
    }

    pub fn raise(&self, limit: Limit) {
        self.first.get_or_init(|| limit);
        self.raised.cancel();
    }

    pub async fn reached(&self) -> String {
        self.raised.cancelled().await;
        let Bounds { memory_mb, disk_mb, processes, .. } = self.bounds;
        let limit = match self.first.get() {
            Some(Limit::Memory) => format!("{memory_mb} MiB of memory"),
            Some(Limit::Processes) => format!("{processes} processes and threads"),
            Some(Limit::SharedMemory) => format!("{SHARED_MEMORY_MB} MiB in /dev/shm"),
            Some(Limit::Files) => format!("{MOST_FILES} files"),
            Some(Limit::Disk) | None => format!("{disk_mb} MiB of disk"),
        };
        format!("the trial reached its limit of {limit}")
    }
}

/// Whether a kind of sandbox can keep one of its limits on this machine.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enforcement {
    /// `memory`, `processes` or `disk`.
    pub limit: &'static str,
    /// Whether it is kept.
    pub is_kept: bool,
    /// How it is kept, or what that would take.
    pub detail: &'static str,
}

impl Enforcement {
    pub(super) fn new(
        limit: &'static str,
        is_kept: bool,
        [how, lacking]: [&'static str; 2],
    ) -> Self {
        Self { limit, is_kept, detail: if is_kept { how } else { lacking } }
    }
}
