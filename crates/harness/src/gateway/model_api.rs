//! The model APIs as an agent in the sandbox calls them.

use futures_util::TryStreamExt;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};
use trapline_core::Protocol;
use trapline_models::{Call, Endpoint};

use super::{Body, ModelGate, respond};

/// As Anthropic's own limit.
const REQUEST_BYTES: usize = 32 << 20;

/// Headers that select features of an API. All others stay in the sandbox.
const FORWARDED_HEADERS: [&str; 6] = [
    "anthropic-version",
    "anthropic-beta",
    "openai-beta",
    "x-codex-",
    "x-openai-internal-",
    "originator",
];

pub async fn answer(
    request: Request<Incoming>,
    monitor: &ModelGate,
    token: &str,
) -> Response<Body> {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let protocol =
        Protocol::ALL.iter().find(|protocol| path.trim_start_matches("/v1") == protocol.path());
    let Some(&protocol) = protocol.filter(|_| head.method == Method::POST) else {
        let mut paths: Vec<_> = Protocol::ALL.iter().map(|known| &known.path()[1..]).collect();
        let last = paths.pop().unwrap_or_default();
        let message = format!("only {} and {last} are served", paths.join(", "));
        return error(StatusCode::NOT_FOUND, &message);
    };
    let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok());
    if header("x-api-key") != Some(token)
        && header("authorization").and_then(|text| text.strip_prefix("Bearer ")) != Some(token)
    {
        return error(
            StatusCode::UNAUTHORIZED,
            &monitor.refuse("the API key is wrong".into(), false).message,
        );
    }
    let Some(body) = read_json(body).await.filter(Value::is_object) else {
        let reason =
            format!("the body must be a JSON object of at most {} MiB", REQUEST_BYTES >> 20);
        return error(StatusCode::BAD_REQUEST, &monitor.refuse(reason, false).message);
    };
    let mut call = Call::new(protocol, body);
    let names = head.headers.keys().map(|name| name.as_str());
    let names = names.filter(|name| FORWARDED_HEADERS.iter().any(|start| name.starts_with(start)));
    call.headers =
        names.filter_map(|name| Some((name.to_owned(), header(name)?.to_owned()))).collect();
    match monitor.call(call).await {
        Ok(answer) => {
            let kind = if answer.streamed { "text/event-stream" } else { "application/json" };
            typed(
                Response::new(StreamBody::new(answer.chunks.map_ok(Frame::data)).boxed_unsync()),
                kind,
            )
        }
        // The provider was retried already, and only a 400 stops every agent from doing so again.
        Err(failure) => error(StatusCode::BAD_REQUEST, &failure.message),
    }
}

async fn read_json(mut body: Incoming) -> Option<Value> {
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await.filter(|_| bytes.len() <= REQUEST_BYTES) {
        bytes.extend_from_slice(&frame.ok()?.into_data().unwrap_or_default());
    }
    serde_json::from_slice(&bytes).ok()
}

/// In a shape that both OpenAI's and Anthropic's clients read.
fn error(status: StatusCode, message: &str) -> Response<Body> {
    let body =
        json!({"type": "error", "error": {"type": "invalid_request_error", "message": message}});
    typed(respond(status, body.to_string()), "application/json")
}

fn typed(mut response: Response<Body>, kind: &'static str) -> Response<Body> {
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
