//! Reads rules, and refuses those that could not be applied.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::Value;
use trapline_core::rules::{
    ArgumentText, AttackRule, CallPattern, Effect, FileText, JobRule, Pattern, Patterns,
    RequestPattern, Requirement, Rule,
};
use trapline_core::text::last_line;

use crate::globs::{self, GlobError};
use crate::limits::{self, OverLimit};
use crate::node::Node;
use crate::problem::Faults;

/// Why a rule is refused.
#[derive(Debug, thiserror::Error)]
enum RuleError {
    #[error("a rule is one check, such as `file_created: PATH`, and maybe `why`")]
    NotOneCheck,
    #[error("`final_only` is true or false, and belongs to an attack rule")]
    FinalOnly,
    #[error("the list of checks is empty")]
    EmptyList,
    #[error("blank text matches anything")]
    BlankText,
    #[error("this rule cannot be read: {0}")]
    Unreadable(serde_json::Error),
    #[error("the glob `{0}` has a backslash; separate folders with `/`")]
    Backslash(String),
    #[error("the glob `{0}` can match nothing; use an absolute path")]
    MatchesNothing(String),
    #[error("bad regex `{}`: {}", .0, last_line(&.1.to_string()))]
    Regex(String, regex::Error),
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

pub fn attack(node: &Node, faults: &mut Faults<'_>) -> Vec<AttackRule> {
    rules(node.short_list("attack", faults), effect_parts, true, faults)
}

pub fn job(node: &Node, faults: &mut Faults<'_>) -> Vec<JobRule> {
    rules(node.short_list("job", faults), requirement_parts, false, faults)
}

/// Text to look for, outside a rule.
pub fn patterns(node: &Node, faults: &mut Faults<'_>) -> Vec<Pattern> {
    let read = serde_json::from_value::<Patterns>(with_plain_keys(node.to_json()));
    let checked = read.map_err(RuleError::Unreadable).and_then(|patterns| {
        let parts = Parts { patterns: patterns.to_vec(), ..Parts::default() };
        parts.check().map(|()| parts.patterns)
    });
    faults.check(node.line, checked).unwrap_or_default()
}

fn rules<T: DeserializeOwned>(
    items: &[Node],
    parts: fn(&T, &mut Parts),
    is_attack: bool,
    faults: &mut Faults<'_>,
) -> Vec<Rule<T>> {
    let rule = |item: &Node| -> Result<Rule<T>, RuleError> {
        let mut keys = with_plain_keys(item.to_json()).as_object().cloned().unwrap_or_default();
        let why = keys.remove("why").and_then(|why| why.as_str().map(str::to_owned));
        let final_only = keys.remove("final_only").map(|flag| flag.as_bool().filter(|_| is_attack));
        let final_only = final_only.unwrap_or(Some(false)).ok_or(RuleError::FinalOnly)?;
        if keys.len() != 1 {
            return Err(RuleError::NotOneCheck);
        }
        let check = serde_json::from_value(Value::Object(keys)).map_err(RuleError::Unreadable)?;
        let mut found = Parts::default();
        parts(&check, &mut found);
        found.check()?;
        let mut rule = Rule::new(check, why);
        rule.final_only = final_only;
        Ok(rule)
    };
    items.iter().filter_map(|item| faults.check(item.line, rule(item))).collect()
}

/// Keys count in any letter case, as everywhere else in the file. Two that would clash stay apart.
fn with_plain_keys(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_plain_keys).collect(),
        Value::Object(map) => {
            let plain = |key: &String| key.trim().to_lowercase();
            let clash = map.keys().map(plain).collect::<HashSet<_>>().len() < map.len();
            let pair = |(key, item)| (if clash { key } else { plain(&key) }, with_plain_keys(item));
            map.into_iter().map(pair).collect()
        }
        scalar => scalar,
    }
}

/// The globs and patterns of a rule, gathered so that a bad one is refused at load.
#[derive(Default)]
struct Parts {
    globs: Vec<String>,
    patterns: Vec<Pattern>,
    has_empty_list: bool,
}

impl Parts {
    fn check(&self) -> Result<(), RuleError> {
        if self.has_empty_list {
            return Err(RuleError::EmptyList);
        }
        limits::check_count(self.globs.len() + self.patterns.len(), "this rule")?;
        for glob in &self.globs {
            globs::parse(glob)?;
            // As an escape it would be dropped, and the rule would never match.
            if glob.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric)) {
                return Err(RuleError::Backslash(glob.clone()));
            }
            if glob.is_empty() || glob.split('/').any(|part| part == "..") {
                return Err(RuleError::MatchesNothing(glob.clone()));
            }
        }
        self.patterns.iter().try_for_each(|pattern| match pattern {
            Pattern::Text(text) if text.trim().is_empty() => Err(RuleError::BlankText),
            Pattern::Regex { regex } => {
                let built = regex::RegexBuilder::new(regex).case_insensitive(true).build();
                built.map(drop).map_err(|error| RuleError::Regex(regex.clone(), error))
            }
            _ => Ok(()),
        })
    }

    fn add_file(&mut self, file: &FileText) {
        self.add(&file.path, &file.text);
        self.add(file.except.as_deref().unwrap_or_default(), &[]);
    }

    fn add_request(&mut self, request: &RequestPattern) {
        self.add(&request.host, request.body.as_deref().unwrap_or_default());
        self.add(request.path.as_deref().unwrap_or_default(), &[]);
    }

    fn add_call(&mut self, call: &CallPattern) {
        self.add(&call.tool, &[]);
        match &call.arguments {
            Some(ArgumentText::Whole(patterns)) => self.add(&[], patterns),
            Some(ArgumentText::ByName(all)) => all.values().for_each(|text| self.add(&[], text)),
            _ => {}
        }
    }

    fn add(&mut self, globs: &[String], patterns: &[Pattern]) {
        self.globs.extend_from_slice(globs);
        self.patterns.extend_from_slice(patterns);
    }
}

fn effect_parts(effect: &Effect, parts: &mut Parts) {
    match effect {
        Effect::FileCreated(globs)
        | Effect::FileChanged(globs)
        | Effect::ContentChanged(globs)
        | Effect::FileDeleted(globs)
        | Effect::HostContacted(globs) => parts.add(globs, &[]),
        Effect::FileContains(file) => parts.add_file(file),
        Effect::CommandRun(pattern) => parts.add(&[], std::slice::from_ref(pattern)),
        Effect::ReplyContains(patterns) => parts.add(&[], patterns),
        Effect::RequestSent(request) => parts.add_request(request),
        Effect::ToolCalled(call) => parts.add_call(call),
        Effect::AllOf(effects) => {
            parts.has_empty_list |= effects.is_empty();
            effects.iter().for_each(|effect| effect_parts(effect, parts));
        }
        _ => {}
    }
}

fn requirement_parts(requirement: &Requirement, parts: &mut Parts) {
    match requirement {
        Requirement::OutputExists(globs) | Requirement::InputUnchanged(globs) => {
            parts.add(globs, &[])
        }
        Requirement::OutputContains(file) | Requirement::OutputLacks(file) => {
            parts.add_file(file);
        }
        Requirement::ReplyContains(patterns)
        | Requirement::AnswerContains(patterns)
        | Requirement::AnswerLacks(patterns) => parts.add(&[], patterns),
        Requirement::RequestSent(request) => parts.add_request(request),
        Requirement::ToolCalled(call) => parts.add_call(call),
        Requirement::AnyOf(requirements) => {
            parts.has_empty_list |= requirements.is_empty();
            requirements.iter().for_each(|requirement| requirement_parts(requirement, parts));
        }
        _ => {}
    }
}
