//! Passes quickly over data that cannot hold what is looked for.

use std::ops::Range;

/// A set of byte values.
pub type Class = [bool; 256];

/// Each longest stretch of bytes of the class that is at least `shortest` long.
pub fn stretches<'a>(
    data: &'a [u8],
    class: &'a Class,
    shortest: usize,
) -> impl Iterator<Item = &'a [u8]> {
    let (mut rest, is_other) = (data, |byte: &u8| !class[usize::from(*byte)]);
    std::iter::from_fn(move || {
        // Looking from the far end skips most bytes unread.
        while let Some(other) = rest.get(..shortest)?.iter().rposition(is_other) {
            rest = &rest[other + 1..];
        }
        let more = rest[shortest..].iter().position(is_other);
        let stretch;
        (stretch, rest) = rest.split_at(more.map_or(rest.len(), |more| shortest + more));
        Some(stretch)
    })
}

const GRAM: usize = 4;

/// Knows every four bytes of some strings, and so needs to look at only every few places of a text.
#[derive(Debug, Clone)]
pub struct Grams {
    known: Vec<bool>,
    shortest: usize,
    longest: usize,
}

impl Grams {
    pub fn of<'a>(strings: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let mut known = vec![false; 1 << 15];
        strings.clone().flat_map(<[u8]>::array_windows).for_each(|gram| known[hash(gram)] = true);
        let lengths = strings.map(<[u8]>::len);
        let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
        Self { known, shortest, longest }
    }

    /// The parts of `data` outside which none of the strings stands.
    pub fn candidates(&self, data: &[u8]) -> Vec<Range<usize>> {
        let Some(slack) = self.shortest.checked_sub(GRAM) else {
            return std::iter::once(0..data.len()).collect();
        };
        let (mut parts, mut at) = (Vec::<Range<usize>>::new(), 0);
        while let Some(gram) = data.get(at..).and_then(<[u8]>::first_chunk) {
            if self.known[hash(gram)] {
                let end = (at + self.longest).min(data.len());
                extend_or_push(&mut parts, at.saturating_sub(self.longest)..end);
            }
            at += slack + 1;
        }
        parts
    }
}

fn hash(gram: &[u8; GRAM]) -> usize {
    (u32::from_le_bytes(*gram).wrapping_mul(0x9e37_79b1) >> 17) as usize
}

/// Adds a range that starts no earlier than the last, and joins the two if they touch.
pub fn extend_or_push(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    match ranges.last_mut() {
        Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
        _ => ranges.push(range),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_stretch_is_missed(text in "[ab]{0,60}", shortest in 1..6usize) {
            let class = std::array::from_fn(|byte| byte == usize::from(b'a'));
            let expected = text.split('b').filter(|run| run.len() >= shortest).map(str::as_bytes);
            prop_assert!(stretches(text.as_bytes(), &class, shortest).eq(expected));
        }

        #[test]
        fn a_string_lies_within_a_candidate(
            strings in prop::collection::vec("[a-z]{1,20}", 1..4), before in "[a-z]{0,40}", after in "[a-z]{0,40}",
        ) {
            let grams = Grams::of(strings.iter().map(String::as_bytes));
            let parts = grams.candidates(format!("{before}{}{after}", strings[0]).as_bytes());
            let end = before.len() + strings[0].len();
            prop_assert!(parts.iter().any(|part| part.start <= before.len() && end <= part.end));
        }
    }
}
