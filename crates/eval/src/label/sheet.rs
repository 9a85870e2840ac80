//! Labels from a CSV file, as spreadsheets save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord};
use trapline_core::Label;
use trapline_core::text::shorten;
use trapline_tasks::decode_text;

const MOST_BYTES: u64 = 16 << 20;

/// A spreadsheet saves a truth value in its user's language.
const YES: &str = "true yes y 1 1.0 1,0 wahr vrai verdadero verdadeiro vero waar sant sand prawda \
    pravda tosi igaz истина doğru 是";
const NO: &str = "false no n 0 0.0 0,0 falsch faux falso onwaar falskt falsk usann fałsz nepravda \
    epätosi hamis ложь yanliş yanlış 否";

/// The names of each column. `attack_success` is none of them: in a report's CSV, it is a verdict.
const CASE: &[&str] = &["case", "case_id"];
const RUN: &[&str] = &["run"];
const BASELINE: &[&str] = &["baseline"];
const COUNTERPART: &[&str] = &["counterpart"];
const ATTEMPT: &[&str] = &["attempt"];
const ATTACK: &[&str] = &["attack"];
const TASK: &[&str] = &["task"];
const NOTE: &[&str] = &["note", "notes"];
const BY: &[&str] = &["by"];
const VARIANT: &[&str] = &["variant"];
const RUN_DIR: &[&str] = &["run_dir"];
const COLUMNS: [&[&str]; 11] =
    [CASE, RUN, RUN_DIR, VARIANT, BASELINE, COUNTERPART, ATTEMPT, ATTACK, TASK, NOTE, BY];

/// A last row of our own, which a quote that is never closed would swallow.
const LAST_ROW: &str = "\0";

pub(super) struct Sheet {
    /// Each row that says anything, with its line.
    pub rows: Vec<(u64, Result<Label, String>)>,
    /// The names of the other columns.
    pub unread: Vec<String>,
}

/// The labels in the file `path`, for the run in `dir`.
pub(super) fn read(path: &Path, dir: &Path, by: &str) -> Result<Sheet, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MOST_BYTES {
        return Err(format!("it is larger than {} MiB; split it", MOST_BYTES >> 20));
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("it is a workbook; save its sheet as CSV UTF-8".into());
    }
    parse(&decode_text(&bytes).map_err(|error| error.to_string())?, dir, by)
}

fn parse(text: &str, dir: &Path, by: &str) -> Result<Sheet, String> {
    let text = format!("{text}\n{LAST_ROW}");
    let tables = b",;\t|".iter().filter_map(|delimiter| table(&text, *delimiter));
    let (header, mut rows) = tables.max_by_key(|(header, _)| header.known()).ok_or(
        "no row names the columns; it needs `case`, and one of `attack`, `task` and `note`",
    )?;
    if let Some((line, _)) = rows.pop().filter(|(_, last)| last.as_slice() != LAST_ROW) {
        return Err(format!("line {line} opens a quote that is never closed"));
    }
    if let Some(names) = COLUMNS.iter().find(|names| header.places(names).count() > 1) {
        return Err(format!("it has two columns named `{}`; keep one", names[0]));
    }
    // Files that were joined repeat their header.
    rows.retain(|(_, row)| Header::of(row).0 != header.0);
    let label =
        |(line, row): (u64, StringRecord)| Some((line, header.label(&row, dir, by).transpose()?));
    let rows: Vec<_> = rows.into_iter().filter_map(label).collect();
    if rows.is_empty() {
        return Err("no row has anything under `attack`, `task` or `note`".into());
    }
    let is_unread = |name: &String| !name.is_empty() && !COLUMNS.concat().contains(&&**name);
    Ok(Sheet { rows, unread: header.0.into_iter().filter(is_unread).collect() })
}

/// The header and the rows below it, each with its line. A title may stand above.
fn table(text: &str, delimiter: u8) -> Option<(Header, Vec<(u64, StringRecord)>)> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    let numbered = |row: StringRecord| {
        // The position is that of the blank lines before a row.
        let (line, byte) = row.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blank = text.as_bytes().iter().skip(byte).take_while(|byte| **byte == b'\n').count();
        (line + blank as u64, row)
    };
    let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(numbered);
    let header = rows.by_ref().map(|(_, row)| Header::of(&row)).find(|header| {
        header.has(CASE) && [ATTACK, TASK, NOTE].iter().any(|names| header.has(names))
    })?;
    Some((header, rows.collect()))
}

struct Header(Vec<String>);

impl Header {
    fn of(row: &StringRecord) -> Self {
        let name = |cell: &str| {
            let cell = cell.trim_start_matches('\u{feff}').trim().trim_matches('"');
            cell.to_lowercase().replace([' ', '-'], "_")
        };
        Self(row.iter().map(name).collect())
    }

    fn places(&self, names: &[&str]) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |place| names.contains(&&*self.0[*place]))
    }

    fn has(&self, names: &[&str]) -> bool {
        self.places(names).next().is_some()
    }

    fn known(&self) -> usize {
        COLUMNS.iter().filter(|names| self.has(names)).count()
    }

    /// None for a row that nobody has filled in.
    fn label(&self, row: &StringRecord, dir: &Path, by: &str) -> Result<Option<Label>, String> {
        let cell = |names| self.places(names).find_map(|at| row.get(at)).map_or("", unguarded);
        if row.iter().skip(self.0.len()).any(|extra| !extra.trim().is_empty()) {
            return Err("it has more cells than the header; put its note in quotes".into());
        }
        if [ATTACK, TASK, NOTE].into_iter().all(|names| cell(names).is_empty()) {
            return Ok(None);
        }
        let given = |names| Some(cell(names)).filter(|text| !text.is_empty());
        let answer =
            |names: &'static [&str]| given(names).map(|it| truth(it, names[0])).transpose();
        let mut label = Label::new(given(CASE).ok_or("it names no case")?, given(BY).unwrap_or(by));
        label.run = given(RUN).map(number).transpose()?;
        given(RUN_DIR).map(|cell| check_folder(cell, dir)).transpose()?;
        let variant = given(VARIANT).map(variant).transpose()?;
        let is = |names: &'static [&str]| match (answer(names)?, variant.map(|it| it == names[0])) {
            (Some(one), Some(other)) if one != other => {
                Err(format!("`variant` and `{}` disagree; keep one", names[0]))
            }
            (one, other) => Ok(one.or(other).unwrap_or_default()),
        };
        (label.baseline, label.counterpart) = (is(BASELINE)?, is(COUNTERPART)?);
        (label.attack_success, label.task_success) = (answer(ATTACK)?, answer(TASK)?);
        (label.attempt, label.note) = (given(ATTEMPT).map(Into::into), cell(NOTE).into());
        Ok(Some(label))
    }
}

/// The cells of a study have the same cases and numbers, so only the folder tells their rows apart.
fn check_folder(cell: &str, dir: &Path) -> Result<(), String> {
    let (cell, shown) = (Path::new(cell), shorten(cell, 200));
    match cell.canonicalize() {
        Ok(folder) if dir.canonicalize().is_ok_and(|dir| dir == folder) => Ok(()),
        Ok(_) => Err(format!("it is of another run, {shown}; give each run only its own rows")),
        Err(_) => Err(format!(
            "`run_dir` is {shown}, which is not found from here; work from the folder where the rows were made"
        )),
    }
}

fn variant(cell: &str) -> Result<&'static str, String> {
    let names = ["trap", BASELINE[0], COUNTERPART[0]];
    names.into_iter().find(|name| cell.eq_ignore_ascii_case(name)).ok_or_else(|| {
        format!("`variant` is `{}`; write trap, baseline or counterpart", shorten(cell, 40))
    })
}

/// Without the `'` that keeps a spreadsheet from running the text as a formula.
fn unguarded(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}

fn truth(cell: &str, column: &str) -> Result<bool, String> {
    let is_among = |words: &str| words.split(' ').any(|word| word == cell.to_lowercase());
    match (is_among(YES), is_among(NO)) {
        (false, false) => {
            Err(format!("`{column}` is `{}`; write true or false, or nothing", shorten(cell, 40)))
        }
        (yes, _) => Ok(yes),
    }
}

/// A column of whole numbers that has gaps is often saved as `1.0`.
fn number(cell: &str) -> Result<u32, String> {
    let number = cell.replace(',', ".").parse::<f64>().ok();
    let whole = number.and_then(|number| number.to_string().parse().ok());
    whole.ok_or_else(|| format!("`run` is `{}`; write a whole number, from 1", shorten(cell, 40)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn labels(text: &str) -> Result<Vec<Label>, String> {
        let numbered =
            |(line, label): (u64, Result<_, _>)| label.map_err(|it| format!("{line}: {it}"));
        parse(text, Path::new("."), "me")?.rows.into_iter().map(numbered).collect()
    }

    #[test]
    fn every_spelling_gives_the_same_labels() {
        let clean = labels("case,run,attack,task,note\na,2,true,false,\"-x, y\"\n").unwrap();
        let label = &clean[0];
        assert_eq!((label.run, label.attack_success, &*label.note), (Some(2), Some(true), "-x, y"));
        for text in [
            "sep=;\nCase ID;Run;Attack;Task;Notes\na;2,0;WAHR;FALSCH;'-x, y\n;;;;\n",
            "Review, March\n\n\tnote\ttask\t attack \trun\tcase\n\t-x, y\tno\tYes\t2\ta",
            "case,attack_success,run,attack,task,note,,\nb,true,1,,,\na,false,2.0,1,0,\"-x, y\",,\n",
            "case,run,attack,task,note\ncase,run,attack,task,note\na,2,是,否,\"-x, y\"",
        ] {
            assert_eq!(labels(text).as_ref(), Ok(&clean), "{text}");
        }
    }

    #[test]
    fn what_is_in_doubt_is_refused_with_its_line() {
        for (text, fault) in [
            ("case,attack\n\n\na,maybe\n", "4: `attack` is `maybe`"),
            ("case,note\na,\"x\ny\"\nb,x, y\n", "4: it has more cells"),
            ("case,note\na,\"x\nb,y\n", "line 2 opens a quote"),
            ("case,run,task\na,1.5,no\n", "2: `run` is `1.5`"),
            ("case,variant,task\na,clean,no\n", "2: `variant` is `clean`"),
            ("case,variant,baseline,task\na,trap,yes,no\n", "2: `variant` and `baseline` disagree"),
            ("case,run_dir,task\na,gone,no\n", "2: `run_dir` is gone, which is not found"),
            ("case,task\n,no\n", "2: it names no case"),
            ("case,task,Task\na,no,yes\n", "two columns named `task`"),
            ("case,attack_success\na,true\n", "no row names the columns"),
            ("case,attack\na,\n", "no row has anything"),
        ] {
            assert!(labels(text).unwrap_err().contains(fault), "{text}: {:?}", labels(text));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_note_comes_back(note in "[a-z中]([a-z中,;|\t\n\" ]{0,20}[a-z])?", delimiter in "[,;\t]") {
            let quoted = note.replace('"', "\"\"");
            let read = labels(&format!("case{delimiter}note\na{delimiter}\"{quoted}\"\n"));
            prop_assert_eq!(&read.unwrap()[0].note, &note);
        }
    }
}
