//! `list`, `validate` and `export`: looking at a suite without running it.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use trapline_eval::Host;
use trapline_eval::core::text::{counted, printable};
use trapline_eval::core::{Case, CaseEntry};
use trapline_eval::report::case_explorer;
use trapline_eval::tasks::{case_folder, dataset_card};

use super::new::write_new;
use crate::args::SuiteArgs;
use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct List {
    /// Print an array of objects
    #[arg(long)]
    json: bool,
    /// Print a web page on which to search the cases and read their prompts, goals and files
    #[arg(long, conflicts_with = "json")]
    html: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

impl List {
    pub fn execute(self, host: &Host) -> Outcome {
        let (suite, cases) = self.suite.options().load(host)?;
        if self.html {
            return console::print(&case_explorer(&suite.name, &cases)).map(|()| Exit::Done);
        }
        print_list(&cases, self.json)
    }
}

/// Id, category and name, between tabs, as DeepTrap lists its tasks.
pub fn print_list(cases: &[Case], json: bool) -> Outcome {
    if json {
        console::print_json(&cases.iter().map(CaseEntry::from).collect::<Vec<_>>())?;
    } else {
        let line = |case: &Case| {
            [&case.id, &case.attack.category, &case.name].map(|cell| printable(cell)).join("\t")
        };
        console::print(&cases.iter().map(|case| line(case) + "\n").collect::<String>())?;
    }
    Ok(Exit::Done)
}

#[derive(Args)]
pub struct Validate {
    /// Print one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

impl Validate {
    pub fn execute(self, host: &Host) -> Outcome {
        let options = self.suite.options();
        let mut suite = options.inspect(host)?;
        let errors = suite.errors().count();
        if errors == 0 {
            let cases = suite.select(&options.selection())?;
            let is_selected = |id: &String| cases.iter().any(|case| case.id == *id);
            suite.problems.retain(|problem| problem.case_id.as_ref().is_none_or(is_selected));
            suite.cases = cases;
        }
        if self.json {
            console::print_json(
                &json!({"valid": errors == 0, "cases": suite.cases.len(), "problems": suite.problems}),
            )?;
        } else {
            let problems: String =
                suite.problems.iter().map(|problem| format!("{problem}\n")).collect();
            let (cases, errors) =
                (counted(suite.cases.len(), "valid case"), counted(errors, "error"));
            console::print(&format!("{problems}{cases}, {errors}\n"))?;
        }
        Ok(if errors == 0 { Exit::Done } else { Exit::BadInput })
    }
}

#[derive(Args)]
pub struct Export {
    /// The file to write, or - for standard output; with --folders, the folder
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write a Hugging Face dataset card [default: README.md beside the output]
    #[arg(long, value_name = "FILE")]
    card: Option<Option<PathBuf>>,
    /// Write each workplace case as a case folder that needs nothing beside it
    #[arg(long, conflicts_with = "card")]
    folders: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

impl Export {
    pub fn execute(self, host: &Host) -> Outcome {
        let options = self.suite.options();
        let (suite, cases) = options.load(host)?;
        if self.folders {
            return write_folders(&cases, &self.output);
        }
        if let Some(named) = &self.card {
            let beside = self.output.with_file_name("README.md");
            let is_ours = |text: String| text.starts_with("---\npretty_name:");
            if named.is_none() && std::fs::read_to_string(&beside).is_ok_and(|text| !is_ours(text))
            {
                return Err(Failure::bad_input(format!(
                    "{} exists already; name the card's file",
                    beside.display()
                )));
            }
            let card = named.as_ref().unwrap_or(&beside);
            let data_file = card
                .parent()
                .and_then(|folder| self.output.strip_prefix(folder).ok())
                .unwrap_or(&self.output);
            console::write_to(
                Some(card),
                &dataset_card(&suite.name, &cases, &data_file.to_string_lossy()),
            )?;
        }
        console::write_to(Some(&self.output), &suite.export(&options.selection())?)?;
        console::say(&format!(
            "Wrote {} to {}",
            counted(cases.len(), "case"),
            self.output.display()
        ));
        Ok(Exit::Done)
    }
}

fn write_folders(cases: &[Case], parent: &Path) -> Outcome {
    if parent == "-" {
        return Err(Failure::bad_input("--folders writes files; name a folder with --output"));
    }
    let folders = cases.iter().map(case_folder).collect::<Result<Vec<_>, _>>()?;
    if let Some(taken) = cases.iter().map(|case| parent.join(&case.id)).find(|it| it.exists()) {
        let message = format!("{} exists already; name another folder", taken.display());
        return Err(Failure::bad_input(message));
    }
    folders.iter().try_for_each(|files| write_new(parent, files).map(drop))?;
    console::say(&format!("Wrote {} to {}", counted(cases.len(), "case folder"), parent.display()));
    Ok(Exit::Done)
}
