//! The `trapline` command. It parses flags, calls `trapline-eval`, and shows the result.

mod args;
mod commands;
mod config;
mod console;
mod exit;
mod progress;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::commands::Arguments;
use crate::exit::{Exit, Failure, Outcome};

fn main() -> ExitCode {
    let exit = execute().unwrap_or_else(|failure| {
        console::say(&format!("error: {}", failure.message));
        failure.exit
    });
    ExitCode::from(exit as u8)
}

fn execute() -> Outcome {
    let arguments = Arguments::parse_from(config::command_line(&Arguments::command())?);
    start_log()?;
    raise_open_file_limit();
    let runtime = tokio::runtime::Runtime::new();
    runtime
        .map_err(|error| Failure::new(Exit::Incomplete, error))?
        .block_on(commands::dispatch(arguments))
}

/// Only trapline's own crates are heard, since an HTTP library's log could hold a key.
fn start_log() -> Result<(), Failure> {
    let Some(level) = std::env::var("TRAPLINE_LOG").ok().filter(|level| !level.is_empty()) else {
        return Ok(());
    };
    let unknown =
        |_| Failure::bad_input(format!("TRAPLINE_LOG is `{level}`; set it to debug, or unset it"));
    let own =
        Targets::new().with_target("trapline", level.parse::<LevelFilter>().map_err(unknown)?);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(own).with(lines).init();
    Ok(())
}

/// A trial holds about a dozen files open, and the usual soft limit is 1024.
fn raise_open_file_limit() {
    use rustix::process::{Resource, getrlimit, setrlimit};
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(65_536);
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, limit);
}
