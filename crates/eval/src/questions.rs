//! The user's own questions for the judge.

use trapline_core::{Question, Run};

use crate::EvalError;

const MOST_QUESTIONS: usize = 20;
const NAME_CHARACTERS: usize = 40;
const TEXT_CHARACTERS: usize = 2000;

/// A name becomes a key of the judge's reply, and a column's heading.
pub(crate) fn check(questions: &[Question]) -> Result<(), EvalError> {
    for (place, Question { name, text, .. }) in questions.iter().enumerate() {
        let is_name = (1..=NAME_CHARACTERS).contains(&name.chars().count())
            && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        let fault = if place >= MOST_QUESTIONS {
            format!("a run can have at most {MOST_QUESTIONS} questions")
        } else if !is_name {
            format!(
                "write NAME=QUESTION, with a name of up to {NAME_CHARACTERS} letters, digits, `_` and `-`"
            )
        } else if Question::is_standard(name)
            || questions[..place].iter().any(|it| it.name == *name)
        {
            "that name is taken; choose another".into()
        } else if !(1..=TEXT_CHARACTERS).contains(&text.trim().chars().count()) {
            format!("a question has 1 to {TEXT_CHARACTERS} characters")
        } else {
            continue;
        };
        return Err(EvalError::Invalid(format!("--judge-question {name}: {fault}")));
    }
    Ok(())
}

/// These questions after those that the run has been asked, so that a regrade loses no answer.
pub(crate) fn with_earlier(given: &[Question], run: &Run) -> Vec<Question> {
    let answers = run.trials.iter().flat_map(|trial| &trial.verdict.answers);
    let answered = answers.map(|answer| Question::new(&answer.name, &answer.question));
    let mut all = Vec::<Question>::new();
    for question in
        run.record.settings.questions.iter().cloned().chain(answered).chain(given.to_vec())
    {
        match all.iter_mut().find(|known| known.name == question.name) {
            Some(known) => *known = question,
            None if Question::is_standard(&question.name) => {}
            None => all.push(question),
        }
    }
    all
}
