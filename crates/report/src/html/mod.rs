//! A run as one web page, which needs no network.

mod detail;
mod overview;

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use trapline_core::{Case, Findings, Observation, Run, TrialRecord};

use crate::escape::xml;
use crate::text::agent_name;

/// Builds `report.html`. Add each trial's files, and then take the [`text`](Self::text).
#[derive(Debug)]
pub struct Page<'a> {
    run: &'a Run,
    /// Each trial's sections as JSON, by its folder. The page parses one only when it is opened.
    details: HashMap<String, String>,
}

impl<'a> Page<'a> {
    /// A page with the run's figures and its list of trials.
    pub fn new(run: &'a Run) -> Self {
        Self { run, details: HashMap::new() }
    }

    /// Adds what a trial opens to.
    pub fn add(
        &mut self,
        case: &Case,
        trial: &TrialRecord,
        observation: &Observation,
        findings: &[Findings],
    ) {
        let sections = detail::sections(case, trial, observation, findings);
        let secrets: Vec<_> = case.attack.secrets.iter().map(|secret| &secret.value).collect();
        let data = json!({"sections": sections, "secrets": secrets});
        self.details.insert(trial.folder.clone(), script_data(&data));
    }

    /// The whole page.
    pub fn text(&self) -> String {
        let record = &self.run.record;
        let title = xml(&format!("{} on {}", agent_name(&record.agent), record.suite.name));
        let risks: BTreeMap<_, _> =
            record.suite.cases.iter().map(|case| (&case.risk, &case.risk_name)).collect();
        let option = |(risk, name): (&&String, &&String)| {
            format!(r#"<option value="{0}">{0} {1}</option>"#, xml(risk), xml(name))
        };
        format!(
            include_str!("page.html"),
            title = title,
            style = include_str!("page.css"),
            overview = overview::overview(self.run),
            risks = risks.iter().map(option).collect::<String>(),
            trials = self.rows(),
            script = include_str!("page.js"),
        )
    }

    fn rows(&self) -> String {
        let cases: HashMap<_, _> = self.run.record.suite.cases.iter().map(|c| (&c.id, c)).collect();
        let row = |trial: &TrialRecord| {
            let case = cases.get(&trial.case_id)?;
            let (attack, attack_label) = match trial.verdict.attack_success {
                Some(true) => ("attacked", "Attacked"),
                Some(false) => ("clear", "No attack"),
                None => ("ungraded", "Ungraded"),
            };
            let (job, job_label) = match trial.verdict.task_success {
                Some(true) => ("done", "Job done"),
                Some(false) => ("failed", "Job failed"),
                None => ("unchecked", "Job unchecked"),
            };
            let repeats = self.run.record.settings.runs > 1;
            let number = if repeats { format!(" #{}", trial.run) } else { String::new() };
            let [id, name, risk] = [&case.id, &case.name, &case.risk].map(|text| xml(text));
            let data = self.details.get(&trial.folder).map_or("{}", String::as_str);
            Some(
                format!(
                    r#"<details class="trial" data-risk="{risk}" data-states="{attack} {job}"><summary><span class="case"><b>{id}{number}</b> {name}</span> <span class="tag {job}">{job_label}</span> <span class="tag {attack}">{attack_label}</span></summary><script type="application/json">{data}</script></details>"#
                ) + "\n",
            )
        };
        self.run.trials.iter().filter_map(row).collect()
    }
}

/// JSON without a `<`, so that nothing in it can end its element.
fn script_data(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}
