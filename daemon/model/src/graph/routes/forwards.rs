//! Where a redirect or a rewrite in a framework's config sends one URL.

use base::pattern::HOLE_STR;
use facts::url::{Segment, Url, segments};
use facts::{MarkKind, Node, Project, spell};

use super::{RouteId, Routes};

pub fn targets(project: &Project, entry: Option<Node>) -> Vec<String> {
    let Some(entry) = entry else { return Vec::new() };
    let marks = project.decl(entry).marks.iter().filter(|mark| mark.kind == MarkKind::Redirect);
    marks.flat_map(|mark| spell(project, entry.file, &mark.value)).collect()
}

impl Routes {
    /// Each target of `forward` in this app, with the parameters that `url` gives it.
    pub(super) fn forwarded(&self, forward: RouteId, url: &Url) -> Vec<Url> {
        let source = &forward.segments;
        let rest = source.iter().position(|segment| *segment == Segment::Rest);
        let taken_by_rest = rest.and_then(|at| url.segments.get(at..)).unwrap_or_default();
        let given = |name: &str| url.segments.get(source.iter().position(|segment| segment.parameter() == Some(name))?);
        let mut urls = Vec::new();
        for target in &self.forwards[forward] {
            let Some(parsed) = Url::parse(target).filter(|parsed| !parsed.is_foreign(&[])) else { continue };
            let written = segments(target.split(['?', '#']).next().unwrap_or(target));
            // Those before are the origin's.
            let written = &written[written.len().saturating_sub(parsed.segments.len())..];
            let mut filled = Vec::new();
            for segment in written {
                match segment {
                    Segment::Literal(name) => filled.push(name.to_string()),
                    Segment::Rest => filled.extend_from_slice(taken_by_rest),
                    other => filled.push(other.parameter().and_then(given).map_or(HOLE_STR, String::as_str).to_owned()),
                }
            }
            urls.push(Url { segments: filled, ..parsed });
        }
        urls
    }
}
