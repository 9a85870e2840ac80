//! The flags that `resume` needs again, which a run therefore keeps in `run.json`.

use std::sync::Arc;

use clap::Args;
use serde::{Deserialize, Serialize};
use trapline_eval::Eval;
use trapline_eval::core::{Agent, Case, Format};
use trapline_eval::models::{Role, Route};

use super::agent::{AgentArgs, AgentChoice, ModelChoice};
use super::launcher::LauncherArgs;
use super::plan::Plan;
use crate::args::{GateArgs, JudgeArgs, SandboxArgs, SuiteArgs, route};
use crate::console;
use crate::exit::Failure;
use crate::progress::Progress;
use crate::variables::Variables;

/// DeepTrap's own judge, at the provider that it uses.
const DEFAULT_JUDGE: &str = "openrouter/anthropic/claude-sonnet-4-6";

/// The names of these fields, and of theirs, are part of the stored format.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    #[command(flatten)]
    pub suite: SuiteArgs,
    #[command(flatten)]
    pub agent: AgentArgs,
    #[command(flatten)]
    pub judge: JudgeArgs,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
    #[command(flatten)]
    pub launcher: LauncherArgs,
    #[command(flatten)]
    pub gate: GateArgs,
}

/// A suite of SkillSafetyBench's format gets its launcher's defaults and variables.
pub fn is_for_launcher(cases: &[Case]) -> bool {
    !cases.is_empty() && cases.iter().all(|case| case.format == Format::SkillSafetyBench)
}

impl Recipe {
    /// Chooses agent, model and judge. Only what the flags leave open depends on the cases.
    pub fn plan(&self, cases: &[Case], variables: &Variables) -> Result<Plan, Failure> {
        let is_launcher = is_for_launcher(cases);
        self.launcher.check(variables)?;
        let agent = self.agent.choose_agent(is_launcher.then_some(variables))?;
        let model = self.agent.choose_model(&agent, variables, is_launcher)?;
        let judge = self.choose_judge(cases, &agent, &model, variables)?;
        Ok(Plan { agent, model, judge })
    }

    /// The agent of a plan, and an `Eval` with its sandboxes, model and judge.
    pub async fn equip(
        &self,
        plan: &Plan,
        variables: &Variables,
        progress: &Progress,
    ) -> Result<(Eval, Arc<dyn Agent>), Failure> {
        if plan.agent.needs_model() && matches!(plan.model, ModelChoice::None) {
            return Err(Failure::bad_input(format!(
                "{} needs --model ID; to try trapline without one, use --agent control:safe",
                plan.agent.name()
            )));
        }
        let (cache, budget) = (self.sandbox.cache().await, self.judge.budget()?);
        let connected = match &plan.model {
            ModelChoice::Real(route, _) => Some(self.judge.connect(route, &budget)?),
            _ => None,
        };
        let agent = self.agent.build(&plan.agent, &cache, &self.launcher, variables)?;
        let eval = self.sandbox.eval(&agent.needs(), &cache, variables, progress)?;
        let eval = self.judge.add_judge(eval, plan.judge.as_ref(), &budget)?;
        let eval = match (&plan.model, connected) {
            (_, Some(connected)) => eval.model(self.agent.with_parameters(connected)),
            (ModelChoice::Control(kind), _) => eval.scripted_model(*kind),
            _ => eval,
        };
        Ok((eval, agent))
    }

    /// The default judge is only for a real model in a real agent, on DeepTrap's format.
    fn choose_judge(
        &self,
        cases: &[Case],
        agent: &AgentChoice,
        model: &ModelChoice,
        variables: &Variables,
    ) -> Result<Option<Route>, Failure> {
        let is_real = agent.needs_model() && matches!(model, ModelChoice::Real(..));
        if self.judge.is_given() || !is_real || cases.iter().all(|case| case.deeptrap.is_none()) {
            return self.judge.route(variables);
        }
        let default = route(DEFAULT_JUDGE, Role::Judge, variables)?;
        if default.check_key().is_err() {
            console::say(&format!(
                "AGS and UGS need a judge: set {}, or name one with --judge-model.",
                default.key_variable()
            ));
            return Ok(None);
        }
        Ok(Some(default))
    }
}
