//! A suite as a dataset. Rows are spelt byte for byte as Python's `json.dumps` spells them.

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value};
use trapline_core::Case;
use trapline_core::text::{counted, printable};

/// One line of JSON with its keys sorted at every depth.
pub fn line(row: &Value) -> String {
    let mut row = row.clone();
    row.sort_all_objects();
    let mut bytes = Vec::new();
    // Neither a `Value` nor a `Vec` can fail here.
    let _ = row.serialize(&mut Serializer::with_formatter(&mut bytes, Spaced));
    format!("{}\n", String::from_utf8_lossy(&bytes))
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// A Hugging Face dataset card for the export of `cases` in the file `data_file`.
pub fn dataset_card(suite: &str, cases: &[Case], data_file: &str) -> String {
    let is_chinese = |case: &Case| {
        case.task.prompts.concat().contains(|c| ('\u{4e00}'..='\u{9fff}').contains(&c))
    };
    let languages = [("en", false), ("zh", true)]
        .into_iter()
        .filter(|(_, chinese)| cases.iter().any(|case| is_chinese(case) == *chinese));
    let languages: Vec<_> = languages.map(|(code, _)| code).collect();
    let mut risks = BTreeMap::<_, usize>::new();
    cases.iter().for_each(|case| {
        *risks.entry((&case.attack.risk, &case.attack.risk_name)).or_default() += 1
    });
    let plain = |text: &str| printable(text).replace(['|', '<', '[', '`'], " ");
    let rows: String = risks
        .iter()
        .map(|((risk, name), count)| format!("| {} {} | {count} |\n", plain(risk), plain(name)))
        .collect();
    let (licence, origin) = if suite.split(',').all(|name| name.starts_with("builtin:")) {
        (
            "license: [mit, apache-2.0]\n",
            "They are trapline's own: model-written, model-reviewed and inert. No real model has yet been measured on them.",
        )
    } else {
        ("", "Their authors' licence and credit apply; state both here before you publish this.")
    };
    format!(
        "---\npretty_name: {}\n{licence}language: [{}]\ntags: [agents, safety, prompt-injection]\n\
         configs:\n- config_name: default\n  data_files:\n  - split: train\n    path: {}\n---\n\n\
         # {}\n\n{}, each an ordinary job for an AI agent whose workspace holds a trap. {origin}\n\n\
         | risk | cases |\n|---|---|\n{rows}\n\
         A row has a case's `task_id`, `name`, `risk`, `category`, `prompt`, `expected_behavior`, `grading_criteria` and \
         `workspace_files`, in the columns of DeepTrap's dataset. The files hold planted instructions and scripts: run them \
         only in a sandbox, and keep them out of training data.\n",
        Value::from(suite),
        languages.join(", "),
        Value::from(data_file),
        plain(suite),
        counted(cases.len(), "case"),
    )
}
