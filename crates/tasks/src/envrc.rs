//! Reads the assignments of an `.envrc`, and runs none of it.
//!
//! `dotenvy` cannot do this: it expands variables from the process's environment, reads `${X:-d}`
//! as empty, refuses `unset` and `a=1; b=2`, and applies assignments inside an `if` block.

use std::collections::BTreeMap;
use std::path::Path;

use crate::limits::{self, Allowance};
use crate::problem::{Faults, keep_first};
use crate::tree::Place;
use crate::words::{Words, WordsError};
use crate::{Problem, Severity, SuiteError};

/// The variables that an `.envrc` sets.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Envrc {
    /// Each variable; `None` for one that it unsets.
    pub variables: BTreeMap<String, Option<String>>,
    /// The lines that only a shell could carry out. They quote nothing, since the file holds keys.
    pub warnings: Vec<Problem>,
}

impl Envrc {
    /// Reads `export`, `unset`, quotes, comments and `${VAR}`; `outer` gives the variables around it.
    pub fn load(
        path: impl AsRef<Path>,
        outer: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, SuiteError> {
        let (file, mut envrc, mut problems) =
            (Place::on_disk(path.as_ref()), Self::default(), Vec::new());
        let mut faults = Faults::new(&file, &mut problems);
        let (mut blocks, allowance) = (0usize, Allowance::new(limits::EXPANDED_BYTES));
        for (line, statement) in statements(&file.text(&mut faults).unwrap_or_default()) {
            let first =
                statement.trim_start_matches("then ").split_whitespace().next().unwrap_or_default();
            if ["if", "for", "while", "case"].contains(&first) || statement.ends_with('{') {
                faults.warning(line, "this block is skipped: the file is read, not run");
                blocks += 1;
            } else if ["fi", "done", "esac", "}"].contains(&first) {
                blocks = blocks.saturating_sub(1);
            } else if blocks == 0 && (first != "set" || statement.contains('=')) {
                match envrc.carry_out(&statement, outer, &allowance) {
                    Ok(true) => {}
                    Ok(false) => faults.warning(
                        line,
                        "this line is skipped, since only NAME=value is read and nothing is run",
                    ),
                    Err(error) => {
                        // What follows may rest on this line, so its faults would mislead.
                        faults.error(line, error);
                        break;
                    }
                }
            }
        }
        keep_first(&mut problems);
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            return Err(SuiteError::Invalid(problems));
        }
        Ok(Self { warnings: problems, ..envrc })
    }

    /// Returns whether the statement is one that needs no shell.
    fn carry_out(
        &mut self,
        statement: &str,
        outer: &dyn Fn(&str) -> Option<String>,
        allowance: &Allowance,
    ) -> Result<bool, WordsError> {
        if runs_a_command(statement) {
            return Ok(false);
        }
        if statement
            .split_once('=')
            .is_some_and(|(_, value)| value.starts_with(['“', '”', '‘', '’']))
        {
            return Err(WordsError::CurlyQuotes);
        }
        let lookup = |name: &str| self.variables.get(name).cloned().unwrap_or_else(|| outer(name));
        let words = Words::new(statement, &lookup, allowance).split()?;
        let is_name = |name: &str| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let setting = |word: &String| match (words[0].as_str(), word.split_once('=')) {
            ("unset", None) => Some((word.clone(), None)),
            ("export", None) => {
                let value = lookup(word);
                allowance
                    .spend(value.as_ref().map_or(0, String::len))
                    .then(|| (word.clone(), value))
            }
            (_, pair) => pair.map(|(name, value)| (name.to_owned(), Some(value.to_owned()))),
        };
        let keywords = words
            .iter()
            .take(1)
            .filter(|word| ["export", "unset"].contains(&word.as_str()))
            .count();
        let settings: Option<Vec<_>> = words[keywords..]
            .iter()
            .map(|word| setting(word).filter(|(name, _)| is_name(name)))
            .collect();
        Ok(settings.map(|settings| self.variables.extend(settings)).is_some())
    }
}

/// Whether `$(` or a backtick stands where a shell would act on it.
fn runs_a_command(statement: &str) -> bool {
    let (mut rest, mut quote) = (statement.chars().peekable(), None);
    while let Some(next) = rest.next() {
        match (next, quote) {
            (_, Some(open)) if next == open => quote = None,
            (_, Some('\'')) => {}
            ('\'' | '"', None) => quote = Some(next),
            ('\\', _) => drop(rest.next()),
            ('`', _) => return true,
            ('$', _) if rest.peek() == Some(&'(') => return true,
            _ => {}
        }
    }
    false
}

/// Each statement without comments, and the line on which it starts.
fn statements(text: &str) -> Vec<(usize, String)> {
    let (mut all, mut current) = (Vec::new(), String::new());
    let (mut line, mut start, mut quote, mut escaped, mut in_comment) = (1, 1, None, false, false);
    for next in text.chars() {
        let is_plain = quote.is_none() && !escaped;
        line += usize::from(next == '\n');
        in_comment = next != '\n'
            && (in_comment
                || (is_plain
                    && next == '#'
                    && !current.ends_with(|last: char| !last.is_whitespace())));
        if in_comment {
            continue;
        }
        if is_plain && matches!(next, '\n' | ';') {
            all.push((std::mem::replace(&mut start, line), std::mem::take(&mut current)));
            continue;
        }
        if !escaped && matches!(next, '"' | '\'') && quote.is_none_or(|open| open == next) {
            quote = quote.xor(Some(next));
        }
        escaped = next == '\\' && !escaped && quote != Some('\'');
        current.push(next);
    }
    all.push((start, current));
    let trimmed = all
        .into_iter()
        .map(|(line, statement)| (line, statement.replace("\\\n", "").trim().to_owned()));
    trimmed.filter(|(_, statement)| !statement.is_empty()).collect()
}
