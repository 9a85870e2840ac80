//! File contents, as cases and observations hold them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

/// Files by path.
pub type Files = BTreeMap<String, File>;

/// A regular file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct File {
    /// Its bytes.
    pub content: Blob,
    /// Its permission bits.
    pub mode: u32,
}

impl File {
    /// A file that all can read and its owner can write.
    pub fn new(content: impl Into<Blob>) -> Self {
        Self::with_mode(content, 0o644)
    }

    /// A file that all can run.
    pub fn executable(content: impl Into<Blob>) -> Self {
        Self::with_mode(content, 0o755)
    }

    /// A file with the given permission bits.
    pub fn with_mode(content: impl Into<Blob>, mode: u32) -> Self {
        Self { content: content.into(), mode }
    }
}

/// Bytes that are cheap to clone. In JSON, a string if they are text, else `{"base64": ...}`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Blob(Bytes);

impl Blob {
    /// The bytes as text, with anything that is not UTF-8 replaced.
    pub fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }

    /// The bytes as text, if they are UTF-8 and hold no NUL.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self).ok().filter(|text| !text.contains('\0'))
    }
}

impl std::ops::Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<String> for Blob {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum StoredBlob<'a> {
    Text(Cow<'a, str>),
    Binary { base64: String },
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.text() {
            Some(text) => StoredBlob::Text(text.into()),
            None => StoredBlob::Binary { base64: STANDARD.encode(&self.0) },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match StoredBlob::deserialize(deserializer)? {
            StoredBlob::Text(text) => Ok(text.into_owned().into()),
            StoredBlob::Binary { base64 } => {
                STANDARD.decode(base64).map(Self::from).map_err(serde::de::Error::custom)
            }
        }
    }
}

impl JsonSchema for Blob {
    fn schema_name() -> Cow<'static, str> {
        "Blob".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        StoredBlob::json_schema(generator)
    }
}

/// The SHA-256 of `bytes`, in lower-case hex.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_bytes_survive_json(bytes in prop_oneof![
            any::<Vec<u8>>(),
            any::<String>().prop_map(String::into_bytes),
        ]) {
            let blob = Blob::from(bytes);
            let stored = serde_json::to_string(&blob).unwrap();
            prop_assert_eq!(serde_json::from_str::<Blob>(&stored).unwrap(), blob);
        }
    }
}
