//! `map`: the whole source-to-spec map.

mod html;

use std::collections::BTreeMap;
use std::process::ExitCode;

use anstyle::AnsiColor;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::map::{Coverage, Map, MappedFile};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;

use crate::escape::terminal;
use crate::output;
use crate::page::{BOLD, Length, Page, bar, noted};
use crate::session::{Session, wrong_answer};

/// How many rows of each list the text has without `--full`.
const ROWS: usize = 15;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// One self-contained page, searchable in both directions
    Html,
}

/// Show the specs that each file reaches, and the screens and endpoints that no spec does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd map --format html > /tmp/map.html")]
pub struct Args {
    /// Keep to the suite of this Playwright or Cypress config
    #[arg(long, value_name = "FILE")]
    config: Option<String>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let Answer::Map(map) = session.ask(Command::Map { config: args.config })? else { return Err(wrong_answer()) };
    super::query::warn(&map.warnings);
    match args.format {
        Format::Text => output::print_styled(&text(&map, args.length))?,
        Format::Json => output::print_json(&map)?,
        Format::Html => {
            output::print(html::page(&map, &session.root().file_name().unwrap_or_default().to_string_lossy()))?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn text(map: &Map, length: Length) -> String {
    let mut page = Page::default();
    let having = |coverage| map.map.iter().filter(|file| file.coverage == coverage).collect::<Vec<_>>();
    let groups = [
        (having(Coverage::Covered), "covered", "Covered"),
        (having(Coverage::Uncovered), "uncovered", "Uncovered: no spec reaches their screens or endpoints"),
        (having(Coverage::Global), "global", "Global: they reach every spec"),
        (having(Coverage::Unmapped), "unmapped", "Unmapped: some trace is lost, so they run every spec"),
        (having(Coverage::Unused), "unused", "Unused: they reach nothing"),
    ];
    let groups = groups.iter().filter(|(files, ..)| !files.is_empty());
    let sizes: Vec<_> = groups.clone().map(|(files, word, _)| format!("{} {word}", files.len())).collect();
    let (specs, files) = (count(map.specs.len(), "spec"), count(map.map.len(), "file"));
    page.line(format!("{BOLD}{specs} and {files}: {}{BOLD:#}", sizes.join(", ")));
    areas(&mut page, map, length);
    if !map.uncovered.is_empty() {
        let share = format!("{} of {}", map.uncovered.len(), map.uncovered.len() + map.covered.len());
        page.heading("Screens and endpoints that no spec reaches", &share);
        page.list(&map.uncovered, length.at_most(ROWS), |place| {
            noted(&format!("{:<8} {}", place.kind, place.route), &place.file)
        });
    }
    for (files, _, title) in groups {
        page.heading(title, "");
        page.list(files, length.at_most(ROWS), |file| row(file, length));
    }
    page.into_text()
}

fn areas(page: &mut Page, map: &Map, length: Length) {
    let mut areas: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for file in &map.map {
        let (covered, all) = areas.entry(&file.area).or_default();
        *covered += usize::from(file.coverage == Coverage::Covered);
        *all += 1;
    }
    let mut areas = Vec::from_iter(areas);
    areas.sort_by_key(|&(_, (_, all))| std::cmp::Reverse(all));
    page.heading("Areas", "the largest first, with the share of their files that is covered");
    page.list(&areas, length.at_most(ROWS), |&(area, (covered, all))| {
        let name = if area.is_empty() { "." } else { area };
        format!("{}  {}", bar(covered, all, AnsiColor::Green), noted(name, &format!("{covered}/{all}")))
    });
}

fn row(file: &MappedFile, length: Length) -> String {
    if let Some(reason) = &file.reason {
        return noted(&file.source, reason);
    }
    let (shown, rest) = file.specs.split_at(length.at_most(5).min(file.specs.len()));
    let mut specs: Vec<_> = shown.iter().map(|link| link.spec.clone()).collect();
    specs.extend((!rest.is_empty()).then(|| format!("and {} more", rest.len())));
    let specs = if specs.is_empty() { "no spec".to_owned() } else { specs.join(", ") };
    format!("{} → {}", terminal(&file.source), terminal(&specs))
}
