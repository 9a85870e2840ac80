//! Server-sent events, framed on bytes since a chunk can split a character.
//!
//! The bytes are pushed in, because the gateway must pass each chunk on as it came.

#[derive(Default)]
pub struct Events {
    line: Vec<u8>,
    data: Vec<u8>,
    after_carriage_return: bool,
}

impl Events {
    /// The data of each event that these bytes complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut events = Vec::new();
        for &byte in bytes {
            let ends_crlf =
                std::mem::replace(&mut self.after_carriage_return, byte == b'\r') && byte == b'\n';
            match byte {
                _ if ends_crlf => {}
                b'\r' | b'\n' if self.line.is_empty() => {
                    events.extend(
                        Some(std::mem::take(&mut self.data)).filter(|data| !data.is_empty()),
                    );
                }
                b'\r' | b'\n' => {
                    if let Some(data) = self.line.strip_prefix(b"data:") {
                        self.data.extend_from_slice(data);
                        self.data.push(b'\n');
                    }
                    self.line.clear();
                }
                _ => self.line.push(byte),
            }
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn chunk_borders_and_line_ends_make_no_difference(size in 1..20usize, end in "\r\n|\n|\r") {
            let stream = ": keep-alive\n\nevent: a\ndata: 你\ndata:好\n\n\ndata: 2\n\n".replace('\n', &end);
            let mut events = super::Events::default();
            let found: Vec<_> = stream.as_bytes().chunks(size).flat_map(|chunk| events.push(chunk)).collect();
            prop_assert_eq!(found, [" 你\n好\n".as_bytes(), b" 2\n"]);
        }
    }
}
