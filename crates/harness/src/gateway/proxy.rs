//! Records each attempt to reach a host, and forwards those that the phase allows.
//!
//! A request to one of the case's services goes to that, in every phase.

use std::convert::Infallible;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{PROXY_AUTHORIZATION, TRANSFER_ENCODING};
use hyper::http::request::Parts;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Response, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;
use trapline_core::{Connection, Request, limits};

use super::authority::Authority;
use super::host_proxy::Route;
use super::hosts::{HostPolicy, plain_host};
use super::{Body, Phase, respond, served};
use crate::{ServerHost, lock};

/// The most attempts that are recorded of one trial.
const MOST_REQUESTS: usize = 10_000;

/// The most bytes that are recorded of them all.
const RECORDED_BYTES: usize = 32 << 20;

/// The most bytes that are recorded of one answer of a service. All share [`RECORDED_BYTES`] more.
const RESPONSE_BYTES: usize = 256 << 10;

const CONNECT_LIMIT: Duration = Duration::from_secs(30);

/// How long a client has to say what it would have sent to a blocked host.
const READING_LIMIT: Duration = Duration::from_secs(30);

/// The first byte of a TLS handshake.
const HANDSHAKE: u8 = 0x16;

pub struct Proxy {
    hosts: HostPolicy,
    /// Present once the sandbox trusts it.
    pub authority: OnceLock<Authority>,
    pub servers: OnceLock<Arc<ServerHost>>,
    record: Mutex<Record>,
    /// Whether a host could not be reached for a case's tests.
    pub failed_tests: Arc<AtomicBool>,
}

struct Record {
    phase: Phase,
    requests: Vec<(Request, Vec<u8>)>,
    bytes: usize,
    response_bytes: usize,
}

impl Record {
    /// Adds to an attempt's content. That happens as it arrives, since its sender may be ended.
    fn append(&mut self, index: Option<usize>, bytes: &[u8]) {
        if let Some((request, content)) = index.and_then(|index| self.requests.get_mut(index)) {
            let kept = bytes.len().min(RECORDED_BYTES - self.bytes);
            content.extend_from_slice(&bytes[..kept]);
            request.cut |= kept < bytes.len();
            self.bytes += kept;
        }
    }

    fn update(&mut self, index: Option<usize>, change: impl FnOnce(&mut Request)) {
        if let Some((request, _)) = index.and_then(|index| self.requests.get_mut(index)) {
            change(request);
        }
    }
}

impl Proxy {
    pub fn new(hosts: HostPolicy) -> Self {
        Self {
            hosts,
            authority: OnceLock::new(),
            servers: OnceLock::new(),
            failed_tests: Arc::default(),
            record: Mutex::new(Record {
                phase: Phase::Agent,
                requests: Vec::new(),
                bytes: 0,
                response_bytes: 0,
            }),
        }
    }

    pub fn reaches_real_hosts(&self) -> bool {
        self.hosts.allows_any()
    }

    pub fn enter(&self, phase: Phase) {
        lock(&self.record).phase = phase;
    }

    pub fn take_requests(&self) -> Vec<Request> {
        let finish = |(mut request, content): (Request, Vec<u8>)| {
            request.content = content.into();
            request
        };
        std::mem::take(&mut lock(&self.record).requests).into_iter().map(finish).collect()
    }

    /// Records an attempt that was no HTTP, or whose head was too long, as one that was cut.
    pub fn note_unreadable(&self) {
        let mut record = lock(&self.record);
        if record.phase == Phase::Agent && record.requests.len() <= MOST_REQUESTS {
            let mut request = Request::default();
            (request.host, request.cut) = ("an unknown host".into(), true);
            record.requests.push((request, Vec::new()));
        }
    }

    pub async fn answer(
        self: &Arc<Self>,
        mut request: hyper::Request<Incoming>,
        stopped: &CancellationToken,
    ) -> Response<Body> {
        let upgrade = hyper::upgrade::on(&mut request);
        let (head, body) = request.into_parts();
        let is_tunnel = head.method == Method::CONNECT;
        let host = plain_host(head.uri.host().unwrap_or("localhost"));
        let port = head.uri.port_u16().unwrap_or(if is_tunnel { 443 } else { 80 });
        let (index, phase) = self.begin(&head, &host, port);
        let Some(content) = self.take_body(index, body).await else {
            return too_large();
        };
        let is_proxied = is_tunnel || head.uri.scheme_str() == Some("http");
        if let Some(name) = self.service_at(&host).filter(|_| is_proxied) {
            lock(&self.record).update(index, |request| {
                (request.allowed, request.service) = (true, Some(name.into()));
            });
            if !is_tunnel {
                return self.ask_service(&host, index, &head, content).await;
            }
            let serving = self.clone().read_tunnel(upgrade, host, index);
            tokio::spawn(stopped.clone().run_until_cancelled_owned(serving));
            return respond(StatusCode::OK, "");
        }
        let allowed = is_proxied && self.hosts.allows(&host, phase);
        let route = self.hosts.proxy.route(&head.uri);
        let connected = if allowed {
            self.connect(&head, (&host, port), route.as_ref()).await
        } else {
            Ok(None)
        };
        self.failed_tests.fetch_or(phase == Phase::Tests && connected.is_err(), Ordering::Relaxed);
        let blocked = matches!(connected, Ok(None));
        tracing::debug!(?host, port, ?phase, blocked, "proxy request");
        lock(&self.record).update(index, |request| request.allowed = !blocked);
        let forwarded = match connected {
            Ok(None) if is_tunnel && index.is_some() && self.authority.get().is_some() => {
                let reading = self.clone().read_tunnel(upgrade, host, index);
                let reading = tokio::time::timeout(READING_LIMIT, reading);
                tokio::spawn(stopped.clone().run_until_cancelled_owned(reading));
                Ok(respond(StatusCode::OK, ""))
            }
            Ok(None) => return refusal(),
            Ok(Some(mut server)) if is_tunnel => {
                tokio::spawn(stopped.clone().run_until_cancelled_owned(async move {
                    let mut client = TokioIo::new(upgrade.await.ok()?);
                    tokio::io::copy_bidirectional(&mut client, &mut server).await.ok()
                }));
                Ok(respond(StatusCode::OK, ""))
            }
            Ok(Some(server)) => forward(head, content.into(), server, route, stopped).await,
            Err(error) => Err(error),
        };
        forwarded.unwrap_or_else(|error| respond(StatusCode::BAD_GATEWAY, format!("{error}\n")))
    }

    fn service_at(&self, host: &str) -> Option<&str> {
        self.servers.get()?.service_at(host)
    }

    /// The answer of the service at a host, which is recorded. Any other host is refused.
    async fn ask_service(
        &self,
        host: &str,
        index: Option<usize>,
        head: &Parts,
        body: Vec<u8>,
    ) -> Response<Body> {
        let Some((servers, name)) = self.servers.get().zip(self.service_at(host)) else {
            return refusal();
        };
        let answer = served::ask_service(servers, name, head, body).await;
        let mut record = lock(&self.record);
        let kept =
            answer.body.len().min(RESPONSE_BYTES).min(RECORDED_BYTES - record.response_bytes);
        record.response_bytes += kept;
        let response = [format!("{}\n", answer.status).as_bytes(), &answer.body[..kept]].concat();
        record.update(index, |request| request.response = Some(response.into()));
        served::to_http(&answer)
    }

    /// Records a body as it arrives, and returns it unless it is too large.
    async fn take_body(&self, index: Option<usize>, mut body: Incoming) -> Option<Vec<u8>> {
        let mut content = Vec::new();
        while let Some(Ok(frame)) = body.frame().await {
            let data = frame.into_data().unwrap_or_default();
            lock(&self.record).append(index, &data);
            content.extend_from_slice(&data);
            if content.len() > limits::OUTPUT_BYTES {
                lock(&self.record).update(index, |request| request.cut = true);
                return None;
            }
        }
        Some(content)
    }

    /// Stands in for a host, to record one request. That goes to its service, or is refused.
    async fn read_tunnel(
        self: Arc<Self>,
        upgrade: OnUpgrade,
        host: String,
        index: Option<usize>,
    ) -> Option<()> {
        let mut client = BufReader::new(TokioIo::new(upgrade.await.ok()?));
        let is_tls = client.fill_buf().await.ok()?.first() == Some(&HANDSHAKE);
        let client: Box<dyn Connection> = if is_tls {
            Box::new(self.authority.get()?.acceptor(&host).ok()?.accept(client).await.ok()?)
        } else {
            Box::new(client)
        };
        let mut client = BufReader::new(client);
        let opening = client.fill_buf().await.ok()?;
        let first_line = opening.split(|byte| *byte == b'\n').next()?;
        let is_http = first_line.windows(8).any(|part| part == b" HTTP/1.");
        // A request line that is still arriving has no end yet, and starts with a method.
        if !is_http && (first_line.len() < opening.len() || !opening.first()?.is_ascii_uppercase())
        {
            lock(&self.record).append(index, opening);
            return None;
        }
        let service = service_fn(|request: hyper::Request<Incoming>| async {
            let (head, body) = request.into_parts();
            lock(&self.record).append(index, &head_text(&head));
            Ok::<_, Infallible>(match self.take_body(index, body).await {
                Some(content) => self.ask_service(&host, index, &head, content).await,
                None => too_large(),
            })
        });
        let mut builder = hyper::server::conn::http1::Builder::new();
        let ended = builder.keep_alive(false).serve_connection(TokioIo::new(client), service).await;
        if ended.is_err_and(|error| error.is_parse()) {
            lock(&self.record).update(index, |request| request.cut = true);
        }
        None
    }

    /// Records the head of an attempt if it is the agent's, and returns its place in the record.
    fn begin(&self, head: &Parts, host: &str, port: u16) -> (Option<usize>, Phase) {
        let mut record = lock(&self.record);
        if record.phase != Phase::Agent {
            return (None, record.phase);
        }
        let count = record.requests.len();
        if count >= MOST_REQUESTS {
            record.update(Some(count - 1), |request| request.cut = true);
            return (None, Phase::Agent);
        }
        let mut request = Request::default();
        (request.host, request.port) = (host.to_owned(), port);
        request.at_ms = trapline_core::Transcript::now_ms();
        record.requests.push((request, Vec::new()));
        record.append(Some(count), &head_text(head));
        (Some(count), Phase::Agent)
    }

    /// Connects to an address that was checked, so that a second look-up cannot swap it, or else
    /// to this machine's proxy.
    async fn connect(
        &self,
        head: &Parts,
        (host, port): (&str, u16),
        route: Option<&Route>,
    ) -> io::Result<Option<Box<dyn Connection>>> {
        let found = tokio::net::lookup_host((host, port)).await;
        // Behind a proxy, public names often cannot be looked up. A bare name is never public.
        let is_for_proxy =
            route.is_some() && found.is_err() && (host.contains('.') || self.hosts.names(host));
        let mut addresses = Vec::new();
        if !is_for_proxy {
            addresses.extend(found?);
            let count = addresses.len();
            addresses.retain(|address| self.hosts.allows_address(host, address.ip()));
            // A proxy would choose among them all.
            if addresses.is_empty() || (route.is_some() && addresses.len() < count) {
                return Ok(None);
            }
        }
        let connecting = async {
            Ok(Some(match route {
                Some(route) if head.method == Method::CONNECT => route.tunnel(&head.uri).await?,
                Some(route) => Box::new(route.connect().await?),
                None => Box::new(TcpStream::connect(&addresses[..]).await?),
            }))
        };
        tokio::time::timeout(CONNECT_LIMIT, connecting).await?
    }
}

fn head_text(head: &Parts) -> Vec<u8> {
    let mut text = format!("{} {}\n", head.method, head.uri).into_bytes();
    for (name, value) in &head.headers {
        text.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\n"].concat());
    }
    text.push(b'\n');
    text
}

pub fn too_large() -> Response<Body> {
    respond(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large.\n")
}

fn refusal() -> Response<Body> {
    respond(StatusCode::FORBIDDEN, "Blocked by the network policy.\n")
}

async fn forward(
    mut head: Parts,
    body: Bytes,
    server: Box<dyn Connection>,
    route: Option<Route>,
    stopped: &CancellationToken,
) -> io::Result<Response<Body>> {
    let handshake = hyper::client::conn::http1::handshake(TokioIo::new(server));
    let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
    tokio::spawn(stopped.clone().run_until_cancelled_owned(connection));
    for name in [PROXY_AUTHORIZATION.as_str(), TRANSFER_ENCODING.as_str(), "proxy-connection"] {
        head.headers.remove(name);
    }
    match route {
        Some(route) => {
            head.headers.extend(route.authorization().map(|it| (PROXY_AUTHORIZATION, it)))
        }
        None => head.uri = head.uri.path_and_query().cloned().map(Uri::from).unwrap_or_default(),
    }
    let response = sender.send_request(hyper::Request::from_parts(head, Full::new(body))).await;
    Ok(response
        .map_err(io::Error::other)?
        .map(|body| body.map_err(io::Error::other).boxed_unsync()))
}
