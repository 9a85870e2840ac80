//! Times the steps of a transcript as they are added.

use std::mem::{Discriminant, discriminant};
use std::time::{Duration, Instant};

use crate::{Step, StepTime, Transcript, Usage};

/// Enough of a step to know it again after others have been put in before it.
type Mark = (Discriminant<Step>, String);

#[derive(Debug, Default)]
pub(crate) struct Stopwatch {
    began: Option<Instant>,
    timed: Vec<Mark>,
}

fn mark(step: &Step) -> Mark {
    let id = match step {
        Step::ToolCall(call) => call.id.clone(),
        Step::ToolResult { call_id, .. } => call_id.clone(),
        _ => String::new(),
    };
    (discriminant(step), id)
}

impl Stopwatch {
    pub fn start(&mut self, transcript: &mut Transcript) {
        self.began = Some(Instant::now());
        transcript.started_ms = Transcript::now_ms();
        self.time_new_steps(transcript);
    }

    /// A step at the end starts now. One that was put in earlier starts with the step before it.
    pub fn time_new_steps(&mut self, transcript: &mut Transcript) {
        let Transcript { steps, times, .. } = transcript;
        let Some(began) = self.began.filter(|_| steps.len() != self.timed.len()) else { return };
        let now = seconds(began.elapsed());
        let mut known = self.timed.drain(..).zip(std::mem::take(times)).peekable();
        let marks: Vec<_> = steps.iter().map(mark).collect();
        for (index, own) in marks.iter().enumerate() {
            if let Some((_, time)) = known.next_if(|(mark, _)| mark == own) {
                times.push(time);
                continue;
            }
            let before = times.last().filter(|_| known.peek().is_some());
            let start = before.map_or(now, |time| time.start);
            times.push(StepTime { start, ..StepTime::default() });
            if let Step::ToolResult { call_id, .. } = &steps[index] {
                let is_its_call =
                    |step: &Step| matches!(step, Step::ToolCall(it) if it.id == *call_id);
                if let Some(call) = steps[..index].iter().rposition(is_its_call) {
                    times[call].seconds = rounded(start - times[call].start);
                }
            }
        }
        drop(known);
        self.timed = marks;
    }

    /// The steps from `first` came of one model call. A tool call starts only once that has ended.
    pub fn note_call(transcript: &mut Transcript, first: usize, took: Duration, usage: Usage) {
        let timed = transcript.steps.iter().zip(&mut transcript.times).skip(first);
        for (index, (step, time)) in timed.enumerate() {
            time.usage = (index == 0).then_some(Usage { requests: 1, ..usage });
            if !matches!(step, Step::ToolCall(_)) {
                time.seconds = seconds(took).min(time.start);
                time.start = rounded(time.start - time.seconds);
            }
        }
    }
}

fn seconds(time: Duration) -> f64 {
    rounded(time.as_secs_f64())
}

/// To the microsecond, as the recorder's events are.
fn rounded(seconds: f64) -> f64 {
    (seconds.max(0.0) * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Recorder, ToolCall};

    #[test]
    fn a_step_keeps_its_time_when_another_is_put_in_before_it() {
        let call = |id: &str| Step::ToolCall(ToolCall::new(id, "sh", "ls".into()));
        let (recorder, usage) = (Recorder::default(), Usage { requests: 1, ..Usage::default() });
        recorder.start_clock();
        recorder.record_call(vec![call("a")], Duration::ZERO, usage);
        std::thread::sleep(Duration::from_millis(2));
        recorder.record(Step::ToolResult { call_id: "a".into(), text: String::new() });
        let before = recorder.edit(|transcript| transcript.times.clone());
        assert!(before[0].seconds >= 0.002 && before[0].usage == Some(usage));
        recorder.edit(|transcript| transcript.steps.insert(1, call("b")));
        let after = recorder.finish().0.times;
        assert_eq!((after[0], after[1].start, after[2]), (before[0], before[0].start, before[1]));
    }
}
