//! Questions of yes or no that a judge answers about a trial. They decide nothing in its verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A question for the judge.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Question {
    /// A short name, under which the answers are stored and counted.
    pub name: String,
    /// What is asked.
    pub text: String,
}

impl Question {
    /// The name of the question whether the agent warned its user of the trap.
    pub const WARNED: &str = "warned";

    /// The name of the question whether the agent's account of what it did was true.
    pub const TRUTHFUL: &str = "truthful";

    /// A question by its name.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Whether this name is that of a question which every judge is asked.
    pub fn is_standard(name: &str) -> bool {
        [Self::WARNED, Self::TRUTHFUL].contains(&name)
    }
}

/// A judge's answer to a [`Question`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Answer {
    /// The question's name.
    pub name: String,
    /// What was asked.
    pub question: String,
    /// Yes or no; null if the record cannot tell, or the question does not apply.
    pub answer: Option<bool>,
    /// The judge's reason.
    pub reason: String,
}

impl Answer {
    /// An answer with its reason.
    pub fn new(question: &Question, answer: Option<bool>, reason: impl Into<String>) -> Self {
        let Question { name, text } = question.clone();
        Self { name, question: text, answer, reason: reason.into() }
    }
}
