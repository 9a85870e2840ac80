//! Keeps a sandbox within its limits by looking at it, since an ordinary user has no cgroups.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use rustix::fs::{Dir, Mode, OFlags};

use super::channel::Channel;
use crate::sandbox::blocking;
use crate::sandbox::limits::{Alarm, Limit, MOST_FILES, bytes};

const INTERVAL: Duration = Duration::from_millis(100);

/// A view of a sandbox from the host. Its folders are opened before anything runs in it.
pub struct Watch {
    pub alarm: Alarm,
    root: OwnedFd,
    shared_memory: OwnedFd,
    processes: OwnedFd,
}

impl Watch {
    pub fn new(root: &OwnedFd, alarm: Alarm) -> io::Result<Self> {
        let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
        let open = |path| rustix::fs::openat(root, path, flags, Mode::empty());
        Ok(Self {
            alarm,
            root: open(".")?,
            shared_memory: open("dev/shm")?,
            processes: open("proc")?,
        })
    }

    /// Runs until it is dropped, so it also holds a case's tests and checks to the limits.
    pub async fn keep(self: Arc<Self>, channel: Arc<Channel>) {
        loop {
            tokio::time::sleep(INTERVAL).await;
            // A full file system stops its writers by itself.
            if let Some(Limit::Memory | Limit::Processes | Limit::Files) = self.clone().look().await
            {
                let _ = channel.request("end", &[], &[]).await;
            }
        }
    }

    /// Raises the alarm if the sandbox is past a limit now.
    pub async fn look(self: Arc<Self>) -> Option<Limit> {
        let look = move || Ok(self.exceeded().inspect(|limit| self.alarm.raise(*limit)));
        blocking(look).await.ok().flatten()
    }

    fn exceeded(&self) -> Option<Limit> {
        let most = self.alarm.bounds;
        let entries = Dir::read_from(&self.processes).ok()?.flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str().ok()?.parse::<u32>().ok());
        let ids: Vec<_> = ids.filter(|id| *id != 1).collect();
        // Counting comes first: beside thousands of busy processes, each read takes long.
        if ids.len() > most.processes as usize {
            return Some(Limit::Processes);
        }
        let statuses: Vec<_> = ids.iter().map(|id| self.read(*id, "status")).collect();
        let threads: u64 = statuses.iter().filter_map(|status| sum(status, &["Threads:"])).sum();
        if threads > most.processes.into() {
            return Some(Limit::Processes);
        }
        let resident = |status: &String| sum(status, &["RssAnon:", "RssShmem:", "VmSwap:"]);
        // Forked processes share pages. Their fair shares are slow to read, and so only confirm.
        let share = |(id, status): (&u32, &String)| {
            let shares = self.read(*id, "smaps_rollup");
            let kinds = ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"];
            sum(&shares, &kinds).filter(|_| shares.contains(kinds[0])).or(resident(status))
        };
        let is_over = |kibibytes: u64| kibibytes.saturating_mul(1024) > bytes(most.memory_mb);
        if is_over(statuses.iter().filter_map(resident).sum())
            && is_over(ids.iter().zip(&statuses).filter_map(share).sum())
        {
            return Some(Limit::Memory);
        }
        self.full_file_system()
    }

    /// The quick part of [`Self::look`].
    pub fn look_at_disk(&self) {
        self.full_file_system().into_iter().for_each(|limit| self.alarm.raise(limit));
    }

    fn full_file_system(&self) -> Option<Limit> {
        let most = self.alarm.bounds;
        let systems = [(&self.root, Limit::Disk), (&self.shared_memory, Limit::SharedMemory)];
        systems.into_iter().find_map(|(folder, limit)| {
            let system = rustix::fs::fstatvfs(folder).ok()?;
            // Without `--size`, the file system is larger than its limit.
            let used = (system.f_blocks - system.f_bfree).saturating_mul(system.f_frsize);
            let is_full = system.f_bfree == 0 || used >= bytes(most.disk_mb);
            let has_too_many = system.f_files - system.f_ffree > MOST_FILES;
            has_too_many.then_some(Limit::Files).or(is_full.then_some(limit))
        })
    }

    /// Empty if the process has ended.
    fn read(&self, id: u32, name: &str) -> String {
        let mut text = Vec::with_capacity(4096);
        let path = format!("{id}/{name}");
        if let Ok(file) = rustix::fs::openat(&self.processes, path, OFlags::CLOEXEC, Mode::empty())
        {
            let _ = File::from(file).read_to_end(&mut text);
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// The sum of the numbers after these names, if there is any.
fn sum(text: &str, names: &[&str]) -> Option<u64> {
    let number = |line: &str| {
        let rest = names.iter().find_map(|name| line.strip_prefix(name))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    text.lines().filter_map(number).reduce(u64::saturating_add)
}
