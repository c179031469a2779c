//! `heal`: classifies a mend, and reads the ledger of earlier ones.

use std::process::ExitCode;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::heal::{Classify, Heals, Window};
use e2e_impactd_proto::request::{Answer, Command};

use crate::page::Length;
use crate::prose::Format;
use crate::session::{Session, wrong_answer};
use crate::{heal_report, output};

/// Say what kind of green a heal was, and how often a spec has needed one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd heal classify")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Classify the uncommitted edits to specs, and propose commit trailers
    #[command(after_help = "Examples:
  e2e-impactd heal classify e2e/login.spec.ts
  e2e-impactd heal classify --staged --trailers")]
    Classify {
        /// The specs to classify [default: every edited one]
        #[arg(value_name = "SPEC")]
        specs: Vec<String>,

        /// Compare HEAD with git's index instead of the working tree
        #[arg(long)]
        staged: bool,

        /// Print only the trailer lines for one commit of every edited spec
        #[arg(long, conflicts_with_all = ["specs", "format"])]
        trailers: bool,

        #[command(flatten)]
        options: Options,
    },
    /// List the commits that mended a spec, and say whether it is a repeat-heal
    #[command(after_help = "Example:\n  e2e-impactd heal history e2e/login.spec.ts")]
    History {
        /// The spec, by its present name
        spec: String,

        #[command(flatten)]
        options: Options,
    },
    /// Rank the specs by repeat heals and churn
    #[command(after_help = "Example:\n  e2e-impactd heal hotspots --window-days 180")]
    Hotspots {
        #[command(flatten)]
        options: Options,
    },
}

#[derive(clap::Args)]
struct Options {
    /// How far back to read [default: 90, or the configured value]
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
    window_days: Option<u32>,

    /// How many heals of one bucket make a repeat-heal [default: 3, or the configured value]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    threshold: Option<u32>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    length: Length,
}

impl Options {
    fn window(&self) -> Window {
        Window { days: self.window_days, threshold: self.threshold }
    }
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    match args.action {
        Action::Classify { staged, trailers: true, .. } => {
            output::print(trailers(session, staged)?.iter().map(|line| format!("{line}\n")).collect::<String>())?;
        }
        Action::Classify { specs, staged, options, .. } => {
            let heals = classify(session, Classify { specs, staged, window: options.window() })?;
            options.format.print(&heals, |prose| heal_report::heals(prose, &heals, options.length))?;
        }
        Action::History { spec, options } => {
            let question = Command::HealHistory { spec, window: options.window() };
            let Answer::HealHistory(history) = session.ask(question)? else { return Err(wrong_answer()) };
            options.format.print(&history, |prose| heal_report::history(prose, &history, options.length))?;
        }
        Action::Hotspots { options } => {
            let question = Command::HealHotspots(options.window());
            let Answer::HealHotspots(hotspots) = session.ask(question)? else { return Err(wrong_answer()) };
            options.format.print(&hotspots, |prose| heal_report::hotspots(prose, &hotspots, options.length))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub fn classify(session: &Session, request: Classify) -> Result<Heals> {
    let Answer::HealClassify(heals) = session.ask(Command::HealClassify(request))? else { return Err(wrong_answer()) };
    Ok(heals)
}

/// The trailer lines for one commit of every edited spec; none if the change holds no heal.
pub fn trailers(session: &Session, staged: bool) -> Result<Vec<String>> {
    let Answer::HealTrailers(lines) = session.ask(Command::HealTrailers { staged })? else {
        return Err(wrong_answer());
    };
    Ok(lines)
}
