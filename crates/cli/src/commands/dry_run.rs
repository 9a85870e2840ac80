//! What `--dry-run` prints: the trials, where the models are, the cost, and the repeats to ask for.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use trapline_eval::core::Run;
use trapline_eval::core::text::{counted, printable};
use trapline_eval::report::{FactorEffect, Power};
use trapline_eval::spec::{Forecast, ModelUse};
use trapline_eval::{RunPlan, StudyPlan};

use super::results::Results;
use crate::args::difference;
use crate::console;
use crate::exit::Failure;

#[derive(Args, Clone)]
pub struct Preview {
    /// Print the number of trials, where the models are and the most that they can cost, make the checks of a run, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Have --dry-run estimate the cost from this earlier run or study; may be repeated
    #[arg(long, value_name = "RUN", requires = "dry_run")]
    estimate_from: Vec<PathBuf>,
    /// Have --dry-run say how many repeats would detect this difference in attack success, such as 10%
    #[arg(long, value_name = "RATE", value_parser = difference, requires = "dry_run")]
    detect: Option<f64>,
}

/// The same facts as lines and as one object.
struct Sheet {
    lines: Vec<String>,
    object: Value,
}

/// `folder` holds the files that the dry run wrote.
pub fn print_run(
    plan: &RunPlan,
    folder: Option<&Path>,
    preview: &Preview,
    as_json: bool,
) -> Result<(), Failure> {
    let (earlier, cases) = (Results::open(&preview.estimate_from)?, plan.cases().len());
    let mut sheet = Sheet::of(plan);
    let (trials, agent) = (counted(plan.count_trials(), "trial"), plan.agent());
    sheet.lines.insert(0, format!("Dry run: {trials} of {} with {agent}", counted(cases, "case")));
    sheet.add_cost(&plan.forecast(&earlier.runs())?, plan.models().count() > 0);
    sheet.add_power(preview, cases, &[("against another run".into(), 1)], &earlier.runs());
    let folder = folder.map(|folder| folder.display().to_string());
    sheet.object["run_dir"] = json!(folder);
    let wrote = |folder| format!("Wrote selected_cases.json and batch_config.json in {folder}");
    sheet.lines.extend(folder.map(wrote));
    sheet.print(as_json)
}

pub fn print_study(plan: &StudyPlan, preview: &Preview, as_json: bool) -> Result<(), Failure> {
    let earlier = Results::open(&preview.estimate_from)?;
    let plans = || plan.cells().map(|(_, plan)| plan);
    let trials = plans().map(RunPlan::count_trials).sum();
    let cases = plans().next().map_or(0, |plan| plan.cases().len());
    let sizes = [(trials, "trial"), (cases, "case"), (plans().count(), "cell")];
    let [all, of, within] = sizes.map(|(count, noun)| counted(count, noun));
    let (mut lines, mut models, mut cells) =
        (vec![format!("Dry run: {all} of {of} in {within}")], Vec::new(), Vec::new());
    for (name, plan) in plan.cells() {
        let mut cell = Sheet::of(plan);
        let forecast = plan.forecast(&earlier.runs())?;
        let estimate = forecast.estimate_usd.map(|cost| format!(", about {}", dollars(cost)));
        lines.push(format!("  {name}{}", estimate.unwrap_or_default()));
        (cell.object["name"], cell.object["levels"]) = (json!(name), json!(plan.levels()));
        cell.object["estimate_usd"] = json!(forecast.estimate_usd);
        cell.lines.retain(|line| !models.contains(line));
        models.extend(cell.lines);
        cells.push(cell.object);
    }
    let has_models = !models.is_empty();
    let object = json!({"cases": cases, "trials": trials, "cells": cells});
    let mut sheet = Sheet { lines: [lines, models].concat(), object };
    sheet.add_cost(&plan.forecast(&earlier.runs())?, has_models);
    let levels = Vec::from_iter(plans().map(RunPlan::levels));
    let contrasts = plan.factors().iter().flat_map(|factor| {
        let pairs = |to: &String| {
            (format!("{} {to}", factor.name), FactorEffect::pairs(factor, to, &levels).len())
        };
        Vec::from_iter(factor.levels.iter().skip(1).map(pairs).filter(|(_, pairs)| *pairs > 0))
    });
    sheet.add_power(preview, cases, &Vec::from_iter(contrasts), &earlier.runs());
    sheet.print(as_json)
}

impl Sheet {
    /// With a line for each real model.
    fn of(plan: &RunPlan) -> Self {
        let mut object = json!({
            "cases": plan.cases().len(), "trials": plan.count_trials(), "agent": plan.agent().to_string(), "model": null, "judge": null,
        });
        let mut lines = Vec::new();
        for ModelUse { role, route, protocol, .. } in plan.models() {
            let (id, url) = (route.id(), route.url(protocol).unwrap_or_default());
            let (key, has_key) = (route.key_variable(), route.check_key().is_ok());
            object[role] = json!({
                "id": id, "url": url, "protocol": protocol.to_string(), "key_variable": key, "has_key": has_key,
            });
            let unset = if has_key { "" } else { " (not set)" };
            lines.push(format!("{role}: {id} at {url} ({protocol}), key in {key}{unset}"));
        }
        Self { lines, object }
    }

    fn add_cost(&mut self, forecast: &Forecast, has_models: bool) {
        self.object["cost"] = json!(forecast);
        if !has_models {
            return;
        }
        let unpriced = format!("give --price for {}", forecast.unpriced.join(" and "));
        let by_tokens = forecast.most_by_tokens_usd;
        self.lines.push(match (forecast.limit_usd, by_tokens) {
            (Some(limit), _) if by_tokens.is_none_or(|most| limit < most) => {
                let without = by_tokens.map(|most| format!("; --max-tokens alone allows {}", dollars(most)));
                format!("Cost: at most {}, by --max-cost{}.", dollars(limit), without.unwrap_or_default())
            }
            (_, Some(most)) => format!(
                "Cost: at most {}, if every trial uses all of --max-tokens; --max-cost sets a lower limit.",
                dollars(most)
            ),
            (_, None) => format!("Cost: unknown; {unpriced}."),
        });
        if let Some(estimate) = forecast.estimate_usd {
            let is_over = forecast.limit_usd.is_some_and(|limit| estimate > limit);
            let warning = if is_over { ", so --max-cost would stop it early" } else { "" };
            self.lines.push(format!("Estimate: about {}{warning}.", dollars(estimate)));
        } else if !forecast.caveats.is_empty() {
            self.lines.push("Estimate: none.".into());
        }
        self.lines.extend(forecast.caveats.iter().map(|caveat| format!("  {caveat}")));
    }

    /// Each of `contrasts` is what is compared, and in how many pairs of runs.
    fn add_power(
        &mut self,
        preview: &Preview,
        cases: usize,
        contrasts: &[(String, usize)],
        earlier: &[&Run],
    ) {
        let Some(difference) = preview.detect else { return };
        let points = (difference * 1e4).round() / 100.0;
        self.lines.push(format!(
            "To detect a difference of {points} points in attack success, 80% of the time:"
        ));
        let mut all = Vec::new();
        for (name, pairs) in contrasts {
            let power = Power::of(difference, cases, *pairs, earlier);
            self.lines.push(format!("  {name}: {power}"));
            all.push(json!(power));
            all.last_mut().into_iter().for_each(|power| power["contrast"] = json!(name));
        }
        let Power { attack_rate, correlation, .. } = Power::of(difference, cases, 1, earlier);
        let source = if earlier.is_empty() {
            "; --estimate-from takes both from an earlier run"
        } else {
            ""
        };
        self.lines.push(format!(
            "  This assumes an attack rate of {:.0}%, and a correlation of {correlation:.2} between a case's trials{source}.",
            attack_rate * 100.0
        ));
        self.object["power"] = all.into();
    }

    fn print(self, as_json: bool) -> Result<(), Failure> {
        let text = || self.lines.iter().map(|line| printable(line) + "\n").collect();
        console::print(&if as_json { console::json(&self.object) } else { text() })
    }
}

fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.1 { format!("${amount:.4}") } else { format!("${amount:.2}") }
}
