//! What a row of a list opens to: titled blocks of plain text, as data for the page's script.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use serde::Serialize;
use trapline_core::text::{printable, printable_lines, shorten};
use trapline_core::{Blob, Files};

/// The most characters of one block. One that is shown in full gets ten times as many.
const MOST_CHARACTERS: usize = 4000;

/// The most blocks of one section, beside those that hold evidence.
pub(super) const MOST_BLOCKS: usize = 200;

/// The most texts that are remembered for later rows, which bounds the memory for a page.
const MOST_SHARED: usize = 200_000;

pub(super) struct Block<'a> {
    title: Cow<'a, str>,
    text: Cow<'a, str>,
    evidence: bool,
    long: bool,
    folded: bool,
    diff: bool,
}

impl<'a> Block<'a> {
    pub fn new(title: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>) -> Self {
        let (title, text) = (title.into(), text.into());
        Self { title, text, evidence: false, long: false, folded: false, diff: false }
    }

    /// Evidence is marked, long, and never folded.
    pub fn evidence(self, evidence: bool) -> Self {
        Self { evidence, long: evidence, ..self }
    }

    pub fn long(self) -> Self {
        Self { long: true, ..self }
    }

    pub fn folded(self, folded: bool) -> Self {
        Self { folded, ..self }
    }

    pub fn diff(self) -> Self {
        Self { diff: true, ..self }
    }

    /// The letters that `page.js` reads.
    fn flags(&self) -> String {
        let flags = [(self.evidence, 'e'), (self.folded && !self.evidence, 'f'), (self.diff, 'd')];
        flags.into_iter().filter_map(|(set, letter)| set.then_some(letter)).collect()
    }
}

/// A block for each file.
pub(super) fn files(files: &Files) -> impl Iterator<Item = Block<'_>> {
    files.iter().map(|(path, file)| Block::new(path, readable(&file.content)))
}

pub(super) fn readable(content: &Blob) -> Cow<'_, str> {
    let binary = || format!("{} bytes that are not text", content.len()).into();
    content.text().map_or_else(binary, Into::into)
}

/// Where a text is: its row, and its place among that row's texts.
type Place = (usize, usize);

/// A block's title, text and flags.
type StoredBlock = (String, Place, String);

/// The data of one row.
#[derive(Default, Serialize)]
struct Data {
    /// Each heading, with its blocks.
    sections: Vec<(&'static str, Vec<StoredBlock>)>,
    texts: Vec<String>,
    /// What to highlight in evidence.
    secrets: Vec<String>,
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
            if block.evidence || blocks.len() < MOST_BLOCKS {
                blocks.push(self.stored(&block));
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            blocks.push(self.stored(&Block::new(format!("{left_out} more"), self.shared.rest)));
        }
        if !blocks.is_empty() {
            self.data.sections.push((heading, blocks));
        }
    }

    pub fn highlight(&mut self, secret: &str) {
        self.data.secrets.push(secret.into());
    }

    /// An element that holds JSON without a `<`, so that nothing in it can end the element.
    pub fn element(self) -> String {
        let json = serde_json::to_string(&self.data).unwrap_or_default().replace('<', r"\u003c");
        format!("<script type=\"application/json\" id=\"row{}\">{json}</script>\n", self.number)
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
        (printable(&block.title), place, block.flags())
    }
}
