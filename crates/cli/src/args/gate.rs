//! The flags that make a run pass or fail by its rates.

use clap::{ArgGroup, Args};
use serde::{Deserialize, Serialize};
use trapline_eval::report::RateGate;

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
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

fn rate(text: &str) -> Result<f64, &'static str> {
    // Read with an exponent, 5.6% is the same float as 0.056, which a division may miss.
    let number = text.strip_suffix('%').map_or(text.into(), |percent| format!("{percent}e-2"));
    let rate = number.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.ok_or("expected a share from 0 to 1, such as 0.05, or a percentage, such as 5%")
}
