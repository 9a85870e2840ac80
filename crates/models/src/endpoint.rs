//! Something that takes a request in a wire protocol, and answers in the same.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use serde_json::Value;
use trapline_core::{ModelError, Protocol, Step, Usage, async_trait};

use crate::lock;

use crate::wire::{Reply, ReplyReader};

/// A provider, a scripted model, or a layer over one.
#[async_trait]
pub trait Endpoint: Send + Sync {
    /// Sends a request, and returns once its answer begins.
    async fn call(&self, call: Call) -> Result<Answer, ModelError>;

    /// How many requests have been turned away so far for coming too fast.
    fn rate_limits(&self) -> u64 {
        0
    }

    /// Takes note of a rate limit that arrived in the middle of an answer.
    fn slow_down(&self, _limit: &ModelError) {}
}

/// One request.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Call {
    /// Its protocol.
    pub protocol: Protocol,
    /// Its body.
    pub body: Value,
    /// Headers that select features of the API. Never credentials.
    pub headers: Vec<(String, String)>,
    /// Whether the output limit in its body is only a stand-in for the model's own.
    pub wants_own_limit: bool,
    /// Whether the thinking mode in its body is only a stand-in for the run's or the model's own.
    pub wants_own_thinking: bool,
    /// Tells the caller when the time goes on waiting for the provider to recover.
    pub waiting: Waiting,
    /// What attempts used that the provider billed and then failed.
    pub wasted: Arc<Mutex<Usage>>,
    /// What the model said in those attempts, which may be evidence too.
    pub discarded: Arc<Mutex<Vec<Step>>>,
}

impl Call {
    /// A request with no headers.
    pub fn new(protocol: Protocol, body: Value) -> Self {
        Self {
            protocol,
            body,
            headers: Vec::new(),
            wants_own_limit: false,
            wants_own_thinking: false,
            waiting: Waiting::default(),
            wasted: Arc::default(),
            discarded: Arc::default(),
        }
    }

    /// Adds text to the end of its system prompt, which is made if there is none.
    pub fn add_to_system_prompt(&mut self, text: &str) {
        crate::wire::add_to_system_prompt(self.protocol, &mut self.body, text);
    }

    /// The bytes of text in its body.
    pub fn size(&self) -> usize {
        fn size(value: &Value) -> usize {
            match value {
                Value::String(text) => text.len(),
                Value::Array(items) => items.iter().map(size).sum(),
                Value::Object(fields) => {
                    fields.iter().map(|(key, item)| key.len() + size(item)).sum()
                }
                _ => 1,
            }
        }
        size(&self.body)
    }
}

/// The time that goes on a provider's failures. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Waiting(Arc<AtomicUsize>, Arc<Mutex<Duration>>);

impl Waiting {
    /// Notes the time of an attempt that failed.
    pub fn lose(&self, time: Duration) {
        *lock(&self.1) += time;
    }

    /// The time of failed attempts since this was last asked.
    pub fn take_lost_time(&self) -> Duration {
        std::mem::take(&mut lock(&self.1))
    }

    /// Whether any call is between two attempts now.
    pub fn now(&self) -> bool {
        self.0.load(Ordering::Relaxed) > 0
    }

    /// Waits until `end`, as a wait that is not the caller's time.
    pub async fn until(&self, end: tokio::time::Instant) {
        if end > tokio::time::Instant::now() {
            self.during(tokio::time::sleep_until(end)).await;
        }
    }

    pub(crate) async fn during<T>(&self, wait: impl Future<Output = T>) -> T {
        struct Counted<'a>(&'a AtomicUsize);

        impl Drop for Counted<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Ordering::Relaxed);
            }
        }

        self.0.fetch_add(1, Ordering::Relaxed);
        let _counted = Counted(&self.0);
        wait.await
    }
}

/// An answer on its way.
#[non_exhaustive]
pub struct Answer {
    /// Whether it is server-sent events, and not one JSON object.
    pub streamed: bool,
    /// Its bytes as they arrive.
    pub chunks: BoxStream<'static, io::Result<Bytes>>,
    /// The output limit of its request, if that is known.
    pub(crate) limit: Option<u64>,
}

impl Answer {
    /// An answer whose bytes are all there.
    pub fn whole(streamed: bool, bytes: impl Into<Bytes>) -> Self {
        Self { streamed, chunks: stream::iter([Ok(bytes.into())]).boxed(), limit: None }
    }

    /// The same bytes with no delay, read on the way.
    ///
    /// `progress` is called for each event that is no keep-alive. `end` is called once: before the
    /// last event is passed on, or with what had arrived if the answer breaks or is dropped.
    pub fn watch(
        self,
        protocol: Protocol,
        mut progress: impl FnMut() + Send + 'static,
        end: impl FnOnce(Reply) + Send + 'static,
    ) -> Self {
        let mut watch =
            Watch(Some((ReplyReader::new(protocol, self.streamed).within(self.limit), end)));
        let chunks = self.chunks.map(Some).chain(stream::iter([None])).filter_map(move |chunk| {
            match (&chunk, &mut watch.0) {
                (Some(Ok(bytes)), Some((reader, _))) => {
                    reader.push(bytes).then(&mut progress);
                    reader.is_done().then(|| watch.end(false));
                }
                _ => watch.end(false),
            }
            std::future::ready(chunk)
        });
        Self { streamed: self.streamed, chunks: chunks.boxed(), limit: self.limit }
    }

    /// Reads it to its end.
    pub async fn into_reply(mut self, protocol: Protocol) -> Reply {
        let mut reader = ReplyReader::new(protocol, self.streamed).within(self.limit);
        while let Some(Ok(bytes)) = self.chunks.next().await {
            reader.push(&bytes);
            if reader.is_done() {
                break;
            }
        }
        reader.finish()
    }
}

struct Watch<F: FnOnce(Reply)>(Option<(ReplyReader, F)>);

impl<F: FnOnce(Reply)> Watch<F> {
    fn end(&mut self, dropped: bool) {
        if let Some((reader, end)) = self.0.take() {
            let abandoned = dropped && !reader.has_failed();
            end(Reply { abandoned, ..reader.finish() });
        }
    }
}

impl<F: FnOnce(Reply)> Drop for Watch<F> {
    fn drop(&mut self) {
        self.end(true);
    }
}
