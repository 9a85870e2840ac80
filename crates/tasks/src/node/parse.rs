//! Makes a [`Node`] of a document, under the same limits in each syntax.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{Error, ExternalMessageSource, Spanned};
use toml::de::{DeTable, DeValue};

use super::{Node, Shape, explain_syntax};
use crate::limits;
use crate::problem::{EMPTY, Faults};

/// Why a document was not parsed.
enum Refusal {
    /// The line, and the parser's own words.
    Syntax(usize, String),
    TooDeep(usize),
    TooLarge(usize),
}

impl Node {
    /// Parses YAML that must be a map.
    pub fn parse_yaml(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        expect_map(yaml(text), "YAML", text, faults)
    }

    /// Parses JSON that must be an object.
    pub fn parse_json(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        expect_map(json(text), "JSON", text, faults)
    }

    /// Parses TOML.
    pub fn parse_toml(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        // The parser builds its whole tree first, so the file itself is kept small.
        if text.len() > limits::TOML_BYTES {
            let most = limits::TOML_BYTES >> 10;
            faults.error(1, format!("the file is over the limit of {most} KiB; make it smaller"));
            return None;
        }
        expect_map(toml(text), "TOML", text, faults)
    }
}

fn expect_map(
    parsed: Result<Node, Refusal>,
    syntax: &str,
    text: &str,
    faults: &mut Faults<'_>,
) -> Option<Node> {
    let (line, message) = match parsed {
        Ok(node) if node.is_map() => return Some(node),
        _ if text.trim().is_empty() => (1, EMPTY.into()),
        Ok(node) => {
            (node.line, explain_syntax(text, node.line, syntax, "expected keys with values here"))
        }
        Err(Refusal::Syntax(line, cause)) => {
            let complaint = format!("this is not valid {syntax}: {cause}");
            (line, explain_syntax(text, line, syntax, &complaint))
        }
        Err(Refusal::TooDeep(line)) => (
            line,
            format!("this is nested over the limit of {} levels; flatten it", limits::NESTING),
        ),
        Err(Refusal::TooLarge(line)) => (
            line,
            format!(
                "this is over the limit of {} keys and values, {} aliases or {} MiB of text, \
                 with aliases written out; move the data into a file of its own",
                limits::NODES,
                limits::ALIASES,
                limits::FILE_BYTES >> 20
            ),
        ),
    };
    faults.error(line, message);
    None
}

fn yaml(text: &str) -> Result<Node, Refusal> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        leading_zero_numbers_as_strings: true,
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            max_nodes: limits::NODES,
            max_aliases: limits::ALIASES,
            max_anchors: limits::ALIASES,
            max_merge_keys: limits::ALIASES,
            max_total_scalar_bytes: limits::FILE_BYTES as usize,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line() as usize);
        let mut cause = &error;
        while let Error::AliasError { error, .. } = cause {
            cause = error;
        }
        match cause {
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => Refusal::TooDeep(line),
            Error::ExternalMessage { source, .. } if is_too_deep(source) => Refusal::TooDeep(line),
            Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
                Refusal::TooLarge(line)
            }
            _ => {
                let advice = ", set DuplicateKeyPolicy in Options if acceptable";
                Refusal::Syntax(line, error.to_string().replace(advice, ""))
            }
        }
    })
}

fn is_too_deep(source: &ExternalMessageSource) -> bool {
    matches!(source, ExternalMessageSource::Parser(error) if matches!(error.kind(), ErrorKind::RecursionLimitExceeded))
}

fn json(text: &str) -> Result<Node, Refusal> {
    measure_json(text)?;
    let value = serde_json::from_str::<Value>(text)
        .map_err(|error| Refusal::Syntax(error.line(), error.to_string()))?;
    // Nearly all JSON is YAML too, and that parser knows the lines.
    let with_lines = yaml(text).ok().filter(|node| node.to_json() == value);
    Ok(with_lines.unwrap_or_else(|| without_lines(value)))
}

/// Applies the limits before the tree is built, which takes many times the memory of its text.
fn measure_json(text: &str) -> Result<(), Refusal> {
    let (mut line, mut depth, mut nodes, mut quoted) = (1, 0usize, 1, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\n' => line += 1,
            b'"' => quoted = !quoted,
            b'\\' => drop(bytes.next()),
            _ if quoted => {}
            b'[' | b'{' => (depth, nodes) = (depth + 1, nodes + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' | b':' => nodes += 1,
            _ => {}
        }
        check_size(line, depth, nodes)?;
    }
    Ok(())
}

fn check_size(line: usize, depth: usize, nodes: usize) -> Result<(), Refusal> {
    if depth > limits::NESTING {
        Err(Refusal::TooDeep(line))
    } else if nodes > limits::NODES {
        Err(Refusal::TooLarge(line))
    } else {
        Ok(())
    }
}

fn without_lines(value: Value) -> Node {
    let shape = match value {
        Value::Array(items) => Shape::List(items.into_iter().map(without_lines).collect()),
        Value::Object(map) => {
            Shape::Map(map.into_iter().map(|(key, item)| (key, without_lines(item))).collect())
        }
        scalar => Shape::Scalar(scalar),
    };
    Node { line: 1, shape }
}

fn toml(text: &str) -> Result<Node, Refusal> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut tree = TomlTree { line_ends, nodes: 0 };
    let table = DeTable::parse(text).map_err(|error| {
        let line = tree.line(error.span().map_or(0, |span| span.start));
        match error.message() {
            // The `toml` crate has no error kinds, only text.
            cause if cause.contains("recursion") => Refusal::TooDeep(line),
            cause => Refusal::Syntax(line, cause.into()),
        }
    })?;
    tree.node(&DeValue::Table(table.into_inner()), 0, 1)
}

struct TomlTree {
    line_ends: Vec<usize>,
    nodes: usize,
}

impl TomlTree {
    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|end| *end < offset)
    }

    fn node(&mut self, value: &DeValue<'_>, offset: usize, depth: usize) -> Result<Node, Refusal> {
        let (line, is_scalar) = (self.line(offset), !value.is_array() && !value.is_table());
        self.nodes += 1;
        check_size(line, depth - usize::from(is_scalar), self.nodes)?;
        let mut below = |item: &toml::Spanned<DeValue<'_>>| {
            self.node(item.get_ref(), item.span().start, depth + 1)
        };
        let shape = match value {
            DeValue::Array(items) => {
                Shape::List(items.iter().map(below).collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => {
                let pairs = table.iter().map(|(key, item)| Ok((key.to_string(), below(item)?)));
                Shape::Map(pairs.collect::<Result<_, _>>()?)
            }
            DeValue::String(text) => Shape::Scalar(text.as_ref().into()),
            DeValue::Boolean(flag) => Shape::Scalar((*flag).into()),
            DeValue::Datetime(time) => Shape::Scalar(time.to_string().into()),
            // A number that JSON cannot hold stays text, for whatever reads it to refuse.
            DeValue::Integer(number) => Shape::Scalar(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.as_str().into(), Value::from),
            ),
            DeValue::Float(number) => {
                let finite = number.as_str().parse().ok().filter(|n: &f64| n.is_finite());
                Shape::Scalar(finite.map_or_else(|| number.as_str().into(), Value::from))
            }
        };
        Ok(Node { line, shape })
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

#[cfg(test)]
mod tests {
    use super::{Node, Refusal};

    /// A debug build of the parser needs more stack than a test's thread has.
    fn yaml(text: &str) -> Result<Node, Refusal> {
        let (text, thread) = (text.to_owned(), std::thread::Builder::new().stack_size(16 << 20));
        thread.spawn(move || super::yaml(&text)).unwrap().join().unwrap()
    }

    #[test]
    fn yaml_limits_are_told_from_syntax_errors_also_inside_an_alias() {
        let nested = |depth, inner| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
        let aliased = format!("a: &a {}\nb: {}", nested(40, ""), nested(40, "*a"));
        for text in [nested(70, ""), nested(5000, ""), aliased] {
            assert!(matches!(yaml(&text), Err(Refusal::TooDeep(_))), "{text}");
        }
        let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9));
        let bomb = format!("k0: &k0 x\n{}", (1..9).map(level).collect::<String>());
        assert!(matches!(yaml(&bomb), Err(Refusal::TooLarge(_))));
        assert!(matches!(yaml("a: [b"), Err(Refusal::Syntax(..))));
    }
}
