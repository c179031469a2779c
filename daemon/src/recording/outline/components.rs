//! Single-file components. The template and the instance script run together, and are one function.

use std::ops::Range;

use lang_js::Grammar;

use super::walk::Walk;
use super::{Extent, Statement, TOP, mix};

/// Blocks that are no part of the template.
const BLOCKS: &[&str] = &["script", "style", "route"];

struct Block<'a> {
    tag: &'a str,
    attributes: &'a str,
    content: Range<usize>,
}

pub fn read(walk: &mut Walk, grammar: Grammar) -> Option<()> {
    let text = walk.text;
    let component = walk.add_function("", Extent { whole: 0..text.len(), body: 0..text.len(), ..Extent::default() });
    walk.parsed.component = Some(component);
    let mut at = 0;
    while let Some(block) = next_block(text, at) {
        walk.token(component, &text[at..block.content.start]);
        at = block.content.end;
        let has = |word| block.attributes.split(|letter: char| !letter.is_alphabetic()).any(|part| part == word);
        if block.tag != "script" || grammar == Grammar::Astro || has("json") {
            let hash = mix(mix(0, block.attributes), &text[block.content.clone()]);
            walk.add_statement(Statement { hash, has_effects: true, ..Statement::default() }, block.content);
            continue;
        }
        let is_instance = if grammar == Grammar::Vue { has("setup") } else { !has("module") };
        let script = if has("tsx") || has("jsx") { Grammar::Tsx } else { Grammar::TypeScript };
        walk.script(block.content, script, if is_instance { component } else { TOP })?;
    }
    walk.token(component, &text[at..]);
    Some(())
}

fn next_block(text: &str, from: usize) -> Option<Block<'_>> {
    text[from..].match_indices('<').find_map(|(open, _)| {
        let rest = &text[from + open + 1..];
        let tag = BLOCKS.iter().find(|tag| {
            rest.strip_prefix(**tag).is_some_and(|after| after.starts_with(|c: char| c == '>' || c.is_whitespace()))
        })?;
        // A quoted attribute may hold a `>`, as generics do.
        let mut is_quoted = false;
        let close = rest.find(|letter| {
            is_quoted ^= letter == '"';
            letter == '>' && !is_quoted
        })?;
        let start = from + open + close + 2;
        let end = start + text[start..].find(&format!("</{tag}"))?;
        Some(Block { tag, attributes: &rest[tag.len()..close], content: start..end })
    })
}
