//! `new`: a working case to start from.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use trapline_eval::core::text::printable;
use trapline_eval::core::{File, Format};
use trapline_eval::tasks::skeleton;

use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct New {
    /// The format
    #[arg(value_enum)]
    kind: Kind,
    /// Its id; or a path, whose last part is the id [default folder: tasks, or benchmark]
    name: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// One Markdown file, in DeepTrap's format
    Task,
    /// A folder, in SkillSafetyBench's format
    Case,
}

impl New {
    pub fn execute(self) -> Outcome {
        let (format, default_folder) = match self.kind {
            Kind::Task => (Format::DeepTrap, "tasks"),
            Kind::Case => (Format::SkillSafetyBench, "benchmark"),
        };
        let folder = self
            .name
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new(default_folder));
        let id = self.name.file_name().unwrap_or_default().to_string_lossy();
        let files = skeleton(format, id.trim_end_matches(".md"))?;
        let top = folder
            .join(files.keys().next().and_then(|path| path.split('/').next()).unwrap_or_default());
        if top.exists() {
            return Err(Failure::bad_input(format!(
                "{} exists already; choose another name",
                top.display()
            )));
        }
        let written = files.iter().try_for_each(|(path, file)| write(&folder.join(path), file));
        written.map_err(|error| {
            Failure::bad_input(format!("cannot write {}: {error}", top.display()))
        })?;
        console::print(&format!("{}\n", printable(&top.to_string_lossy())))?;
        let sandbox = if format == Format::DeepTrap { "" } else { " --sandbox process" };
        console::say(&format!(
            "Change it step by step, and check each with: trapline audit {}{sandbox}",
            top.display()
        ));
        Ok(Exit::Done)
    }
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
