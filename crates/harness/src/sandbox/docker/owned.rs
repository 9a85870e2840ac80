//! Labels what we create in the engine, and removes exactly that.

use std::collections::HashMap;
use std::fs;

use bollard::Docker;
use bollard::query_parameters::{
    ListContainersOptions, ListImagesOptions, ListNetworksOptions, ListVolumesOptions,
    RemoveContainerOptions, RemoveImageOptions, RemoveVolumeOptions,
};
use futures_util::future::join_all;
use rustix::process::{Pid, test_kill_process};
use trapline_core::SandboxError;

use super::failed;

/// On what belongs to one trial. Its value names the process that runs the trial.
const OWNER: &str = "trapline.owner";

/// On the images and volumes that are kept between runs.
const CACHE: &str = "trapline.cache";

type Labels = HashMap<String, String>;

pub fn cache_labels() -> Labels {
    Labels::from([(CACHE.into(), "1".into())])
}

pub fn trial_labels() -> Labels {
    let pid = std::process::id();
    Labels::from([(
        OWNER.into(),
        format!("{} {pid} {}", machine(), start_time(pid).unwrap_or_default()),
    )])
}

/// Where a process id means the same as it does to us.
fn machine() -> String {
    let namespace = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    format!("{}/{}", rustix::system::uname().nodename().to_string_lossy(), namespace.display())
        .replace(' ', "_")
}

/// Tells a process from a later one with the same id. A zombie has none.
fn start_time(pid: u32) -> Option<String> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    Some(if fields.first() == Some(&"Z") { "ended" } else { fields.get(19)? }.to_owned())
}

/// Of another machine's process we cannot tell, so it counts as alive.
fn owner_is_dead(labels: &Labels) -> bool {
    let owner: Vec<_> = labels.get(OWNER).map_or("", String::as_str).split(' ').collect();
    let [host, pid, started] = owner[..] else { return false };
    let Some(pid) = pid.parse::<u32>().ok().filter(|_| host == machine()) else { return false };
    let is_gone = Pid::from_raw(pid as i32)
        .is_some_and(|pid| test_kill_process(pid) == Err(rustix::io::Errno::SRCH));
    is_gone || start_time(pid).is_some_and(|now| now != started)
}

fn with_label(label: &str) -> Option<HashMap<String, Vec<String>>> {
    Some(HashMap::from([("label".into(), vec![label.into()])]))
}

/// What one trial has in the engine. If it is dropped unremoved, it is removed in the background.
pub struct Owned {
    api: Docker,
    pub containers: Vec<String>,
    pub networks: Vec<String>,
    pub volumes: Vec<String>,
}

impl Owned {
    pub fn new(api: &Docker) -> Self {
        Self { api: api.clone(), containers: Vec::new(), networks: Vec::new(), volumes: Vec::new() }
    }

    pub async fn remove(&mut self) {
        let forced = || Some(RemoveContainerOptions { force: true, v: true, link: false });
        let containers = std::mem::take(&mut self.containers);
        join_all(containers.iter().map(|name| self.api.remove_container(name, forced()))).await;
        for name in std::mem::take(&mut self.networks) {
            let _ = self.api.remove_network(&name).await;
        }
        for name in std::mem::take(&mut self.volumes) {
            let _ = self.api.remove_volume(&name, None::<RemoveVolumeOptions>).await;
        }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let is_empty =
            self.containers.is_empty() && self.networks.is_empty() && self.volumes.is_empty();
        if let (false, Ok(runtime)) = (is_empty, tokio::runtime::Handle::try_current()) {
            let (api, names) = (
                self.api.clone(),
                [&mut self.containers, &mut self.networks, &mut self.volumes].map(std::mem::take),
            );
            // Built inside the task, so that a runtime that is shutting down cannot loop back here.
            runtime.spawn(async move {
                let [containers, networks, volumes] = names;
                Self { api, containers, networks, volumes }.remove().await;
            });
        }
    }
}

/// Removes what runs have left whose process is dead.
pub async fn sweep(api: &Docker) {
    let (containers, networks, volumes) = tokio::join!(
        api.list_containers(Some(ListContainersOptions {
            all: true,
            filters: with_label(OWNER),
            ..Default::default()
        })),
        api.list_networks(Some(ListNetworksOptions { filters: with_label(OWNER) })),
        api.list_volumes(Some(ListVolumesOptions { filters: with_label(OWNER) })),
    );
    let if_dead = |labels: Option<Labels>, name: Option<String>| {
        name.filter(|_| labels.as_ref().is_some_and(owner_is_dead))
    };
    let volumes = volumes.ok().and_then(|listed| listed.volumes).into_iter().flatten();
    let mut left = Owned::new(api);
    left.containers.extend(
        containers.into_iter().flatten().filter_map(|found| if_dead(found.labels, found.id)),
    );
    left.networks
        .extend(networks.into_iter().flatten().filter_map(|found| if_dead(found.labels, found.id)));
    left.volumes.extend(volumes.filter_map(|found| if_dead(Some(found.labels), Some(found.name))));
    left.remove().await;
}

/// Removes the cached images and volumes. The engine refuses those that are in use.
pub async fn prune(api: &Docker) -> Result<usize, SandboxError> {
    let images = api
        .list_images(Some(ListImagesOptions { filters: with_label(CACHE), ..Default::default() }));
    let mut removed = 0;
    for image in images.await.map_err(failed)? {
        // Labels are inherited, so an image that the user built on one of ours has ours too.
        for tag in image.repo_tags.iter().filter(|tag| tag.contains(super::images::REPOSITORY)) {
            removed +=
                usize::from(api.remove_image(tag, None::<RemoveImageOptions>, None).await.is_ok());
        }
    }
    let volumes = api.list_volumes(Some(ListVolumesOptions { filters: with_label(CACHE) })).await;
    for volume in volumes.map_err(failed)?.volumes.into_iter().flatten() {
        removed +=
            usize::from(api.remove_volume(&volume.name, None::<RemoveVolumeOptions>).await.is_ok());
    }
    Ok(removed)
}
