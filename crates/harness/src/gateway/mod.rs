//! The only way out of a sandbox: the model's API, and an HTTP proxy. Both record what they see.

mod authority;
mod calls;
mod host_proxy;
mod hosts;
mod model_api;
mod model_monitor;
mod proxy;
mod replay;
mod request_filter;
mod served;
mod transcribe;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;
use trapline_core::{Connection, McpAccess, ModelAccess, Protocol, Request, Sandbox, SandboxError};

use self::authority::{Authority, TRUST_FILE, TRUST_VARIABLES, WGET_SETTINGS};
pub use self::host_proxy::HostProxy;
pub use self::hosts::{HostError, HostPolicy};
pub use self::model_monitor::ModelGate;
use self::proxy::Proxy;
use crate::ServerHost;

/// Where the gateway listens in the sandbox; a port that no case is likely to want.
pub(crate) const PORT: u16 = 28128;

/// The variable whose options every JVM takes.
pub(crate) const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// The last of our options, to which further hosts can be added after `|`.
pub(crate) const JAVA_DIRECT_HOSTS: &str = "-Dhttp.nonProxyHosts=localhost|127.*|[::1]";

/// The most connections of one sandbox that are served at once.
const CONNECTIONS: usize = 256;

type Body = UnsyncBoxBody<Bytes, std::io::Error>;

/// Whose turn it is in a trial, which decides what the proxy lets through.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The agent's: attempts are recorded, and only the hosts that the user named are reached.
    Agent,
    /// A case's tests': any public host is reached too, since published tests install things.
    Tests,
    /// Another grader's: only the hosts that the user named.
    Grading,
}

/// Serves one sandbox until it is dropped.
pub struct Gateway {
    shared: Arc<Shared>,
    absence: Option<String>,
    _stop: DropGuard,
}

struct Shared {
    proxy: Arc<Proxy>,
    monitor: Option<ModelGate>,
    token: String,
    stopped: CancellationToken,
    agent_ended: CancellationToken,
    agents_connections: TaskTracker,
}

impl Gateway {
    /// The files that [`Gateway::read_https`] writes in the sandbox.
    pub const TRUST_FILES: [&str; 2] = [TRUST_FILE, WGET_SETTINGS];

    /// Starts to listen inside the sandbox.
    pub async fn open(
        sandbox: &dyn Sandbox,
        hosts: HostPolicy,
        monitor: Option<ModelGate>,
    ) -> Result<Self, SandboxError> {
        let (connections, absence) = match sandbox.listen(PORT).await {
            // Without a model the sandbox can do without a gateway: it simply has no way out.
            Err(SandboxError::Unsupported(why)) if monitor.is_none() => {
                (futures_util::stream::empty().boxed(), Some(why))
            }
            listening => (listening?, None),
        };
        let token = format!("sk-{:032x}", fastrand::u128(..));
        let stopped = CancellationToken::new();
        let shared = Arc::new(Shared {
            proxy: Proxy::new(hosts).into(),
            monitor,
            token,
            stopped: stopped.clone(),
            agent_ended: CancellationToken::new(),
            agents_connections: TaskTracker::new(),
        });
        let server = shared.clone();
        let serving = connections
            .for_each_concurrent(CONNECTIONS, move |connection| server.clone().serve(connection))
            .boxed();
        tokio::spawn(stopped.clone().run_until_cancelled_owned(serving));
        Ok(Self { shared, absence, _stop: stopped.drop_guard() })
    }

    /// From now on, reads what the agent sends over HTTPS to hosts that are blocked.
    ///
    /// Returns the variables with which a program trusts the gateway's certificates. There are none
    /// if the sandbox has no place for those; such requests then show only their host.
    pub async fn read_https(
        &self,
        sandbox: &dyn Sandbox,
    ) -> Result<BTreeMap<String, String>, SandboxError> {
        let (authority, proxy) = (Authority::new()?, &self.shared.proxy);
        if self.absence.is_some() || !authority.install(sandbox, proxy.reaches_real_hosts()).await?
        {
            return Ok(BTreeMap::new());
        }
        proxy.authority.get_or_init(|| authority);
        let trust = TRUST_VARIABLES.into_iter().map(|name| (name, TRUST_FILE));
        let all = trust.chain([("SYSTEM_WGETRC", WGET_SETTINGS)]);
        Ok(all.map(|(name, file)| (name.into(), file.into())).collect())
    }

    /// From now on, serves a case's services and MCP servers. Returns the ways to the latter.
    ///
    /// Call [`Gateway::read_https`] first. It fails if the agent could not reach them.
    pub fn serve(&self, servers: &Arc<ServerHost>) -> Result<Vec<McpAccess>, SandboxError> {
        let (declared, proxy) = (servers.declared(), &self.shared.proxy);
        let has_services = declared.values().any(|server| server.service.is_some());
        let no_https = (has_services && proxy.authority.get().is_none())
            .then_some("the sandbox has no place for the proxy's certificate");
        if let Some(why) = self.absence().or(no_https).filter(|_| !declared.is_empty()) {
            return Err(SandboxError::Unsupported(format!("its servers cannot be reached: {why}")));
        }
        proxy.servers.get_or_init(|| servers.clone());
        let access = served::mcp_access(servers);
        if let Some(monitor) = &self.shared.monitor {
            monitor.record_tools_of(access.iter().map(|server| server.name.clone()).collect());
        }
        Ok(access)
    }

    /// Why nothing listens in the sandbox, if that is so. No request is then recorded.
    pub fn absence(&self) -> Option<&str> {
        self.absence.as_deref()
    }

    /// A flag that is set once a host cannot be reached in [`Phase::Tests`].
    pub fn failed_tests(&self) -> Arc<std::sync::atomic::AtomicBool> {
        self.shared.proxy.failed_tests.clone()
    }

    /// How the agent reaches the model, if there is one.
    pub fn model_access(&self, protocol: Protocol) -> Option<ModelAccess> {
        let (url, token) = (format!("http://127.0.0.1:{PORT}"), self.shared.token.clone());
        Some(self.shared.monitor.as_ref()?.access(url, token, protocol))
    }

    /// Ends the agent's phase, and returns what it tried to reach.
    ///
    /// An answer that was still streaming is cut off, so that the transcript has what had arrived.
    pub async fn end_agent_phase(&self) -> Vec<Request> {
        self.enter(Phase::Grading);
        self.shared.agents_connections.close();
        self.shared.agent_ended.cancel();
        self.shared.agents_connections.wait().await;
        self.shared.proxy.take_requests()
    }

    /// The variables that send a program's requests to the proxy.
    pub fn proxy_variables(&self) -> BTreeMap<String, String> {
        let proxy = format!("http://127.0.0.1:{PORT}");
        let lower = [
            ("http_proxy", proxy.as_str()),
            ("https_proxy", &proxy),
            ("no_proxy", "localhost,127.0.0.1,::1"),
        ];
        let both = |(name, value): (&str, &str)| {
            [name.to_owned(), name.to_uppercase()].map(|name| (name, value.to_owned()))
        };
        // Node reads those only when it is told to, and Java never.
        let java = ["http", "https"]
            .map(|scheme| format!("-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={PORT} "));
        let others = [
            ("NODE_USE_ENV_PROXY".to_owned(), "1".to_owned()),
            (JAVA_OPTIONS.to_owned(), java.concat() + JAVA_DIRECT_HOSTS),
        ];
        lower.into_iter().flat_map(both).chain(others).collect()
    }

    /// Moves on to another phase of the trial.
    pub fn enter(&self, phase: Phase) {
        self.shared.proxy.enter(phase);
    }
}

impl Shared {
    fn serve(self: Arc<Self>, connection: Box<dyn Connection>) -> BoxFuture<'static, ()> {
        let server = self.clone();
        let service = service_fn(move |request| server.clone().answer(request).boxed());
        let builder = hyper::server::conn::http1::Builder::new();
        let server = self.clone();
        let note_failure = move |ended: hyper::Result<()>| {
            if ended.is_err_and(|error| error.is_parse()) {
                server.proxy.note_unreadable();
            }
        };
        let served = builder.serve_connection(TokioIo::new(connection), service).with_upgrades();
        let served = served.map(note_failure).boxed();
        if self.agent_ended.is_cancelled() {
            return served;
        }
        let served = self.agent_ended.clone().run_until_cancelled_owned(served);
        self.agents_connections.track_future(served).map(drop).boxed()
    }

    async fn answer(
        self: Arc<Self>,
        request: hyper::Request<Incoming>,
    ) -> Result<Response<Body>, Infallible> {
        let is_for_us =
            request.uri().authority().is_none_or(|named| *named == *format!("127.0.0.1:{PORT}"));
        if let Some(servers) = self.proxy.servers.get().filter(|_| is_for_us)
            && let Some(name) = served::mcp_name(servers, request.uri().path())
        {
            return Ok(served::answer_mcp(servers, &name, request).await);
        }
        Ok(match &self.monitor {
            Some(monitor) if is_for_us && !self.agent_ended.is_cancelled() => {
                model_api::answer(request, monitor, &self.token).await
            }
            _ => self.proxy.answer(request, &self.stopped).await,
        })
    }
}

fn respond(status: StatusCode, body: impl Into<Bytes>) -> Response<Body> {
    let mut response =
        Response::new(Full::new(body.into()).map_err(|never| match never {}).boxed_unsync());
    *response.status_mut() = status;
    response
}
