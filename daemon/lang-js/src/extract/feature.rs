//! A Gherkin file, as the steps that each of its scenarios takes.

use facts::Line;
use gherkin::{Background, GherkinEnv, Scenario};

#[derive(Default)]
pub struct Feature {
    pub titles: Vec<String>,
    /// Without their `@`.
    pub tags: Vec<String>,
    /// Each with its backgrounds, and an outline once for each example.
    pub scenarios: Vec<Vec<Step>>,
}

pub struct Step {
    pub text: String,
    pub line: Line,
    pub attachment: Option<Attachment>,
}

pub enum Attachment {
    Text(String),
    /// Its cells.
    Table(Vec<String>),
}

impl Step {
    /// What may be a file's name: its words, its quoted texts and its cells.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let attached = match &self.attachment {
            Some(Attachment::Text(text)) => std::slice::from_ref(text),
            Some(Attachment::Table(cells)) => cells,
            None => &[],
        };
        let pieces = attached.iter().chain([&self.text]).flat_map(|text| text.split(['"', '\'', ',', '\n']));
        pieces.flat_map(|piece| piece.split(' ').chain([piece.trim()]))
    }
}

impl Feature {
    /// None for one that is not understood.
    pub fn read(text: &str) -> Option<Self> {
        // The parser takes a line with an odd indent for prose.
        let lines: Vec<_> = text.lines().flat_map(|line| line.split('\r')).map(str::trim_start).collect();
        let written = gherkin::Feature::parse(lines.join("\n"), GherkinEnv::default()).ok()?;
        let mut feature = Self { titles: vec![written.name], tags: written.tags, ..Self::default() };
        written.scenarios.iter().for_each(|scenario| feature.add(&[&written.background], scenario));
        for rule in &written.rules {
            feature.tags.extend_from_slice(&rule.tags);
            rule.scenarios.iter().for_each(|scenario| feature.add(&[&written.background, &rule.background], scenario));
        }
        let has_steps = !feature.scenarios.is_empty() && feature.scenarios.iter().all(|steps| !steps.is_empty());
        has_steps.then_some(feature)
    }

    fn add(&mut self, backgrounds: &[&Option<Background>], scenario: &Scenario) {
        self.titles.push(scenario.name.clone());
        self.tags.extend(scenario.examples.iter().flat_map(|examples| &examples.tags).chain(&scenario.tags).cloned());
        let tables = scenario.examples.iter().filter_map(|examples| examples.table.as_ref()?.rows.split_first());
        let mut examples: Vec<Vec<_>> =
            tables.flat_map(|(names, rows)| rows.iter().map(move |row| names.iter().zip(row).collect())).collect();
        if examples.is_empty() {
            examples.push(Vec::new());
        }
        for example in examples {
            let filled = |text: &str| {
                example.iter().fold(text.to_owned(), |text, (name, value)| {
                    text.replace(&format!("<{}>", name.trim()), value.trim())
                })
            };
            let step = |step: &gherkin::Step| Step {
                text: filled(step.value.trim()),
                line: step.position.line as Line,
                attachment: match &step.docstring {
                    // Its first line is the media type, or empty.
                    Some(text) => {
                        Some(Attachment::Text(filled(text.split_once('\n').map_or(&**text, |(_, body)| body).trim())))
                    }
                    None => step
                        .table
                        .as_ref()
                        .map(|table| Attachment::Table(table.rows.iter().flatten().map(|cell| filled(cell)).collect())),
                },
            };
            let shared = backgrounds.iter().copied().flatten().flat_map(|background| &background.steps);
            self.scenarios.push(shared.chain(&scenario.steps).map(step).collect());
        }
    }
}
