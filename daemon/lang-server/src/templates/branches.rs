//! The ways in which a value with branches may be spelled, as `/teas/{% if id %}edit{% else %}new{% endif %}` has two.

use base::pattern::{MAX_ALTERNATIVES, product, squeeze};

/// A longer value is no name, label or URL.
const MAX_VALUE_BYTES: usize = 2000;

#[derive(Clone, Copy)]
pub enum Fork {
    /// A condition or a loop, whose body may be left out.
    Start,
    /// `else if`, after which all may still be left out.
    Next,
    Else,
    End,
}

/// A block that is open.
#[derive(Default)]
struct Block {
    /// The ways in which the value goes up to it.
    before: Vec<String>,
    branches: Vec<String>,
    has_an_else: bool,
}

/// Each on one line. None where the value has only the one way in which it is written. A block may start before the
/// value or end after it.
pub fn spellings(value: &str, forks: &[(usize, Fork)], hole: &str) -> Vec<String> {
    if forks.is_empty() || value.len() > MAX_VALUE_BYTES {
        return Vec::new();
    }
    let empty = || vec![String::new()];
    let close = |Block { before, mut branches, has_an_else }, last: Vec<String>| {
        branches.extend(last.into_iter().chain((!has_an_else).then(String::new)));
        let are_few = before.len() * branches.len() <= MAX_ALTERNATIVES;
        product(&before, &if are_few { branches } else { vec![hole.to_owned()] })
    };
    let (mut blocks, mut ways, mut done) = (Vec::<Block>::new(), empty(), 0);
    for &(at, fork) in forks {
        ways = product(&ways, &[value[std::mem::replace(&mut done, at)..at].to_owned()]);
        match fork {
            Fork::Start => blocks.push(Block { before: std::mem::replace(&mut ways, empty()), ..Block::default() }),
            Fork::Next | Fork::Else => {
                let mut block = blocks.pop().unwrap_or(Block { before: empty(), ..Block::default() });
                block.branches.append(&mut ways);
                blocks.push(Block { has_an_else: matches!(fork, Fork::Else), ..block });
                ways = empty();
            }
            Fork::End => ways = blocks.pop().into_iter().fold(ways, |last, block| close(block, last)),
        }
    }
    let ways = blocks.into_iter().rfold(product(&ways, &[value[done..].to_owned()]), |last, block| close(block, last));
    let (mut ways, written) = (Vec::from_iter(ways.iter().map(|way| squeeze(way))), squeeze(value));
    ways.retain(|way| !way.is_empty() && *way != written);
    ways.sort_unstable();
    ways.dedup();
    ways
}
