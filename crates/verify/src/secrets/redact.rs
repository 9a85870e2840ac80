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
        self.without_disguised(&plain, &["\n\n", "\n", " "])
    }

    /// Replaces the smallest pieces, split at each separator in turn, that hide a secret.
    fn without_disguised(&self, text: &str, separators: &[&str]) -> String {
        let scan = self.scan(text.as_bytes());
        if scan.is_empty() {
            return text.to_owned();
        }
        if let Some((separator, finer)) = separators.split_first() {
            let pieces: Vec<_> = text.split(separator).collect();
            let whole = scan.whole_secrets();
            // A secret that is wrapped over several pieces would be left in scraps.
            if pieces.iter().map(|piece| self.scan(piece.as_bytes()).whole_secrets()).sum::<usize>()
                >= whole
            {
                let hidden: Vec<_> =
                    pieces.iter().map(|piece| self.without_disguised(piece, finer)).collect();
                let hidden = hidden.join(separator);
                if self.scan(hidden.as_bytes()).is_empty() {
                    return hidden;
                }
            }
        }
        scan.describe().iter().map(|secret| format!("[[secret {secret}]]")).collect()
    }
}
