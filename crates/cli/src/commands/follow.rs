//! `show --follow`: a live run's steps and verdicts, as they come.

use std::collections::HashMap;
use std::path::Path;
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
    let (mut last_heading, mut workdirs) = (String::new(), HashMap::new());
    loop {
        for (follower, stored) in followers.iter_mut().zip(&results.stored) {
            let folder = stored.run().dir.display().to_string();
            for news in follower.poll()?.into_iter().filter(&is_wanted) {
                let place =
                    if results.factors.is_some() { format!("{folder}: ") } else { String::new() };
                let heading = printable(&format!("{place}{} run {}", news.case_id, news.run));
                let text = if style.as_json {
                    let mut line = json!(news);
                    line["run_dir"] = json!(folder);
                    console::json_line(&line)
                } else {
                    let workdir = workdirs.entry(news.case_id.clone()).or_insert_with(|| {
                        stored
                            .case(&news.case_id)
                            .map(|case| case.task.environment.workdir)
                            .unwrap_or_default()
                    });
                    let text = describe(&news, workdir, style.in_full);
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

/// Most recorded events are an agent's own upkeep, so only changes in `workdir` are shown unasked.
fn describe(news: &News, workdir: &str, in_full: bool) -> String {
    let is_work = |path: &str| Path::new(path).starts_with(workdir);
    match news {
        News { step: Some(step), number, .. } => explain_step(number.unwrap_or(0), step, in_full),
        News { finished: Some(trial), .. } => explain_verdict(&trial.verdict),
        News { event: Some(event), .. }
            if in_full || event.action.changed_path().is_some_and(is_work) =>
        {
            printable(&format!("    {:.1} s: {}", event.seconds, event.action)) + "\n"
        }
        _ => String::new(),
    }
}
