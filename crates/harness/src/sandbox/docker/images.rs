//! Pulls and builds images. A built one is named by its content, so it is built once.

use std::collections::VecDeque;
use std::time::Duration;

use bollard::Docker;
use bollard::errors::Error;
use bollard::query_parameters::{BuildImageOptions, CreateImageOptions};
use futures_util::{StreamExt, TryStreamExt};
use trapline_core::text::shorten;
use trapline_core::{Build, File, SandboxError, Service, digest};

use super::{DockerSandboxes, archive, cause, failed, owned};

/// For DeepTrap tasks, and for the checks of any task.
pub const PLAIN_PYTHON: &str = "python:3.11-slim-bookworm";

pub const REPOSITORY: &str = "trapline/case";

/// The time for one image to download.
const PULL_SECONDS: f64 = 3600.0;

/// How much of a failed build's output goes into the message.
const LOG_LINES: usize = 4;

/// What a container needs to know of its image.
#[derive(Clone)]
pub struct Image {
    pub name: String,
    pub workdir: String,
    pub user: String,
    pub home: Option<String>,
    pub has_entrypoint: bool,
    pub volumes: Vec<String>,
}

impl DockerSandboxes {
    /// The image of one service of a case.
    pub(super) async fn image(
        &self,
        api: &Docker,
        build: &Build,
        service: &Service,
    ) -> Result<Image, SandboxError> {
        let cache_key = format!(
            "{} {:?} {:?} {:?}{}",
            build.digest,
            service.context,
            service.dockerfile,
            service.build_arguments,
            build.flat_dockerfile.as_deref().unwrap_or_default(),
        );
        let name = service
            .image
            .clone()
            .unwrap_or(format!("{REPOSITORY}:{}", &digest(cache_key.as_bytes())[..32]));
        let obtain = async {
            if let Ok(image) = inspect(api, &name).await {
                return Ok(image);
            }
            if service.image.is_some() {
                within(PULL_SECONDS, self.pull(api, &name)).await?;
            } else {
                self.pull_base(api, build, service).await;
                within(build.timeout_seconds, self.build(api, &name, build, service)).await?;
            }
            tracing::debug!(image = ?name, "image ready");
            inspect(api, &name).await
        };
        self.images.get(&name, obtain).await
    }

    /// Keeps a large download out of the build's time. If it fails, the build will say why.
    async fn pull_base(&self, api: &Docker, build: &Build, service: &Service) {
        let base = &build.base;
        // Anything else may be an earlier stage, or needs the build's arguments.
        let is_image = base.contains([':', '/']) && !base.contains('$');
        let is_main = service.context.is_empty() && service.dockerfile.is_none();
        if is_image && is_main && api.inspect_image(base).await.is_err() {
            let _ = within(PULL_SECONDS, self.pull(api, base)).await;
        }
    }

    async fn pull(&self, api: &Docker, name: &str) -> Result<(), SandboxError> {
        tracing::debug!(image = ?name, "pulling image");
        (self.progress)(&format!("Pulling {name}"));
        // Without a tag the engine would pull them all.
        let has_tag = name.rsplit('/').next().is_some_and(|last| last.contains([':', '@']));
        let options = CreateImageOptions {
            from_image: Some(name.into()),
            tag: (!has_tag).then(|| "latest".into()),
            ..Default::default()
        };
        let pulled =
            api.create_image(Some(options), None, None).try_for_each(|_| async { Ok(()) }).await;
        pulled.map_err(|error| {
            SandboxError::Unavailable(format!(
                "cannot pull {name}: {}; try `docker pull {name}`",
                cause(&error)
            ))
        })
    }

    async fn build(
        &self,
        api: &Docker,
        name: &str,
        build: &Build,
        service: &Service,
    ) -> Result<(), SandboxError> {
        let options = BuildImageOptions {
            dockerfile: service.dockerfile.clone().unwrap_or("Dockerfile".into()),
            t: Some(name.into()),
            rm: true,
            forcerm: true,
            labels: Some(owned::cache_labels()),
            buildargs: Some(service.build_arguments.clone().into_iter().collect()),
            networkmode: self.build_network.clone(),
            ..Default::default()
        };
        let (context, folder) = (build.clone(), service.context.clone());
        let context = archive::streamed(move |tar| {
            archive::add_context(tar, &context, &folder, "")?;
            // Of two entries with one name, the later stands.
            let flat = context.flat_dockerfile.filter(|_| folder.is_empty());
            flat.map_or(Ok(()), |text| archive::add_file(tar, "Dockerfile", &File::new(text), 0))
        });
        let mut events = api.build_image(options, None, Some(bollard::body_try_stream(context)));
        let (short, mut log) = (&name[..name.len() - 24], VecDeque::new());
        tracing::debug!(image = ?name, base = ?build.base, "building image");
        (self.progress)(&format!("Building {short} from {}", build.base));
        while let Some(event) = events.next().await {
            let event = event.map_err(|error| {
                if !matches!(
                    error,
                    Error::DockerStreamError { .. } | Error::DockerResponseServerError { .. }
                ) {
                    return failed(error);
                }
                let log = Vec::from(log.clone()).join(" | ");
                SandboxError::Failed(format!(
                    "the image could not be built: {} ({log})",
                    shorten(&cause(&error), 300)
                ))
            })?;
            for line in event
                .stream
                .unwrap_or_default()
                .lines()
                .map(str::trim)
                .filter(|line| line.len() > 5)
            {
                if line.starts_with("Step ") && line.contains(" RUN ") {
                    (self.progress)(&format!("  {short}: {}", shorten(line, 100)));
                }
                if !line.contains("-->") && !line.contains("intermediate container") {
                    log.push_back(shorten(line, 160));
                    log.drain(..log.len().saturating_sub(LOG_LINES));
                }
            }
        }
        Ok(())
    }
}

async fn within(
    seconds: f64,
    work: impl Future<Output = Result<(), SandboxError>>,
) -> Result<(), SandboxError> {
    let seconds = seconds.max(1.0);
    let limit = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let late = |_| SandboxError::Failed(format!("its image was not ready in {seconds} s"));
    tokio::time::timeout(limit, work).await.map_err(late)?
}

async fn inspect(api: &Docker, name: &str) -> Result<Image, SandboxError> {
    let config = api.inspect_image(name).await.map_err(failed)?.config.unwrap_or_default();
    Ok(Image {
        name: name.into(),
        workdir: config.working_dir.filter(|folder| !folder.is_empty()).unwrap_or("/".into()),
        user: config.user.unwrap_or_default(),
        home: config
            .env
            .iter()
            .flatten()
            .find_map(|pair| pair.strip_prefix("HOME="))
            .map(Into::into),
        volumes: config.volumes.into_iter().flatten().collect(),
        has_entrypoint: config.entrypoint.is_some_and(|words| !words.is_empty()),
    })
}
