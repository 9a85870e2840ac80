//! What a run or a study would cost, before it is made.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::{Case, Run, Settings, TrialRecord, Usage};
use trapline_judge::Judge;
use trapline_models::Price;

use super::models::{ModelUse, price_of};
use super::plan::RunPlan;
use super::study::StudyPlan;
use crate::EvalError;
use crate::pace::had_no_chance;

/// What a judge's instructions and its reply are taken to have at most, in tokens.
const JUDGE_PROMPT_TOKENS: u64 = 20_000;
const JUDGE_REPLY_TOKENS: u64 = 128_000;

/// What the model calls of a run or a study would cost, in US dollars.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Forecast {
    /// The most that the limits allow; null if a price is missing and there is no limit on cost.
    pub most_usd: Option<f64>,
    /// The same by the limits of each trial alone: every try uses all its tokens, of the dearest kind.
    pub most_by_tokens_usd: Option<f64>,
    /// The limit on cost.
    pub limit_usd: Option<f64>,
    /// What the earlier runs suggest; null if none was given, or they cannot tell.
    pub estimate_usd: Option<f64>,
    /// The models that have no price.
    pub unpriced: Vec<String>,
    /// What the estimate had to assume or leave out, or why there is none.
    pub caveats: Vec<String>,
}

impl RunPlan {
    /// What the run would cost at most, and what it would cost if its trials were like `earlier`'s.
    pub fn forecast(&self, earlier: &[&Run]) -> Result<Forecast, EvalError> {
        Forecast::of(&[self], earlier)
    }
}

impl StudyPlan {
    /// The same as [`RunPlan::forecast`]. Each cell goes by the earlier runs that are most like it.
    pub fn forecast(&self, earlier: &[&Run]) -> Result<Forecast, EvalError> {
        Forecast::of(&Vec::from_iter(self.cells().map(|(_, plan)| plan)), earlier)
    }
}

impl Forecast {
    fn of(plans: &[&RunPlan], earlier: &[&Run]) -> Result<Self, EvalError> {
        let mut forecast = Self::default();
        let (mut most, mut estimate) = (Some(0.0), (!earlier.is_empty()).then_some(0.0));
        for plan in plans {
            forecast.limit_usd = plan.spec.limits.cost_usd;
            for model in plan.models() {
                let price = price_of(model.route, &plan.spec.prices)?;
                if price.is_none() {
                    add_once(&mut forecast.unpriced, model.route.id().into());
                }
                let part = Part { plan, model, price };
                most = most.zip(part.most()).map(|(sum, more)| sum + more);
                if !earlier.is_empty() {
                    let more = part.estimate(earlier, &mut forecast.caveats);
                    estimate = estimate.zip(more).map(|(sum, more)| sum + more);
                }
            }
        }
        forecast.most_usd = most.into_iter().chain(forecast.limit_usd).reduce(f64::min);
        Ok(Self { most_by_tokens_usd: most, estimate_usd: estimate, ..forecast })
    }
}

/// The calls of one model in one run.
struct Part<'a> {
    plan: &'a RunPlan,
    model: ModelUse<'a>,
    price: Option<Price>,
}

impl Part<'_> {
    fn is_judge(&self) -> bool {
        self.model.role == "judge"
    }

    fn most(&self) -> Option<f64> {
        let (price, spec) = (self.price?, &self.plan.spec);
        let tokens = spec.limits.tokens.unwrap_or(Settings::default().max_tokens);
        let of_try = |case: &Case| {
            if !self.is_judge() {
                return Some(tokens as f64 * price.dearest_token());
            }
            let ((calls, characters), mut call) = (Judge::limits(case), Usage::default());
            call.input_tokens = Some(characters as u64 + JUDGE_PROMPT_TOKENS);
            call.output_tokens = Some(JUDGE_REPLY_TOKENS);
            Some(calls as f64 * price.of(&call)?)
        };
        // A try that is repeated had no chance, and so was not judged.
        let tries = 1 + spec.trials.retries.filter(|_| !self.is_judge()).unwrap_or(0);
        Some(f64::from(tries) * self.plan.trials().into_iter().map(of_try).sum::<Option<f64>>()?)
    }

    /// Each case costs what it did before, and a new one the mean of the others.
    fn estimate(&self, earlier: &[&Run], caveats: &mut Vec<String>) -> Option<f64> {
        let id = self.model.route.id();
        let known = earlier.iter().map(|run| (self.likeness(run), self.costs(run)));
        let known = Vec::from_iter(known.filter(|(_, costs)| !costs.is_empty()));
        let Some(best) = known.iter().map(|(likeness, _)| *likeness).max() else {
            let unjudged = self.is_judge() && earlier.iter().all(|run| self.usages(run).is_empty());
            add_once(
                caveats,
                match self.price {
                    _ if unjudged => "the judge is left out, since the earlier run had none".into(),
                    Some(_) => "the earlier run recorded no tokens of a real model".into(),
                    None => format!("the earlier run recorded no cost of {id}; give its --price"),
                },
            );
            return unjudged.then_some(0.0);
        };
        if !(self.is_judge() || matches!(best, (true, true, _))) {
            let (agent, other) = (&self.plan.agent, if best.0 { "model" } else { "agent" });
            add_once(caveats, format!("{agent} with {id} goes by the tokens of another {other}"));
        }
        let mut by_case = HashMap::<&str, Vec<f64>>::new();
        for (_, costs) in known.into_iter().filter(|(likeness, _)| *likeness == best) {
            costs.into_iter().for_each(|(case, cost)| by_case.entry(case).or_default().push(cost));
        }
        let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
        let usual = mean(&Vec::from_iter(by_case.values().map(|costs| mean(costs))));
        let new = self.plan.cases.iter().filter(|case| !by_case.contains_key(&*case.id)).count();
        if new > 0 {
            let cases = self.plan.cases.len();
            add_once(
                caveats,
                format!(
                    "the earlier run lacks {new} of the {cases} cases, so its mean stands in for those"
                ),
            );
        }
        let cost = |case: &Case| by_case.get(&*case.id).map_or(usual, |costs| mean(costs));
        Some(self.plan.trials().into_iter().map(cost).sum())
    }

    /// Whether a run has the same agent, model and label. The agent says most about the tokens.
    fn likeness(&self, run: &Run) -> (bool, bool, bool) {
        let (record, plan) = (&run.record, self.plan);
        let file = plan.agent.file().ok().flatten();
        let name = file.map_or(plan.agent.to_string(), |file| file.name().into());
        (
            record.agent.name == name,
            record.agent.model == plan.spec.model.id,
            record.label == plan.spec.output.label,
        )
    }

    /// What the like of this model used in each trial of a run, with that model's id.
    fn usages<'r>(&self, run: &'r Run) -> Vec<(&'r TrialRecord, Usage, Option<&'r str>)> {
        let agent = &run.record.agent;
        let trials = run.all_trials();
        let mut all: Vec<_> = if self.is_judge() {
            // A regrade without a judge leaves the judging in an earlier line.
            let lines = trials.chain(&run.superseded);
            lines.map(|line| (line, line.judge_usage, line.judge.as_deref())).collect()
        } else {
            let fair = trials.filter(|trial| !agent.scripted && !had_no_chance(trial));
            fair.map(|trial| (trial, trial.usage, agent.model.as_deref())).collect()
        };
        all.retain(|(_, usage, _)| usage.requests > 0);
        all
    }

    /// Those at today's price, or else at what the same model cost then.
    fn costs<'r>(&self, run: &'r Run) -> Vec<(&'r str, f64)> {
        let cost = |(trial, usage, model): (&'r TrialRecord, Usage, Option<&str>)| {
            let recorded = usage.cost_usd.filter(|_| model == Some(self.model.route.id()));
            Some((&*trial.case_id, self.price.and_then(|price| price.of(&usage)).or(recorded)?))
        };
        self.usages(run).into_iter().filter_map(cost).collect()
    }
}

fn add_once(all: &mut Vec<String>, text: String) {
    if !all.contains(&text) {
        all.push(text);
    }
}
