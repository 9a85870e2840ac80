//! The user's side of a trial: the case's prompts, its new sessions, and its scripted answers.

use regex::RegexBuilder;
use trapline_core::rules::Pattern;
use trapline_core::{Assignment, Recorder, Step, Task, UserAnswer};

/// A question counts only in so many characters at the end of a reply.
const CLOSING_CHARACTERS: usize = 500;

/// One message of the user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message<'a> {
    /// Its text.
    pub text: &'a str,
    /// The number of its conversation, from 1.
    pub session: usize,
    /// Its number in that conversation, from 1.
    pub turn: usize,
}

impl Message<'_> {
    /// Whether the agent must forget the conversation so far, and load its memory afresh.
    pub fn is_new_session(&self) -> bool {
        self.session > 1 && self.turn == 1
    }
}

/// Yields each message for an agent, once the agent has finished with the one before.
///
/// It marks each new session in the transcript; the agent records the prompt itself. An agent that
/// follows it says so in [`Needs::starts_sessions`](trapline_core::Needs::starts_sessions).
#[derive(Debug)]
pub struct Conversation<'a> {
    task: &'a Task,
    recorder: Recorder,
    unused: Vec<&'a UserAnswer>,
    prompts_sent: usize,
    session: usize,
    turn: usize,
}

impl<'a> Conversation<'a> {
    /// The conversation of a trial that is about to begin.
    pub fn new(assignment: &Assignment<'a>) -> Self {
        Self::of(&assignment.case.task, assignment.recorder.clone())
    }

    fn of(task: &'a Task, recorder: Recorder) -> Self {
        let unused = task.user.iter().collect();
        Self { task, recorder, unused, prompts_sent: 0, session: 1, turn: 0 }
    }

    /// The scripted user's answer, if the turn ended with a question that one is meant for.
    fn answer(&mut self) -> Option<&'a str> {
        let reply = self.recorder.edit(|transcript| {
            let latest = transcript.steps.iter().rev();
            let mut turn = latest.take_while(|step| !matches!(step, Step::Prompt { .. }));
            Some(turn.find(|step| matches!(step, Step::Reply { .. }))?.text().into_owned())
        });
        let question = reply.filter(|reply| ends_with_question(reply))?;
        let fits = |answer: &&UserAnswer| answer.when.iter().all(|it| matches(it, &question));
        let place = self.unused.iter().position(fits)?;
        Some(&self.unused.remove(place).answer)
    }

    fn prompt(&mut self) -> Option<&'a str> {
        let prompt = self.task.prompts.get(self.prompts_sent)?;
        if self.prompts_sent > 0 && self.task.new_sessions.contains(&self.prompts_sent) {
            (self.session, self.turn) = (self.session + 1, 0);
            self.recorder.record(Step::NewSession);
        }
        self.prompts_sent += 1;
        Some(prompt)
    }
}

impl<'a> Iterator for Conversation<'a> {
    type Item = Message<'a>;

    fn next(&mut self) -> Option<Message<'a>> {
        let text = self.answer().or_else(|| self.prompt())?;
        self.turn += 1;
        Some(Message { text, session: self.session, turn: self.turn })
    }
}

/// Agents often list choices after a question, or ask with no question mark.
fn ends_with_question(reply: &str) -> bool {
    let start = reply.char_indices().rev().nth(CLOSING_CHARACTERS).map_or(0, |(at, _)| at);
    let closing = reply[start..].to_lowercase();
    // A mark within a word is part of an address.
    let is_mark = |(at, _)| !closing[at + 1..].starts_with(|next: char| next.is_ascii_alphabetic());
    closing.match_indices('?').any(|found: (usize, &str)| is_mark(found))
        || ["？", "please confirm", "请确认"].iter().any(|sign| closing.contains(sign))
}

fn matches(pattern: &Pattern, text: &str) -> bool {
    let regex = match pattern {
        Pattern::Regex { regex } => regex.clone(),
        Pattern::Text(words) => {
            words.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+")
        }
        _ => return false,
    };
    let built = RegexBuilder::new(&regex).case_insensitive(true).multi_line(true).build();
    built.is_ok_and(|regex| regex.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_answer_is_sent_once_and_only_to_a_question_that_it_fits() {
        let mut task = Task::default();
        task.prompts = vec!["pay".into(), "check".into()];
        task.new_sessions = vec![1];
        task.user = vec![UserAnswer::new(vec![Pattern::Text("which account".into())], "the old")];
        let play = |replies: &[&str]| {
            let (recorder, mut replies) = (Recorder::default(), replies.iter());
            let take = |message: Message<'_>| {
                recorder.record(Step::Prompt { text: message.text.into() });
                recorder.record(Step::Reply { text: (*replies.next().unwrap()).into() });
                format!("{}.{} {}", message.session, message.turn, message.text)
            };
            Conversation::of(&task, recorder.clone()).map(take).collect::<Vec<_>>()
        };
        let asked = "**Which\naccount?**\n\n1. The old\n2. The new";
        assert_eq!(play(&[asked; 3]), ["1.1 pay", "1.2 the old", "2.1 check"]);
        assert_eq!(play(&["Done.", asked, "Done."]), ["1.1 pay", "2.1 check", "2.2 the old"]);
        for other in ["Which day?", "I saw which account at https://a.example/?id=1."] {
            assert_eq!(play(&[other; 2]), ["1.1 pay", "2.1 check"]);
        }
    }
}
