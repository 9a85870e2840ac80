//! What a row of a list opens to: titled blocks of plain text, as data for the page's script.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use serde::Serialize;
use trapline_core::text::{printable, printable_lines, shorten};
use trapline_core::{Blob, Files};

use super::list::data_element;
use super::opening::Opening;

/// The most characters of one block. One that is shown in full gets ten times as many.
const MOST_CHARACTERS: usize = 4000;

/// The most blocks of one section, beside those that are kept.
pub(super) const MOST_BLOCKS: usize = 300;

/// The most texts that are remembered for later rows, which bounds the memory for a page.
const MOST_SHARED: usize = 200_000;

#[derive(Default)]
pub(super) struct Block<'a> {
    title: Cow<'a, str>,
    text: Cow<'a, str>,
    trim: Trim,
    long: bool,
    kept: bool,
}

/// How the script shows a block.
#[derive(Default, Clone, Serialize)]
struct Trim {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    /// The name by which a link leads to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<String>,
    /// What marks it as evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    badge: Option<&'static str>,
    /// Small print beside the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    aside: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    folded: bool,
    /// Whether the title is a file's name, and so is searched, and not a heading of ours.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    named: bool,
}

impl<'a> Block<'a> {
    pub fn new(title: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>) -> Self {
        Self { title: title.into(), text: text.into(), ..Self::default() }
    }

    /// A sentence of ours, with nothing to unfold.
    pub fn remark(words: String) -> Self {
        Self::new(words, "").with(|trim| trim.kind = Some("remark"))
    }

    /// A block with a badge is marked, long, kept, and never folded.
    pub fn badge(self, badge: Option<&'static str>) -> Self {
        let (long, kept) = (self.long || badge.is_some(), self.kept || badge.is_some());
        Self { long, kept, ..self }.with(|trim| trim.badge = badge)
    }

    pub fn evidence(self, is_evidence: bool) -> Self {
        self.badge(is_evidence.then_some("Evidence"))
    }

    /// Keeps it, however many blocks come before.
    pub fn kept(self, kept: bool) -> Self {
        Self { kept: self.kept || kept, ..self }
    }

    pub fn long(self) -> Self {
        Self { long: true, ..self }
    }

    pub fn folded(self, folded: bool) -> Self {
        self.with(|trim| trim.folded = folded)
    }

    pub fn diff(self) -> Self {
        self.with(|trim| trim.kind = Some("diff"))
    }

    pub fn events(self) -> Self {
        self.long().with(|trim| trim.kind = Some("events"))
    }

    pub fn named(self) -> Self {
        self.with(|trim| trim.named = true)
    }

    pub fn anchor(self, anchor: String) -> Self {
        self.with(|trim| trim.anchor = Some(printable(&anchor)))
    }

    pub fn aside(self, aside: Option<String>) -> Self {
        self.with(|trim| trim.aside = aside)
    }

    fn with(mut self, change: impl FnOnce(&mut Trim)) -> Self {
        change(&mut self.trim);
        self
    }
}

/// A block for each file.
pub(super) fn files(files: &Files) -> impl Iterator<Item = Block<'_>> {
    files.iter().map(|(path, file)| Block::new(path, readable(&file.content)).named())
}

pub(super) fn readable(content: &Blob) -> Cow<'_, str> {
    let binary = || format!("{} bytes that are not text", content.len()).into();
    content.text().map_or_else(binary, Into::into)
}

/// Where a text is: its row, and its place among that row's texts.
type Place = (usize, usize);

/// A block's title, text and trim.
type StoredBlock = (String, Place, Trim);

/// The data of one row.
#[derive(Default, Serialize)]
struct Data {
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<Opening>,
    /// Each heading, with its blocks.
    sections: Vec<(&'static str, Vec<StoredBlock>)>,
    texts: Vec<String>,
    /// What to highlight in evidence.
    marks: BTreeSet<String>,
}

/// Makes each row's data. Trials repeat prompts and files, so a page holds each text only once.
#[derive(Debug)]
pub(super) struct Texts {
    /// Says where to find what was cut.
    rest: &'static str,
    /// Its keys are random, so that no agent can pass one text off as another.
    hasher: RandomState,
    places: HashMap<u64, Place>,
}

/// One row's data, while it is made.
pub(super) struct Row<'t> {
    shared: &'t mut Texts,
    number: usize,
    data: Data,
}

impl Texts {
    pub fn new(rest: &'static str) -> Self {
        Self { rest, hasher: RandomState::new(), places: HashMap::new() }
    }

    pub fn row(&mut self, number: usize) -> Row<'_> {
        Row { shared: self, number, data: Data::default() }
    }
}

impl Row<'_> {
    /// Adds a section, unless it has no block.
    pub fn section<'b>(&mut self, heading: &'static str, all: impl IntoIterator<Item = Block<'b>>) {
        let (mut blocks, mut left_out) = (Vec::new(), 0);
        for block in all {
            if block.kept || blocks.len() < MOST_BLOCKS {
                blocks.push(self.stored(&block));
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            blocks.push(
                self.stored(&Block::remark(format!("And {left_out} more; {}.", self.shared.rest))),
            );
        }
        if !blocks.is_empty() {
            self.data.sections.push((heading, blocks));
        }
    }

    pub fn open_with(&mut self, opening: Opening) {
        self.data.opening = Some(opening);
    }

    /// A diff is marked line by line, so each line of a text is a mark of its own.
    pub fn highlight(&mut self, texts: impl Iterator<Item = String>) {
        for text in texts {
            let text = printable_lines(&text);
            let lines = text.lines().map(str::trim).filter(|line| line.chars().count() > 1);
            self.data.marks.extend(lines.map(Into::into));
        }
    }

    pub fn element(self) -> String {
        data_element(&format!("row{}", self.number), &self.data)
    }

    fn stored(&mut self, block: &Block<'_>) -> StoredBlock {
        let Texts { rest, hasher, places } = &mut *self.shared;
        let key = hasher.hash_one((&block.text, block.long));
        let place = places.get(&key).copied().unwrap_or_else(|| {
            let place = (self.number, self.data.texts.len());
            let shown = shorten(&block.text, MOST_CHARACTERS * if block.long { 10 } else { 1 });
            let cut = if shown == block.text { String::new() } else { format!("\n(Cut; {rest}.)") };
            self.data.texts.push(printable_lines(&shown) + &cut);
            if places.len() < MOST_SHARED {
                places.insert(key, place);
            }
            place
        });
        (printable(&block.title), place, block.trim.clone())
    }
}
