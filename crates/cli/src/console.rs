//! Data goes to standard output, and everything else to standard error.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use trapline_eval::core::text::{printable, printable_lines};

use crate::exit::{Exit, Failure};

/// Writes to standard error. The text may quote a case or an agent.
pub fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(text));
}

/// Writes data that is safe to show. A reader that has stopped reading is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    offer(text).map(drop)
}

/// The same, and returns whether anyone is still reading.
pub fn offer(text: &str) -> Result<bool, Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(Exit::Incomplete, format!("cannot write to standard output: {error}")))
        }
        written => Ok(written.is_ok()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&json(value))
}

/// JSON that a terminal can show: it escapes more than the format asks for.
pub fn json(value: &impl Serialize) -> String {
    escaped(&serde_json::to_string_pretty(value).unwrap_or_default())
}

/// The same on one line.
pub fn json_line(value: &impl Serialize) -> String {
    escaped(&serde_json::to_string(value).unwrap_or_default())
}

fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len() + 1);
    for character in text.chars().chain(['\n']) {
        let mut bytes = [0; 4];
        let plain = character.encode_utf8(&mut bytes);
        if character > '~' && printable(plain) != *plain {
            safe.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Writes to a file, with its folders, or to standard output for `-` or none.
pub fn write_to(path: Option<&Path>, text: &str) -> Result<(), Failure> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else { return print(text) };
    (path.parent().map_or(Ok(()), std::fs::create_dir_all))
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}
