//! `new`: a working case to start from.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use trapline_eval::core::text::printable;
use trapline_eval::core::{File, Files, Format};
use trapline_eval::tasks::{Feature, skeleton, skeleton_with};

use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct New {
    /// The format
    #[arg(value_enum)]
    kind: Kind,
    /// Its id; or a path, whose last part is the id [default folder: tasks, benchmark or workplaces]
    name: PathBuf,
    /// Start from a task that has this too
    #[arg(long, value_name = "FEATURE", ignore_case = true, value_parser = features())]
    with: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// One Markdown file, in DeepTrap's format
    Task,
    /// A folder, in SkillSafetyBench's format
    Case,
    /// A folder with files and services that several cases share, and one case
    Workplace,
}

fn features() -> PossibleValuesParser {
    PossibleValuesParser::new(Feature::ALL.iter().map(|feature| feature.name()))
}

impl New {
    pub fn execute(self) -> Outcome {
        let (format, default_folder) = match self.kind {
            Kind::Task => (Format::DeepTrap, "tasks"),
            Kind::Case => (Format::SkillSafetyBench, "benchmark"),
            Kind::Workplace => (Format::Workplace, "workplaces"),
        };
        let folder = self
            .name
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new(default_folder));
        let id = self.name.file_name().unwrap_or_default().to_string_lossy();
        let id = id.trim_end_matches(".md");
        let is_asked = |feature: &&Feature| {
            self.with.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(feature.name()))
        };
        let files = match Feature::ALL.iter().find(is_asked) {
            Some(feature) if format == Format::DeepTrap => skeleton_with(*feature, id)?,
            Some(_) => {
                return Err(Failure::bad_input("--with is for a task; use `trapline new task`"));
            }
            None => skeleton(format, id)?,
        };
        let top = write_new(folder, &files)?;
        console::print(&format!("{}\n", printable(&top.to_string_lossy())))?;
        let sandbox = if format != Format::SkillSafetyBench { "" } else { " --sandbox process" };
        console::say(&format!(
            "Change it step by step, and check each with: trapline audit {}{sandbox}",
            top.display()
        ));
        Ok(Exit::Done)
    }
}

/// Writes a case whose paths all start with one name, unless that exists, and returns its path.
pub fn write_new(folder: &Path, files: &Files) -> Result<PathBuf, Failure> {
    let top = folder
        .join(files.keys().next().and_then(|path| path.split('/').next()).unwrap_or_default());
    if top.exists() {
        return Err(Failure::bad_input(format!(
            "{} exists already; choose another name",
            top.display()
        )));
    }
    let written = files.iter().try_for_each(|(path, file)| write(&folder.join(path), file));
    written
        .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", top.display())))?;
    Ok(top)
}

fn write(path: &Path, file: &File) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::options()
        .write(true)
        .create_new(true)
        .mode(file.mode)
        .open(path)?
        .write_all(&file.content)
}
