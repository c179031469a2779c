//! Plain language as the change: ranked offline against the suite's own names, and the source's.

mod rank;
mod sources;
mod words;

pub use self::rank::{Matches, relevance};
pub use self::words::Words;
use base::repo_path;
use base::snapshot::Snapshot;
use e2e_impactd_proto::terms::{Confidence, Signal, Tier};
use e2e_impactd_proto::{Error, Result, wording};
use facts::{At, FileId};
use impact::select::{Catalogue, Findings, names};
use impact::{Edge, Lead, Tracer};
use model::{Model, SpecId};

/// Longer text is a document, whose many words would match every spec.
const MAX_BYTES: usize = 20_000;
/// A description with this many telling words is detailed.
const DETAILED: usize = 3;
/// A match with this share of the best one's score is must-run.
pub const STRONG: f32 = 0.6;
/// What stands for the description where a reason names the changed file.
pub const SOURCE: &str = "(description)";

/// How much a word counts, by the kind of name that holds it.
pub mod weight {
    pub const NAME: f32 = 3.0;
    pub const TITLE: f32 = 2.0;
    pub const ROUTE: f32 = 1.5;
    pub const TEXT: f32 = 1.0;
}

pub struct Description<'a> {
    text: &'a str,
    pub words: Words,
}

impl<'a> Description<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            let cure = "sum the change up in a few sentences, or pass its diff with --diff";
            return Err(Error::input(format!("the description is longer than {MAX_BYTES} bytes"), cure));
        }
        Ok(Self { text, words: Words::of(text) })
    }

    pub fn text(&self) -> &str {
        self.text
    }

    pub fn confidence(&self) -> Confidence {
        if self.words.detail() >= DETAILED { Confidence::Medium } else { Confidence::Low }
    }

    /// The share of the best match's score that another needs. A thin description leans to including.
    pub fn threshold(&self) -> f32 {
        if self.confidence() == Confidence::Low { 0.15 } else { 0.3 }
    }

    /// Adds the specs whose own names match, and those that the source files whose names match lead to.
    pub fn apply(
        &self,
        tracer: &Tracer,
        snapshot: &Snapshot,
        catalogue: &Catalogue,
        findings: &mut Findings,
    ) -> Result<()> {
        findings.scope.confidence = self.confidence();
        let Some(model) = catalogue.model else { return Ok(()) };
        findings.edges = self.name_specs(model, catalogue);
        sources::climb(self, tracer, snapshot, findings)
    }

    fn name_specs(&self, model: &Model, catalogue: &Catalogue) -> Vec<Edge> {
        let ids: Vec<SpecId> = catalogue.ids().collect();
        let folder = names::common_folder(ids.iter().map(|&spec| &*model.specs()[spec].path));
        let matches: Vec<_> = ids.iter().map(|&spec| self.read_spec(model, spec, folder)).collect();
        let ranked = ids.iter().zip(&matches).zip(relevance(&matches));
        ranked
            .filter(|(_, relevance)| *relevance >= self.threshold())
            .filter_map(|((&spec, matches), relevance)| {
                let hit = matches.strongest()?;
                let is_strong = relevance >= STRONG && hit.weight >= weight::ROUTE;
                let value = format!("{} in {}", matches.words().join(", "), hit.text);
                let (tier, confidence) =
                    if is_strong { (Tier::MustRun, self.confidence()) } else { (Tier::ShouldRun, Confidence::Low) };
                let at = At::top(FileId::named(&model.specs()[spec].path));
                Some(Edge::new(spec, tier, Lead::direct(Signal::Description, value, confidence, SOURCE), at))
            })
            .collect()
    }

    fn read_spec(&self, model: &Model, id: SpecId, folder: &str) -> Matches<'_> {
        let spec = &model.specs()[id];
        let mut matches = Matches::new(&self.words);
        matches.read(repo_path::below(folder, &spec.path).unwrap_or(&spec.path), weight::NAME);
        spec.tags.iter().for_each(|tag| matches.read(tag, weight::NAME));
        spec.titles.iter().for_each(|title| matches.read(title, weight::TITLE));
        for signal in model.spec_signals(id).iter().filter(|signal| !signal.shared) {
            let is_address = matches!(signal.signal, Signal::Route | Signal::Api);
            matches.read(&signal.value, if is_address { weight::ROUTE } else { weight::TEXT });
        }
        model.spec_places(id).iter().for_each(|place| matches.read(&place.route, weight::TEXT));
        matches
    }

    /// A description that matches nothing is never an empty change: it gets a question.
    pub fn insist_on_a_match(
        &self,
        catalogue: &Catalogue,
        requirements: Option<Vec<&str>>,
        findings: &Findings,
    ) -> Result<()> {
        let has_requirement = findings.traceability.as_ref().is_some_and(|matrix| !matrix.requirements.is_empty());
        if has_requirement || !findings.edges.is_empty() || !findings.impacts.is_empty() {
            return Ok(());
        }
        let specs: Vec<_> =
            catalogue.ids().filter(|_| catalogue.model.is_some()).map(|spec| &*catalogue.specs[spec].path).collect();
        let areas =
            [names::areas(&specs, names::common_folder(specs.iter().copied())), requirements.unwrap_or_default()]
                .concat();
        let terms = self.words.telling().map(|word| format!("\"{word}\""));
        let cause = match wording::some(terms, 6).as_str() {
            "" => "the description is too vague: it names no screen, feature or file".to_owned(),
            words => format!("the description is too vague for this suite: nothing in it matches {words}"),
        };
        let areas = wording::some(areas, 30);
        Err(Error::input(
            cause,
            format!("which of these areas did the change touch: {areas}? Name it, or pass --files or --diff"),
        ))
    }
}
