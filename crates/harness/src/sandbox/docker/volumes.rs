//! Copies a host folder into a volume once, so that containers can mount it wherever the engine is.

use std::io;
use std::path::Path;

use bollard::Docker;
use bollard::models::{ContainerCreateBody, HostConfig, VolumeCreateRequest};
use trapline_core::{SandboxError, digest};

use super::launch::{create, unique_name};
use super::owned::{self, Owned};
use super::{DockerSandboxes, archive, failed};
use crate::sandbox::blocking;

impl DockerSandboxes {
    /// The volume that holds `folder`. `image` is any image: the copy needs a container.
    pub(super) async fn volume(
        &self,
        api: &Docker,
        folder: &Path,
        image: &str,
    ) -> Result<String, SandboxError> {
        let obtain = async {
            let (source, is_installed) =
                (folder.to_owned(), crate::install::is_installation(folder));
            let name = format!(
                "trapline-{}",
                &blocking(move || Ok(fingerprint(&source, is_installed)?)).await?[..32]
            );
            // A volume's labels cannot change, so a second volume says that the first is complete.
            let mark = format!("{name}-complete");
            if let (Ok(_), Ok(_)) =
                tokio::join!(api.inspect_volume(&name), api.inspect_volume(&mark))
            {
                return Ok(name);
            }
            (self.progress)(&format!("Copying {} into the engine, once", folder.display()));
            let _ = api
                .remove_volume(&mark, None::<bollard::query_parameters::RemoveVolumeOptions>)
                .await;
            create_cached(api, &name).await?;
            let mut owned = Owned::new(api);
            let filled = fill(api, &mut owned, &name, folder, image).await;
            owned.remove().await;
            filled?;
            create_cached(api, &mark).await.map(|()| name)
        };
        self.volumes.get(&folder.to_string_lossy(), obtain).await
    }
}

async fn create_cached(api: &Docker, name: &str) -> Result<(), SandboxError> {
    let request = VolumeCreateRequest {
        name: Some(name.into()),
        labels: Some(owned::cache_labels()),
        ..Default::default()
    };
    api.create_volume(request).await.map(drop).map_err(failed)
}

/// The container is never started.
async fn fill(
    api: &Docker,
    owned: &mut Owned,
    volume: &str,
    folder: &Path,
    image: &str,
) -> Result<(), SandboxError> {
    let host_config = HostConfig {
        binds: Some(vec![format!("{volume}:/.volume")]),
        network_mode: Some("none".into()),
        ..Default::default()
    };
    let body = ContainerCreateBody {
        image: Some(image.into()),
        cmd: Some(vec!["true".into()]),
        host_config: Some(host_config),
        ..Default::default()
    };
    let (container, folder) = (unique_name(), folder.to_owned());
    create(api, owned, &container, body).await?;
    // Podman does not put an archive that is unpacked at `/` into a volume below it.
    archive::upload_to(api, &container, "/.volume", move |tar| tar.append_dir_all(".", folder))
        .await
}

/// Changes when any file does. An installation never changes, so its own time stands for all.
fn fingerprint(folder: &Path, is_installed: bool) -> io::Result<String> {
    let mut facts = Vec::new();
    let depth = if is_installed { 0 } else { usize::MAX };
    for entry in walkdir::WalkDir::new(folder.canonicalize()?).max_depth(depth) {
        let path = entry?.into_path();
        let metadata = path.symlink_metadata()?;
        facts.push(format!("{path:?} {} {:?}", metadata.len(), metadata.modified()?));
    }
    facts.sort();
    Ok(digest(facts.concat().as_bytes()))
}
