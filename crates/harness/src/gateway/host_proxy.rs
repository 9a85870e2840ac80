//! This machine's own HTTP proxy, through which the gateway reaches the hosts that are allowed.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use http_body_util::Empty;
use hyper::header::{HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::{Request, Uri};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use trapline_core::Connection;

/// The proxies that `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy` name. The default is none.
#[derive(Debug, Clone, Default)]
pub struct HostProxy(Option<Arc<Matcher>>);

impl HostProxy {
    /// `variable` reads those variables, which may be in either letter case.
    pub fn new(variable: impl Fn(&str) -> Option<String>) -> Self {
        let read = |name: &str| {
            let spellings = [name.to_owned(), name.to_uppercase()];
            let values = spellings.iter().filter_map(|name| variable(name));
            values.into_iter().find(|value| !value.is_empty()).unwrap_or_default()
        };
        let matcher = Matcher::builder()
            .all(read("all_proxy"))
            .http(read("http_proxy"))
            .https(read("https_proxy"))
            .no(format!("localhost,127.0.0.0/8,::1,{}", read("no_proxy")));
        Self(Some(matcher.build().into()))
    }

    /// The proxy for a request's target. A tunnel's target has no scheme, and counts as HTTPS.
    pub(super) fn route(&self, target: &Uri) -> Option<Route> {
        let scheme = target.scheme_str().unwrap_or("https");
        let target = format!("{scheme}://{}", target.authority()?).parse().ok()?;
        self.0.as_ref()?.intercept(&target).map(Route)
    }
}

/// The proxy through which one request goes.
pub(super) struct Route(Intercept);

impl Route {
    pub fn authorization(&self) -> Option<HeaderValue> {
        self.0.basic_auth().cloned()
    }

    /// Errors reach the sandbox, so they do not give the proxy's address.
    pub async fn connect(&self) -> io::Result<TcpStream> {
        let uri = self.0.uri();
        let (Some("http"), Some(host)) = (uri.scheme_str(), uri.host()) else {
            return Err(io::Error::other("the next proxy's address must start with http://"));
        };
        TcpStream::connect((host.trim_matches(['[', ']']), uri.port_u16().unwrap_or(80))).await
    }

    pub async fn tunnel(&self, target: &Uri) -> io::Result<Box<dyn Connection>> {
        let mut request = Request::connect(target).header(HOST, target.to_string());
        if let Some(value) = self.authorization() {
            request = request.header(PROXY_AUTHORIZATION, value);
        }
        let request = request.body(Empty::<Bytes>::new()).map_err(io::Error::other)?;
        let handshake = hyper::client::conn::http1::handshake(TokioIo::new(self.connect().await?));
        let (mut sender, connection) = handshake.await.map_err(io::Error::other)?;
        tokio::spawn(connection.with_upgrades());
        let response = sender.send_request(request).await.map_err(io::Error::other)?;
        if !response.status().is_success() {
            return Err(io::Error::other(format!("the next proxy said {}", response.status())));
        }
        Ok(Box::new(TokioIo::new(hyper::upgrade::on(response).await.map_err(io::Error::other)?)))
    }
}
