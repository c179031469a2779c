//! `why`: for a source file, the specs that it reaches; for a spec, the files that reach it.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::why::{Chain, Why};
use e2e_impactd_proto::wording::count;

use crate::escape::terminal;
use crate::output::{self, Format};
use crate::page::{BOLD, DIM, Length, Page, noted};
use crate::session::{Session, wrong_answer};

/// Show the chains from a source file to its specs, or from a spec to its source files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd why src/components/Price.tsx")]
pub struct Args {
    /// A source file or a spec
    path: String,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let Answer::Why(why) = session.ask(Command::Why { path: args.path })? else { return Err(wrong_answer()) };
    match args.format {
        Format::Text if why.is_spec => output::print_styled(&spec_text(&why, args.length))?,
        Format::Text => output::print_styled(&source_text(&why, args.length))?,
        Format::Json => output::print_json(&why)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn source_text(why: &Why, length: Length) -> String {
    let specs: Vec<_> = why.chains.chunk_by(|a, b| a.spec == b.spec).collect();
    let verdict = match &why.inert {
        Some(kind) => format!("no spec: {kind}"),
        None if why.run_all_causes.is_empty() => count(specs.len(), "spec"),
        None => "every spec".to_owned(),
    };
    let mut page = Page::default();
    page.line(format!("{BOLD}{} reaches {}{BOLD:#}", terminal(&why.path), terminal(&verdict)));
    for cause in &why.run_all_causes {
        page.line(format!("  {}: {}", cause.kind, terminal(&cause.reason)));
        cause.cure.iter().for_each(|cure| page.line(format!("  {DIM}cure: {}{DIM:#}", terminal(cure))));
    }
    for chains in specs {
        let tier = chains.iter().map(|chain| chain.tier).fold(chains[0].tier, Ord::max);
        page.heading(&chains[0].spec, tier.as_str());
        page.list(chains, length.at_most(3), chain);
    }
    page.into_text()
}

fn spec_text(why: &Why, length: Length) -> String {
    let sources: Vec<_> = why.chains.chunk_by(|a, b| a.source == b.source).map(|chains| &chains[0]).collect();
    let mut page = Page::default();
    page.line(format!("{BOLD}{} is reached by {}{BOLD:#}", terminal(&why.path), count(sources.len(), "file")));
    if !why.places.is_empty() {
        page.heading("Screens and endpoints", "");
        page.list(&why.places, length.at_most(20), |place| {
            noted(&place.route, &format!("{}, at {}", place.how, place.at))
        });
    }
    page.heading("Files", "each with its strongest chain");
    page.list(&sources, length.at_most(40), |source| chain(source));
    if !why.run_all_causes.is_empty() {
        page.heading("Files that run every spec", "");
        page.list(&why.run_all_causes, length.at_most(10), |cause| {
            noted(&cause.path, &format!("{}: {}", cause.kind, cause.reason))
        });
    }
    page.into_text()
}

fn chain(chain: &Chain) -> String {
    let signal = format!("{} \"{}\"", chain.signal, chain.value);
    let steps: Vec<_> = [&chain.source]
        .into_iter()
        .chain(&chain.steps)
        .chain([&signal, &chain.at])
        .map(|step| terminal(step))
        .collect();
    format!("{}  {DIM}{}{DIM:#}", steps.join(" → "), chain.confidence)
}
