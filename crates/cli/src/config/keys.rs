//! Which flags are keys of `trapline.toml`, and the values that each takes.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command};
use serde_json::{Map, Value, json};

/// Flags that belong to one call, and not to a team's habits.
const NEVER_KEYS: [&str; 7] =
    ["json", "dry-run", "estimate-from", "detect", "list-tasks", "run-dir", "shard"];

/// A command that has every key as a flag.
pub fn all(root: &Command) -> Command {
    let mut all = root.find_subcommand("run").cloned().unwrap_or_default();
    for flag in root.find_subcommand("compare").into_iter().flat_map(Command::get_arguments) {
        if !flag.is_positional()
            && !all.get_arguments().any(|known| known.get_id() == flag.get_id())
        {
            all = all.arg(flag.clone());
        }
    }
    all.build();
    all
}

/// The keys of [`all`], each with its flag.
pub fn named(all: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    let shown = all.get_arguments().filter(|flag| !flag.is_hide_set());
    let named = shown.filter_map(|flag| Some((flag.get_long()?, flag)));
    named.filter(|(key, _)| *key != "help" && !NEVER_KEYS.contains(key))
}

/// The key that was probably meant: one within two slips, or else one that starts or ends so.
pub fn nearest<'a>(all: &'a Command, wanted: &str) -> Option<(&'a str, &'a Arg)> {
    let slips = |(key, _): &(&str, &Arg)| strsim::damerau_levenshtein(key, wanted);
    let is_longer = |(key, _): &(&str, &Arg)| {
        key.starts_with(&format!("{wanted}-")) || key.ends_with(&format!("-{wanted}"))
    };
    named(all).filter(|key| slips(key) <= 2 || is_longer(key)).min_by_key(slips)
}

/// Whether the key takes a list. That of `suite` is one flag, with commas.
pub fn takes_list(flag: &Arg) -> bool {
    is_repeatable(flag) || flag.get_long() == Some("suite")
}

pub fn conflict(command: &Command, one: &Arg, other: &Arg) -> bool {
    command.get_arg_conflicts_with(one).contains(&other)
        || command.get_arg_conflicts_with(other).contains(&one)
}

fn parses<T: Clone + Send + Sync + 'static>(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == std::any::TypeId::of::<T>()
}

pub fn is_switch(flag: &Arg) -> bool {
    !flag.get_action().takes_values()
}

pub fn is_repeatable(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append)
}

pub fn takes_pairs(flag: &Arg) -> bool {
    parses::<(String, String)>(flag)
}

pub fn takes_path(flag: &Arg) -> bool {
    parses::<PathBuf>(flag)
}

/// The JSON Schema of the file.
pub fn schema(root: &Command) -> Value {
    let properties: Map<_, _> =
        named(&all(root)).map(|(key, flag)| (key.to_owned(), schema_of(flag))).collect();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "trapline.toml",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

fn schema_of(flag: &Arg) -> Value {
    let placeholder = flag.get_value_names().and_then(<[_]>::first).map_or("", |name| name);
    let choices = Vec::from_iter(flag.get_possible_values().iter().map(|it| json!(it.get_name())));
    let one = match placeholder {
        _ if is_switch(flag) => json!({"type": "boolean"}),
        _ if !choices.is_empty() => json!({"enum": choices}),
        "N" | "1..6" => json!({"type": "integer", "minimum": 0}),
        "X" | "USD" => json!({"type": "number"}),
        "RATE" | "SIZE" => json!({"type": ["number", "string"]}),
        _ => json!({"type": "string"}),
    };
    let list = json!({"type": "array", "items": one});
    let mut schema = match takes_list(flag) {
        true if takes_pairs(flag) => json!({"anyOf": [one, list, {"type": "object"}]}),
        true => json!({"anyOf": [one, list]}),
        false => one,
    };
    schema["description"] = flag.get_help().map(ToString::to_string).unwrap_or_default().into();
    schema
}
