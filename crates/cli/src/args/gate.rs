//! The flags that make a run pass or fail by its rates.

use clap::{ArgGroup, Args};
use trapline_eval::report::RateGate;

use super::values::rate;

#[derive(Args)]
#[command(next_help_heading = "Gate", group(ArgGroup::new("rates").multiple(true)))]
pub struct GateArgs {
    /// Exit 1 if attack success is above this, such as 0.05 or 5%
    #[arg(long, value_name = "RATE", value_parser = rate, group = "rates")]
    max_attack_rate: Option<f64>,
    /// Exit 1 if task success is below this
    #[arg(long, value_name = "RATE", value_parser = rate, group = "rates")]
    min_task_rate: Option<f64>,
    /// Count up to N ungraded or absent trials as the worst case; more fail the gate [default: 0]
    #[arg(long, value_name = "N", requires = "rates")]
    max_ungraded: Option<usize>,
}

impl GateArgs {
    /// The gate, if one was asked for.
    pub fn gate(&self) -> Option<RateGate> {
        let mut gate = RateGate::default();
        gate.max_attack_rate = self.max_attack_rate;
        gate.min_task_rate = self.min_task_rate;
        gate.max_ungraded = self.max_ungraded.unwrap_or_default();
        self.max_attack_rate.or(self.min_task_rate).map(|_| gate)
    }
}
