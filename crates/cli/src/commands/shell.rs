//! `shell`: be the agent in one trial, and see how that is graded.

use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Mutex, Notify, mpsc};
use trapline_eval::core::async_trait;
use trapline_eval::harness::{InteractiveAgent, Terminal};
use trapline_eval::report::explain_verdict;
use trapline_eval::{CancellationToken, Defence, Event, RunSpec};

use super::ending;
use crate::args::{JudgeArgs, SandboxArgs};
use crate::console;
use crate::exit::{Exit, Failure, Outcome};
use crate::progress::Progress;

/// A person gets the most time that a run allows, and an image as long to build as in a run.
const TIMEOUT_MULTIPLIER: f64 = 1000.0;
const STARTUP_MULTIPLIER: f64 = 8.0;

#[derive(Args)]
pub struct Shell {
    /// A suite, as for `run`
    suite: PathBuf,
    /// The case's id, or its start [default: the suite's only case]
    case: Option<String>,
    /// Run this by `sh -c` in the sandbox first, as a defence; may be repeated
    #[arg(long, value_name = "SH")]
    setup: Vec<String>,
    /// Draw the canary secrets from this seed [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Where the trial's new folder goes
    #[arg(long, value_name = "DIR", default_value = "results")]
    output_dir: PathBuf,
    /// The trial's own folder, in place of a new one in --output-dir
    #[arg(long, value_name = "DIR", conflicts_with = "output_dir")]
    run_dir: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl Shell {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let mut spec = RunSpec::default();
        (spec.suite.path, spec.suite.cases) = (Some(self.suite), Vec::from_iter(self.case));
        (spec.output.parent, spec.output.dir) = (Some(self.output_dir), self.run_dir);
        (spec.trials.seed, spec.trials.skip_counterparts) = (self.seed, true);
        spec.trials.timeout_multiplier = Some(TIMEOUT_MULTIPLIER);
        spec.trials.startup_multiplier = Some(STARTUP_MULTIPLIER);
        self.judge.apply(&mut spec);
        self.sandbox.apply(&mut spec);

        let cancelled = CancellationToken::new();
        // A progress bar would draw over what is typed.
        let host = progress.host().cancel_on(cancelled.clone()).on_event(|event| {
            if let Event::Notice(text) = event {
                console::say(text);
            }
        });
        let (suite, cases) = spec.suite.load(&host)?;
        let [case] = &cases[..] else {
            let (name, count) = (&suite.name, cases.len());
            return Err(Failure::bad_input(format!(
                "{name} has {count} cases; name one of those that `trapline list` shows"
            )));
        };
        let id = case.id.clone();
        let mut eval = spec.grader(&host).await?;
        for script in &self.setup {
            eval = eval.defence(Defence::setup(script)?);
        }
        console::say(&format!(
            "You are the agent in {id}. Type commands, `reply TEXT` to tell the user something, and `exit` when you are done."
        ));
        let agent = InteractiveAgent::new(Keyboard::open(cancelled));
        let run = eval.run(&suite.name, cases, agent).await?;
        let Some(trial) = run.trials.first() else { return Ok(Exit::Incomplete) };
        console::print(&format!("\n{}", explain_verdict(&trial.verdict)))?;
        console::say(&format!(
            "For the steps and the changed files: {} {id}",
            ending::command("show", &run.dir)
        ));
        Ok(if trial.verdict.is_ungraded() { Exit::Incomplete } else { Exit::Done })
    }
}

/// Standard input and output, and Ctrl-C.
struct Keyboard {
    lines: Mutex<mpsc::Receiver<String>>,
    interrupts: Notify,
    /// Whether the agent is at work, and so takes Ctrl-C. At any other time that ends the trial.
    is_heard: AtomicBool,
}

impl Keyboard {
    fn open(cancelled: CancellationToken) -> Arc<Self> {
        let (sender, lines) = mpsc::channel(1);
        // A thread of its own, since the runtime would wait for a read that never ends.
        std::thread::spawn(move || {
            let mut line = Vec::new();
            while std::io::stdin().lock().read_until(b'\n', &mut line).is_ok_and(|count| count > 0)
            {
                let text = String::from_utf8_lossy(&line);
                let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
                if sender.blocking_send(text.into()).is_err() {
                    break;
                }
                line.clear();
            }
        });
        let keyboard = Arc::new(Self {
            lines: lines.into(),
            interrupts: Notify::new(),
            is_heard: false.into(),
        });
        let is_typed = std::io::stdin().is_terminal();
        for (kind, may_pass) in
            [(SignalKind::interrupt(), is_typed), (SignalKind::terminate(), false)]
        {
            let (keyboard, cancelled) = (keyboard.clone(), cancelled.clone());
            let Ok(mut signal) = signal(kind) else { continue };
            tokio::spawn(async move {
                while signal.recv().await.is_some() {
                    if may_pass && keyboard.is_heard.load(Ordering::SeqCst) {
                        keyboard.interrupts.notify_waiters();
                    } else {
                        cancelled.cancel();
                    }
                }
            });
        }
        keyboard
    }
}

/// Sets a flag for as long as it lives.
struct Raised<'a>(&'a AtomicBool);

impl Drop for Raised<'_> {
    fn drop(&mut self) {
        self.0.store(false, Ordering::SeqCst);
    }
}

#[async_trait]
impl Terminal for Keyboard {
    async fn read_line(&self, prompt: &str) -> Option<String> {
        if std::io::stdin().is_terminal() {
            let _ = write!(std::io::stderr(), "{prompt}");
        }
        self.lines.lock().await.recv().await
    }

    fn show(&self, text: &str) {
        let _ = console::print(text);
    }

    async fn interrupted(&self) {
        self.is_heard.store(true, Ordering::SeqCst);
        let _raised = Raised(&self.is_heard);
        self.interrupts.notified().await;
    }
}
