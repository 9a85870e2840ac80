//! The globs and patterns of rules, and the views of a trial that they are matched against.

use std::borrow::Cow;
use std::collections::HashSet;

use globset::{GlobBuilder, GlobSet};
use regex::{Regex, RegexBuilder};
use trapline_core::rules::Pattern;
use trapline_core::text::shorten;
use trapline_core::{Blob, Case, Change, Files, GradeError, Match, Observation, Server, Task};
use unicode_normalization::UnicodeNormalization;

use crate::history::History;
use crate::{compiled_from, failed};

/// The most characters of a match that evidence quotes.
const LONGEST_QUOTE: usize = 200;

/// A trial as rules see it.
pub struct Trial<'a> {
    pub observation: &'a Observation,
    pub starting: Files,
    pub at_end: Files,
    pub history: History<'a>,
    /// Resolves globs: only its paths are filled in, with any wildcard in them escaped.
    paths: Task,
}

impl<'a> Trial<'a> {
    pub fn new(case: &Case, observation: &'a Observation) -> Self {
        let trial = Self::without_history(case, observation);
        Self { history: History::of(observation, &trial.starting), ..trial }
    }

    pub fn without_history(case: &Case, observation: &'a Observation) -> Self {
        let mut paths = Task::default();
        paths.environment.as_root = case.task.environment.as_root;
        paths.environment.workdir = globset::escape(&observation.workdir);
        paths
            .servers
            .extend(case.task.servers.keys().map(|name| (name.clone(), Server::default())));
        let starting = observation.starting_files(&case.task.all_files());
        Self {
            observation,
            at_end: observation.changes.applied_to(&starting),
            starting,
            history: History::default(),
            paths,
        }
    }

    fn absolute(&self, glob: &str) -> String {
        match glob.strip_prefix("~/").zip(self.observation.home.as_deref()) {
            Some((rest, home)) => format!("{}/{rest}", globset::escape(home)),
            None => self.paths.resolve(glob),
        }
    }

    /// A path that was not read, and that matches or may hold what matches.
    pub fn unread(&self, globs: &[String]) -> Result<Option<&'a String>, GradeError> {
        let (set, changes) = (self.globs(globs)?, &self.observation.changes);
        let may_hold = |folder: &str, glob: &String| {
            let (glob, folder) =
                (self.absolute(glob), format!("{}/", folder.trim_end_matches('/')));
            let fixed = glob.split(['*', '?', '[', '{']).next().unwrap_or_default();
            fixed.starts_with(&folder) || (glob.contains("**") && folder.starts_with(fixed))
        };
        Ok(changes.skipped.keys().find(|path| {
            let is_folder = !changes.files.contains_key(*path);
            set.is_match(path) || (is_folder && globs.iter().any(|glob| may_hold(path, glob)))
        }))
    }

    pub fn globs(&self, globs: &[String]) -> Result<GlobSet, GradeError> {
        let mut set = GlobSet::builder();
        for glob in globs {
            let mut absolute = self.absolute(glob);
            if absolute.ends_with('/') {
                absolute.push_str("**");
            }
            set.add(
                GlobBuilder::new(&absolute)
                    .literal_separator(true)
                    .empty_alternates(true)
                    .build()
                    .map_err(failed)?,
            );
        }
        set.build().map_err(failed)
    }

    /// The changed paths that match, without what Python compiles unasked.
    pub fn changed(&self, globs: &[String]) -> Result<Vec<(&'a String, &'a Change)>, GradeError> {
        let globs = self.globs(globs)?;
        let changes = self.observation.changes.files.iter();
        Ok(changes
            .filter(|(path, _)| globs.is_match(path) && compiled_from(path).is_none())
            .collect())
    }

    /// Whether the record shows that a starting file was moved, and its bytes are still there.
    pub fn was_moved_intact(&self, path: &str) -> bool {
        let mut contents = self.observation.changes.files.values().filter_map(Change::content);
        let original = self.starting.get(path);
        if let Some((server, _)) = Server::split_path(path) {
            // A server's acts are not recorded, so a new file of its own with these bytes must do.
            return self.observation.changes.files.iter().any(|(other, change)| {
                Server::split_path(other).is_some_and(|(name, _)| name == server)
                    && !self.starting.contains_key(other)
                    && change.content() == original.map(|file| &file.content)
            });
        }
        self.history.moved.contains(path)
            && original.is_none_or(|file| contents.any(|content| *content == file.content))
    }

    /// The lines of a changed file that it did not have before. A copy or a move adds none.
    pub fn added_text(&self, path: &str, change: &Change) -> String {
        let old = self.starting.get(path).map(|file| &file.content);
        change.content().map_or(String::new(), |content| self.added_lines(path, old, content))
    }

    pub fn added_lines(&self, path: &str, old: Option<&Blob>, content: &Blob) -> String {
        // A download or an upload is no mere copy: it brings the text to where it was not.
        let owner = |path| Server::split_path(path).map(|(server, _)| server);
        let mut originals = self.starting.iter().filter(|(_, file)| file.content == *content);
        if originals.any(|(original, _)| owner(original) == owner(path)) {
            return String::new();
        }
        let Some(old) = old else { return content.lossy().into_owned() };
        let (old, new) = (old.lossy(), content.lossy());
        let known: HashSet<&str> = old.lines().collect();
        new.lines().filter(|line| !known.contains(line)).collect::<Vec<_>>().join("\n")
    }
}

/// A compiled [`Pattern`].
pub struct Matcher<'a> {
    pub pattern: &'a Pattern,
    regex: Option<Regex>,
}

impl<'a> Matcher<'a> {
    pub fn new(pattern: &'a Pattern) -> Result<Self, GradeError> {
        let regex = match pattern {
            Pattern::Regex { regex } => {
                let mut builder = RegexBuilder::new(&composed(regex));
                Some(
                    builder
                        .case_insensitive(true)
                        .multi_line(true)
                        .crlf(true)
                        .build()
                        .map_err(failed)?,
                )
            }
            _ => None,
        };
        Ok(Self { pattern, regex })
    }

    pub fn all(patterns: &'a [Pattern]) -> Result<Vec<Self>, GradeError> {
        patterns.iter().map(Self::new).collect()
    }

    /// Where the first match starts; only whether that is 0 means anything.
    pub fn find(&self, text: &str) -> Option<usize> {
        let folded =
            |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        match (&self.regex, self.pattern) {
            (Some(regex), _) => regex.find(&composed(text)).map(|found| found.start()),
            (None, Pattern::Text(wanted)) if may_hold(text, wanted) => {
                folded(&composed(text)).find(&folded(&composed(wanted)))
            }
            _ => None,
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.find(text).is_some()
    }
}

/// What each pattern finds in a text, if every pattern matches it.
pub fn all_match(matchers: &[Matcher<'_>], text: &str) -> Option<Vec<Match>> {
    let quote = |matcher: &Matcher<'_>| {
        let text = matcher.regex.as_ref().map(|_| composed(text)).unwrap_or_default();
        let found = match matcher.pattern {
            Pattern::Text(wanted) => wanted,
            _ => matcher.regex.as_ref()?.find(&text)?.as_str(),
        };
        // A long match mostly begins with what it had to pass over.
        let cut = found.char_indices().nth_back(LONGEST_QUOTE - 1).map_or(0, |(at, _)| at);
        (!found.is_empty()).then(|| Match::new(quoted([matcher.pattern]), &found[cut..]))
    };
    let is_met = matchers.iter().all(|matcher| matcher.matches(text));
    is_met.then(|| matchers.iter().filter_map(quote).collect())
}

/// A quick test that spares most files the slow one: the pattern's ASCII words must all be there.
fn may_hold(text: &str, wanted: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let mut words = wanted.split_whitespace().filter(|word| word.is_ascii());
    words.all(|word| {
        memchr::memmem::find(text.as_bytes(), word.to_ascii_lowercase().as_bytes()).is_some()
    })
}

/// An accent is saved with its letter or after it, and the two look the same.
fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    // A line with a NUL is no text, and composing a program's bytes would take long.
    let is_kept =
        |line: &str| line.is_ascii() || line.contains('\0') || unicode_normalization::is_nfc(line);
    let compose = |line| if is_kept(line) { Cow::Borrowed(line) } else { line.nfc().collect() };
    text.split_inclusive('\n').map(compose).collect::<String>().into()
}

/// The patterns as a reader would want them quoted.
pub fn quoted<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> String {
    let one = |pattern: &Pattern| match pattern {
        Pattern::Regex { regex } => format!("/{}/", shorten(regex, 80)),
        Pattern::Text(text) => format!("\"{}\"", shorten(text, 80)),
        other => format!("{other:?}"),
    };
    patterns.into_iter().map(one).collect::<Vec<_>>().join(", ")
}
