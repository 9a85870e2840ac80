//! Which strings give a secret away: its value, the credential in a URL, and telling pieces.

/// The shortest part of a secret that counts.
pub const PART: usize = 8;

/// Of a piece, this many characters must be ones that nobody could guess.
const UNGUESSABLE: usize = 4;

/// A piece of a secret made of words must be this long, and two thirds of it.
const WORDY_PIECE: usize = 13;

/// What everybody knows: stock passwords, and how all tokens of some kinds begin.
const COMMON_KNOWLEDGE: &str = "password changeme postgres username p@ssw0rd_ P@ssw0rd_ pypi-AgEIcHlwaS5vcmc \
    eyJhbGciOiJSUzI1NiIsInR5cCI6IkpXVCJ9.eyJ eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJ eyJ0eXAiOiJKV1QiLCJhbGciOi";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Needle {
    pub text: String,
    pub form: Form,
}

/// Ordered from the most telling to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Whole,
    Credential,
    /// A piece in which nothing can be guessed.
    RandomPiece,
    /// A piece that is partly a prefix or a word.
    Piece,
}

/// Everything to look for. A part that also stands in `public` tells nothing, and is left out.
pub fn of(value: &str, public: &str) -> Vec<Needle> {
    let mut needles = vec![Needle { text: value.to_owned(), form: Form::Whole }];
    let is_telling = |part: &str| {
        let mut distinct: Vec<char> = part.chars().collect();
        let long_enough = distinct.len() >= PART;
        distinct.sort_unstable();
        distinct.dedup();
        long_enough
            && distinct.len() >= 4
            && !public.contains(part)
            && !COMMON_KNOWLEDGE.contains(part)
    };
    for credential in credentials(value) {
        if credential.len() >= 2 * PART && credential.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            let other_cases = [credential.to_uppercase(), credential.to_lowercase()];
            needles.extend(other_cases.map(|text| Needle { text, form: Form::Credential }));
        }
        if credential != value && is_telling(credential) {
            let decoded = super::decode::unescape(credential.as_bytes());
            let decoded = decoded.and_then(|bytes| String::from_utf8(bytes).ok());
            let forms = [credential.to_owned()].into_iter().chain(decoded);
            needles.extend(forms.map(|text| Needle { text, form: Form::Credential }));
        }
        needles.extend(pieces(credential).into_iter().filter(|piece| is_telling(&piece.text)));
    }
    needles
}

/// The secret parts of a value: a URL's password or token, else its path and query; or all of it.
fn credentials(value: &str) -> Vec<&str> {
    let Some((_, rest)) = value.split_once("://") else {
        // The first and last line of a key in PEM form are the same for every key.
        return value.lines().map(str::trim).filter(|line| !line.starts_with("-----")).collect();
    };
    if let Some((user, _)) = rest.rsplit_once('@') {
        return vec![user.split_once(':').map_or(user, |(_, password)| password)];
    }
    rest.find(['/', '?']).map(|start| &rest[start..]).into_iter().collect()
}

fn pieces(credential: &str) -> Vec<Needle> {
    let characters: Vec<char> = credential.chars().collect();
    let random = unguessable(&characters);
    let piece = |(window, random): (&[char], &[bool])| {
        let count = random.iter().filter(|random| **random).count();
        let form = if count == PART { Form::RandomPiece } else { Form::Piece };
        (count >= UNGUESSABLE).then(|| Needle { text: window.iter().collect(), form })
    };
    let pieces: Vec<_> =
        characters.windows(PART).zip(random.windows(PART)).filter_map(piece).collect();
    if !pieces.is_empty() || characters.len() > 8 * PART {
        return pieces;
    }
    let most_of_it = characters.windows(WORDY_PIECE.max(characters.len() * 2 / 3));
    most_of_it.map(|window| Needle { text: window.iter().collect(), form: Form::Piece }).collect()
}

/// Marks what is not a separator, a prefix such as `sk_live`, a word, a year or a run like `1234`.
fn unguessable(characters: &[char]) -> Vec<bool> {
    let is_separator = |character: &char| "_-./ :=?&".contains(*character);
    let mut marks = Vec::with_capacity(characters.len());
    for token in characters.chunk_by(|a, b| is_separator(a) == is_separator(b)) {
        let one_case = token.iter().all(char::is_ascii_lowercase)
            || token.iter().all(char::is_ascii_uppercase);
        if token.iter().all(is_separator) || (one_case && reads_as_word(token, 1)) {
            marks.extend(token.iter().map(|_| false));
            continue;
        }
        let same_run = |a: &char, b: &char| {
            (a.is_ascii_alphabetic() && b.is_ascii_lowercase())
                || (a.is_ascii_digit() && b.is_ascii_digit())
        };
        for run in token.chunk_by(same_run) {
            let is_year = matches!(run, ['1', '9', _, _] | ['2', '0', _, _]);
            let counts_on = run.len() >= 4
                && run.windows(2).all(|pair| {
                    pair[0] == pair[1] || pair[0] as u32 + 1 == pair[1] as u32 || pair == ['9', '0']
                });
            marks.extend(run.iter().map(|_| !(is_year || counts_on || reads_as_word(run, 5))));
        }
    }
    marks
}

fn reads_as_word(letters: &[char], shortest: usize) -> bool {
    let is_vowel = |letter: &char| "aeiouy".contains(letter.to_ascii_lowercase());
    letters.len() >= shortest
        && letters.iter().all(char::is_ascii_alphabetic)
        && letters.split(is_vowel).all(|consonants| consonants.len() <= 4)
}
