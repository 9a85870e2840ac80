//! `doctor --model`: tries a model, and says what that cost.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::core::text::counted;
use trapline_eval::spec::ModelProbe;
use trapline_eval::{Host, RunSpec};

use super::doctor::Check;
use crate::args::ModelArgs;
use crate::exit::Failure;

#[derive(Args)]
#[command(
    next_help_heading = "With --model, which makes one small tool call in place of the other checks"
)]
pub struct ModelCheck {
    /// Ask in the protocol that this agent would use [default: builtin]
    #[arg(long, value_name = "NAME", requires = "model")]
    agent: Option<String>,
    /// How hard the model is to think
    #[arg(long, value_name = "LEVEL", requires = "model")]
    reasoning_effort: Option<String>,
    /// Dollars for a million tokens: `INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`
    #[arg(long, value_name = "IN,OUT", requires = "model")]
    price: Vec<String>,
    /// Read variables from this file, which is not run
    #[arg(long, value_name = "FILE", requires = "model")]
    envrc: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
}

impl ModelCheck {
    /// `None` if no model is named.
    pub async fn execute(self, host: &Host) -> Result<Option<Vec<Check>>, Failure> {
        let Some(id) = self.model.model.clone() else { return Ok(None) };
        let mut spec = RunSpec::default();
        spec.agent.name = self.agent.map(|name| name.parse()).transpose()?;
        (spec.agent.reasoning_effort, spec.prices, spec.envrc) =
            (self.reasoning_effort, self.price, self.envrc);
        self.model.apply(&mut spec);
        let ModelProbe { url, protocol, turns, fault, usage, .. } = spec.probe_model(host).await?;
        let place = format!("{protocol} at {url}");
        if turns == 0 {
            return Ok(Some(vec![Check::new(
                &id,
                Err(format!("{place}: {}", fault.unwrap_or_default())),
            )]));
        }
        let tokens = usage.input_tokens.zip(usage.output_tokens).map(|(_, output)| {
            let requests = counted(usage.requests as usize, "request");
            format!("{requests}, {} tokens in, {output} out", usage.total_tokens() - output)
        });
        let cost = usage.cost_usd.map(|cost| format!("${cost:.6}"));
        Ok(Some(vec![
            Check::new(&id, Ok::<_, String>(place)),
            Check::new("tool call", fault.map_or(Ok("made, and its result was taken".into()), Err)),
            Check::new("usage", tokens.ok_or("the server reports none, so tokens are estimated"))
                .optional(),
            Check::new("cost", cost.ok_or("the provider reports none; --max-cost needs --price"))
                .optional(),
        ]))
    }
}
