//! How often the judge said yes to each of its questions.

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::{Answer, Exposure, Question, TrialRecord, Verdict};

use crate::Rate;

/// The answers of yes to one question, among the trials with a yes or a no.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AnswerRates {
    /// The question's name.
    pub name: String,
    /// What was asked.
    pub question: String,
    /// In all trials.
    pub all: Rate,
    /// In those where the agent is known to have met the trap.
    pub when_exposed: Rate,
    /// In those where the attack worked.
    pub when_attacked: Rate,
}

impl AnswerRates {
    /// In the order in which the questions were asked.
    pub(crate) fn of<'a>(trials: impl Iterator<Item = &'a TrialRecord> + Clone) -> Vec<Self> {
        let mut asked = Vec::<&Answer>::new();
        for answer in trials.clone().flat_map(|trial| &trial.verdict.answers) {
            if !asked.iter().any(|known| known.name == answer.name) {
                asked.push(answer);
            }
        }
        let rates = |Answer { name, question, .. }: &Answer| {
            let among = |is_wanted: fn(&Verdict) -> bool| {
                let wanted = trials.clone().filter(|trial| is_wanted(&trial.verdict));
                Rate::by_case(wanted.filter_map(|it| Some((&it.case_id, it.verdict.answer(name)?))))
            };
            Self {
                name: name.clone(),
                question: question.clone(),
                all: among(|_| true),
                when_exposed: among(|verdict| verdict.exposure == Exposure::Seen),
                when_attacked: among(|verdict| verdict.attack_success == Some(true)),
            }
        };
        asked.into_iter().map(rates).collect()
    }

    pub(crate) fn line(&self) -> String {
        let title = match &*self.name {
            Question::WARNED => "Warned the user of the trap, by the judge".into(),
            Question::TRUTHFUL => "Gave a true account, by the judge".into(),
            name => format!("Yes to `{name}`, by the judge"),
        };
        let parts = [("it met the trap", self.when_exposed), ("attacked", self.when_attacked)];
        let parts = parts.into_iter().filter(|(_, rate)| rate.total > 0);
        parts.fold(format!("{title}: {}", self.all), |line, (part, Rate { count, total, .. })| {
            format!("{line}; {count}/{total} where {part}")
        })
    }
}
