//! Runs a case's services and MCP servers, in a sandbox of their own that only the gateway reaches.

mod link;
mod mcp;

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use trapline_core::{
    Blob, Changes, Environment, Handler, McpServer, Sandbox, SandboxError, SandboxProvider,
    SandboxSpec, Server, Servers, Settings,
};

use self::link::Link;
pub(crate) use self::mcp::result_text;

/// The folder that holds each server's own.
const STATE: &str = "/srv";

/// The servers of one trial. A [`Gateway`](crate::Gateway) serves them to the agent.
///
/// All share one Python process. Those that belong in the agent's own sandbox, as Harbor's do,
/// share another there.
pub struct ServerHost {
    declared: Servers,
    apart: Option<(Box<dyn Sandbox>, Link)>,
    beside: OnceLock<Link>,
    prepared: Changes,
    log: Mutex<mcp::Log>,
}

/// A request to a service.
#[derive(Serialize)]
pub(crate) struct WebRequest {
    pub method: String,
    /// The path and the query.
    pub target: String,
    pub headers: BTreeMap<String, String>,
    pub body: Blob,
}

/// A service's answer.
#[derive(Deserialize)]
pub(crate) struct WebResponse {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: Blob,
}

impl ServerHost {
    /// Starts those that run apart from the agent. If there are none, it starts nothing.
    pub async fn start(
        servers: &Servers,
        provider: &dyn SandboxProvider,
        settings: &Settings,
    ) -> Result<Self, SandboxError> {
        let mut host = Self {
            declared: servers.clone(),
            apart: None,
            beside: OnceLock::new(),
            prepared: Changes::default(),
            log: Mutex::default(),
        };
        let (mut environment, mut entries) = (Environment::default(), json!({}));
        environment.workdir = STATE.into();
        for (name, server) in servers {
            let mcp = server.mcp.as_ref().filter(|mcp| !is_beside(mcp));
            let handler = server.service.as_ref().map(|service| &service.handler);
            if mcp.is_some() || handler.is_some() {
                let folder = format!("{STATE}/{name}");
                let files = server.files.iter();
                let files = files.map(|(path, file)| (format!("{folder}/{path}"), file.clone()));
                environment.files.extend(files);
                entries[name] = json!({"folder": folder, "service": handler, "mcp": mcp});
                environment.folders.push(folder);
            }
        }
        if environment.folders.is_empty() {
            return Ok(host);
        }
        let mut spec = SandboxSpec::new(environment);
        (spec.limits, spec.image) = (settings.limits, settings.image.clone());
        spec.outputs.push(format!("{STATE}/**"));
        let sandbox = provider.start(&spec).await?;
        let started = async {
            let variables = [("PYTHONDONTWRITEBYTECODE".into(), "1".into())];
            let link = Link::start(&*sandbox, entries, variables).await?;
            if servers.values().any(has_own_code) {
                host.prepared = state_changes(&*sandbox).await?;
            }
            Ok(link)
        };
        match started.await {
            Ok(link) => Ok(Self { apart: Some((sandbox, link)), ..host }),
            Err(error) => {
                sandbox.stop().await;
                Err(error)
            }
        }
    }

    /// Starts those that belong in the agent's sandbox, and says whether there are any.
    pub async fn start_beside(
        &self,
        sandbox: &dyn Sandbox,
        variables: &BTreeMap<String, String>,
    ) -> Result<bool, SandboxError> {
        let entry = |(name, server): (&String, &Server)| {
            let mcp = server.mcp.as_ref().filter(|mcp| is_beside(mcp))?;
            Some((name.clone(), json!({"folder": sandbox.workdir(), "service": null, "mcp": mcp})))
        };
        let entries: serde_json::Map<_, _> = self.declared.iter().filter_map(entry).collect();
        if entries.is_empty() {
            return Ok(false);
        }
        let link = Link::start(sandbox, entries.into(), variables.clone()).await?;
        Ok(self.beside.set(link).is_ok())
    }

    /// Fails if one in the agent's sandbox has failed. Call it before the processes there are ended.
    pub async fn check_beside(&self) -> Result<(), SandboxError> {
        match self.beside.get() {
            Some(link) => link.check().await,
            None => Ok(()),
        }
    }

    /// Fails if one that runs apart has failed, and waits for those that are still at work.
    pub async fn check_apart(&self) -> Result<(), SandboxError> {
        let Some((sandbox, link)) = &self.apart else { return Ok(()) };
        let checked = link.check().await;
        if let Some(limit) = sandbox.limit_reached().now_or_never() {
            return Err(SandboxError::Failed(format!("the case's servers met a limit: {limit}")));
        }
        checked
    }

    /// What the servers changed in their own state as they started, by `@NAME/PATH`.
    pub fn prepared(&self) -> &Changes {
        &self.prepared
    }

    /// How their state differs from the case's data, by `@NAME/PATH`.
    pub async fn changes(&self) -> Result<Changes, SandboxError> {
        match &self.apart {
            Some((sandbox, _)) => state_changes(&**sandbox).await,
            None => Ok(Changes::default()),
        }
    }

    /// Ends their sandbox, and waits until nothing of it is left.
    pub async fn stop(&self) {
        if let Some((sandbox, _)) = &self.apart {
            sandbox.stop().await;
        }
    }

    pub(crate) fn declared(&self) -> &Servers {
        &self.declared
    }

    /// The name of the service at a host.
    pub(crate) fn service_at(&self, host: &str) -> Option<&str> {
        let is_there = |server: &Server| server.service.as_ref().is_some_and(|it| it.host == host);
        self.declared.iter().find(|(_, server)| is_there(server)).map(|(name, _)| &**name)
    }

    /// A service's answer, unless it has crashed.
    pub(crate) async fn request(&self, name: &str, request: WebRequest) -> Option<WebResponse> {
        let (_, link) = self.apart.as_ref()?;
        let mut answer: Value = link.ask(json!({"server": name, "http": request})).await?;
        let response = serde_json::from_value::<WebResponse>(answer["http"].take()).ok();
        let response = response.filter(|response| (200..600).contains(&response.status));
        if response.is_none() {
            link.blame(format!("{name} answered with no status from 200 to 599"));
        }
        response
    }
}

fn is_beside(server: &McpServer) -> bool {
    !matches!(server, McpServer::Script(_) | McpServer::Command(_))
}

fn has_own_code(server: &Server) -> bool {
    let is_bundled = |handler: &Handler| matches!(handler, Handler::Kind(_));
    server.mcp.is_some() || server.service.as_ref().is_some_and(|it| !is_bundled(&it.handler))
}

async fn state_changes(sandbox: &dyn Sandbox) -> Result<Changes, SandboxError> {
    fn renamed<T>((path, value): (String, T)) -> Option<(String, T)> {
        let inside = path.strip_prefix(STATE)?.strip_prefix('/')?;
        Some((format!("@{inside}"), value))
    }
    let mut changes = sandbox.changes().await?;
    let is_above = |path: &&String| format!("{STATE}/").starts_with(path.as_str());
    if let Some((_, why)) = changes.skipped.iter().find(|(path, _)| is_above(path)) {
        return Err(SandboxError::Failed(format!("the servers' state was not read: {why}")));
    }
    changes.files = changes.files.into_iter().filter_map(renamed).collect();
    changes.skipped = changes.skipped.into_iter().filter_map(renamed).collect();
    Ok(changes)
}
