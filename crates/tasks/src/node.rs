//! YAML and JSON as a tree that remembers its lines, so that every fault can name one.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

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
    /// Parses a document that must be a map.
    pub fn parse_yaml(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        let options = serde_saphyr::options! {
            with_snippet: false,
            leading_zero_numbers_as_strings: true,
        };
        let parsed = serde_saphyr::from_str_with_options::<Self>(text, options).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line() as usize);
            faults.error(
                line,
                format!(
                    "this is not valid YAML: {}",
                    error
                        .to_string()
                        .replace(", set DuplicateKeyPolicy in Options if acceptable", "")
                ),
            );
        });
        parsed.ok()?.into_map(faults)
    }

    /// Parses a document that must be an object.
    pub fn parse_json(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        let value = serde_json::from_str::<Value>(text).map_err(|error| {
            faults.error(error.line(), format!("this is not valid JSON: {error}"))
        });
        let value = value.ok()?;
        // Nearly all JSON is YAML too, and that parser knows the lines.
        let with_lines = serde_saphyr::from_str::<Self>(text).ok();
        let node = with_lines.filter(|node| node.to_json() == value);
        node.unwrap_or_else(|| Self::from_json(value)).into_map(faults)
    }

    fn into_map(self, faults: &mut Faults<'_>) -> Option<Self> {
        if !self.is_map() {
            faults.error(self.line, "expected keys with values here");
        }
        self.is_map().then_some(self)
    }

    fn from_json(value: Value) -> Self {
        let shape = match value {
            Value::Array(items) => Shape::List(items.into_iter().map(Self::from_json).collect()),
            Value::Object(map) => Shape::Map(
                map.into_iter().map(|(key, item)| (key, Self::from_json(item))).collect(),
            ),
            scalar => Shape::Scalar(scalar),
        };
        Self { line: 1, shape }
    }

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

    /// The items under a key; a lone item may stand without a list.
    pub fn list(&self, key: &str) -> &[Self] {
        match self.get(key) {
            Some(Self { shape: Shape::List(items), .. }) => items,
            Some(item) => std::slice::from_ref(item),
            None => &[],
        }
    }

    pub fn texts(&self, key: &str, faults: &mut Faults<'_>) -> Vec<String> {
        self.list(key).iter().filter_map(|item| item.expect_text(key, faults)).collect()
    }

    /// Makes a fault of every key that is not known, and of a value that is no map.
    pub fn allow_only(&self, known: &[&str], faults: &mut Faults<'_>) {
        if !self.is_map() {
            faults.error(self.line, format!("expected keys here, out of: {}", known.join(", ")));
        }
        for (key, node) in self.unknown_keys(known) {
            let hint = match nearest(key, known.iter().copied()) {
                Some((name, likeness)) if likeness > 0.6 => format!("did you mean `{name}`?"),
                _ => format!("the keys here are {}", known.join(", ")),
            };
            faults.error(node.line, format!("unknown key `{key}`; {hint}"));
        }
    }

    /// Warns of keys that look like slips for known ones. Other tools may add keys of their own.
    pub fn warn_of_slips(&self, known: &[&str], faults: &mut Faults<'_>) {
        for (key, node) in self.unknown_keys(known) {
            if let Some((name, 0.7..)) = nearest(key, known.iter().copied()) {
                faults.warning(node.line, format!("`{key}` is ignored; did you mean `{name}`?"));
            }
        }
    }

    fn unknown_keys(&self, known: &[&str]) -> impl Iterator<Item = &(String, Self)> {
        let is_known = |key: &str| known.iter().any(|name| name.eq_ignore_ascii_case(key.trim()));
        self.pairs().iter().filter(move |(key, _)| !is_known(key))
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<Shape>::deserialize(deserializer)?;
        Ok(Self { line: spanned.referenced.line() as usize, shape: spanned.value })
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor)
    }
}

struct ShapeVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Shape, E> {
            Ok(Shape::Scalar(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text, a number, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Scalar(Value::Null))
    }

    fn visit_none<E>(self) -> Result<Shape, E> {
        Ok(Shape::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Shape, A::Error> {
        let pairs = std::iter::from_fn(|| pairs.next_entry().transpose());
        pairs.collect::<Result<_, _>>().map(Shape::Map)
    }
}
