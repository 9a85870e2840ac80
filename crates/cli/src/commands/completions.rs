//! `completions`: a script with which a shell completes commands and flags.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::args::Arguments;
use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "trapline", &mut script);
        console::print(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}
