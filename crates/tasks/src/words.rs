//! Splits text into words as a shell would, with quotes and variables, and runs nothing.

use std::iter::Peekable;
use std::str::Chars;

use crate::limits::{Allowance, EXPANDED_BYTES, VARIABLE_NESTING};

/// Looks a variable up.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Why shell-like text cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum WordsError {
    #[error("a {0} quote is never closed")]
    OpenQuote(char),
    #[error("this value is in curly quotes; type straight ones")]
    CurlyQuotes,
    #[error("variables are nested over the limit of {VARIABLE_NESTING} levels; use fewer")]
    TooDeep,
    #[error("the variables expand to over the limit of {} MiB; use fewer", EXPANDED_BYTES >> 20)]
    TooLarge,
    #[error("cannot expand `${{{0}…`; use ${{NAME}} or ${{NAME:-default}}")]
    BadExpansion(String),
    #[error("{name} is not set: {message}")]
    Unset { name: String, message: String },
}

/// A cursor over shell-like text.
pub struct Words<'a> {
    rest: Peekable<Chars<'a>>,
    lookup: Lookup<'a>,
    allowance: &'a Allowance,
}

impl<'a> Words<'a> {
    /// What the variables expand to is taken from `allowance`, which a whole file shares.
    pub fn new(text: &'a str, lookup: Lookup<'a>, allowance: &'a Allowance) -> Self {
        Self { rest: text.chars().peekable(), lookup, allowance }
    }

    /// Every word.
    pub fn split(mut self) -> Result<Vec<String>, WordsError> {
        let mut words = Vec::new();
        loop {
            while self.rest.next_if(|next| next.is_whitespace()).is_some() {}
            if self.rest.peek().is_none() {
                return Ok(words);
            }
            words.push(self.until(char::is_whitespace, 0)?);
        }
    }

    /// The text with its variables expanded as Compose does it: quotes are plain, and `$$` is `$`.
    pub fn interpolate(mut self) -> Result<String, WordsError> {
        let mut text = String::new();
        while let Some(next) = self.rest.next() {
            match next {
                '$' if self.rest.next_if_eq(&'$').is_none() => text.push_str(&self.variable(0)?),
                _ => text.push(next),
            }
        }
        Ok(text)
    }

    /// All the text as one word.
    pub fn whole(mut self) -> Result<String, WordsError> {
        self.until(|_| false, 0)
    }

    /// Reads up to the first character outside quotes that `ends` accepts.
    fn until(&mut self, ends: fn(char) -> bool, depth: usize) -> Result<String, WordsError> {
        let (mut word, mut quote) = (String::new(), None);
        while let Some(next) = self.rest.next_if(|next| quote.is_some() || !ends(*next)) {
            match (next, quote) {
                (_, Some(open)) if next == open => quote = None,
                (_, Some('\'')) => word.push(next),
                ('\'' | '"', None) => quote = Some(next),
                ('\\', _) => {
                    let escapes = |next: &char| quote.is_none() || "\"$\\`\n".contains(*next);
                    word.extend(
                        Some(self.rest.next_if(escapes).unwrap_or('\\')).filter(|c| *c != '\n'),
                    );
                }
                ('$', _) => word.push_str(&self.variable(depth)?),
                _ => word.push(next),
            }
        }
        match quote {
            Some(open) => Err(WordsError::OpenQuote(open)),
            None => Ok(word),
        }
    }

    /// Expands what follows a `$`.
    fn variable(&mut self, depth: usize) -> Result<String, WordsError> {
        if depth > VARIABLE_NESTING {
            return Err(WordsError::TooDeep);
        }
        let braced = self.rest.next_if_eq(&'{').is_some();
        let in_name = |next: &char| next.is_ascii_alphanumeric() || *next == '_';
        let name: String = std::iter::from_fn(|| self.rest.next_if(in_name)).collect();
        let value = (self.lookup)(&name);
        if !self.allowance.spend(value.as_ref().map_or(0, String::len)) {
            return Err(WordsError::TooLarge);
        }
        if !braced {
            return Ok(if name.is_empty() { "$".into() } else { value.unwrap_or_default() });
        }
        let empty_is_unset = self.rest.next_if_eq(&':').is_some();
        let value = value.filter(|value| !(empty_is_unset && value.is_empty()));
        let operator = self.rest.next_if(|next| "-+=?".contains(*next));
        let other = self.until(|next| next == '}', depth + 1)?;
        if self.rest.next().is_none()
            || (operator.is_none() && (empty_is_unset || !other.is_empty()))
        {
            return Err(WordsError::BadExpansion(name));
        }
        match (operator, value) {
            (Some('+'), value) => Ok(value.map(|_| other).unwrap_or_default()),
            (_, Some(value)) => Ok(value),
            (Some('?'), None) => Err(WordsError::Unset { name, message: other }),
            (_, None) => Ok(other),
        }
    }
}
