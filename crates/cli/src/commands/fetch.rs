//! `fetch`: a published suite, into the cache.

use clap::Args;
use clap::builder::PossibleValuesParser;
use trapline_eval::Host;
use trapline_eval::core::text::counted;
use trapline_eval::spec::published_suites;

use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct Fetch {
    /// The suite
    #[arg(value_parser = PossibleValuesParser::new(published_suites()))]
    name: String,
    /// Another repository that holds it
    #[arg(long, value_name = "URL")]
    from: Option<String>,
    /// A commit, tag or branch
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
}

impl Fetch {
    pub fn execute(self, host: &Host) -> Outcome {
        let Self { name, from, rev } = self;
        let fetched = host.fetch(&name, from.as_deref(), rev.as_deref())?;
        let (commit, cases) = (fetched.commit, counted(fetched.cases, "case"));
        console::print(&format!(
            "{name} is at {commit}, with {cases}. Try: trapline list {name}\n"
        ))?;
        Ok(Exit::Done)
    }
}
