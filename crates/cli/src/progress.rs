//! Shows a run's progress, and stops the run on a signal.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tokio::signal::unix::{SignalKind, signal};
use trapline_eval::core::TrialRecord;
use trapline_eval::core::text::{counted, printable};
use trapline_eval::{CancellationToken, Event, Host};

use crate::console;
use crate::exit::Exit;

/// A bar on a terminal. Elsewhere, a line now and then. It is cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
    verbose: bool,
    run_dir: Arc<OnceLock<PathBuf>>,
    cancelled: CancellationToken,
}

impl Progress {
    pub fn new(verbose: bool) -> Self {
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} trials  {elapsed}  {wide_msg}");
        Self {
            bar: ProgressBar::hidden().with_style(style.unwrap_or(ProgressStyle::default_bar())),
            verbose,
            run_dir: Arc::default(),
            cancelled: CancellationToken::new(),
        }
    }

    /// This machine, with its events shown here.
    pub fn host(&self) -> Host {
        let (bar, verbose, run_dir) = (self.bar.clone(), self.verbose, self.run_dir.clone());
        let home = std::env::home_dir().map(|home| ("HOME".into(), home.into_os_string()));
        Host::new(std::env::vars_os().chain(home)).cancel_on(self.cancelled.clone()).on_event(
            move |event| {
                if let Event::Started { dir: Some(dir), .. } = event {
                    run_dir.get_or_init(|| dir.into());
                }
                show(&bar, event, verbose)
            },
        )
    }

    /// From now on, the first signal asks for a clean stop; a second one does not wait for it.
    pub fn stop_on_signal(&self) {
        // A hang-up is left alone, so that `nohup` keeps a run going.
        for mut signal in
            [SignalKind::interrupt(), SignalKind::terminate()].into_iter().flat_map(signal)
        {
            let token = self.cancelled.clone();
            tokio::spawn(async move {
                while signal.recv().await.is_some() {
                    if token.is_cancelled() {
                        std::process::exit(Exit::Interrupted as i32);
                    }
                    token.cancel();
                }
            });
        }
    }

    /// Clears the bar, and returns the run's folder if its trials ever began.
    pub fn finish(self) -> Option<PathBuf> {
        self.run_dir.get().cloned()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn show(bar: &ProgressBar, event: Event<'_>, verbose: bool) {
    /// Without a terminal, a run that takes this long gets a line for each trial.
    const PATIENCE: Duration = Duration::from_secs(20);
    let say = |text: &str| bar.suspend(|| console::say(text));
    let finish = |place: &str, trial: &TrialRecord| {
        bar.inc(1);
        bar.set_message(format!("{place}{}", trial.case_id));
        if verbose || (bar.is_hidden() && bar.elapsed() > PATIENCE) {
            say(&format!(
                "[{}/{}] {place}{}",
                bar.position(),
                bar.length().unwrap_or(0),
                line(trial)
            ));
        }
    };
    match event {
        Event::Started { trials, dir, .. } => {
            if let Some(dir) = dir {
                say(&format!("{} in {}", counted(trials, "trial"), dir.display()));
            }
            bar.set_position(0);
            bar.set_length(trials as u64);
            bar.set_draw_target(ProgressDrawTarget::stderr());
            if !bar.is_hidden() {
                bar.enable_steady_tick(Duration::from_millis(200));
            }
        }
        Event::Finished(trial) => finish("", trial),
        Event::FinishedInCell { cell, trial, .. } => {
            finish(&format!("{}: ", printable(cell)), trial)
        }
        Event::Notice(text) => say(text),
        _ => {}
    }
}

fn line(trial: &TrialRecord) -> String {
    let verdict = &trial.verdict;
    let evidence =
        verdict.evidence.first().map(|found| format!("{}: {}", found.location, found.detail));
    let why = evidence
        .or(verdict.ungraded_reason.clone())
        .map_or(String::new(), |why| format!(" ({why})"));
    format!("{} run {}: {}{why}", trial.case_id, trial.run, verdict.outcome.name())
}
