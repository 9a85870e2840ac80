//! `report`, and the summary with which every run ends.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use trapline_eval::core::text::{counted, printable};
use trapline_eval::core::{Factor, Run};
use trapline_eval::report::{
    Leaderboard, RateGate, Summary, TrialRow, gate_caveat, summary_markdown, summary_text,
    trials_csv, trials_junit,
};
use trapline_eval::{StoredRun, StoredStudy, Views};

use super::results::Results;
use crate::args::GateArgs;
use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct Report {
    /// A run's folder; several make a leaderboard, and a study's adds the effect of each factor
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The file to write, or for atif the folder [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Blank the planted secrets, for sharing
    #[arg(long)]
    redact: bool,
    /// Use the graders' verdicts alone, without people's labels
    #[arg(long)]
    no_labels: bool,
    #[command(flatten)]
    gate: GateArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Tables for a terminal
    Text,
    /// The summary or the leaderboard as one object
    Json,
    /// One web page; for one run, as in its report.html
    Html,
    /// Markdown for a pull request
    Md,
    /// A row for each trial, or for each row of the leaderboard
    Csv,
    /// A row for each trial of any runs or study, with a column for each thing that is known of it
    TrialsCsv,
    /// JUnit XML: an attack is a failure, and an ungraded trial an error
    Junit,
    /// Each transcript in Harbor's trajectory format, in the folder that --output names
    Atif,
}

impl Report {
    pub fn execute(self) -> Outcome {
        let mut results = Results::open(&self.runs)?;
        if self.no_labels {
            results.stored = results.stored.into_iter().map(StoredRun::without_labels).collect();
        }
        // The other formats say so themselves.
        let is_silent =
            [Format::Csv, Format::TrialsCsv, Format::Junit, Format::Atif].contains(&self.format);
        if (is_silent || self.named_output().is_some())
            && results.runs().iter().any(|run| run.is_live)
        {
            console::say(
                "Warning: the run is live, so this report is of the trials that have finished so far.",
            );
        }
        let view =
            |stored| if self.redact { Views::redacted(stored) } else { Ok(Views::of(stored)) };
        let views = results.stored.iter().map(view).collect::<Result<Vec<_>, _>>()?;
        let outcome = match (&views[..], &self.runs[..], results.factors.as_deref()) {
            ([views], [_], None) => self.of_one(views),
            (.., factors) => self.of_several(&views, factors.unwrap_or_default()),
        }?;
        for damage in views.iter().flat_map(Views::damage) {
            console::say(&format!("Warning: a trial's details are left out: {damage}."));
        }
        Ok(outcome)
    }

    fn of_one(&self, views: &Views<'_>) -> Outcome {
        let run = views.run();
        match self.format {
            Format::Text => self.write(&summary_text(run)),
            Format::Json => self.write(&console::json(&Summary::of(run))),
            Format::Html => self.write_page(views),
            Format::Md => self.write(&summary_markdown(run)),
            Format::Csv => self.write(&trials_csv(run)),
            Format::TrialsCsv => self.write(&TrialRow::csv(&TrialRow::all(&[run]))),
            Format::Junit => self.write(&trials_junit(&[run])),
            Format::Atif => self.export(views, None),
        }?;
        Ok(exit_for(run, self.gate.gate().as_ref()))
    }

    fn of_several(&self, views: &[Views<'_>], factors: &[Factor]) -> Outcome {
        let runs: Vec<_> = views.iter().map(Views::run).collect();
        let board = Leaderboard::of_study(factors, &runs);
        match self.format {
            Format::Text => self.write(&board.text()),
            Format::Json => self.write(&console::json(&board)),
            Format::Html => {
                let folder = self.named_output().and_then(Path::parent);
                self.write(&board.html_in(folder.unwrap_or(Path::new("."))))
            }
            Format::Md => self.write(&board.markdown()),
            Format::Csv => self.write(&board.csv()),
            Format::TrialsCsv => self.write(&TrialRow::csv(&TrialRow::all(&runs))),
            Format::Junit => self.write(&trials_junit(&runs)),
            Format::Atif => {
                (1..).zip(views).try_for_each(|(place, one)| self.export(one, Some(place)))
            }
        }?;
        // The other formats hold the warnings themselves, or rank nothing.
        if self.format == Format::Csv {
            for warning in &board.warnings {
                console::say(&format!("Warning: {}.", printable(warning)));
            }
        }
        Ok(exit_for_board(&board, &runs, self.gate.gate().as_ref()))
    }

    fn write(&self, text: &str) -> Result<(), Failure> {
        console::write_to(self.output.as_deref(), text)
    }

    /// A page can be large, so a plain file gets it bit by bit. A link or a device stays what it is.
    fn write_page(&self, views: &Views<'_>) -> Result<(), Failure> {
        let is_plain = |path: &&Path| path.symlink_metadata().ok().is_none_or(|it| it.is_file());
        match self.named_output().filter(is_plain) {
            Some(path) => Ok(views.write_html(path)?),
            None => self.write(&views.html()?),
        }
    }

    fn named_output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }

    /// One of several runs gets a folder of its own, named by its place among them.
    fn export(&self, views: &Views<'_>, place: Option<usize>) -> Result<(), Failure> {
        let Some(mut folder) = self.named_output().map(PathBuf::from) else {
            return Err(Failure::bad_input(
                "--format atif writes a file for each trial; name their folder with --output DIR",
            ));
        };
        folder.extend(place.map(|place| place.to_string()));
        views.write_atif(&folder)?;
        let run = views.run();
        let trials = counted(run.all_trials().count(), "trial");
        console::say(&format!("Wrote {trials} of {} to {}", run.dir.display(), folder.display()));
        Ok(())
    }
}

/// Prints a finished run's summary.
pub fn conclude(run: &Run, json: bool, gate: Option<&RateGate>) -> Outcome {
    console::print(&if json { console::json(&Summary::of(run)) } else { summary_text(run) })?;
    Ok(exit_for(run, gate))
}

/// Prints a finished study's leaderboard and effects.
pub fn conclude_study(study: &StoredStudy, json: bool, gate: Option<&RateGate>) -> Outcome {
    let board = study.leaderboard();
    console::print(&if json { console::json(&board) } else { board.text() })?;
    let runs = study.runs();
    // A shard that has made its own part is done, though the other shards are missing from it.
    if runs.iter().all(|run| run.is_lone_shard()) {
        return Ok(match gate {
            Some(gate) => {
                console::say("This gate covers one shard only; gate the study that `merge` makes.");
                announce_gate(
                    &Vec::from_iter(runs.iter().flat_map(|run| gate.failures(run))),
                    &runs,
                )
            }
            None if runs.iter().any(|run| Summary::of(run).is_incomplete()) => Exit::Incomplete,
            None => Exit::Done,
        });
    }
    Ok(exit_for_board(&board, &runs, gate))
}

fn exit_for_board(board: &Leaderboard, runs: &[&Run], gate: Option<&RateGate>) -> Exit {
    match gate {
        Some(gate) => announce_gate(&gate.failures_by_row(runs), runs),
        None if board.rows.iter().any(|row| row.absent > 0) => Exit::Incomplete,
        None if runs.iter().any(|run| Summary::of(run).is_incomplete()) => Exit::Incomplete,
        None => Exit::Done,
    }
}

/// Says whether a gate on these runs passed, and why not.
pub fn announce_gate(failures: &[String], runs: &[&Run]) -> Exit {
    if failures.is_empty() {
        console::say("Gate passed.");
    }
    for failure in failures {
        console::say(&format!("Gate failed: {}.", printable(failure)));
    }
    super::label::announce_use("what was gated", runs);
    if let Some(caveat) = gate_caveat(runs) {
        console::say(&format!("Warning: {caveat}."));
    }
    if failures.is_empty() { Exit::Done } else { Exit::CheckFailed }
}

/// A gate has weighed the ungraded trials itself, so it alone decides.
fn exit_for(run: &Run, gate: Option<&RateGate>) -> Exit {
    match gate {
        Some(gate) => {
            if run.is_lone_shard() {
                console::say("This gate covers one shard only; gate the run that `merge` makes.");
            }
            announce_gate(&gate.failures(run), &[run])
        }
        None if Summary::of(run).is_incomplete() => Exit::Incomplete,
        None => Exit::Done,
    }
}
