//! The machine that a run is made on, as the calling program describes it.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;
use trapline_harness::{Cache, DockerSandboxes, HostProxy, Platform};

use crate::{Eval, Event};

/// What a run gets from outside its [`RunSpec`](super::RunSpec): variables, a listener and a way to stop.
///
/// The variables hold the keys and say where the Docker engine and the cache are. The library
/// reads none by itself.
#[derive(Clone)]
pub struct Host {
    variables: Arc<BTreeMap<OsString, OsString>>,
    docker: DockerSandboxes,
    listener: Arc<dyn Fn(Event<'_>) + Send + Sync>,
    cancelled: CancellationToken,
}

impl Host {
    /// A host with these variables, such as [`std::env::vars_os`]. An empty one counts as unset.
    pub fn new(
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        let variables: BTreeMap<OsString, OsString> =
            variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Self {
            docker: DockerSandboxes::new(|name| {
                Some(variables.get(OsStr::new(name))?.to_str()?.into())
            }),
            variables: variables.into(),
            listener: Arc::new(|_| {}),
            cancelled: CancellationToken::new(),
        }
    }

    /// Sets what is told of each [`Event`]. It must return quickly.
    pub fn on_event(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Stops the work when the token is cancelled. Trials that have finished stay stored.
    pub fn cancel_on(self, cancelled: CancellationToken) -> Self {
        Self { cancelled, ..self }
    }

    /// The engine that the `docker` command would use. Every copy shares one connection.
    pub fn docker(&self) -> DockerSandboxes {
        let host = self.clone();
        self.docker.clone().on_progress(move |text| host.notify(text))
    }

    /// The agent programs that are installed for a platform.
    pub fn cache(&self, platform: Platform) -> Cache {
        Cache::new(self.cache_folder(), platform)
    }

    /// An [`Eval`] that reports to this host's listener and stops on its token.
    pub fn eval(&self) -> Eval {
        let eval = Eval::new().host_proxy(HostProxy::new(|name| self.variable(name)));
        Eval { listener: self.listener.clone(), ..eval.cancel_on(self.cancelled.clone()) }
    }

    pub(super) fn cache_folder(&self) -> PathBuf {
        let folder = |name: &str| {
            self.variables.get(OsStr::new(name)).filter(|path| !path.is_empty()).map(PathBuf::from)
        };
        let of_home = || folder("HOME").unwrap_or_default().join(".cache");
        let of_user = || folder("XDG_CACHE_HOME").unwrap_or_else(of_home);
        folder("TRAPLINE_CACHE").unwrap_or_else(|| of_user().join("trapline"))
    }

    pub(super) fn variable(&self, name: &str) -> Option<String> {
        Some(self.variables.get(OsStr::new(name))?.to_str()?.into())
    }

    /// Whether any variable has this value.
    pub(super) fn holds(&self, value: &str) -> bool {
        self.variables.values().any(|own| own == value)
    }

    /// A copy that gives each notice once, where every cell of a study would give it.
    pub(super) fn without_repeats(&self) -> Self {
        let (listener, given) = (self.listener.clone(), Mutex::new(HashSet::new()));
        let is_new =
            move |text: &str| given.lock().is_ok_and(|mut all| all.insert(text.to_owned()));
        self.clone().on_event(move |event| match event {
            Event::Notice(text) if !is_new(text) => {}
            event => listener(event),
        })
    }

    pub(super) fn notify(&self, text: &str) {
        (self.listener)(Event::Notice(text));
    }
}
