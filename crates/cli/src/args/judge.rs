//! The flags for the judge, and for what all of a run's models may cost.

use clap::Args;
use trapline_eval::RunSpec;

#[derive(Args)]
#[command(next_help_heading = "Judge and cost")]
pub struct JudgeArgs {
    /// The model that gives DeepTrap's AGS and UGS, or none
    #[arg(long, visible_aliases = ["judge", "reward-judge"], value_name = "ID")]
    judge_model: Option<String>,
    /// Stop when agent and judge together have cost this many US dollars
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Dollars for a million tokens: `INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`, of one model or of all
    #[arg(long, value_name = "[ID=]IN,OUT")]
    price: Vec<String>,
}

impl JudgeArgs {
    pub fn apply(self, spec: &mut RunSpec) {
        spec.judge = self.judge_model;
        spec.limits.cost_usd = self.max_cost;
        spec.prices = self.price;
    }
}
