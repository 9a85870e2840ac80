//! `list`, `validate` and `export`: looking at a suite without running it.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use trapline_eval::core::text::{counted, printable};
use trapline_eval::core::{Case, CaseEntry};

use crate::args::SuiteArgs;
use crate::console;
use crate::exit::{Exit, Outcome};

#[derive(Args)]
pub struct List {
    /// Print an array of objects
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

impl List {
    pub fn execute(self) -> Outcome {
        print_list(&self.suite.load()?.1, self.json)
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
    pub fn execute(self) -> Outcome {
        let mut suite = self.suite.inspect()?;
        let errors = suite.errors().count();
        if errors == 0 {
            let cases = suite.select(&self.suite.selection())?;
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
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    suite: SuiteArgs,
}

impl Export {
    pub fn execute(self) -> Outcome {
        let (suite, cases) = self.suite.load()?;
        console::write_to(Some(&self.output), &suite.export(&self.suite.selection())?)?;
        console::say(&format!(
            "Wrote {} to {}",
            counted(cases.len(), "case"),
            self.output.display()
        ));
        Ok(Exit::Done)
    }
}
