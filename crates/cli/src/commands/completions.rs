//! `completions`: a script with which a shell completes commands and flags.

use clap::{Args, Command};
use clap_complete::Shell;

use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut root: Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "trapline", &mut script);
        console::print(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}
