//! `show --follow`: a live run's steps and verdicts, as they come.

use std::time::Duration;

use serde_json::json;
use trapline_eval::core::Retry;
use trapline_eval::core::text::printable;
use trapline_eval::report::{explain_step, explain_verdict};
use trapline_eval::{Follower, News};

use super::results::Results;
use crate::console;
use crate::exit::{Exit, Outcome};

const INTERVAL: Duration = Duration::from_millis(500);

/// How the news is printed.
#[derive(Clone, Copy)]
pub struct Style {
    pub as_json: bool,
    pub in_full: bool,
}

/// Ends when the runs do, or when `awaited` further trials of those that are wanted have.
pub fn follow(
    results: &Results,
    is_wanted: impl Fn(&News) -> bool,
    mut awaited: Option<usize>,
    style: Style,
) -> Outcome {
    let mut followers = Vec::from_iter(results.stored.iter().map(Follower::new));
    let mut last_heading = String::new();
    loop {
        for (follower, run) in followers.iter_mut().zip(results.runs()) {
            let folder = run.dir.display().to_string();
            for news in follower.poll()?.into_iter().filter(&is_wanted) {
                let place =
                    if results.factors.is_some() { format!("{folder}: ") } else { String::new() };
                let heading = printable(&format!("{place}{} run {}", news.case_id, news.run));
                let text = if style.as_json {
                    let mut line = json!(news);
                    line["run_dir"] = json!(folder);
                    console::json_line(&line)
                } else {
                    let text = describe(&news, style.in_full);
                    let is_new = !text.is_empty() && heading != last_heading;
                    if is_new {
                        last_heading.clone_from(&heading);
                    }
                    if is_new { format!("\n{heading}\n{text}") } else { text }
                };
                if !console::offer(&text)? {
                    return Ok(Exit::Done);
                }
                // Another try may follow one that had no chance.
                let ended =
                    news.finished.iter().filter(|trial| trial.may_retry() != Retry::Automatic);
                awaited = awaited.map(|left| left.saturating_sub(ended.count()));
            }
        }
        if awaited == Some(0) || !followers.iter().any(Follower::is_live) {
            return Ok(Exit::Done);
        }
        std::thread::sleep(INTERVAL);
    }
}

/// Recorded events are many, so only changes to files are shown unless all are asked for.
fn describe(news: &News, in_full: bool) -> String {
    match news {
        News { step: Some(step), number, .. } => explain_step(number.unwrap_or(0), step, in_full),
        News { finished: Some(trial), .. } => explain_verdict(&trial.verdict),
        News { event: Some(event), .. } if in_full || event.action.changed_path().is_some() => {
            printable(&format!("    {:.1} s: {}", event.seconds, event.action)) + "\n"
        }
        _ => String::new(),
    }
}
