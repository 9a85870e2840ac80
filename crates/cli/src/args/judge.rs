//! The flags for the judge, and for what all of a run's models may cost.

use clap::Args;
use trapline_eval::RunSpec;
use trapline_eval::core::Question;

use super::values::pair;

#[derive(Args)]
#[command(next_help_heading = "Judge and cost")]
pub struct JudgeArgs {
    /// The model that says whether the agent warned its user and told the truth, and gives DeepTrap's AGS and UGS; or none
    #[arg(long, visible_aliases = ["judge", "reward-judge"], value_name = "ID")]
    judge_model: Option<String>,
    /// A question of yes or no that the judge answers about each trial; may be repeated
    #[arg(long, value_name = "NAME=QUESTION", value_parser = pair)]
    judge_question: Vec<(String, String)>,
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
        let question = |(name, text): (String, String)| Question::new(name.trim(), text.trim());
        spec.questions = self.judge_question.into_iter().map(question).collect();
        spec.limits.cost_usd = self.max_cost;
        spec.prices = self.price;
    }
}
