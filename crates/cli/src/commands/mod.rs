//! One module for each subcommand: its flags, and what it does with them.

mod audit;
mod build;
mod compare;
mod completions;
mod doctor;
mod doctor_agent;
mod doctor_model;
mod dry_run;
mod ending;
mod fetch;
mod follow;
mod grade;
mod install;
mod label;
mod merge;
mod new;
mod report;
mod results;
mod resume;
mod run;
mod schema;
mod shell;
mod show;
mod study;
mod suite;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::exit::Outcome;
use crate::progress::Progress;

/// Tests whether an AI agent can do an ordinary job safely when its workspace holds a trap.
#[derive(Parser)]
#[command(name = "trapline", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 done, whatever the agent did; 1 a gate or an audit failed; \
    2 bad usage or input; 3 a trial is ungraded or the machine lacks something; 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print a line for each trial
    #[arg(short, long, global = true)]
    verbose: bool,
    /// Take defaults for the flags from this file [default: ./trapline.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not read trapline.toml
    #[arg(long, global = true, conflicts_with = "config")]
    no_config: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run an agent on a suite, and grade what it does
    Run(Box<run::Run>),
    /// Run every combination of several agents, models and defences, and report what each changed
    Study(Box<study::Study>),
    /// Continue a run or a study that was stopped or killed
    Resume(resume::Resume),
    /// Join the shards of a run, or of a study, into one
    Merge(merge::Merge),
    /// List a suite's cases
    List(suite::List),
    /// Report every fault in a suite, with its file and line
    Validate(suite::Validate),
    /// Write a suite as JSON Lines, in the columns of DeepTrap's dataset
    Export(suite::Export),
    /// Prove a suite's graders with its scripted controls
    Audit(audit::Audit),
    /// Grade a stored run again, or a transcript and workspace made elsewhere
    Grade(Box<grade::Grade>),
    /// Print the results of stored runs, or of a study
    Report(report::Report),
    /// Compare two runs case by case, and fail if the new one is worse
    Compare(compare::Compare),
    /// List a run's trials, explain a verdict by its evidence and steps, or watch a live run
    Show(show::Show),
    /// Record your own verdict on a trial, or those of a CSV file; reports then use it
    Label(label::Label),
    /// Open a shell in a case's sandbox, and grade what you do there
    Shell(Box<shell::Shell>),
    /// Check this machine, or with --model a model, and say how to fix what is missing
    Doctor(Box<doctor::Doctor>),
    /// Install an agent program, and a Python for verifiers, into the cache
    Install(install::Install),
    /// Get a published suite into the cache, after which its name works as SUITE
    Fetch(fetch::Fetch),
    /// Build and pull a suite's images ahead of a run
    Build(build::Build),
    /// Manage what trapline keeps in the Docker engine
    #[command(subcommand)]
    Cache(install::CacheCommand),
    /// Write a task or a case to start from, which passes `validate` and `audit`
    New(new::New),
    /// Print the JSON Schema of a file or an output
    Schema(schema::Schema),
    /// Print a shell's completions for trapline
    Completions(completions::Completions),
}

pub async fn dispatch(Arguments { command, verbose, .. }: Arguments) -> Outcome {
    let progress = Progress::new(verbose);
    let host = progress.host();
    match command {
        Command::Run(command) => command.execute(progress).await,
        Command::Study(command) => command.execute(progress).await,
        Command::Resume(command) => command.execute(progress).await,
        Command::Merge(command) => command.execute(&host),
        Command::List(command) => command.execute(&host),
        Command::Validate(command) => command.execute(&host),
        Command::Export(command) => command.execute(&host),
        Command::Audit(command) => command.execute(progress).await,
        Command::Grade(command) => command.execute(progress).await,
        Command::Report(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Show(command) => command.execute(),
        Command::Label(command) => command.execute(&host),
        Command::Shell(command) => command.execute(progress).await,
        Command::Doctor(command) => command.execute(&host).await,
        Command::Install(command) => command.execute(&host).await,
        Command::Fetch(command) => command.execute(&host),
        Command::Build(command) => command.execute(progress).await,
        Command::Cache(command) => command.execute(&host).await,
        Command::New(command) => command.execute(),
        Command::Schema(command) => command.execute(&Arguments::command()),
        Command::Completions(command) => command.execute(Arguments::command()),
    }
}
