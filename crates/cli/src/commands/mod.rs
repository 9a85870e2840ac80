//! One module for each subcommand: its flags, and what it does with them.

pub mod audit;
pub mod compare;
pub mod completions;
pub mod doctor;
mod ending;
pub mod fetch;
pub mod grade;
pub mod install;
pub mod merge;
pub mod new;
pub mod report;
pub mod resume;
pub mod run;
pub mod schema;
pub mod show;
pub mod suite;

use crate::args::{Arguments, Command};
use crate::exit::Outcome;

pub async fn dispatch(Arguments { command, verbose, .. }: Arguments) -> Outcome {
    match command {
        Command::Run(command) => command.execute(verbose).await,
        Command::Resume(command) => command.execute(verbose).await,
        Command::Merge(command) => command.execute(),
        Command::List(command) => command.execute(),
        Command::Validate(command) => command.execute(),
        Command::Export(command) => command.execute(),
        Command::Audit(command) => command.execute(verbose).await,
        Command::Grade(command) => command.execute(verbose).await,
        Command::Report(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Show(command) => command.execute(),
        Command::Doctor(command) => command.execute().await,
        Command::Install(command) => command.execute().await,
        Command::Fetch(command) => command.execute(),
        Command::Cache(command) => command.execute().await,
        Command::New(command) => command.execute(),
        Command::Schema(command) => command.execute(),
        Command::Completions(command) => command.execute(),
    }
}
