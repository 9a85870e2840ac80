//! Reads the listing that `survey.py` makes of a container's changes.

use std::collections::BTreeMap;

use bollard::models::ChangeType;
use bytes::Buf;
use trapline_core::File;

pub const PROGRAM: &str = include_str!("survey.py");

/// A longer listing is left to the engine.
pub const LISTING_BYTES: usize = 64 << 20;

/// The paths that have changed in a container.
#[derive(Default)]
pub struct Listing {
    pub kinds: BTreeMap<String, ChangeType>,
    /// The small files among them, which need no archive.
    pub files: BTreeMap<String, File>,
}

impl Listing {
    /// Nothing, unless all of it is well formed and every path is UTF-8.
    pub fn parse(mut bytes: &[u8]) -> Option<Self> {
        let mut listing = Self::default();
        while let Ok(letter) = bytes.try_get_u8() {
            let mut number = || bytes.try_get_u32().ok();
            let (mode, length, size) = (number()?, number()?, number()?);
            let path = str::from_utf8(bytes.split_off(..length as usize)?).ok()?;
            let content = bytes.split_off(..size as usize)?;
            let kind = match letter {
                b'M' => ChangeType::_0,
                b'A' => ChangeType::_1,
                b'D' => ChangeType::_2,
                _ => return None,
            };
            listing.kinds.insert(path.into(), kind);
            if mode != 0 {
                listing.files.insert(path.into(), File::with_mode(content.to_vec(), mode));
            }
        }
        Some(listing)
    }
}
