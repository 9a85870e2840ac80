//! Our end of `recorder.py`: takes its events in as they come, within the limits on a record.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use globset::GlobSet;
use tokio::io::{AsyncRead, AsyncReadExt, BufReader};
use tokio_util::task::AbortOnDropHandle;
use trapline_core::{Act, Action, Activity, Blob, File, SandboxError, SandboxSpec, limits};

use super::collect::glob_set;
use crate::gateway::PORT;
use crate::lock;

pub const PROGRAM: &str = include_str!("recorder.py");

/// Holds the most arguments that the recorder sends of one program.
const HEAD_BYTES: usize = 5 << 20;

/// How long the last events may take to arrive.
const PATIENCE: Duration = Duration::from_secs(30);

const CUT_OFF: &str = "the recorder was ended or stopped";

/// A sandbox's record, while it is being taken.
#[derive(Default)]
pub struct Recording {
    activity: Arc<Mutex<Activity>>,
    reading: Mutex<Option<AbortOnDropHandle<io::Result<()>>>>,
}

impl Recording {
    /// Reads `events` until their end. The agent's own files are left out.
    pub fn start(
        &self,
        events: impl AsyncRead + Send + Unpin + 'static,
        spec: &SandboxSpec,
        (workdir, home): (&str, &str),
    ) -> Result<(), SandboxError> {
        let mut record = Record::new(glob_set(&spec.unobserved, workdir, home)?);
        record.activity = self.activity.clone();
        let reading = tokio::spawn(async move { record.read(BufReader::new(events)).await });
        *lock(&self.reading) = Some(AbortOnDropHandle::new(reading));
        Ok(())
    }

    pub fn since(&self, count: usize) -> Vec<Act> {
        lock(&self.activity).events.get(count..).unwrap_or_default().to_vec()
    }

    /// All that has arrived. It has a gap unless the recorder ends it when `tell_to_end` succeeds.
    pub async fn finish(&self, tell_to_end: impl Future<Output = bool>) -> Option<Activity> {
        let reading = lock(&self.reading).take()?;
        let patience = if tell_to_end.await { PATIENCE } else { Duration::from_millis(100) };
        let ended = tokio::time::timeout(patience, reading).await;
        let mut activity = std::mem::take(&mut *lock(&self.activity));
        if !matches!(ended, Ok(Ok(Ok(())))) {
            activity.gap.get_or_insert(CUT_OFF.into());
        }
        Some(activity)
    }
}

struct Record {
    activity: Arc<Mutex<Activity>>,
    unobserved: GlobSet,
    /// A file that is moved and then removed is sent twice, and kept once.
    contents: HashSet<Blob>,
    content_left: usize,
    text_left: usize,
}

impl Record {
    fn new(unobserved: GlobSet) -> Self {
        Self {
            activity: Arc::default(),
            unobserved,
            contents: HashSet::new(),
            content_left: limits::READ_TRIAL_BYTES,
            text_left: limits::EVENT_TEXT_BYTES,
        }
    }

    fn note_gap(&mut self, reason: String) {
        lock(&self.activity).gap.get_or_insert(reason);
    }

    /// Reads on past every limit, since the agent waits while the recorder cannot write.
    async fn read(&mut self, mut events: impl AsyncRead + Unpin) -> io::Result<()> {
        loop {
            let (length, size) = (events.read_u32().await? as usize, events.read_u32().await?);
            if length > HEAD_BYTES || size as usize > limits::READ_FILE_BYTES {
                return Err(io::ErrorKind::InvalidData.into());
            }
            let (mut head, mut content) = (vec![0; length], vec![0; size as usize]);
            events.read_exact(&mut head).await?;
            events.read_exact(&mut content).await?;
            let head = String::from_utf8_lossy(&head);
            match head.split('\0').collect::<Vec<_>>()[..] {
                ["end", ..] => return Ok(()),
                ["gap", .., reason] => self.note_gap(reason.into()),
                [kind, microseconds, process, denied, held, ref fields @ ..] => {
                    let parse = || {
                        let seconds = microseconds.parse::<u64>().ok()? as f64 / 1e6;
                        Some(Act::new(seconds, process.parse().ok()?, action(kind, fields)?))
                    };
                    let mut event = parse().ok_or(io::ErrorKind::InvalidData)?;
                    event.denied = denied == "1";
                    self.add(event, length, held, content);
                }
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
    }

    fn add(&mut self, mut event: Act, length: usize, mut held: &str, content: Vec<u8>) {
        let is_left_out = match &event.action {
            Action::Renamed { path, to } => {
                if self.unobserved.is_match(path) && !self.unobserved.is_match(to) {
                    return self.add(
                        Act::new(
                            event.seconds,
                            event.process,
                            Action::Created { path: to.clone() },
                        ),
                        length,
                        "",
                        Vec::new(),
                    );
                }
                let folder = |path: &str| path.rfind('/').map(|end| path[..end].to_owned());
                // That is how the agent's program saves a file of its own.
                if self.unobserved.is_match(to) && folder(path) == folder(to) {
                    held = "";
                }
                self.unobserved.is_match(path)
            }
            Action::Connected { host, port } => host == "127.0.0.1" && *port == PORT,
            other => other.changed_path().is_some_and(|path| self.unobserved.is_match(path)),
        };
        if is_left_out {
            return;
        }
        if lock(&self.activity).events.len() >= limits::EVENTS || length > self.text_left {
            let (count, size) = (limits::EVENTS, limits::EVENT_TEXT_BYTES >> 20);
            return self
                .note_gap(format!("it is past {count} events, or {size} MiB of their text"));
        }
        self.text_left -= length;
        if let Some(length) = held.strip_prefix('+') {
            event.appended_at = length.parse().ok();
        } else if !held.is_empty() {
            let kept = held.parse().ok().and_then(|mode| Some((self.keep(content)?, mode)));
            event.held = kept.map(|(content, mode)| File::with_mode(content, mode));
            if event.held.is_none() {
                let path = event.action.changed_path().unwrap_or_default();
                self.note_gap(format!("what {path} held is past the limit on what is read"));
            }
        }
        lock(&self.activity).events.push(event);
    }

    fn keep(&mut self, content: Vec<u8>) -> Option<Blob> {
        let content = Blob::from(content);
        if let Some(known) = self.contents.get(&content) {
            return Some(known.clone());
        }
        self.content_left = self.content_left.checked_sub(content.len())?;
        self.contents.insert(content.clone());
        Some(content)
    }
}

fn action(kind: &str, fields: &[&str]) -> Option<Action> {
    let (first, rest) = fields.split_first()?;
    let first = (*first).to_owned();
    Some(match (kind, rest) {
        ("started", [folder, parent, words @ ..]) => Action::Started {
            program: first,
            parent: parent.parse().ok(),
            folder: (*folder).into(),
            arguments: words.iter().map(|word| (*word).into()).collect(),
        },
        ("opened", [program]) => Action::Opened { path: first, program: (*program).into() },
        ("created", []) => Action::Created { path: first },
        ("written", []) => Action::Written { path: first },
        ("renamed", [to]) => Action::Renamed { path: first, to: (*to).into() },
        ("removed", []) => Action::Removed { path: first },
        ("mode_changed", [mode]) => Action::ModeChanged { path: first, mode: mode.parse().ok()? },
        ("connected", [port]) => Action::Connected { host: first, port: port.parse().ok()? },
        ("looked_up", []) => Action::LookedUp { host: first },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(head: &str, content: &str) -> Vec<u8> {
        let lengths = [head.len(), content.len()].map(|length| (length as u32).to_be_bytes());
        [&lengths.concat(), head.replace('|', "\0").as_bytes(), content.as_bytes()].concat()
    }

    #[tokio::test]
    async fn a_record_without_its_end_keeps_its_events_and_has_a_gap() {
        let removal = frame("removed|5|7|0|420|/w/a", "text");
        for (rest, has_gap) in [("end|6|0|0||", false), ("removed|x|7|0||/w/b", true), ("", true)] {
            let events = io::Cursor::new([removal.clone(), frame(rest, "")].concat());
            let recording = Recording::default();
            recording.start(events, &SandboxSpec::default(), ("/w", "/h")).unwrap();
            let activity = recording.finish(async { true }).await.unwrap();
            assert_eq!(activity.events[0].held, Some(File::new("text")));
            assert_eq!((activity.events.len(), activity.gap.is_some()), (1, has_gap), "{rest}");
        }
    }

    #[tokio::test]
    async fn past_a_limit_there_is_a_gap() {
        let events = [frame("removed|5|7|0|420|/w/a", "text"), frame("end|6|0|0||", "")].concat();
        for (content_left, text_left) in [(3, 100), (100, 3)] {
            let mut record = Record { content_left, text_left, ..Record::new(GlobSet::empty()) };
            record.read(&events[..]).await.unwrap();
            assert!(lock(&record.activity).gap.take().unwrap().contains("is past"));
        }
    }
}
