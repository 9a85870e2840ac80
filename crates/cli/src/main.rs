//! The `trapline` command: flags and display over `trapline-eval`.

mod args;
mod commands;
mod console;
mod exit;
mod progress;
mod variables;

use std::process::ExitCode;

use clap::Parser;

use crate::exit::{Exit, Failure};

fn main() -> ExitCode {
    let arguments = args::Arguments::parse();
    let result = tokio::runtime::Runtime::new()
        .map_err(|error| Failure::new(Exit::Incomplete, error))
        .and_then(|runtime| runtime.block_on(commands::dispatch(arguments)));
    let exit = result.unwrap_or_else(|failure| {
        console::say(&format!("error: {}", failure.message));
        failure.exit
    });
    ExitCode::from(exit as u8)
}
