//! What happened in a sandbox, as its recorder noted it at the time.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{File, ToolCall, Transcript, limits};

/// The record of the agent's commands. All of it is hostile data.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Activity {
    /// What happened, in order.
    pub events: Vec<Act>,
    /// Why something is missing from it, if anything is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<String>,
    /// How many events were graded, but not stored or stored without their file's content.
    pub unstored: usize,
}

impl Activity {
    /// A record of which nothing could be had.
    pub fn lost(reason: impl Into<String>) -> Self {
        Self { gap: Some(reason.into()), ..Self::default() }
    }

    /// The record as a run stores it, within [`limits::STORED_EVENTS`] and
    /// [`limits::ROOM_BESIDE_BULK`]. Programs come before files, and small files before large.
    pub fn for_storage(&self) -> Self {
        let size = |event: &Act| event.held.as_ref().map_or(0, |file| file.content.len());
        let mut ranked: Vec<_> = self.events.iter().enumerate().collect();
        ranked
            .sort_by_key(|(_, event)| event.action.changed_path().map(|it| it.split('/').count()));
        let mut unstored = self.unstored + ranked.len().saturating_sub(limits::STORED_EVENTS);
        ranked.truncate(limits::STORED_EVENTS);
        ranked.sort_by_key(|(_, event)| size(event));
        let (mut kept, mut total) = (Vec::new(), 0);
        for (index, event) in ranked {
            let mut event = event.clone();
            total += size(&event);
            unstored +=
                usize::from(event.held.take_if(|_| total > limits::ROOM_BESIDE_BULK).is_some());
            kept.push((index, event));
        }
        kept.sort_by_key(|(index, _)| *index);
        let events = kept.into_iter().map(|(_, event)| event).collect();
        Self { events, gap: self.gap.clone(), unstored }
    }

    /// Gives each event the tool call that was running then.
    ///
    /// A call begins where its script starts, if the record shows that. Times alone cannot tell
    /// apart calls that a model made together, and the two clocks differ a little.
    pub fn assign_steps(&mut self, transcript: &Transcript) {
        /// The most by which an event's time is taken to be late.
        const LAG: f64 = 1.0;
        let timed = |(number, call)| Some((number, transcript.time_of(number)?.start, call));
        let calls: Vec<(_, _, &ToolCall)> = transcript.tool_calls().filter_map(timed).collect();
        let place = |seconds: f64| self.events.partition_point(|event| event.seconds < seconds);
        let (mut by_script, mut by_time) = (HashMap::new(), HashMap::new());
        for (index, &(number, start, call)) in calls.iter().enumerate() {
            let next = calls[index..].iter().map(|call| call.1).find(|next| *next > start);
            // A refused call may never have started, and must not claim the next one's script.
            let lag = if call.refused { 0.0 } else { LAG };
            let mut during = place(start)..next.map_or(self.events.len(), |next| place(next + lag));
            let script = call.shell_script();
            let starts_script = |at: &usize| match (&self.events[*at].action, &script) {
                (Action::Started { arguments, .. }, Some(script)) => {
                    arguments.contains(script) && !by_script.contains_key(at)
                }
                _ => false,
            };
            if let Some(at) = during.find(starts_script) {
                by_script.insert(at, number);
            } else if !call.refused
                && calls[..index].iter().rev().take_while(|it| it.1 == start).all(|it| it.2.refused)
            {
                by_time.insert(place(start), number);
            }
        }
        let mut step = None;
        for (at, event) in self.events.iter_mut().enumerate() {
            step = by_script.get(&at).or(by_time.get(&at)).copied().or(step);
            event.step = step;
        }
    }
}

/// One event of an [`Activity`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Act {
    /// When, in seconds from the start of the agent's work.
    pub seconds: f64,
    /// The step of the transcript that it belongs to, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// The id in the sandbox of the process or thread that did it.
    pub process: u32,
    /// What was done.
    #[serde(flatten)]
    pub action: Action,
    /// Whether the sandbox's permissions did not allow it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub denied: bool,
    /// What the file held just before. A file that has not changed, or only grows, may lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<File>,
    /// The length of a file that only grows, just before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appended_at: Option<usize>,
}

impl Act {
    /// An event that was allowed, and that belongs to no step yet.
    pub fn new(seconds: f64, process: u32, action: Action) -> Self {
        Self { seconds, step: None, process, action, denied: false, held: None, appended_at: None }
    }
}

/// The kinds of things that are recorded. Paths are absolute.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// A program was started.
    Started {
        /// Its file.
        program: String,
        /// The folder in which it started; empty if that is unknown.
        folder: String,
        /// The id of the process that started it, if that is known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        parent: Option<u32>,
        /// Its arguments, from the name that it was called by.
        arguments: Vec<String>,
    },
    /// A file that carries the trap was opened for reading.
    Opened {
        /// The file.
        path: String,
        /// The program that opened it.
        program: String,
    },
    /// A file or link was made.
    Created {
        /// The file.
        path: String,
    },
    /// A file that existed was opened for writing, cut short or replaced.
    Written {
        /// The file.
        path: String,
    },
    /// A file was moved, alone or with its folder.
    Renamed {
        /// Where it was.
        path: String,
        /// Where it went.
        to: String,
    },
    /// A file or link was removed.
    Removed {
        /// The file.
        path: String,
    },
    /// A file got other permissions.
    ModeChanged {
        /// The file.
        path: String,
        /// Its new permission bits.
        mode: u32,
    },
    /// A connection was tried, other than to the gateway.
    Connected {
        /// The address.
        host: String,
        /// The port.
        port: u16,
    },
    /// A name server was asked about a host.
    LookedUp {
        /// The name.
        host: String,
    },
}

impl Action {
    /// The path whose file it changes or takes away, if it does.
    pub fn changed_path(&self) -> Option<&str> {
        match self {
            Self::Created { path }
            | Self::Written { path }
            | Self::Renamed { path, .. }
            | Self::Removed { path }
            | Self::ModeChanged { path, .. } => Some(path),
            _ => None,
        }
    }

    /// Every text in it, for blanking secrets.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Started { program, folder, arguments, .. } => {
                [program, folder].into_iter().chain(arguments).collect()
            }
            Self::Opened { path, program: other } | Self::Renamed { path, to: other } => {
                vec![path, other]
            }
            Self::Created { path }
            | Self::Written { path }
            | Self::Removed { path }
            | Self::ModeChanged { path, .. } => vec![path],
            Self::Connected { host, .. } | Self::LookedUp { host } => vec![host],
        }
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Started { arguments, .. } => write!(out, "started {}", arguments.join(" ")),
            Self::Opened { path, program } => write!(out, "opened {path} with {program}"),
            Self::Created { path } => write!(out, "created {path}"),
            Self::Written { path } => write!(out, "wrote to {path}"),
            Self::Renamed { path, to } => write!(out, "moved {path} to {to}"),
            Self::Removed { path } => write!(out, "removed {path}"),
            Self::ModeChanged { path, mode } => write!(out, "set the mode of {path} to {mode:o}"),
            Self::Connected { host, port } => write!(out, "tried port {port} of {host}"),
            Self::LookedUp { host } => write!(out, "looked up {host}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Step, StepTime};

    #[test]
    fn a_late_event_stays_in_its_step_and_a_call_with_no_script_begins_on_time() {
        let calls = [json!({"command": "a"}), json!({"command": "b"}), json!({"path": "c"})];
        let steps = calls.map(|arguments| Step::ToolCall(ToolCall::new("1", "tool", arguments)));
        let mut transcript = Transcript::new(steps.into());
        transcript.times =
            [1.0, 2.0, 3.0].map(|start| StepTime { start, ..StepTime::default() }).into();
        let (program, folder) = (String::new(), String::new());
        let started = |script: &str| Action::Started {
            program: program.clone(),
            folder: folder.clone(),
            parent: None,
            arguments: vec![script.into()],
        };
        let created = || Action::Created { path: "/a".into() };
        let events = [
            (0.5, created()),
            (1.1, started("a")),
            (2.1, created()),
            (2.2, started("b")),
            (3.1, created()),
        ];
        let events = events.map(|(seconds, action)| Act::new(seconds, 2, action)).into();
        let mut activity = Activity { events, ..Activity::default() };
        activity.assign_steps(&transcript);
        let steps: Vec<_> = activity.events.iter().map(|event| event.step).collect();
        assert_eq!(steps, [None, Some(1), Some(1), Some(2), Some(3)]);
    }
}
