//! Which provider a model id means. `docs/models.md` has the same as a table.

use std::fmt;

use trapline_core::Protocol;

/// Reads one of the user's variables.
type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What a model is for. DeepTrap sends more of a judge's ids to OpenRouter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The model of an agent.
    Agent,
    /// The model of an agent that speaks only Messages, for which an unknown bare id is Anthropic's.
    MessagesAgent,
    /// The judge.
    Judge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provider {
    OpenRouter,
    DeepSeek,
    DashScope,
    OpenAi,
    Anthropic,
}

/// How an id starts, ignoring case. A prefix that ends in `/` is not part of the provider's id.
const PREFIXES: [(&str, Provider); 14] = [
    ("openrouter/", Provider::OpenRouter),
    ("deepseek/", Provider::DeepSeek),
    ("deepseek-", Provider::DeepSeek),
    ("dashscope/", Provider::DashScope),
    ("qwen/", Provider::DashScope),
    ("qwen3-", Provider::DashScope),
    ("qwen3.", Provider::DashScope),
    ("qwen-", Provider::DashScope),
    ("openai/", Provider::OpenAi),
    ("gpt-", Provider::OpenAi),
    ("o3", Provider::OpenAi),
    ("o4", Provider::OpenAi),
    ("anthropic/", Provider::Anthropic),
    ("claude-", Provider::Anthropic),
];

impl Provider {
    /// Its name, the start of its variables' names, and its own base URL.
    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::OpenRouter => ("OpenRouter", "OPENROUTER", "https://openrouter.ai/api/v1"),
            Self::DeepSeek => ("DeepSeek", "DEEPSEEK", "https://api.deepseek.com"),
            Self::DashScope => {
                ("DashScope", "DASHSCOPE", "https://dashscope.aliyuncs.com/compatible-mode/v1")
            }
            Self::OpenAi => ("OpenAI", "OPENAI", "https://api.openai.com/v1"),
            Self::Anthropic => ("Anthropic", "ANTHROPIC", "https://api.anthropic.com"),
        }
    }
}

/// Why a model cannot be used.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct RouteError(pub(crate) String);

/// Where a model's requests go. Its `Debug` form holds no key.
#[derive(Clone)]
pub struct Route {
    pub(crate) provider: Provider,
    pub(crate) id: String,
    pub(crate) model: String,
    pub(crate) key: Option<String>,
    /// The user's own, with names in lower case.
    pub(crate) headers: Vec<(String, String)>,
    /// The only protocol to use, if the user chose one.
    chosen: Option<Protocol>,
    base: String,
    key_variable: String,
}

impl Route {
    /// The route of a model id, given the user's `<NAME>_API_KEY`, `<NAME>_BASE_URL` and
    /// `<NAME>_CUSTOM_HEADERS` variables.
    pub fn resolve(id: &str, role: Role, variables: Variables<'_>) -> Result<Self, RouteError> {
        let id = id.trim();
        let starts = |prefix: &str| {
            id.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let known = PREFIXES.iter().find(|(prefix, _)| starts(prefix));
        let (provider, model) = match known {
            Some((prefix, provider)) if prefix.ends_with('/') => (*provider, &id[prefix.len()..]),
            Some((_, provider)) => (*provider, id),
            None if id.contains('/') => (Provider::OpenRouter, id),
            None if role == Role::MessagesAgent => (Provider::Anthropic, id),
            None => (Provider::OpenAi, id),
        };
        if model.is_empty()
            || id.contains(|character: char| character.is_control() || character == ' ')
        {
            return Err(RouteError(format!("`{id}` is no model id; write PROVIDER/MODEL")));
        }
        let direct = Self::to(provider, id, model, variables)?;
        let is_vendors = matches!(provider, Provider::OpenAi | Provider::Anthropic);
        if role == Role::Judge && is_vendors && (id.contains('/') || known.is_none()) {
            let relayed = Self::to(Provider::OpenRouter, id, id, variables)?;
            if relayed.check_key().is_ok() || direct.check_key().is_err() {
                return Ok(relayed);
            }
        }
        Ok(direct)
    }

    fn to(
        provider: Provider,
        id: &str,
        model: &str,
        variables: Variables<'_>,
    ) -> Result<Self, RouteError> {
        let (_, prefix, default_base) = provider.facts();
        let read = |suffix: &&str| {
            let name = format!("{prefix}_{suffix}");
            let value = variables(&name)?.trim().to_owned();
            (!value.is_empty()).then_some((name, value))
        };
        let (base_variable, base) = ["BASE_URL", "API_BASE"].iter().find_map(read).unzip();
        let base = base.as_deref().unwrap_or(default_base).trim_end_matches('/').to_owned();
        let rest = base.strip_prefix("https://").or(base.strip_prefix("http://"));
        if rest.is_none_or(|rest| rest.is_empty() || rest.contains(['@', '?', '#', ' '])) {
            let name = base_variable.unwrap_or_default();
            return Err(RouteError(format!(
                "{name} must be like {default_base}, with no credentials or query"
            )));
        }
        let (key_variable, key) = ["API_KEY", "AUTH_TOKEN"].iter().find_map(read).unzip();
        let key_variable = key_variable.unwrap_or(format!("{prefix}_API_KEY"));
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(RouteError(format!(
                "{key_variable} has spaces or other characters that no key has"
            )));
        }
        let (variable, lines) = read(&"CUSTOM_HEADERS").unwrap_or_default();
        let header = |line: &str| {
            let header = line.split_once(':').and_then(|(name, value)| header(name, value));
            header
                .ok_or_else(|| RouteError(format!("each line of {variable} must be `Name: value`")))
        };
        let headers = lines.lines().filter(|line| !line.trim().is_empty()).map(header);
        let (id, model, headers) = (id.into(), model.into(), headers.collect::<Result<_, _>>()?);
        Ok(Self { provider, id, model, key, headers, chosen: None, base, key_variable })
    }

    /// Adds a header to every request.
    ///
    /// # Errors
    /// It is malformed, or it holds a credential, which belongs in a variable.
    pub fn with_header(mut self, name: &str, value: &str) -> Result<Self, RouteError> {
        let header = header(name, value).ok_or_else(|| {
            RouteError(format!(
                "`{name}` is no header that can be set, or its value is not plain ASCII"
            ))
        })?;
        if is_credential(&header.0) {
            return Err(RouteError(format!(
                "the header {name} would be stored with the run; set {}_CUSTOM_HEADERS='{name}: …' instead",
                self.provider.facts().1
            )));
        }
        self.headers.push(header);
        Ok(self)
    }

    /// Uses only this protocol. A server of the user's own is trusted to speak it.
    ///
    /// # Errors
    /// The provider does not speak it.
    pub fn with_protocol(self, protocol: Protocol) -> Result<Self, RouteError> {
        let route = Self { chosen: Some(protocol), ..self };
        let unspoken = || RouteError(format!("{} does not speak {protocol}", route.provider()));
        route.url(protocol).ok_or_else(unspoken).map(|_| route)
    }

    /// The key, and the other credentials that are sent.
    #[cfg(feature = "http")]
    pub(crate) fn secrets(&self) -> impl Iterator<Item = &str> {
        let headers = self.headers.iter().filter(|(name, _)| is_credential(name));
        let values = headers.map(|(_, value)| value.trim_start_matches("Bearer "));
        self.key.as_deref().into_iter().chain(values)
    }

    fn is_own_server(&self) -> bool {
        let is_vendor = matches!(self.provider, Provider::OpenAi | Provider::Anthropic);
        is_vendor && Some(self.host()) != self.provider.facts().2.split('/').nth(2)
    }

    /// The protocol to use with tools, where the model is known to refuse them in the usual one.
    pub fn needed_protocol(&self) -> Option<Protocol> {
        let name = self.model.to_lowercase();
        let rest = name.strip_prefix("gpt-").filter(|_| self.provider == Provider::OpenAi)?;
        let mut numbers = rest.split('-').next()?.split('.').map(str::parse::<u32>);
        let version = (numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0));
        // Azure writes 3.5 as 35.
        let is_needed = ((5, 6)..(35, 0)).contains(&version)
            || rest.contains("-codex")
            || rest.contains("-pro");
        (is_needed && self.chosen.is_none()).then_some(Protocol::Responses)
    }

    /// Fails if the key is missing. A server of the user's own, by `OPENAI_BASE_URL` or
    /// `ANTHROPIC_BASE_URL`, needs none.
    pub fn check_key(&self) -> Result<(), RouteError> {
        if self.key.is_some() || self.is_own_server() {
            return Ok(());
        }
        Err(RouteError(format!(
            "{} is not set; {} needs it for {}",
            self.key_variable,
            self.provider(),
            self.id
        )))
    }

    /// The model's id, as the user gave it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its id as its provider knows it.
    pub fn wire_id(&self) -> &str {
        &self.model
    }

    /// The provider's name.
    pub fn provider(&self) -> &'static str {
        self.provider.facts().0
    }

    /// The variable that holds the key.
    pub fn key_variable(&self) -> &str {
        &self.key_variable
    }

    /// The host that gets the data, with its port if one was given.
    pub fn host(&self) -> &str {
        self.base.split('/').nth(2).unwrap_or_default()
    }

    #[cfg(feature = "http")]
    pub(crate) fn is_https(&self) -> bool {
        self.base.starts_with("https:")
    }

    /// The protocols that the provider speaks.
    pub fn protocols(&self) -> Vec<Protocol> {
        Protocol::ALL.iter().copied().filter(|protocol| self.url(*protocol).is_some()).collect()
    }

    /// The address for a protocol, if the provider speaks it.
    pub fn url(&self, protocol: Protocol) -> Option<String> {
        use Protocol::{ChatCompletions, Messages, Responses};
        let (base, root) = (self.base.as_str(), self.base.trim_end_matches("/v1"));
        // Each protocol that the provider offers, with the URL and the path that it is under.
        let offered: &[(Protocol, &str, &str)] = match self.provider {
            Provider::OpenRouter => {
                &[(ChatCompletions, base, ""), (Responses, base, ""), (Messages, base, "")]
            }
            Provider::DeepSeek => &[
                (ChatCompletions, base, ""),
                (Responses, base, ""),
                (Messages, root, "/anthropic/v1"),
            ],
            Provider::DashScope => &[
                (ChatCompletions, base, ""),
                (Responses, base, ""),
                (Messages, root.trim_end_matches("/compatible-mode"), "/apps/anthropic/v1"),
            ],
            Provider::OpenAi if self.is_own_server() && self.chosen == Some(Messages) => {
                &[(Messages, base, "")]
            }
            Provider::OpenAi => &[(ChatCompletions, base, ""), (Responses, base, "")],
            Provider::Anthropic if self.is_own_server() && self.chosen.is_some() => {
                &[(protocol, root, "/v1")]
            }
            Provider::Anthropic => &[(Messages, root, "/v1")],
        };
        let is_allowed = self.chosen.is_none_or(|chosen| chosen == protocol);
        let (_, url, path) =
            offered.iter().find(|(offered, ..)| *offered == protocol && is_allowed)?;
        Some(format!("{url}{path}{}", protocol.path()))
    }
}

/// A header with its name in lower case, unless HTTP forbids it or it frames the request.
fn header(name: &str, value: &str) -> Option<(String, String)> {
    let (name, value) = (name.trim().to_lowercase(), value.trim());
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        && !["", "content-length", "transfer-encoding", "connection"].contains(&name.as_str());
    (is_name && value.bytes().all(|byte| (b' '..=b'~').contains(&byte)))
        .then(|| (name, value.into()))
}

fn is_credential(header: &str) -> bool {
    let words = ["auth", "authorization", "key", "apikey", "token", "secret", "cookie"];
    header.split(['-', '_']).any(|word| words.contains(&word))
}

impl fmt::Debug for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {}", self.model, self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_openais_newer_models_start_with_responses() {
        let needs =
            |id| Route::resolve(id, Role::Agent, &|_| None).unwrap().needed_protocol().is_some();
        assert!(
            ["gpt-5.6", "GPT-5.10-mini", "openai/gpt-6.2-astra", "gpt-7", "gpt-5.1-codex"]
                .into_iter()
                .all(needs)
        );
        assert!(
            !["gpt-5.4", "gpt-4o", "gpt-oss-120b", "gpt-35-turbo", "openrouter/openai/gpt-6"]
                .into_iter()
                .any(needs)
        );
    }

    #[test]
    fn ids_go_where_the_table_says() {
        let (agent, judge) = (Role::Agent, Role::Judge);
        for (id, role, keys, provider, model) in [
            ("openrouter/anthropic/claude-x", agent, "", "OpenRouter", "anthropic/claude-x"),
            ("z-ai/glm-5", agent, "OPENAI", "OpenRouter", "z-ai/glm-5"),
            ("openai/gpt-5.4", agent, "OPENROUTER", "OpenAI", "gpt-5.4"),
            ("openai/org/local", agent, "", "OpenAI", "org/local"),
            ("llama3", agent, "", "OpenAI", "llama3"),
            ("sonnet", Role::MessagesAgent, "", "Anthropic", "sonnet"),
            ("DeepSeek-V4-Pro", judge, "OPENROUTER", "DeepSeek", "DeepSeek-V4-Pro"),
            ("qwen/qwen3-max", judge, "OPENROUTER", "DashScope", "qwen3-max"),
            (
                "anthropic/claude-x",
                judge,
                "OPENROUTER ANTHROPIC",
                "OpenRouter",
                "anthropic/claude-x",
            ),
            ("anthropic/claude-x", judge, "", "OpenRouter", "anthropic/claude-x"),
            ("anthropic/claude-x", judge, "ANTHROPIC", "Anthropic", "claude-x"),
            ("claude-x", judge, "OPENROUTER", "Anthropic", "claude-x"),
        ] {
            let set = |name: &str| {
                keys.split(' ').any(|key| name == format!("{key}_API_KEY")).then(|| "k".into())
            };
            let route = Route::resolve(id, role, &set).unwrap();
            assert_eq!(
                (route.provider(), route.model.as_str()),
                (provider, model),
                "{id} with {keys}"
            );
        }
    }
}
