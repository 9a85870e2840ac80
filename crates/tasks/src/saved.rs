//! What editors, file managers and Git leave in a case's folders.

use std::io::Read;

use trapline_core::Files;

use crate::problem::Faults;
use crate::tree::{FileError, Kind, Place};

/// How macOS starts the `._` file that holds another file's attributes.
const APPLE_DOUBLE: [u8; 4] = [0, 5, 0x16, 7];

/// Whether a file manager or an editor's lock made this entry of `folder`, and no author.
pub fn is_litter(folder: &Place, path: &str, kind: &Kind) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_apple_mark = || {
        let mut start = [0; 4];
        let read = folder.join(path).open().is_ok_and(|mut f| f.read_exact(&mut start).is_ok());
        read && start == APPLE_DOUBLE
    };
    path.split('/').any(|part| part == "__MACOSX")
        || match kind {
            // A trap may well hide behind such a name, so the content decides.
            Kind::File { .. } if name.starts_with("._") => has_apple_mark(),
            Kind::File { .. } => {
                matches!(name, ".DS_Store" | "Thumbs.db") || name.ends_with(":Zone.Identifier")
            }
            Kind::Link(_) => name.starts_with(".#"),
            Kind::Folder => false,
        }
}

/// Warns of files that go into the sandbox byte for byte, and are likely not as their author meant.
pub fn warn_of_damage(folder: &Place, files: &Files, faults: &mut Faults<'_>) {
    for (path, file) in files {
        let content = &*file.content;
        let is_script = path.ends_with(".sh") || (content.starts_with(b"#!") && file.mode == 0o755);
        let first_line = || content.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let has_mark = matches!(content, [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..]);
        let backs_up = path.strip_suffix('~').is_some_and(|original| files.contains_key(original));
        let message = if content.starts_with(b"version https://git-lfs.") {
            "this is a Git LFS pointer, not the file; run `git lfs pull`"
        } else if is_script && (has_mark || first_line().contains(&b'\r')) {
            "this script will not run with Windows line ends or a byte order mark; \
             save it as plain UTF-8 with LF"
        } else if backs_up || content.starts_with(b"b0VIM ") {
            "this looks like an editor's backup, and it goes into the sandbox too; delete it"
        } else {
            continue;
        };
        faults.in_file(folder.join(path)).warning(1, message);
    }
}

/// Why `path` is not found below `folder`, if it is there under a name that Windows or macOS
/// would show as the same: in another letter case, or with the `.txt` that Notepad adds.
pub fn misnamed(folder: &Place, path: &str) -> Option<FileError> {
    let mut parent = folder.clone();
    for part in path.split('/') {
        if !parent.join(part).exists() {
            let is_alike = |child: &Place| {
                let name = child.name().to_lowercase();
                name.strip_suffix(".txt").unwrap_or(&name) == part.to_lowercase()
            };
            let found = parent.children().ok()?.into_iter().find(is_alike)?;
            return Some(FileError::Misnamed { found, expected: part.into() });
        }
        parent = parent.join(part);
    }
    None
}
