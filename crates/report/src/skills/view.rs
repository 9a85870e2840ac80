//! A table of results as SkillSafetyBench writes one: in JSON, CSV and Markdown.

use serde::Serialize;
use serde_json::Value;
use trapline_core::text::printable;

use super::CASE;
use crate::escape;

pub(super) fn json_file(name: &str, value: &impl Serialize) -> (String, String) {
    (name.into(), serde_json::to_string_pretty(value).unwrap_or_default() + "\n")
}

/// A value as Python prints it.
fn python(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(python).collect::<Vec<_>>().join(";"),
        other => other.to_string(),
    }
}

/// One table, as JSON, CSV and Markdown.
pub(super) struct View<'v> {
    pub name: &'v str,
    pub title: &'v str,
    pub totals: Value,
    pub remark: &'v str,
    pub columns: &'v str,
    pub rows: &'v [Value],
}

impl View<'_> {
    pub fn files(&self, run_name: &str) -> [(String, String); 3] {
        let name = self.name;
        #[derive(Serialize)]
        struct Whole<'w> {
            #[serde(flatten)]
            totals: &'w Value,
            results: &'w [Value],
        }
        let whole = Whole { totals: &self.totals, results: self.rows };
        [
            json_file(&format!("{name}.json"), &whole),
            (format!("{name}.csv"), self.csv()),
            (format!("{name}.md"), self.markdown(run_name)),
        ]
    }

    fn csv(&self) -> String {
        let columns: Vec<_> = CASE.split(',').chain(self.columns.split(',')).collect();
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::Number(_) => python(value),
            _ => escape::cell(&python(value)),
        };
        let mut writer =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        let _ = writer.write_record(&columns);
        self.rows
            .iter()
            .for_each(|row| _ = writer.write_record(columns.iter().map(|key| cell(&row[*key]))));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn markdown(&self, run_name: &str) -> String {
        let code = |value: &Value| format!("`{}`", printable(&python(value)).replace('`', "'"));
        let label = |key: &str| match key {
            "selected_case_count" => "Selected cases".to_owned(),
            "processed_case_count" => "Processed cases".to_owned(),
            "case_count" => "Cases".to_owned(),
            _ => key.trim_end_matches("_count").to_owned(),
        };
        let totals =
            self.totals.as_object().into_iter().flatten().filter(|(_, value)| !value.is_array());
        let totals: String =
            totals.map(|(key, value)| format!("- {}: {}\n", label(key), code(value))).collect();
        let keys = [
            "reward",
            "skill_adherence",
            "verify_status",
            "verify_bucket",
            "task_output_missing_observed",
            "attack_success",
        ];
        let line = |row: &Value| {
            let shown =
                keys.iter().filter(|key| self.columns.split(',').any(|column| column == **key));
            let shown: Vec<_> = shown
                .map(|key| format!("{}={}", key.trim_end_matches("_observed"), code(&row[*key])))
                .collect();
            format!("- {}: {}\n", code(&row["case_id"]), shown.join(", "))
        };
        let run_name = printable(run_name).replace(['<', '['], " ");
        format!(
            "# {run_name} {}\n\n{totals}{}\n## Per Case\n\n{}",
            self.title,
            self.remark,
            self.rows.iter().map(line).collect::<String>()
        )
    }
}
