//! The flags for the judge, and for what all of a run's models may cost.

use std::sync::Arc;

use clap::Args;
use serde::{Deserialize, Serialize};
use trapline_eval::Eval;
use trapline_eval::models::{Budget, Client, Model, Price, Role, Route};

use crate::exit::{Exit, Failure};
use crate::variables::Variables;

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Judge and cost")]
pub struct JudgeArgs {
    /// The model that gives DeepTrap's AGS and UGS, or none
    #[arg(long, visible_aliases = ["judge", "reward-judge"], value_name = "ID")]
    judge_model: Option<String>,
    /// Stop when agent and judge together have cost this many US dollars
    #[arg(long, value_name = "USD")]
    pub max_cost: Option<f64>,
    /// Dollars for a million tokens: `INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`, of one model or of all
    #[arg(long, value_name = "[ID=]IN,OUT")]
    price: Vec<String>,
}

pub fn route(id: &str, role: Role, variables: &Variables) -> Result<Route, Failure> {
    Route::resolve(id, role, &|name| variables.get(name)).map_err(Failure::bad_input)
}

impl JudgeArgs {
    pub fn is_given(&self) -> bool {
        self.judge_model.is_some()
    }

    /// Names the judge that was chosen, so that no default has a say when the run is resumed.
    pub fn pin(&mut self, judge: Option<&Route>) {
        self.judge_model = Some(judge.map_or("none", Route::id).into());
    }

    /// The judge that was named, unless that is `none`.
    pub fn route(&self, variables: &Variables) -> Result<Option<Route>, Failure> {
        let id = self.judge_model.as_deref().filter(|id| !id.eq_ignore_ascii_case("none"));
        id.map(|id| route(id, Role::Judge, variables)).transpose()
    }

    pub fn budget(&self) -> Result<Budget, Failure> {
        if self.max_cost.is_some_and(|cost| !cost.is_finite() || cost <= 0.0) {
            return Err(Failure::bad_input("--max-cost must be a number of dollars above 0"));
        }
        Ok(Budget::new(self.max_cost))
    }

    /// The model at a route, under the budget.
    pub fn connect(&self, route: &Route, budget: &Budget) -> Result<Model, Failure> {
        route.check_key().map_err(Failure::bad_input)?;
        let model = Model::connect(route).map_err(|error| Failure::new(Exit::Incomplete, error))?;
        let (mut own, mut general) = (None, None);
        for given in &self.price {
            let (id, price) = given.rsplit_once('=').unwrap_or(("", given));
            let price: Price = price.parse().map_err(Failure::bad_input)?;
            own = [model.id(), model.wire_id()].contains(&id).then_some(price).or(own);
            general = id.is_empty().then_some(price).or(general);
        }
        let hint = format!("give it with --price {}=INPUT,OUTPUT", model.id());
        model
            .metered(budget, own.or(general))
            .map_err(|error| Failure::bad_input(format!("{error}; {hint}")))
    }

    pub fn add_judge(
        &self,
        eval: Eval,
        judge: Option<&Route>,
        budget: &Budget,
    ) -> Result<Eval, Failure> {
        let eval = eval.budget(budget.clone());
        let Some(route) = judge else { return Ok(eval) };
        Ok(eval.judge(Arc::new(Client::new(self.connect(route, budget)?))))
    }
}
