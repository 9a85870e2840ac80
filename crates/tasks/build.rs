//! Writes the table of files that are built into the crate: overlays, templates and suites.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = env::var("CARGO_MANIFEST_DIR")?;
    let mut paths = Vec::new();
    collect(Path::new(&root), "overlays", &mut paths)?;
    collect(Path::new(&root), "templates", &mut paths)?;
    if env::var_os("CARGO_FEATURE_BUNDLED").is_some() {
        collect(Path::new(&root), "bundled", &mut paths)?;
    }
    paths.sort();
    let mut table = String::from("&[\n");
    for path in paths {
        let source = Path::new(&root).join(&path);
        writeln!(table, "({path:?}, {}, include_bytes!({source:?})),", is_executable(&source)?)?;
    }
    table.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), table)?)
}

fn collect(root: &Path, folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    for entry in fs::read_dir(root.join(folder))? {
        let path = format!("{folder}/{}", entry?.file_name().to_string_lossy());
        if root.join(&path).is_file() {
            paths.push(path);
        } else if root.join(&path).is_dir() && !path.ends_with("/__pycache__") {
            collect(root, &path, paths)?;
        }
    }
    Ok(())
}

fn is_executable(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    Ok(fs::metadata(path)?.permissions().mode() & 0o111 != 0)
}
