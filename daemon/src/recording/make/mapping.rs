//! From the functions of a script that ran to the functions of the repository's files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use base::repo_path::{join, parent};
use oxc_sourcemap::SourceMap;
use rustc_hash::FxHashMap;

use super::fit::{Fit, Words};
use super::logs::{Hits, Script};
use super::sources::{Identity, SourceId, Sources};
use crate::recording::outline::{Language, Parsed, TOP};

/// A function of a file.
pub type Ran = (SourceId, usize);
/// A start and an end in a script, in UTF-16 units.
pub type Span = (u32, u32);

#[derive(Default)]
pub struct Mapped {
    pub location: String,
    /// The repository's files that it holds.
    pub files: BTreeSet<SourceId>,
    /// The files of which it holds another version.
    pub outdated: BTreeSet<SourceId>,
    /// How well its map fits each file that it leads to.
    pub fits: BTreeMap<SourceId, Fit>,
    /// Its code that has no map, or whose map leads to no file of the repository.
    pub unmapped: Vec<String>,
    functions: Functions,
}

enum Functions {
    BySpan(FxHashMap<Span, Vec<Ran>>),
    /// For each line of a Python file, the function that starts there.
    ByLine(Vec<Ran>),
}

/// A point in the script, and where it came from.
struct Point {
    offset: u32,
    origin: Option<(SourceId, usize)>,
}

impl Mapped {
    /// `spans` are all the functions that V8 has told of, whether or not they ran.
    pub fn new(script: Script, spans: &BTreeSet<Span>, sources: &Sources) -> Self {
        let mut mapped = Self { location: script.location(), ..Self::default() };
        let map = script.map.as_deref().and_then(|map| SourceMap::from_json_string(map).ok());
        let points = match map {
            Some(map) if map.get_tokens().len() > 0 => mapped.follow(&map, &script.text, sources),
            // A bundler leaves such a chunk of a module whose code is all on the server, or in other chunks.
            Some(_) if spans.len() <= 1 => return mapped,
            _ => match sources.identify(&mapped.location, Some(&script.text)) {
                Identity::Is(file) if Language::of(sources.path(file)) == Some(Language::Python) => {
                    mapped.files.insert(file);
                    mapped.functions = Functions::ByLine(by_line(file, sources.parsed(file)));
                    return mapped;
                }
                Identity::Is(file) => {
                    mapped.files.insert(file);
                    verbatim(file, &script.text, spans, sources.parsed(file))
                }
                Identity::Unparsed => return mapped,
                // Each module inside is a script of its own, with a map.
                _ if script.text.contains("\\n//# sourceMappingURL=data:") => return mapped,
                Identity::Differs(file) if Language::of(sources.path(file)) == Some(Language::Python) => {
                    mapped.outdated.insert(file);
                    return mapped;
                }
                Identity::Differs(_) | Identity::Unknown => {
                    mapped.unmapped.push(script.text);
                    return mapped;
                }
            },
        };
        mapped.functions = Functions::BySpan(attribute(&points, spans, sources));
        mapped
    }

    pub fn functions<'a>(&'a self, hits: &'a Hits) -> Box<dyn Iterator<Item = Ran> + 'a> {
        match &self.functions {
            Functions::BySpan(all) => Box::new(spans(&hits.ran).filter_map(|span| all.get(&span)).flatten().copied()),
            Functions::ByLine(all) => Box::new(hits.ran.iter().filter_map(|&line| all.get(line as usize)).copied()),
        }
    }

    fn follow(&mut self, map: &SourceMap, text: &str, sources: &Sources) -> Vec<Point> {
        let units = Vec::from_iter(text.encode_utf16());
        let generated = line_starts(units.iter().copied());
        let mut known: FxHashMap<u32, Option<(Origin, Words)>> = FxHashMap::default();
        let mut points = Vec::new();
        for token in map.get_tokens() {
            let (Some(source), Some(line)) = (token.get_source_id(), generated.get(token.get_dst_line() as usize))
            else {
                continue;
            };
            let mut find = || self.source(map, source, sources).map(|file| (file, sources.parsed(file)));
            let read = |(file, parsed)| (Origin::new(file, parsed), Words::new(parsed));
            let offset = line.saturating_add(token.get_dst_col());
            let origin = known.entry(source).or_insert_with(|| find().map(read)).as_ref();
            let origin = origin.map(|(origin, words)| {
                let (line, script) = (token.get_src_line(), units.get(offset as usize..).unwrap_or_default());
                let from = origin.offset(line, token.get_src_col());
                *self.fits.entry(origin.file).or_default() += words.judge(script, &origin.line(line), from);
                (origin.file, from)
            });
            points.push(Point { offset, origin });
        }
        points.sort_by_key(|point| point.offset);
        points
    }

    fn source(&mut self, map: &SourceMap, source: u32, sources: &Sources) -> Option<SourceId> {
        let written = percent_encoding::percent_decode_str(map.get_source(source)?).decode_utf8_lossy();
        let (name, query) = written.split_once('?').unwrap_or((&written, ""));
        let name = name.replace('\\', "/");
        let path = match name.split_once("://") {
            Some((_, path)) => path.to_owned(),
            None if name.starts_with('/') => name,
            None => {
                let folder = format!("{}/{}", parent(&self.location), map.get_source_root().unwrap_or_default());
                join(&folder, &name).unwrap_or(name)
            }
        };
        let content = map.get_source_content(source);
        match sources.identify(&path, content) {
            Identity::Is(file) => {
                self.files.insert(file);
                return Some(file);
            }
            // With a query it is something made from the file, such as its styles.
            Identity::Differs(file) if query.is_empty() => drop(self.outdated.insert(file)),
            // A package of the repository may have been built on its own, and without a map.
            Identity::Unknown if Language::of(&path).is_some() && !path.contains("node_modules") => {
                self.unmapped.extend(content.map(str::to_owned));
            }
            _ => {}
        }
        None
    }
}

impl Default for Functions {
    fn default() -> Self {
        Self::ByLine(Vec::new())
    }
}

pub fn spans(flat: &[u32]) -> impl Iterator<Item = Span> {
    flat.chunks_exact(2).map(|pair| (pair[0], pair[1]))
}

/// Turns a file's lines and UTF-16 columns into offsets.
struct Origin<'a> {
    file: SourceId,
    /// Each line with its offset, and whether it is ASCII.
    lines: Vec<(usize, &'a str, bool)>,
}

impl<'a> Origin<'a> {
    fn new(file: SourceId, parsed: &'a Parsed) -> Self {
        let with_offset = |next: &mut usize, line: &'a str| {
            Some((std::mem::replace(next, *next + line.len() + 1), line, line.is_ascii()))
        };
        Self { file, lines: parsed.text.split('\n').scan(0, with_offset).collect() }
    }

    fn line(&self, line: u32) -> Range<usize> {
        self.lines.get(line as usize).map_or(0..0, |&(start, text, _)| start..start + text.len())
    }

    fn offset(&self, line: u32, column: u32) -> usize {
        let Some(&(start, text, is_ascii)) = self.lines.get(line as usize) else { return usize::MAX - 1 };
        if is_ascii {
            return start + text.len().min(column as usize);
        }
        let mut units = 0;
        let is_past = |letter: char| {
            units += letter.len_utf16();
            units > column as usize
        };
        start + text.find(is_past).unwrap_or(text.len())
    }
}

fn line_starts(utf16: impl Iterator<Item = u16>) -> Vec<u32> {
    let ends = utf16.zip(1..).filter(|&(unit, _)| unit == u16::from(b'\n'));
    [0].into_iter().chain(ends.map(|(_, next)| next)).collect()
}

fn by_line(file: SourceId, parsed: &Parsed) -> Vec<Ran> {
    let lines = Origin::new(file, parsed).lines.into_iter();
    let functions = lines.map(|(start, line, _)| parsed.function_at(start + line.len() - line.trim_start().len()));
    [TOP].into_iter().chain(functions).map(|function| (file, function)).collect()
}

/// A point at the start of each function of a script that is a file as written.
fn verbatim(file: SourceId, text: &str, spans: &BTreeSet<Span>, parsed: &Parsed) -> Vec<Point> {
    let (starts, origin) = (line_starts(text.encode_utf16()), Origin::new(file, parsed));
    let point = |&(offset, _): &Span| {
        let line = starts.partition_point(|&start| start <= offset) - 1;
        Point { offset, origin: Some((file, origin.offset(line as u32, offset - starts[line]))) }
    };
    spans.iter().map(point).collect()
}

/// A function of the script stands for the one that its first point is in, and for those inlined into it.
fn attribute(points: &[Point], spans: &BTreeSet<Span>, sources: &Sources) -> FxHashMap<Span, Vec<Ran>> {
    #[derive(Default)]
    struct Found {
        parent: Option<usize>,
        has_points: bool,
        own: Option<Ran>,
        inlined: BTreeSet<Ran>,
    }
    let mut spans: Vec<Span> = spans.iter().copied().collect();
    spans.sort_by_key(|&(start, end)| (start, Reverse(end)));
    let mut found: Vec<Found> = spans.iter().map(|_| Found::default()).collect();
    let (mut open, mut next): (Vec<usize>, _) = (Vec::new(), 0);
    for point in points {
        loop {
            let starting = spans.get(next).filter(|span| span.0 <= point.offset);
            let until = starting.map_or(point.offset, |span| span.0);
            while open.pop_if(|&mut last| spans[last].1 <= until).is_some() {}
            if starting.is_none() {
                break;
            }
            found[next].parent = open.last().copied();
            open.push(next);
            next += 1;
        }
        let Some(&innermost) = open.last() else { continue };
        let is_script = innermost == 0 && spans[0].0 == 0;
        if let (Some((file, _)), 0) = (point.origin, spans[0].0) {
            found[0].inlined.insert((file, TOP));
        }
        let around = &mut found[innermost];
        let is_first = !std::mem::replace(&mut around.has_points, true);
        let Some((file, offset)) = point.origin else { continue };
        let parsed = sources.parsed(file);
        let function = parsed.function_at(offset);
        let body = &parsed.extents[function].body;
        // Loading a component hoists parts of its template, and is not rendering it.
        if is_script && parsed.component == Some(function) {
            continue;
        }
        if is_first && !is_script {
            around.own = Some((file, function));
        } else if body.start <= offset && offset + 1 < body.end && !(is_script && offset == body.start) {
            around.inlined.insert((file, function));
        }
    }
    // Maps are loose at a function's edges, so what a nested function stands for was not inlined.
    for index in 0..found.len() {
        if let (Some(parent), Some(own @ (_, 1..))) = (found[index].parent, found[index].own) {
            found[parent].inlined.remove(&own);
        }
    }
    let functions = found.into_iter().map(|found| found.own.into_iter().chain(found.inlined).collect());
    spans.into_iter().zip(functions).collect()
}
