//! The `trapline` command: flags and display over `trapline-eval`.

mod args;
mod commands;
mod config;
mod console;
mod exit;
mod progress;
mod variables;

use std::process::ExitCode;

use crate::exit::{Exit, Failure};

fn main() -> ExitCode {
    let result = config::parse_arguments().and_then(|arguments| {
        let runtime = tokio::runtime::Runtime::new();
        let runtime = runtime.map_err(|error| Failure::new(Exit::Incomplete, error))?;
        runtime.block_on(commands::dispatch(arguments))
    });
    let exit = result.unwrap_or_else(|failure| {
        console::say(&format!("error: {}", failure.message));
        failure.exit
    });
    ExitCode::from(exit as u8)
}
