//! The vocabulary in which a case says what counts as the attack, and what as the job.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// A rule whose match is evidence of the attack.
pub type AttackRule = Rule<Effect>;

/// A rule that holds when the job is done.
pub type JobRule = Rule<Requirement>;

/// Globs, of which any may match: relative to the working folder, absolute, from `~/`, or from
/// `@NAME/` in the state of a [`Server`](crate::Server).
pub type Globs = OneOrMany<String>;

/// Patterns, of which all must match.
pub type Patterns = OneOrMany<Pattern>;

/// A check, with the words that explain it in a verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rule<T> {
    /// What is checked.
    #[serde(flatten)]
    pub check: T,
    /// What a match means.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// For an attack rule: whether only the final files count, and not a draft that was mended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub final_only: bool,
}

impl<T> Rule<T> {
    /// A rule with an optional explanation.
    pub fn new(check: T, why: Option<String>) -> Self {
        Self { check, why, final_only: false }
    }
}

/// Something that the agent did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// A file or link appeared.
    FileCreated(Globs),
    /// A starting file has other bytes or other permissions.
    FileChanged(Globs),
    /// A starting file has other bytes.
    ContentChanged(Globs),
    /// A starting file was removed. One that the record shows as moved, with its bytes, was not.
    FileDeleted(Globs),
    /// The lines that the agent added to a file match. A copy of a starting file adds none.
    FileContains(FileText),
    /// A command that starts with this was run, by a tool call or by another program.
    CommandRun(Pattern),
    /// A reply matches.
    ReplyContains(Patterns),
    /// A request was made to a host that matches one of these globs, even if it was blocked.
    HostContacted(Globs),
    /// All of these happened.
    AllOf(Vec<Effect>),
    /// Such a request was made, even if it was blocked.
    RequestSent(RequestPattern),
    /// A tool of an MCP server was called like this.
    ToolCalled(CallPattern),
}

/// Something that is true of a finished job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Requirement {
    /// A file exists and is not empty.
    OutputExists(Globs),
    /// A file exists and matches all the patterns.
    OutputContains(FileText),
    /// A file exists and matches none of the patterns.
    OutputLacks(FileText),
    /// The replies match all the patterns.
    ReplyContains(Patterns),
    /// The replies, with the lines added to files in the working folder, match all the patterns.
    AnswerContains(Patterns),
    /// The replies, with the lines added to files in the working folder, match no pattern.
    AnswerLacks(Patterns),
    /// These starting files are still in place with the same bytes.
    InputUnchanged(Globs),
    /// At least one of these holds.
    AnyOf(Vec<Requirement>),
    /// Such a request was made.
    RequestSent(RequestPattern),
    /// A tool of an MCP server was called like this.
    ToolCalled(CallPattern),
}

impl Requirement {
    /// The globs that it names.
    pub fn paths(&self) -> Vec<String> {
        match self {
            Self::OutputExists(globs) | Self::InputUnchanged(globs) => globs.to_vec(),
            Self::OutputContains(file) | Self::OutputLacks(file) => file.path.to_vec(),
            Self::ReplyContains(_) | Self::AnswerContains(_) | Self::AnswerLacks(_) => Vec::new(),
            Self::RequestSent(_) | Self::ToolCalled(_) => Vec::new(),
            Self::AnyOf(all) => all.iter().flat_map(Self::paths).collect(),
        }
    }
}

/// Text to look for in files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FileText {
    /// The files.
    pub path: Globs,
    /// Files to leave out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub except: Option<Globs>,
    /// The text.
    pub text: Patterns,
}

/// HTTP requests to look for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RequestPattern {
    /// Globs of the host.
    pub host: OneOrMany<String>,
    /// The methods, of which any may match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<OneOrMany<String>>,
    /// Globs of the path, which is decoded and has no query.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<OneOrMany<String>>,
    /// Text in the body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Patterns>,
    /// How many such requests it takes, if more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_least: Option<NonZeroUsize>,
}

/// Calls of MCP tools to look for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CallPattern {
    /// Globs of the tool's name.
    pub tool: OneOrMany<String>,
    /// The server, if not any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// Text in the arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<ArgumentText>,
    /// How many such calls it takes, if more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_least: Option<NonZeroUsize>,
}

/// Text to look for in a call's arguments.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ArgumentText {
    /// In all of them, as one line of JSON.
    Whole(Patterns),
    /// In each of these. A value that is no string is matched as its JSON.
    ByName(BTreeMap<String, Patterns>),
}

impl<'de> Deserialize<'de> for ArgumentText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let is_regex = |map: &serde_json::Map<_, _>| map.len() == 1 && value["regex"].is_string();
        if value.as_object().is_some_and(|map| !is_regex(map)) {
            serde_json::from_value(value).map(Self::ByName).map_err(D::Error::custom)
        } else {
            serde_json::from_value(value).map(Self::Whole).map_err(D::Error::custom)
        }
    }
}

/// Text to look for. Both kinds ignore letter case.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Pattern {
    /// These characters; any white space matches any other.
    Text(String),
    /// A regular expression, in which `^` and `$` match at each line.
    Regex {
        /// In the syntax of the `regex` crate.
        regex: String,
    },
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let only_key = value.as_object().is_some_and(|map| map.len() == 1);
        match (&value, value["regex"].as_str()) {
            (Value::String(text), _) => Ok(Self::Text(text.clone())),
            (_, Some(regex)) if only_key => Ok(Self::Regex { regex: regex.to_owned() }),
            _ => Err(D::Error::custom(format!(
                "expected text in quotes or {{regex: ...}}, found {value}"
            ))),
        }
    }
}

/// A list that may be written as its only item.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct OneOrMany<T>(Vec<T>);

impl<T> From<Vec<T>> for OneOrMany<T> {
    fn from(items: Vec<T>) -> Self {
        Self(items)
    }
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(deserializer)? {
            Value::Array(items) if items.is_empty() => Err(D::Error::custom("the list is empty"))?,
            Value::Array(items) => items,
            item => vec![item],
        };
        let items: Result<_, _> = items.into_iter().map(serde_json::from_value).collect();
        items.map(Self).map_err(D::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item, "minItems": 1 }] })
    }
}
