//! Finds, pulls or builds a service's image. A built one is named by its content, so it is built once.

use std::time::Duration;

use bollard::Docker;
use bollard::query_parameters::CreateImageOptions;
use futures_util::{TryFutureExt, TryStreamExt};
use trapline_core::{Build, SandboxError, Service, digest};

use super::build::Recipe;
use super::engine::Engine;
use super::{DockerSandboxes, cause, failed};

/// For DeepTrap tasks, and for the checks of any task.
pub const PLAIN_PYTHON: &str = "python:3.11-slim-bookworm";

pub const REPOSITORY: &str = "trapline/case";

/// The time for one image to download.
const PULL_SECONDS: f64 = 3600.0;

/// What a container needs to know of its image.
#[derive(Clone)]
pub struct Image {
    pub name: String,
    pub workdir: String,
    pub user: String,
    pub home: Option<String>,
    pub has_entrypoint: bool,
    pub health_check: Option<Vec<String>>,
    pub volumes: Vec<String>,
}

impl DockerSandboxes {
    /// The image of one service of a case.
    pub(super) async fn image(
        &self,
        engine: &Engine,
        build: &Build,
        service: &Service,
    ) -> Result<Image, SandboxError> {
        let (api, recipe) =
            (&engine.api, Recipe::new(engine, self.build_network.as_deref(), build, service));
        let cache_key = format!(
            "{} {:?} {:?} {:?}{}",
            build.digest,
            service.context,
            service.dockerfile,
            service.build_arguments,
            recipe.rewritten.unwrap_or_default(),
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
                self.pull(engine, &name).await?;
            } else {
                // Large downloads stay out of the build's time. If one fails, the build says why.
                for source in recipe.sources() {
                    let pull = async {
                        if api.inspect_image(&source).await.is_ok() {
                            return Ok(());
                        }
                        self.pull(engine, &source).await
                    };
                    let _ = self.pulls.get(&source, pull).await;
                }
                within(build.timeout_seconds, self.build(engine, &name, &recipe)).await?;
            }
            tracing::debug!(image = ?name, "image ready");
            inspect(api, &name).await
        };
        self.images.get(&name, obtain).await
    }

    async fn pull(&self, engine: &Engine, name: &str) -> Result<(), SandboxError> {
        tracing::debug!(image = ?name, "pulling image");
        (self.progress)(&format!("Pulling {name}"));
        // Without a tag the engine would pull them all.
        let has_tag = name.rsplit('/').next().is_some_and(|last| last.contains([':', '@']));
        let options = CreateImageOptions {
            from_image: Some(name.into()),
            tag: (!has_tag).then(|| "latest".into()),
            ..Default::default()
        };
        let events = engine.api.create_image(Some(options), None, engine.config.login(name).await);
        let pulled = events.try_for_each(|_| async { Ok(()) }).map_err(|error| {
            SandboxError::Unavailable(format!(
                "cannot pull {name}: {}; try `docker pull {name}`",
                cause(&error)
            ))
        });
        within(PULL_SECONDS, pulled).await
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
        health_check: config.healthcheck.and_then(|check| Service::health_command(&check.test?)),
        volumes: config.volumes.into_iter().flatten().collect(),
        has_entrypoint: config.entrypoint.is_some_and(|words| !words.is_empty()),
    })
}
