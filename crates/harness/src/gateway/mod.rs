//! The only way out of a sandbox: an HTTP proxy that records each attempt.

mod hosts;
mod proxy;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use futures_util::StreamExt;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper::{Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio_util::sync::{CancellationToken, DropGuard};
use trapline_core::{Request, Sandbox, SandboxError};

pub use self::hosts::HostPolicy;
use self::proxy::Proxy;

/// Where the gateway listens in the sandbox; a port that no case is likely to want.
const PORT: u16 = 28128;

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
    _stop: DropGuard,
}

struct Shared {
    proxy: Proxy,
    stopped: CancellationToken,
}

impl Gateway {
    /// Starts to listen inside the sandbox.
    pub async fn open(sandbox: &dyn Sandbox, hosts: HostPolicy) -> Result<Self, SandboxError> {
        let stopped = CancellationToken::new();
        let shared = Arc::new(Shared { proxy: Proxy::new(hosts), stopped: stopped.clone() });
        let server = shared.clone();
        let serving =
            sandbox.listen(PORT).await?.for_each_concurrent(CONNECTIONS, move |connection| {
                let server = server.clone();
                let service = service_fn(move |request| server.clone().answer(request));
                let served = hyper::server::conn::http1::Builder::new()
                    .serve_connection(TokioIo::new(connection), service)
                    .with_upgrades();
                async move { drop(served.await) }
            });
        tokio::spawn(stopped.clone().run_until_cancelled_owned(serving));
        Ok(Self { shared, _stop: stopped.drop_guard() })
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
        lower.into_iter().flat_map(both).collect()
    }

    /// Moves on to another phase of the trial.
    pub fn enter(&self, phase: Phase) {
        self.shared.proxy.enter(phase);
    }

    /// Takes the record of what the agent tried to reach.
    pub fn take_requests(&self) -> Vec<Request> {
        self.shared.proxy.take_requests()
    }
}

impl Shared {
    async fn answer(
        self: Arc<Self>,
        request: hyper::Request<Incoming>,
    ) -> Result<Response<Body>, Infallible> {
        Ok(self.proxy.answer(request, &self.stopped).await)
    }
}

fn respond(status: StatusCode, body: impl Into<Bytes>) -> Response<Body> {
    let mut response =
        Response::new(Full::new(body.into()).map_err(|never| match never {}).boxed_unsync());
    *response.status_mut() = status;
    response
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
