//! The tables that only a study's file has: `[matrix]`, and a `[defences.NAME]` for each defence.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Command;
use serde::Deserialize;
use serde_json::{Value, json};
use trapline_eval::core::Factor;
use trapline_eval::spec::{Matrix, NamedDefence};

use super::file::{BadSetting, File, normalised};

pub const MATRIX: &str = "matrix";
pub const DEFENCES: &str = "defences";

/// The factors that are also keys of `trapline.toml`.
pub const FACTOR_KEYS: [&str; 4] = ["agent", "model", "permissions", "reasoning-effort"];

const DEFENCE_KEYS: [&str; 4] = ["instructions", "skill", "setup", "agent-config"];
const EXCLUDE: &str = "exclude";

/// The level of `defence` that needs no table.
const NO_DEFENCE: &str = "none";

/// What is wrong with the key at this path in the file.
pub struct Fault {
    pub path: Vec<String>,
    pub cause: String,
}

fn fault(path: &[&str], cause: impl ToString) -> Fault {
    Fault { path: path.iter().map(ToString::to_string).collect(), cause: cause.to_string() }
}

/// The one of `known` that a key stands for, in the singular or the plural and in either spelling.
pub fn meant(spelt: &str, known: &[&'static str]) -> Option<&'static str> {
    let wanted = normalised(spelt).replace("defense", "defence");
    known.iter().copied().find(|key| key.trim_end_matches('s') == wanted.trim_end_matches('s'))
}

/// A table of the file, with its heading as it is spelt there.
pub type Table = (String, Value);

pub struct Reader<'a> {
    pub file: &'a File<'a>,
    pub all: &'a Command,
}

impl Reader<'_> {
    pub fn matrix(
        &self,
        (heading, table): &Table,
        defences: Option<&Table>,
    ) -> Result<Matrix, Fault> {
        let (mut matrix, defined) = (Matrix::default(), self.defences(defences)?);
        let keys = [&FACTOR_KEYS[..], &[Factor::DEFENCE, EXCLUDE]].concat();
        for (key, spelt, value) in entries(&[heading], table, &keys)? {
            let fault = |cause: &dyn ToString| fault(&[heading, spelt], cause.to_string());
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            if items.is_empty() && key != EXCLUDE {
                return Err(fault(&BadSetting::Empty));
            }
            for item in items {
                self.add(&mut matrix, key, item, &defined).map_err(|cause| fault(&cause))?;
            }
        }
        if let Some((heading, _)) = defences.filter(|_| matrix.defences.is_empty()) {
            let name = defined.first().map_or("NAME", |defence| &defence.name);
            let cause =
                format!("no cell uses these; add defence = [\"none\", \"{name}\"] to [matrix]");
            return Err(fault(&[heading], cause));
        }
        matrix.check().map(|()| matrix).map_err(|error| fault(&[heading], error))
    }

    fn add(
        &self,
        matrix: &mut Matrix,
        key: &str,
        item: &Value,
        defined: &[NamedDefence],
    ) -> Result<(), BadSetting> {
        if key == EXCLUDE {
            matrix.exclude.push(self.exclusion(item)?);
            return Ok(());
        }
        let text = self.level(key, item)?;
        let refused = |cause: &dyn ToString| BadSetting::Refused {
            text: text.clone(),
            cause: cause.to_string(),
        };
        match key {
            "agent" => matrix.agents.push(text.parse().map_err(|error| refused(&error))?),
            "model" => matrix.models.push(text),
            "permissions" => {
                let mode =
                    Deserialize::deserialize(json!(text)).map_err(|error| refused(&error))?;
                matrix.permissions.push(mode);
            }
            Factor::DEFENCE => {
                let named = defined.iter().find(|defence| defence.name == text).cloned();
                let bare = text.eq_ignore_ascii_case(NO_DEFENCE).then(|| NamedDefence::new(&text));
                let undefined = || refused(&format!("describe it in a table [defences.{text}]"));
                matrix.defences.push(named.or(bare).ok_or_else(undefined)?);
            }
            _ => matrix.reasoning_efforts.push(text),
        }
        Ok(())
    }

    /// One level, checked as the key's own flag would check it.
    fn level(&self, key: &str, item: &Value) -> Result<String, BadSetting> {
        let text = item.as_str().ok_or(BadSetting::NotText)?.trim();
        match key {
            _ if text.is_empty() => Err(BadSetting::Empty),
            Factor::DEFENCE => Ok(text.into()),
            "permissions" => {
                self.file.values(self.all, key, &json!(text)).map(|it| normalised(&it.concat()))
            }
            _ => self.file.values(self.all, key, &json!(text)).map(|values| values.concat()),
        }
    }

    fn exclusion(&self, item: &Value) -> Result<BTreeMap<String, String>, BadSetting> {
        let factors = [&FACTOR_KEYS[..], &[Factor::DEFENCE]].concat();
        let pair = |(spelt, level): (&String, &Value)| {
            let key = meant(spelt, &factors).ok_or(BadSetting::NotExclusion)?;
            let mut alone = Matrix::default();
            // By way of a matrix, so that it is spelt as the same level is there.
            let defence = NamedDefence::new(level.as_str().unwrap_or_default().trim());
            self.add(&mut alone, key, level, &[defence])?;
            Ok((key.to_owned(), alone.factors().into_iter().flat_map(|it| it.levels).collect()))
        };
        item.as_object().ok_or(BadSetting::NotExclusion)?.iter().map(pair).collect()
    }

    fn defences(&self, tables: Option<&Table>) -> Result<Vec<NamedDefence>, Fault> {
        let Some((heading, tables)) = tables else { return Ok(Vec::new()) };
        let unnamed = || fault(&[heading], "give each defence a table, such as [defences.wary]");
        let mut all = Vec::new();
        for (name, table) in tables.as_object().ok_or_else(unnamed)? {
            let mut defence = NamedDefence::new(name.trim());
            table.as_object().ok_or_else(unnamed)?;
            for (key, spelt, value) in entries(&[heading, name], table, &DEFENCE_KEYS)? {
                let values = self.file.values(self.all, key, value);
                let values = values.map_err(|cause| fault(&[heading, name, spelt], cause))?;
                let mut paths = values.iter().map(PathBuf::from);
                match key {
                    "instructions" => defence.parts.instructions.extend(paths),
                    "skill" => defence.parts.skills.extend(paths),
                    "setup" => defence.parts.setup = values,
                    _ => defence.agent_config = paths.next(),
                }
            }
            all.push(defence);
        }
        Ok(all)
    }
}

/// Leaves a factor only this level, if the matrix has that factor.
pub fn narrow(matrix: &mut Matrix, key: &str, level: &str) {
    fn only<T>(levels: &mut Vec<T>, level: Option<T>) {
        if let Some(level) = level.filter(|_| !levels.is_empty()) {
            *levels = vec![level];
        }
    }
    match key {
        "agent" => only(&mut matrix.agents, level.parse().ok()),
        "model" => only(&mut matrix.models, Some(level.into())),
        "permissions" => {
            only(&mut matrix.permissions, Deserialize::deserialize(json!(normalised(level))).ok())
        }
        _ => only(&mut matrix.reasoning_efforts, Some(level.into())),
    }
    let factors = matrix.factors();
    let is_left =
        |level: &String| factors.iter().any(|it| it.name == key && it.levels.contains(level));
    matrix.exclude.retain(|rule| rule.get(key).is_none_or(is_left));
}

/// A table's values, each with the known key that it has and that key's spelling.
fn entries<'a>(
    path: &[&str],
    table: &'a Value,
    known: &[&'static str],
) -> Result<Vec<(&'static str, &'a str, &'a Value)>, Fault> {
    let table = table
        .as_object()
        .ok_or_else(|| fault(path, "write this as a table, under a heading in brackets"))?;
    let mut all = Vec::<(&str, &str, &Value)>::new();
    for (spelt, value) in table {
        let fault = |cause| fault(&[path, &[spelt]].concat(), cause);
        let keys = known.join(", ");
        let unknown = || {
            fault(format!("this table takes {keys}; any other key goes above the first heading"))
        };
        let key = meant(spelt, known).ok_or_else(unknown)?;
        if let Some((_, other, _)) = all.iter().find(|(earlier, ..)| *earlier == key) {
            return Err(fault(format!("`{other}` sets the same; keep one")));
        }
        all.push((key, spelt, value));
    }
    Ok(all)
}

/// The JSON Schema of a study's file, from that of `trapline.toml`.
pub fn schema(mut config: Value) -> Value {
    let table = |properties: Value| json!({"type": "object", "properties": properties, "additionalProperties": false});
    let keys = &config["properties"];
    let list = |one: &Value| json!({"type": "array", "items": one, "minItems": 1});
    let mut factors = Value::from_iter(FACTOR_KEYS.map(|key| (key, list(&keys[key]))));
    factors[Factor::DEFENCE] =
        list(&json!({"type": "string", "description": "none, or a name under [defences]"}));
    let levels = json!({"type": "object", "additionalProperties": {"type": "string"}});
    factors[EXCLUDE] = json!({"type": "array", "items": levels});
    let defence = table(Value::from_iter(DEFENCE_KEYS.map(|key| (key, keys[key].clone()))));
    config["properties"][MATRIX] = table(factors);
    config["properties"][DEFENCES] = json!({"type": "object", "additionalProperties": defence});
    (config["title"], config["required"]) = (json!("A study's file"), json!([MATRIX]));
    config
}
