//! Fingerprints the extractor's source, so that facts cached by any other extractor are never read.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const EXTRACTOR: &str = "src/extract";

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    hash(Path::new(EXTRACTOR), &mut hasher)?;
    println!("cargo::rerun-if-changed={EXTRACTOR}");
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
