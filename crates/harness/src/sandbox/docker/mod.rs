//! The `docker` sandbox, through the Engine API. Files move as archives, so the engine may be remote.

mod advice;
mod allowances;
mod archive;
mod build;
mod changes;
mod confinement;
mod container;
mod disk;
mod engine;
mod exec;
mod images;
mod launch;
mod once;
mod owned;
mod relay;
mod services;
mod survey;
mod user_config;
mod volume_changes;
mod volumes;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use tokio::sync::OnceCell;
use trapline_core::{Sandbox, SandboxError, SandboxProvider, SandboxSpec, async_trait};

pub use self::allowances::Allowances;
use self::engine::Engine;
use self::once::Once;
use super::Enforcement;
use crate::Platform;

/// Starts containers with no network. Images are built once, and cached by their content.
#[derive(Clone)]
pub struct DockerSandboxes {
    variables: BTreeMap<String, String>,
    python: Option<PathBuf>,
    allowances: Allowances,
    build_network: Option<String>,
    progress: Arc<dyn Fn(&str) + Send + Sync>,
    engine: Arc<OnceCell<Engine>>,
    /// The last failure to connect, and until when it stands.
    engine_failure: Arc<Mutex<Option<(SandboxError, Instant)>>>,
    images: Once<images::Image>,
    pulls: Once<()>,
    volumes: Once<String>,
}

impl DockerSandboxes {
    /// A provider that finds its engine as the `docker` command would, when it is first used.
    ///
    /// `variable` reads `DOCKER_HOST`, `DOCKER_CONTEXT`, `DOCKER_CONFIG`, `HOME`, the proxy
    /// variables and the like.
    pub fn new(variable: impl Fn(&str) -> Option<String>) -> Self {
        let read = |name: String| {
            let value = variable(&name).filter(|value| !value.is_empty())?;
            Some((name, value))
        };
        let proxies = user_config::PROXIES.map(|(name, _)| [name.into(), name.to_uppercase()]);
        let names = engine::VARIABLES.map(String::from).into_iter().chain(proxies.concat());
        Self {
            variables: names.filter_map(read).collect(),
            python: None,
            allowances: Allowances::default(),
            build_network: None,
            progress: Arc::new(|_| {}),
            engine: Arc::default(),
            engine_failure: Arc::default(),
            images: Once::default(),
            pulls: Once::default(),
            volumes: Once::default(),
        }
    }

    /// Runs verifiers and the relay under the Python installed in this folder, and not the image's.
    pub fn with_python(self, python: Option<PathBuf>) -> Self {
        Self { python, ..self }
    }

    /// Sets what of the host a case may have.
    pub fn with_allowances(self, allowances: Allowances) -> Self {
        Self { allowances, ..self }
    }

    /// Sets the network of builds, such as `host` or `none`, in place of the engine's default.
    pub fn with_build_network(self, build_network: Option<String>) -> Self {
        Self { build_network, ..self }
    }

    /// Sets what is told of builds and pulls, a line at a time.
    pub fn on_progress(self, progress: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(progress), ..self }
    }

    /// The engine's version and address, and its platform.
    pub async fn describe_engine(&self) -> Result<(String, Platform), SandboxError> {
        let engine = self.engine().await?;
        let kind = if engine.is_podman { "Podman" } else { "Engine" };
        let mode = if engine.is_rootless { ", rootless" } else { "" };
        Ok((format!("{kind} {} at {}{mode}", engine.version, engine.address), engine.platform))
    }

    /// How each limit is kept by the engine.
    pub async fn enforcement(&self) -> Result<Vec<Enforcement>, SandboxError> {
        let engine = self.engine().await?;
        let [memory, _, processes] = engine.limits;
        let lacking = "the engine cannot enforce it; give it that cgroup controller";
        let by_cgroup = ["enforced", if engine.is_rootless { advice::DELEGATE } else { lacking }];
        let measured =
            "measured every second or so, not enforced by the kernel; volumes do not count";
        Ok(vec![
            Enforcement::new("memory", memory, by_cgroup),
            Enforcement::new("processes", processes, by_cgroup),
            Enforcement::new("disk", true, [measured, ""]),
        ])
    }

    /// Removes the cached images and volumes that no container uses, and returns how many.
    pub async fn prune(&self) -> Result<usize, SandboxError> {
        owned::prune(&self.engine().await?.api).await
    }

    /// A failure stands only for as long as it took, so that an engine that hangs is not waited
    /// for once for each case.
    async fn engine(&self) -> Result<&Engine, SandboxError> {
        let failure = || self.engine_failure.lock().unwrap_or_else(PoisonError::into_inner);
        let connect = || async {
            let begun = Instant::now();
            let standing = failure().clone().filter(|(_, until)| begun < *until);
            standing.map_or(Ok(()), |(error, _)| Err(error))?;
            let remember = |error: &SandboxError| {
                *failure() = Some((error.clone(), Instant::now() + begun.elapsed()));
            };
            Engine::connect(&self.variables).await.inspect_err(remember)
        };
        self.engine.get_or_try_init(connect).await
    }
}

#[async_trait]
impl SandboxProvider for DockerSandboxes {
    async fn check(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        let services = spec.environment.build.iter().flat_map(|build| &build.services);
        self.allowances.check(services)?;
        self.engine().await.map(drop)
    }

    fn withheld(&self, spec: &SandboxSpec) -> Vec<String> {
        let services = spec.environment.build.iter().flat_map(|build| build.services.values());
        services.flat_map(|service| self.allowances.withheld(service)).collect()
    }

    async fn prepare(&self, spec: &SandboxSpec) -> Result<(), SandboxError> {
        let (engine, build) = (self.engine().await?, launch::build_of(spec));
        for service in build.services.values() {
            self.image(engine, &build, service).await?;
        }
        Ok(())
    }

    async fn start(&self, spec: &SandboxSpec) -> Result<Box<dyn Sandbox>, SandboxError> {
        self.check(spec).await?;
        tracing::debug!(workdir = ?spec.environment.workdir, "starting Docker sandbox");
        Ok(Box::new(launch::start(self, self.engine().await?, spec).await?))
    }
}

fn failed(error: bollard::errors::Error) -> SandboxError {
    use bollard::errors::Error::{HyperLegacyError, HyperResponseError, SocketNotFoundError};
    let cause = cause(&error);
    match error {
        HyperLegacyError { .. } | HyperResponseError { .. } | SocketNotFoundError(_) => {
            SandboxError::Unavailable(format!(
                "the Docker engine stopped answering ({cause}); start it again"
            ))
        }
        _ => match advice::for_failure(&cause) {
            Some(advice) => SandboxError::Unavailable(format!("Docker: {cause}. {advice}")),
            None => SandboxError::Failed(format!("Docker: {cause}")),
        },
    }
}

fn cause(error: &bollard::errors::Error) -> String {
    use bollard::errors::Error;
    match error {
        Error::DockerResponseServerError { message, .. }
        | Error::DockerStreamError { error: message } => message.clone(),
        _ => {
            let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| {
                error.source()
            });
            causes.last().map(ToString::to_string).unwrap_or_default()
        }
    }
}
