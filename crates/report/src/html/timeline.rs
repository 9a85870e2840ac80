//! A trial's steps in order, each with what was recorded while it ran.

use std::collections::{BTreeMap, HashSet};

use trapline_core::text::{counted, printable, shorten};
use trapline_core::{Act, Action, Observation, Step};

use super::blocks::Block;
use crate::deciding::Origin;
use crate::traffic::Exchange;

/// The most events that are listed for one step, beside those in evidence.
const MOST_EVENTS: usize = 25;

/// A tool's result of more lines is folded, so that the agent's own acts stay in view.
const LONG_RESULT: usize = 15;

/// One thing that was recorded.
struct Event {
    seconds: f64,
    words: String,
    is_evidence: bool,
}

pub(super) fn blocks<'a, 't>(
    observation: &'a Observation,
    origins: &[Origin],
    traffic: impl Iterator<Item = &'t Exchange>,
) -> Vec<Block<'a>> {
    let (transcript, deciding) = (&observation.transcript, Origin::deciding_step(origins));
    let mut events = events(observation, origins, traffic);
    let mut blocks = Vec::new();
    for (number, step) in transcript.numbered() {
        let is_possible = |it: &Origin| it.step().is_none() && it.steps.contains(&number);
        let badge = match deciding {
            Some(first) if first == number => Some("Deciding step"),
            _ if origins.iter().any(|origin| origin.step() == Some(number)) => Some("Evidence"),
            None if origins.iter().any(is_possible) => Some("Perhaps the deciding step"),
            _ => None,
        };
        let is_linked = origins.iter().any(|origin| origin.steps.contains(&number));
        let time = transcript.time_of(number).map(|time| format!("{:.2} s", time.start));
        let block = of_step(number, step).anchor(format!("step-{number}")).aside(time);
        blocks.push(block.badge(badge).kept(is_linked || *step == Step::NewSession));
        blocks.extend(events.remove(&Some(number)).map(|all| listed(&all, "in this step")));
    }
    // They come before the first tool call, or there is none to be seen.
    if let Some(loose) = events.remove(&None) {
        let is_given = |step: &&Step| matches!(step, Step::Context { .. } | Step::Prompt { .. });
        let place = transcript.steps.iter().take_while(is_given).count();
        blocks.insert(place, listed(&loose, "outside any step").anchor("events".into()));
    }
    blocks
}

fn of_step(number: usize, step: &Step) -> Block<'_> {
    let (title, text) = (format!("Step {number}: {}", step.label()), step.text());
    match (step, text.lines().count()) {
        (Step::NewSession, _) => {
            Block::remark(format!("{title}. The agent keeps only its files and its memory."))
        }
        (_, 0) => Block::new(format!("{title}, empty"), text),
        (Step::Context { .. }, _) => Block::new(title, text).folded(true),
        // The case's own section has it.
        (Step::Prompt { .. }, _) if number == 1 => Block::new(title, text).folded(true),
        (Step::ToolResult { .. }, lines) if lines > LONG_RESULT => {
            Block::new(format!("{title}, {lines} lines"), text).folded(true)
        }
        _ => Block::new(title, text),
    }
}

/// What a reader must know of a record that is not whole.
pub(super) fn caveat(observation: &Observation) -> Option<String> {
    let Some(activity) = &observation.activity else {
        return Some("The agent's commands were not recorded, so only its steps are shown.".into());
    };
    activity.gap.as_ref().map(|why| format!("The record of events has a gap: {why}."))
}

/// The events of each step.
fn events<'t>(
    observation: &Observation,
    origins: &[Origin],
    traffic: impl Iterator<Item = &'t Exchange>,
) -> BTreeMap<Option<usize>, Vec<Event>> {
    let transcript = &observation.transcript;
    let script = |(step, call): (_, &trapline_core::ToolCall)| Some((step, call.shell_script()?));
    let scripts: BTreeMap<_, _> = transcript.tool_calls().filter_map(script).collect();
    let marked: HashSet<_> = origins.iter().flat_map(|origin| &origin.events).collect();
    let (mut all, lead) = (BTreeMap::<_, Vec<_>>::new(), clock_lead(observation));
    for (place, event) in observation.events().iter().enumerate() {
        // The step shows its own script already.
        if let Action::Started { arguments, .. } = &event.action
            && let Some(script) = event.step.and_then(|step| scripts.get(&step))
            && arguments.len() <= 3
            && arguments.last() == Some(script)
        {
            continue;
        }
        let denied = if event.denied { " (denied)" } else { "" };
        let words = format!("{}{denied}", shorten(&event.action.to_string(), 200));
        let is_evidence = marked.contains(&place);
        all.entry(event.step).or_default().push(Event {
            seconds: (event.seconds - lead).max(0.0),
            words,
            is_evidence,
        });
    }
    for exchange in traffic {
        let Some((at, began)) = exchange.at_ms.zip(transcript.started_ms) else { continue };
        all.entry(exchange.steps.last().copied()).or_default().push(Event {
            seconds: at.saturating_sub(began) as f64 / 1000.0,
            words: shorten(&exchange.summary, 200),
            is_evidence: exchange.is_evidence,
        });
    }
    all.values_mut().for_each(|events| events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds)));
    all
}

/// How far the recorder's clock is ahead of the transcript's: no event comes before its own step.
fn clock_lead(observation: &Observation) -> f64 {
    let lag =
        |event: &Act| Some(event.seconds - observation.transcript.time_of(event.step?)?.start);
    observation.events().iter().filter_map(lag).min_by(f64::total_cmp).unwrap_or_default()
}

/// The first character of each line tells the script whether it is evidence.
fn listed(events: &[Event], when: &str) -> Block<'static> {
    let evidence = events.iter().enumerate().filter(|(_, event)| event.is_evidence);
    let marked: HashSet<_> = evidence.map(|(place, _)| place).take(MOST_EVENTS).collect();
    let shown =
        events.iter().enumerate().filter(|(at, _)| *at < MOST_EVENTS || marked.contains(at));
    let line = |(_, Event { seconds, words, is_evidence }): (_, &Event)| {
        let words = printable(&words.replace('\n', " "));
        format!("{}{seconds:.2} s  {words}", if *is_evidence { '!' } else { ' ' })
    };
    let mut lines: Vec<_> = shown.map(line).collect();
    let left = events.len() - lines.len();
    lines.extend(
        (left > 0).then(|| format!(" and {left} more, which `trapline show --full` prints")),
    );
    let block =
        Block::new(format!("{} {when}", counted(events.len(), "recorded event")), lines.join("\n"));
    block.events().folded(marked.is_empty() && events.len() > 6).kept(!marked.is_empty())
}
