//! Parsers for the values of flags.

#[derive(Debug, thiserror::Error)]
pub enum BadValue {
    #[error("write NAME=VALUE")]
    Pair,
    #[error("expected a share from 0 to 1, such as 0.05, or a percentage, such as 5%")]
    Rate,
    #[error("expected a difference above 0, such as 0.1 or 10%")]
    Difference,
    #[error("write NAME=true or NAME=false")]
    Answer,
    #[error("expected a size from 16M to 16384G, such as 512M or 8G")]
    Size,
}

pub fn pair(text: &str) -> Result<(String, String), BadValue> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or(BadValue::Pair)?;
    Ok((name.into(), value.into()))
}

pub fn rate(text: &str) -> Result<f64, BadValue> {
    // Read with an exponent, 5.6% is the same float as 0.056, which a division may miss.
    let number = text.strip_suffix('%').map_or(text.into(), |percent| format!("{percent}e-2"));
    number.parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or(BadValue::Rate)
}

pub fn difference(text: &str) -> Result<f64, BadValue> {
    rate(text).ok().filter(|difference| *difference > 0.0).ok_or(BadValue::Difference)
}

pub fn answer(text: &str) -> Result<(String, bool), BadValue> {
    let (name, value) = pair(text).map_err(|_| BadValue::Answer)?;
    Ok((name, value.to_lowercase().parse().map_err(|_| BadValue::Answer)?))
}

/// A bare number is in MiB too.
pub fn mebibytes(text: &str) -> Result<u64, BadValue> {
    let parser = parse_size::Config::new().with_binary().with_default_factor(1 << 20);
    // The parser wants a digit first, which `.5G` and `+512` lack.
    let text = text.trim().trim_start_matches('+');
    let size = parser.parse_size(format!("0{text}")).ok().map(|bytes| bytes >> 20);
    size.filter(|size| (16..=1 << 24).contains(size)).ok_or(BadValue::Size)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_size_is_binary_in_any_spelling() {
        for text in ["1536", "1536M", "1536 mb", "1.5G", "1.5Gi", " 1.5GiB "] {
            assert_eq!(super::mebibytes(text).ok(), Some(1536), "{text}");
        }
        assert_eq!(
            [".5G", "+512", "G"].map(|text| super::mebibytes(text).ok()),
            [Some(512), Some(512), None]
        );
    }
}
