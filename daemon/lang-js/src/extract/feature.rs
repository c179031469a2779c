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
    Table,
}

impl Feature {
    pub fn read(text: &str) -> Option<Self> {
        let written = gherkin::Feature::parse(text.replace("\r\n", "\n"), GherkinEnv::default()).ok()?;
        let mut feature = Self { titles: vec![written.name], tags: written.tags, ..Self::default() };
        written.scenarios.iter().for_each(|scenario| feature.add(&[&written.background], scenario));
        for rule in &written.rules {
            feature.tags.extend_from_slice(&rule.tags);
            rule.scenarios.iter().for_each(|scenario| feature.add(&[&written.background, &rule.background], scenario));
        }
        Some(feature)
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
                example.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("<{name}>"), value))
            };
            let step = |step: &gherkin::Step| Step {
                text: filled(step.value.trim()),
                line: step.position.line as Line,
                attachment: match &step.docstring {
                    Some(text) => Some(Attachment::Text(filled(text.trim()))),
                    None => step.table.as_ref().map(|_| Attachment::Table),
                },
            };
            let shared = backgrounds.iter().copied().flatten().flat_map(|background| &background.steps);
            self.scenarios.push(shared.chain(&scenario.steps).map(step).collect());
        }
    }
}
