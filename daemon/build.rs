//! Fingerprints the extractor's source, so that facts cached by any other extractor are never read.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

/// All that facts are made by, down to the versions of the grammars.
const EXTRACTORS: &[&str] =
    &["base", "facts", "lang-data", "lang-go", "lang-js", "lang-python", "lang-server", "../Cargo.lock"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in EXTRACTORS {
        hash(Path::new(path), &mut hasher)?;
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rustc-env=EXTRACTOR_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        hasher.write(&fs::read(path)?);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash(child, hasher))
}
