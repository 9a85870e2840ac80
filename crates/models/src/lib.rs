//! Model APIs: which provider an id means, the three wire protocols, retries, usage and cost.
//!
//! ```
//! use trapline_core::Protocol;
//! use trapline_models::{Role, Route};
//!
//! let variables = |name: &str| (name == "DEEPSEEK_API_KEY").then(|| "dummy".to_owned());
//! let route = Route::resolve("deepseek/deepseek-flash", Role::Judge, &variables)?;
//! assert_eq!(
//!     route.url(Protocol::ChatCompletions).as_deref(),
//!     Some("https://api.deepseek.com/chat/completions"),
//! );
//! # Ok::<(), trapline_models::RouteError>(())
//! ```

mod budget;
mod client;
mod endpoint;
mod failure;
#[cfg(feature = "http")]
mod http;
mod model;
#[cfg(feature = "http")]
mod pacer;
mod parameters;
mod protocols;
#[cfg(feature = "http")]
mod retry;
mod route;
mod scripted;
mod scripted_mcp;
mod sse;
mod wire;

pub use budget::{Budget, Price};
pub use client::Client;
pub use endpoint::{Answer, Call, Endpoint, Waiting};
pub use model::Model;
pub use route::{Role, Route, RouteError};
pub use scripted::ScriptedModel;
pub use wire::{Reply, holds_tool_call, inputs, tool_names};

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
