//! Random changes to any app. After each, the updated model and its answer must equal those made afresh.

use fastrand::Rng;

use super::memory::{Files, Revision};

const QUOTES: [char; 3] = ['\'', '"', '`'];

#[track_caller]
pub fn wander(start: &Revision, seed: u64, steps: usize) {
    let (mut random, mut current, mut done) = (Rng::with_seed(seed), start.clone(), Vec::new());
    for _ in 0..steps {
        let mut files = current.files.clone();
        for _ in 0..random.usize(1..=2) {
            done.push(change(&mut files, &start.files, &mut random));
        }
        current = current.updated(files);
        let fresh = current.afresh();
        let story = || format!("seed {seed}, after:\n{}", done.join("\n"));
        if let Some(difference) = current.difference(&fresh) {
            panic!("the updated model (-) is not the fresh one (+); {}\n{difference}", story());
        }
        assert_eq!(current.answer_since(start), fresh.answer_since(start), "a stale answer; {}", story());
    }
    let difference = current.updated(start.files.clone()).difference(start);
    assert_eq!(difference, None, "seed {seed}: the way back leads to another model");
}

/// Says what it did. New text comes from the app's own, so that it means something there.
fn change(files: &mut Files, originals: &Files, random: &mut Rng) -> String {
    let (donor, donated) = random.choice(originals).unwrap();
    let Some(path) = random.choice(files.keys()).cloned() else {
        files.clone_from(originals);
        return "restore everything".to_owned();
    };
    let text = files[&path].clone();
    let mut lines: Vec<_> = text.lines().collect();
    let line = random.usize(..=lines.len());
    let edited = match random.u8(..12) {
        0 => {
            files.remove(&path);
            return format!("delete {path}");
        }
        1 | 2 => {
            files.insert(donor.clone(), donated.clone());
            return format!("restore {donor}");
        }
        kind @ (3 | 4) => {
            let name = donor.rsplit('/').next().unwrap();
            let target = path.rsplit_once('/').map_or(name.to_owned(), |(folder, _)| format!("{folder}/{name}"));
            if files.keys().any(|other| other.starts_with(&format!("{target}/"))) {
                return "nothing".to_owned();
            }
            if kind == 3 {
                files.remove(&path);
            }
            files.insert(target.clone(), text);
            return format!("{} {path} to {target}", if kind == 3 { "move" } else { "copy" });
        }
        5 => donated.clone(),
        6 => text.chars().take(random.usize(..=text.len())).collect(),
        7 => {
            lines.drain(line..lines.len().min(line + 1));
            lines.join("\n")
        }
        8 | 9 => {
            lines.insert(line, random.choice(Vec::from_iter(donated.lines())).unwrap_or(""));
            lines.join("\n")
        }
        _ => match (random.choice(quoted(&text)), random.choice(quoted(donated))) {
            (Some(old), Some(new)) => text.replacen(old, new, 1),
            _ => String::new(),
        },
    };
    let story = format!("write {path}: {edited:?}");
    files.insert(path, edited);
    story
}

fn quoted(text: &str) -> Vec<&str> {
    text.split(QUOTES).skip(1).step_by(2).filter(|inside| !inside.is_empty()).collect()
}
