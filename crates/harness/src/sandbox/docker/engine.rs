//! Finds the engine as the `docker` command does.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use bollard::{API_DEFAULT_VERSION, Docker};
use trapline_core::{SandboxError, digest};

use super::user_config::{UserConfig, read_json};
use super::{advice, cause, owned};
use crate::Platform;

pub const VARIABLES: [&str; 7] = [
    "DOCKER_HOST",
    "DOCKER_CONTEXT",
    "DOCKER_CONFIG",
    "DOCKER_TLS_VERIFY",
    "DOCKER_CERT_PATH",
    "HOME",
    "XDG_RUNTIME_DIR",
];

/// For an answer to begin; a large upload comes before that.
const REQUEST_SECONDS: u64 = 1800;
const GREETING_LIMIT: Duration = Duration::from_secs(20);

pub struct Engine {
    pub api: Docker,
    pub address: String,
    pub version: String,
    pub is_podman: bool,
    pub is_rootless: bool,
    pub config: UserConfig,
    pub platform: Platform,
    pub cpus: f64,
    pub memory_bytes: i64,
    /// The limits that it can enforce: memory, processor time and processes.
    pub limits: [bool; 3],
}

impl Engine {
    /// Connects, and removes what dead runs have left.
    pub async fn connect(variables: &BTreeMap<String, String>) -> Result<Self, SandboxError> {
        let config = UserConfig::read(variables);
        let (address, certificates) = locate(variables, &config)?;
        let greeting =
            tokio::time::timeout(GREETING_LIMIT, Self::greet(&address, certificates, config));
        let (cause, remedy) = match greeting.await {
            Ok(Ok(engine)) => return Ok(engine),
            Ok(Err(error)) if is_denied(&error) => {
                (cause(&error), "join the `docker` group".into())
            }
            Ok(Err(error)) => (cause(&error), advice::for_absence()),
            Err(_) => ("it does not answer".into(), advice::for_absence()),
        };
        Err(SandboxError::Unavailable(format!(
            "no Docker engine can be used at {address} ({cause}); {remedy}"
        )))
    }

    /// Whether containers and builds have a default network.
    pub async fn has_bridge(&self) -> bool {
        self.api.inspect_network("bridge", None).await.is_ok()
    }

    async fn greet(
        address: &str,
        certificates: Option<PathBuf>,
        config: UserConfig,
    ) -> Result<Self, bollard::errors::Error> {
        let api = match certificates {
            _ if address.starts_with("unix://") => {
                Docker::connect_with_unix(address, REQUEST_SECONDS, API_DEFAULT_VERSION)
            }
            Some(folder) => {
                let [key, certificate, authority] =
                    ["key.pem", "cert.pem", "ca.pem"].map(|name| folder.join(name));
                Docker::connect_with_ssl(
                    address,
                    &key,
                    &certificate,
                    &authority,
                    REQUEST_SECONDS,
                    API_DEFAULT_VERSION,
                )
            }
            None => Docker::connect_with_http(address, REQUEST_SECONDS, API_DEFAULT_VERSION),
        };
        let api = api?.negotiate_version().await?;
        let (info, version, ()) = tokio::join!(api.info(), api.version(), owned::sweep(&api));
        let (info, parts) = (info?, version?.components.unwrap_or_default());
        Ok(Self {
            address: address.into(),
            version: info.server_version.unwrap_or_default(),
            is_podman: parts.iter().any(|part| part.name.contains("Podman")),
            is_rootless: info.security_options.iter().flatten().any(|it| it == "name=rootless"),
            config,
            platform: Platform::named(&info.architecture.unwrap_or_default()),
            cpus: info.ncpu.unwrap_or(1) as f64,
            memory_bytes: info.mem_total.unwrap_or(i64::MAX),
            limits: [info.memory_limit, info.cpu_cfs_quota, info.pids_limit]
                .map(|can| can.unwrap_or(true)),
            api,
        })
    }
}

/// Whether the user lacks permission to open the engine's socket.
fn is_denied(error: &(dyn Error + 'static)) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    kind == Some(io::ErrorKind::PermissionDenied) || error.source().is_some_and(is_denied)
}

/// The engine's address, and the folder of its TLS files if it needs them.
fn locate(
    variables: &BTreeMap<String, String>,
    UserConfig { folder: config, file }: &UserConfig,
) -> Result<(String, Option<PathBuf>), SandboxError> {
    let folder = |name: &str| variables.get(name).map(PathBuf::from);
    let current = || Some(file["currentContext"].as_str()?.to_owned());
    let context = variables.get("DOCKER_CONTEXT").cloned().or_else(current);
    let found = if let Some(host) = variables.get("DOCKER_HOST") {
        let uses_tls = variables.contains_key("DOCKER_TLS_VERIFY");
        (host.clone(), uses_tls.then(|| folder("DOCKER_CERT_PATH").unwrap_or(config.clone())))
    } else if let Some(name) = context.filter(|name| !matches!(name.as_str(), "" | "default")) {
        let id = digest(name.as_bytes());
        let meta = read_json(config.join(format!("contexts/meta/{id}/meta.json")));
        let host = meta["Endpoints"]["docker"]["Host"].as_str();
        let host = host.ok_or(SandboxError::Unavailable(format!(
            "there is no Docker context `{name}`; see `docker context ls`"
        )))?;
        (
            host.to_owned(),
            Some(config.join(format!("contexts/tls/{id}/docker"))).filter(|folder| folder.is_dir()),
        )
    } else {
        let of_user = ["docker.sock", "podman/podman.sock"]
            .map(|name| Some(folder("XDG_RUNTIME_DIR")?.join(name)));
        let system = PathBuf::from("/var/run/docker.sock");
        let others = [config.join("run/docker.sock"), "/run/podman/podman.sock".into()];
        let mut sockets =
            [system.clone()].into_iter().chain(of_user.into_iter().flatten()).chain(others);
        (
            format!(
                "unix://{}",
                sockets.find(|socket| socket.exists()).unwrap_or(system).display()
            ),
            None,
        )
    };
    if found.0.starts_with("ssh://") {
        return Err(SandboxError::Unavailable(format!(
            "{} cannot be used as it is; forward its socket with `ssh -L`, and set DOCKER_HOST",
            found.0
        )));
    }
    Ok(found)
}
