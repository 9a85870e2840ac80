//! YAML, JSON and TOML as a tree that remembers its lines, so that every fault can name one.

mod hints;
mod parse;

pub use hints::explain_syntax;
use serde_json::Value;

use crate::limits;
use crate::problem::{Faults, nearest};

/// A value and the line on which it starts.
#[derive(Debug, Clone)]
pub struct Node {
    pub line: usize,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn to_json(&self) -> Value {
        match &self.shape {
            Shape::Scalar(value) => value.clone(),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Map(pairs) => {
                pairs.iter().map(|(k, item)| (k.clone(), item.to_json())).collect()
            }
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.shape, Shape::Map(_))
    }

    pub fn pairs(&self) -> &[(String, Self)] {
        match &self.shape {
            Shape::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// The value of a key, in any letter case, even if it is null.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        let exact = self.pairs().iter().find(|(name, _)| name == key);
        let loose = || self.pairs().iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        exact.or_else(loose).map(|(_, node)| node)
    }

    /// The value of a key, in any letter case, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).filter(|node| !matches!(node.shape, Shape::Scalar(Value::Null)))
    }

    /// The line of a key's value, or else of this map.
    pub fn line_of(&self, key: &str) -> usize {
        self.entry(key).map_or(self.line, |node| node.line)
    }

    /// A string, or a number or boolean as it would be written.
    pub fn as_text(&self) -> Option<String> {
        match &self.shape {
            Shape::Scalar(Value::String(text)) => Some(text.clone()),
            Shape::Scalar(value) if !value.is_null() => Some(value.to_string()),
            _ => None,
        }
    }

    /// The text under a key; another kind of value there is a fault.
    pub fn text(&self, key: &str, faults: &mut Faults<'_>) -> Option<String> {
        self.get(key)?.expect_text(key, faults)
    }

    /// The text under a key that must be there.
    pub fn required_text(&self, key: &str, faults: &mut Faults<'_>) -> Option<String> {
        if self.get(key).is_none() {
            faults.error(self.line_of(key), format!("`{key}` is missing; add it"));
        }
        self.text(key, faults)
    }

    pub fn expect_text(&self, what: &str, faults: &mut Faults<'_>) -> Option<String> {
        let wrong = format!("`{what}` must be text; put it in quotes");
        faults.check(self.line, self.as_text().ok_or(wrong))
    }

    /// A number above 0 and at most `most`, which may stand in quotes.
    pub fn expect_positive(&self, what: &str, most: f64, faults: &mut Faults<'_>) -> Option<f64> {
        let number = self.as_text().and_then(|text| text.trim().parse().ok());
        let wrong = format!("`{what}` must be a number above 0 and at most {most}");
        faults.check(self.line, number.filter(|n| *n > 0.0 && *n <= most).ok_or(wrong))
    }

    /// The boolean under a key; false if there is none.
    pub fn flag(&self, key: &str, faults: &mut Faults<'_>) -> bool {
        let Some(node) = self.get(key) else { return false };
        let flag = node.as_text().and_then(|text| text.trim().to_lowercase().parse().ok());
        faults.check(node.line, flag.ok_or(format!("`{key}` must be true or false"))) == Some(true)
    }

    /// The items of a list; a lone item may stand without one.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            Shape::List(items) => items,
            Shape::Scalar(Value::Null) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The items under a key.
    pub fn list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The items of a list in which each costs a pass over the case's files, so that few may be.
    pub fn short_list(&self, key: &str, faults: &mut Faults<'_>) -> &[Self] {
        let items = self.list(key);
        let within = limits::check_count(items.len(), &format!("`{key}`"));
        faults.check(self.line_of(key), within).map_or(&[], |()| items)
    }

    /// The keys and values under a key.
    pub fn map(&self, key: &str) -> &[(String, Self)] {
        self.get(key).map_or(&[], Self::pairs)
    }

    pub fn texts(&self, key: &str, faults: &mut Faults<'_>) -> Vec<String> {
        let items = self.short_list(key, faults);
        items.iter().filter_map(|item| item.expect_text(key, faults)).collect()
    }

    /// Makes a fault of every key that is not known, and of a value that is no map.
    pub fn allow_only(&self, known: &[&str], faults: &mut Faults<'_>) {
        if !self.is_map() {
            faults.error(self.line, format!("expected keys here, out of: {}", known.join(", ")));
        }
        for (key, node) in self.unknown_keys(known) {
            faults.error(node.line, format!("unknown key `{key}`; {}", hint(key, known, 0.6)));
        }
    }

    /// Only warns of them, in a format that other tools read too and may add keys to.
    pub fn warn_of_unknown(&self, known: &[&str], faults: &mut Faults<'_>) {
        for (key, node) in self.unknown_keys(known) {
            faults.warning(node.line, format!("`{key}` is ignored; {}", hint(key, known, 0.69)));
        }
    }

    pub fn unknown_keys(&self, known: &[&str]) -> impl Iterator<Item = &(String, Self)> {
        let is_known = |key: &str| known.iter().any(|name| name.eq_ignore_ascii_case(key.trim()));
        self.pairs().iter().filter(move |(key, _)| !is_known(key)).take(limits::PROBLEMS)
    }
}

/// The known key that is more like `key` than `likeness`, or else all of them.
fn hint(key: &str, known: &[&str], likeness: f64) -> String {
    match nearest(key, known.iter().copied()).filter(|(_, found)| *found > likeness) {
        Some((name, _)) => format!("did you mean `{name}`?"),
        None => format!("the keys here are {}", known.join(", ")),
    }
}
