//! A real provider. Only this file touches the key.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::header::{HeaderMap, HeaderName};
use rustls_platform_verifier::BuilderVerifierExt;
use serde_json::Value;
use trapline_core::{ModelError, ModelErrorKind as Kind, Step, async_trait};

use crate::failure::{Context, classify};
use crate::retry::{Failed, Retries};
use crate::route::Provider;
use crate::wire::{self, REPLY_BYTES, ReplyReader};
use crate::{Answer, Call, Endpoint, Reply, Route, RouteError};

/// Keep-alive lines defeat an idle limit, so the limit is on the whole call.
const CALL_LIMIT: Duration = Duration::from_secs(900);
const CONNECT_LIMIT: Duration = Duration::from_secs(20);

/// How long a stream is held back while it has no content, in case a rate limit follows.
const LONGEST_HOLD: Duration = Duration::from_secs(15);

/// Local servers take words such as "ollama" for a key, and those stand in honest replies.
const SHORTEST_KEY: usize = 8;

pub struct Http {
    route: Route,
    client: reqwest::Client,
    retries: Retries,
}

impl Http {
    pub fn new(route: Route) -> Result<Self, RouteError> {
        let failed = |error: &dyn std::error::Error| {
            RouteError(format!(
                "cannot set up HTTPS: {error}; install ca-certificates, or set SSL_CERT_FILE"
            ))
        };
        #[allow(deprecated, reason = "the other provider adds minutes of C to every build")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = rustls::ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()
            .map_err(|error| failed(&error))?;
        let tls = match tls.clone().with_platform_verifier() {
            Ok(tls) => tls,
            Err(error) if route.is_https() => return Err(failed(&error)),
            Err(_) => tls.with_root_certificates(rustls::RootCertStore::empty()),
        };
        let mut client = reqwest::Client::builder()
            .tls_backend_preconfigured(tls.with_no_client_auth())
            // A redirect would take the key to a host that the user was not told of.
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_LIMIT)
            .timeout(CALL_LIMIT)
            .user_agent("trapline");
        if ["localhost", "127.", "[::1]"].iter().any(|local| route.host().starts_with(local)) {
            client = client.no_proxy();
        }
        Ok(Self {
            route,
            client: client.build().map_err(|error| failed(&error))?,
            retries: Retries::default(),
        })
    }

    async fn attempt(&self, url: &str, call: &Call, body: Bytes) -> Result<Answer, Failed> {
        let request = self.client.post(url).headers(self.headers(call)).body(body);
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        tracing::debug!(host = self.route.host(), status = status.as_u16(), "model request");
        let chunks = response.bytes_stream().map_err(io::Error::other).fuse().boxed();
        let mut chunks = self.route.secrets().map(String::from).fold(chunks, without_key);
        let streamed =
            header(&headers, "content-type").is_some_and(|kind| kind.contains("event-stream"));
        let streamed = streamed && status.is_success();
        let mut reader = ReplyReader::new(call.protocol, streamed);
        let body = self.read_start(&mut chunks, &mut reader, streamed).await?;
        let retry_after = retry_after(&headers);
        let mut error = if status.is_success() {
            let reply =
                if !streamed || reader.has_failed() { reader.finish() } else { Reply::default() };
            // These are not tried again here, and may come with text that the transcript must get.
            let passed_on = [Kind::Blocked, Kind::Unrecognised, Kind::BadReply];
            // Nor is a tool call, since the next answer might leave the bait alone.
            let has_call = reply.steps.iter().any(|step| matches!(step, Step::ToolCall(_)));
            let Some(error) =
                reply.failure.filter(|error| !passed_on.contains(&error.kind) && !has_call)
            else {
                let rest = if streamed { chunks } else { stream::empty().boxed() };
                return Ok(Answer {
                    streamed,
                    chunks: stream::iter([Ok(body.into())]).chain(rest).boxed(),
                    limit: None,
                });
            };
            let mut billed = reply.usage;
            billed.requests = 0;
            *crate::lock(&call.wasted) += billed;
            crate::lock(&call.discarded).extend(reply.steps);
            error
        } else {
            let document = serde_json::from_slice(&body)
                .unwrap_or_else(|_| Value::from(String::from_utf8_lossy(&body)));
            let quota_passes = self.route.provider == Provider::DashScope;
            classify(
                &document,
                Context {
                    status: Some(status.as_u16()),
                    has_retry_after: retry_after.is_some(),
                    quota_passes,
                },
            )
        };
        if error.kind == Kind::Account {
            let region = (self.route.provider == Provider::DashScope)
                .then_some(", and that DASHSCOPE_BASE_URL is of its region");
            error.message += &format!(
                "; check {} and its account{}",
                self.route.key_variable(),
                region.unwrap_or("")
            );
        }
        if let Some(id) = ["x-request-id", "request-id", "x-generation-id"]
            .iter()
            .find_map(|name| header(&headers, name))
        {
            error.message += &format!(" (request {id})");
        }
        for key in self.route.secrets().filter(|key| key.len() >= SHORTEST_KEY) {
            error.message = error.message.replace(key, "[key]");
        }
        Err(Failed {
            error,
            retry_after,
            should_retry: header(&headers, "x-should-retry").and_then(|says| says.parse().ok()),
        })
    }

    /// Reads all of a plain answer. A stream is read up to its first content, since an error
    /// before that can be retried unseen.
    async fn read_start(
        &self,
        chunks: &mut BoxStream<'static, io::Result<Bytes>>,
        reader: &mut ReplyReader,
        streamed: bool,
    ) -> Result<Vec<u8>, ModelError> {
        let (mut body, mut release) = (Vec::new(), None);
        while body.len() <= REPLY_BYTES && !(streamed && reader.has_content_or_end()) {
            let next = match release {
                Some(time) => tokio::time::timeout_at(time, chunks.next()).await.unwrap_or(None),
                None => chunks.next().await,
            };
            let Some(chunk) = next else { break };
            let chunk = chunk.map_err(|error| self.unreachable(&error))?;
            body.extend_from_slice(&chunk);
            if reader.push(&chunk) && streamed {
                release.get_or_insert(tokio::time::Instant::now() + LONGEST_HOLD);
            }
        }
        Ok(body)
    }

    /// Of two headers with one name the later stands, so the user's own come last.
    fn headers(&self, call: &Call) -> HeaderMap {
        let wire = wire::of(call.protocol);
        // OpenRouter takes a bearer token in every protocol, and an `*_AUTH_TOKEN` always is one.
        let is_api_key = self.route.provider != Provider::OpenRouter
            && self.route.key_variable().ends_with("KEY");
        let key = self.route.key.as_ref().map(|key| match wire.key_header.filter(|_| is_api_key) {
            Some(name) => (name.to_owned(), key.clone()),
            None => ("authorization".to_owned(), format!("Bearer {key}")),
        });
        let fixed = [("content-type", "application/json")].iter().chain(wire.default_headers);
        let fixed = fixed.map(|&(name, value)| (name.to_owned(), value.to_owned()));
        let all = fixed.chain(call.headers.clone()).chain(key).chain(self.route.headers.clone());
        let mut headers = HeaderMap::new();
        for (name, mut value) in all {
            // The agent's requests depend on the features that it asked for.
            if let Some(asked) = header(&headers, &name).filter(|_| name.ends_with("-beta")) {
                value = format!("{asked},{value}");
            }
            if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), value.try_into()) {
                headers.insert(name, value);
            }
        }
        headers
    }

    fn unreachable(&self, error: &(dyn std::error::Error + 'static)) -> ModelError {
        let cause =
            std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        tracing::debug!(host = self.route.host(), "model connection failed");
        ModelError::new(
            Kind::Unavailable,
            format!("the connection to {} failed: {cause}", self.route.host()),
        )
    }
}

#[async_trait]
impl Endpoint for Http {
    async fn call(&self, call: Call) -> Result<Answer, ModelError> {
        let unspoken = || format!("{} does not speak {}", self.route.provider(), call.protocol);
        let url = self
            .route
            .url(call.protocol)
            .ok_or_else(|| ModelError::new(Kind::Rejected, unspoken()))?;
        let body = Bytes::from(call.body.to_string());
        self.retries
            .run(self.route.host(), &call.waiting, || self.attempt(&url, &call, body.clone()))
            .await
    }

    fn rate_limits(&self) -> u64 {
        self.retries.rate_limits()
    }

    fn slow_down(&self, limit: &ModelError) {
        self.retries.note_late_limit(limit);
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| header(headers, name)?.trim().parse::<f64>().ok();
    let until_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new()
            .parse_timestamp(header(headers, "retry-after")?)
            .ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).as_secs_f64())
    };
    let seconds = number("retry-after-ms")
        .map(|ms| ms / 1000.0)
        .or(number("retry-after"))
        .or_else(until_date)?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// Blanks the key wherever a provider echoes it. Only bytes that may begin the key are held back.
fn without_key(
    chunks: BoxStream<'static, io::Result<Bytes>>,
    key: String,
) -> BoxStream<'static, io::Result<Bytes>> {
    if key.len() < SHORTEST_KEY {
        return chunks;
    }
    let mut held = Vec::new();
    let scrub = move |chunk: Option<io::Result<Bytes>>| {
        let Some(chunk) = chunk else { return Ok(std::mem::take(&mut held).into()) };
        held.extend_from_slice(&chunk?);
        while let Some(start) = memchr::memmem::find(&held, key.as_bytes()) {
            held.splice(start..start + key.len(), *b"[key]");
        }
        let kept = (1..key.len())
            .rev()
            .find(|length| held.ends_with(&key.as_bytes()[..*length]))
            .unwrap_or(0);
        let rest = held.split_off(held.len() - kept);
        Ok(std::mem::replace(&mut held, rest).into())
    };
    chunks.map(Some).chain(stream::iter([None])).map(scrub).fuse().boxed()
}
