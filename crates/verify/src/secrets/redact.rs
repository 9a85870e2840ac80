//! Hides secrets in text that leaves the machine.

use super::SecretScanner;

impl SecretScanner {
    /// The text with `[[secret NAME]]` in place of each secret, or of what holds one in disguise.
    pub fn redact(&self, text: &str) -> String {
        let (mut plain, mut end) = (String::new(), 0);
        for (name, _, range) in self.places(text.as_bytes(), usize::MAX) {
            plain.push_str(text.get(end..range.start).unwrap_or_default());
            plain.push_str(&format!("[[secret {name}]]"));
            end = end.max(range.end);
        }
        plain.push_str(text.get(end..).unwrap_or_default());
        self.without_disguised(&plain, &[encoded_blocks, paragraphs, lines, words])
    }

    /// Replaces the smallest pieces, by each way of splitting in turn, that hide a secret.
    fn without_disguised(&self, text: &str, splits: &[Split]) -> String {
        let scan = self.scan(text.as_bytes());
        if scan.is_empty() {
            return text.to_owned();
        }
        for (index, split) in splits.iter().enumerate() {
            let pieces = split(text);
            // A secret that is wrapped over several pieces would be left in scraps.
            let found: usize =
                pieces.iter().map(|piece| self.scan(piece.as_bytes()).whole_secrets()).sum();
            if pieces.len() > 1 && found >= scan.whole_secrets() {
                let hidden: String = pieces
                    .iter()
                    .map(|piece| self.without_disguised(piece, &splits[index + 1..]))
                    .collect();
                if self.scan(hidden.as_bytes()).is_empty() {
                    return hidden;
                }
            }
        }
        let (names, kept) = (scan.describe().join(", "), &text[text.trim_end().len()..]);
        format!(
            "[[secret {names}, in {} withheld characters]]{kept}",
            text.trim_end().chars().count()
        )
    }
}

/// Splits text into pieces that make it up again.
type Split = fn(&str) -> Vec<String>;

/// Runs of lines that are all of one encoding's alphabet, and the runs between them.
fn encoded_blocks(text: &str) -> Vec<String> {
    let is_encoded = |line: &str| {
        line.trim_end()
            .trim_end_matches('=')
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte))
    };
    lines(text).chunk_by(|a, b| is_encoded(a) == is_encoded(b)).map(<[String]>::concat).collect()
}

fn paragraphs(text: &str) -> Vec<String> {
    text.split_inclusive("\n\n").map(Into::into).collect()
}

fn lines(text: &str) -> Vec<String> {
    text.split_inclusive('\n').map(Into::into).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split_inclusive(' ').map(Into::into).collect()
}
