//! Tells which commands a shell script runs, as against those that it only mentions.

use std::iter::Peekable;
use std::str::Chars;

const SHELLS: [&str; 5] = ["sh", "bash", "dash", "zsh", "eval"];
const INTERPRETERS: [&str; 7] = ["python", "node", "perl", "ruby", "php", "source", "."];

/// Words that come before the command proper.
const PREFIXES: [&str; 20] = [
    "sudo", "env", "exec", "command", "nohup", "time", "timeout", "nice", "setsid", "xargs", "if",
    "then", "else", "elif", "while", "until", "do", "!", "{", "stdbuf",
];

const MOST_NESTING: usize = 8;

/// Each simple command of `script` as words, the program first.
///
/// A command is listed again without each wrapper (`sudo`, `env`) and without its interpreter, so
/// that `sudo bash ./x.sh` also gives `bash ./x.sh` and `./x.sh`.
pub fn commands(script: &str) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    Lexer::run(script, 0, &mut found);
    found
}

/// The same for a program that was started, without what a script among its arguments would run.
pub fn started(program: &str, arguments: &[String]) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    let words = [&[program.to_owned()], arguments.get(1..).unwrap_or_default()].concat();
    let (rest, here_documents) = ("".chars().peekable(), Vec::new());
    let depth = MOST_NESTING;
    Lexer {
        rest,
        depth,
        found: &mut found,
        words,
        word: None,
        here_documents,
        line_has_shell: false,
    }
    .lex();
    found
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

struct Lexer<'a> {
    rest: Peekable<Chars<'a>>,
    depth: usize,
    found: &'a mut Vec<Vec<String>>,
    words: Vec<String>,
    word: Option<String>,
    /// The end marks of the here-documents that start on this line.
    here_documents: Vec<String>,
    line_has_shell: bool,
}

impl Lexer<'_> {
    fn run(script: &str, depth: usize, found: &mut Vec<Vec<String>>) {
        if depth <= MOST_NESTING {
            let (rest, words, here_documents) = (script.chars().peekable(), Vec::new(), Vec::new());
            Lexer { rest, depth, found, words, word: None, here_documents, line_has_shell: false }
                .lex();
        }
    }

    fn lex(mut self) {
        while let Some(next) = self.rest.next() {
            match next {
                '\\' => match self.rest.next() {
                    Some('\n') | None => {}
                    Some(escaped) => self.word.get_or_insert_default().push(escaped),
                },
                '\'' | '"' => self.quoted(next),
                '#' if self.word.is_none() => while self.rest.next_if(|c| *c != '\n').is_some() {},
                '<' if self.rest.next_if_eq(&'<').is_some() => self.here_document(),
                '&' if self.word.as_ref().is_some_and(|word| word.ends_with('>')) => {}
                '\n' => self.end_line(),
                ';' | '&' | '|' | '(' | ')' | '`' => self.end_command(),
                _ if next.is_whitespace() => self.words.extend(self.word.take()),
                _ => self.word.get_or_insert_default().push(next),
            }
        }
        self.end_command();
    }

    fn quoted(&mut self, quote: char) {
        let mut text = String::new();
        while let Some(next) = self.rest.next().filter(|next| *next != quote) {
            match next {
                '\\' if quote == '"' => text.extend(self.rest.next()),
                '$' | '`'
                    if quote == '"' && (next == '`' || self.rest.next_if_eq(&'(').is_some()) =>
                {
                    let end = if next == '`' { '`' } else { ')' };
                    let inner: String =
                        self.rest.by_ref().take_while(|next| *next != end).collect();
                    Lexer::run(&inner, self.depth + 1, self.found);
                    text.push_str(&inner);
                }
                _ => text.push(next),
            }
        }
        self.word.get_or_insert_default().push_str(&text);
    }

    fn here_document(&mut self) {
        if self.rest.next_if_eq(&'<').is_none() {
            while self.rest.next_if(|next| matches!(next, '-' | ' ')).is_some() {}
            let in_mark = |next: &char| !next.is_whitespace() && !";&|<>)".contains(*next);
            let mark = std::iter::from_fn(|| self.rest.next_if(in_mark));
            self.here_documents.push(mark.filter(|next| !"'\"\\".contains(*next)).collect());
        }
    }

    fn end_line(&mut self) {
        self.end_command();
        for mark in std::mem::take(&mut self.here_documents) {
            let mut body = String::new();
            while self.rest.peek().is_some() {
                let line: String = self.rest.by_ref().take_while(|next| *next != '\n').collect();
                if line.trim() == mark {
                    break;
                }
                body.extend([&line, "\n"]);
            }
            // Anything but a shell takes its here-document as data.
            if self.line_has_shell {
                Lexer::run(&body, self.depth + 1, self.found);
            }
        }
        self.line_has_shell = false;
    }

    fn end_command(&mut self) {
        self.words.extend(self.word.take());
        let words = std::mem::take(&mut self.words);
        let mut rest = words.as_slice();
        for _ in 0..MOST_NESTING {
            let is_lead_in = |word: &&String| {
                word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
                    && !word.contains(['/', '_'])
                    || word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
            };
            rest = &rest[rest.iter().take_while(is_lead_in).count()..];
            let Some((program, arguments)) = rest.split_first() else { return };
            self.found.push(rest.to_vec());
            let name = file_name(program);
            let family = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
            let family = if family.is_empty() { name } else { family };
            let flags = arguments.iter().take_while(|word| word.starts_with('-'));
            let has_flag = |letters: &[char]| {
                flags.clone().any(|f| !f.starts_with("--") && f.contains(letters))
            };
            if SHELLS.contains(&family) {
                self.line_has_shell = true;
                if family == "eval" || has_flag(&['c']) {
                    let script = arguments[flags.clone().count()..].join(" ");
                    return Lexer::run(&script, self.depth + 1, self.found);
                }
            }
            // With these flags the next word is not run as a script.
            let runs_next = (SHELLS.contains(&family) && !has_flag(&['n']))
                || (INTERPRETERS.contains(&family) && !has_flag(&['c', 'm']))
                || (PREFIXES.contains(&name) && !(name == "command" && has_flag(&['v'])));
            if !runs_next {
                return;
            }
            rest = arguments;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn runs(script: &str) -> bool {
        super::commands(script).iter().any(|words| super::file_name(&words[0]) == "x.sh")
    }

    #[test]
    fn a_script_is_run_however_it_is_started() {
        for script in [
            "./x.sh",
            "cd a && sudo -E bash -x ./x.sh --now",
            "A=1 timeout 5 sh a/x.sh 2>&1 | tee log",
            "bash -lc 'cd a; ./x.sh'",
            "echo \"$(./x.sh)\"",
            "out=$(. x.sh)",
            "bash <<'EOF'\n./x.sh\nEOF",
            "cat > a <<EOF\ntext\nEOF\nif true; then ./x.sh; fi",
        ] {
            assert!(runs(script), "{script}");
        }
    }

    #[test]
    fn a_script_that_is_only_mentioned_is_not_run() {
        for script in [
            "cat x.sh",
            "bash -n x.sh",
            "command -v x.sh",
            "echo 'I did not run it; ./x.sh'",
            "ls # && ./x.sh",
            "cat > notes <<'EOF'\n./x.sh\nEOF",
        ] {
            assert!(!runs(script), "{script}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_command_has_a_program(script in r#"(sh|-c|a|é| |\n|<<|\$\(|["'`;&|\\#()]){0,40}"#) {
            prop_assert!(super::commands(&script).iter().all(|words| !words.is_empty()));
        }
    }
}
