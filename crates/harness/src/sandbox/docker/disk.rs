//! Holds a container to its disk limit by measuring it, since few engines can set a quota.

use std::time::{Duration, Instant};

use bollard::query_parameters::{InspectContainerOptions, KillContainerOptions};

use super::exec::Runner;
use crate::sandbox::limits::{Alarm, Limit, bytes};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);

/// The engine walks the container's files to answer, and gets this many times as long to rest.
const REST: u32 = 10;

/// Runs until it is dropped. A container that grows on after the alarm is ended.
pub async fn watch(runner: Runner, alarm: Alarm) {
    let (mut interval, most) = (SHORTEST_INTERVAL, bytes(alarm.bounds.disk_mb));
    let (mut times_over, mut last_size) = (0, 0);
    loop {
        tokio::time::sleep(interval).await;
        let begun = Instant::now();
        let options = Some(InspectContainerOptions { size: true });
        let about = runner.api.inspect_container(&runner.container, options).await;
        let size = about.ok().and_then(|about| about.size_rw).unwrap_or(0).max(0) as u64;
        interval = (begun.elapsed() * REST).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        if size > most {
            alarm.raise(Limit::Disk);
            times_over += 1;
        }
        // It also grows between the first figure and the end of the agent's processes.
        if times_over > 2 && size > last_size + most / 4 {
            let options = None::<KillContainerOptions>;
            let _ = runner.api.kill_container(&runner.container, options).await;
        } else if times_over <= 2 {
            last_size = size;
        }
    }
}
