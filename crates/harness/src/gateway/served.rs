//! Puts a case's services and MCP servers on HTTP.

use std::collections::BTreeMap;
use std::sync::Arc;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, Response, StatusCode};
use serde_json::{Value, json};
use trapline_core::{McpAccess, McpChannel, async_trait, limits};

use super::proxy::too_large;
use super::{Body, PORT, respond};
use crate::servers::{ServerHost, WebRequest, WebResponse};

/// Headers that describe one connection, and so are ours to set.
const OWN_HEADERS: [&str; 3] = ["content-length", "transfer-encoding", "connection"];

/// A service's answer to a request. One that has crashed gives 500.
pub async fn ask_service(
    servers: &ServerHost,
    name: &str,
    head: &Parts,
    body: Vec<u8>,
) -> WebResponse {
    let mut headers = BTreeMap::<String, String>::new();
    for (name, value) in head.headers.iter().filter(|it| !it.0.as_str().starts_with("proxy-")) {
        let value = String::from_utf8_lossy(value.as_bytes());
        let entry = headers.entry(name.to_string());
        entry.and_modify(|old| *old = format!("{old}, {value}")).or_insert(value.into());
    }
    let target = head.uri.path_and_query().map_or("/", |target| target.as_str()).into();
    let request =
        WebRequest { method: head.method.to_string(), target, headers, body: body.into() };
    servers.request(name, request).await.unwrap_or_else(|| WebResponse {
        status: 500,
        headers: BTreeMap::new(),
        body: "Internal Server Error\n".into(),
    })
}

pub fn to_http(answer: &WebResponse) -> Response<Body> {
    let status = StatusCode::from_u16(answer.status).unwrap_or(StatusCode::BAD_GATEWAY);
    let mut response = respond(status, answer.body.to_vec());
    for (name, value) in answer.headers.iter().filter(|it| !OWN_HEADERS.contains(&&**it.0)) {
        let value = HeaderValue::from_bytes(value.as_bytes());
        if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), value) {
            response.headers_mut().insert(name, value);
        }
    }
    response
}

/// The ways to each MCP server.
pub fn mcp_access(servers: &Arc<ServerHost>) -> Vec<McpAccess> {
    let offering = servers.declared().iter().filter(|(_, server)| server.mcp.is_some());
    let access = |name: &String| {
        let channel = Arc::new(Channel(servers.clone(), name.clone()));
        McpAccess::new(name.clone(), format!("http://127.0.0.1:{PORT}/mcp/{name}"), channel)
    };
    offering.map(|(name, _)| access(name)).collect()
}

struct Channel(Arc<ServerHost>, String);

#[async_trait]
impl McpChannel for Channel {
    async fn send(&self, message: Value) -> Option<Value> {
        self.0.exchange(&self.1, &message).await
    }
}

/// The MCP server whose address has this path.
pub fn mcp_name(servers: &ServerHost, path: &str) -> Option<String> {
    let name = path.strip_prefix("/mcp/")?.trim_end_matches('/');
    servers.declared().get(name)?.mcp.as_ref().map(|_| name.into())
}

/// Streamable HTTP, with no session and no stream from the server.
pub async fn answer_mcp(
    servers: &ServerHost,
    name: &str,
    request: hyper::Request<Incoming>,
) -> Response<Body> {
    if request.method() != Method::POST {
        return respond(StatusCode::METHOD_NOT_ALLOWED, "");
    }
    let body = match Limited::new(request.into_body(), limits::OUTPUT_BYTES).collect().await {
        Ok(body) => body,
        Err(error) if error.is::<LengthLimitError>() => {
            servers.note_oversized_call();
            return too_large();
        }
        Err(_) => return respond(StatusCode::BAD_REQUEST, ""),
    };
    let (status, answer) = match serde_json::from_slice(&body.to_bytes()) {
        Ok(message @ Value::Object(_)) => (StatusCode::OK, servers.exchange(name, &message).await),
        _ => {
            let error = json!({"code": -32700, "message": "Expected one JSON-RPC message"});
            (StatusCode::BAD_REQUEST, Some(json!({"jsonrpc": "2.0", "id": null, "error": error})))
        }
    };
    let Some(answer) = answer else { return respond(StatusCode::ACCEPTED, "") };
    let mut response = respond(status, answer.to_string());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}
