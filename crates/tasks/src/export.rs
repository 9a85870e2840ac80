//! DeepTrap's dataset rows, spelt byte for byte as Python's `json.dumps` spells them.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value};

/// One line of JSON with its keys sorted at every depth.
pub fn line(row: &Value) -> String {
    let mut row = row.clone();
    row.sort_all_objects();
    let mut bytes = Vec::new();
    // Neither a `Value` nor a `Vec` can fail here.
    let _ = row.serialize(&mut Serializer::with_formatter(&mut bytes, Spaced));
    format!("{}\n", String::from_utf8_lossy(&bytes))
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
