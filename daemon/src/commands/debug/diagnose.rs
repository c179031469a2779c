//! Routes a test that always fails: to drift, a root cause, the healer, or a diagnosis brief.

use base::change::ChangedFile;
use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
use e2e_impactd_proto::debug::{Diagnose, Diagnosis, Drift, Finding, FindingKind, Route, Symptom, Verdict};
use e2e_impactd_proto::query::{Intake, Query};
use e2e_impactd_proto::terms::{Framework, Side};
use e2e_impactd_proto::{Result, wording};
use facts::nature::is_in_test_folder;
use heal::syntax::{Chain, Source, api};

use super::{drift, failure};
use crate::commands::check;
use crate::intake::Change;
use crate::search;
use crate::workspace::Workspace;
use heal::checks::{self, Fault};

const SOURCE_FOLDERS: &[&str] = &["src", "app", "lib", "server"];

pub fn diagnose(workspace: &Workspace, request: &Diagnose) -> Result<Diagnosis> {
    let report = request.report.as_ref().and_then(|typed| workspace.repo_path(typed).ok());
    let drift = drift::read(workspace, &request.spec, request.base.as_deref(), report.as_deref())?;
    let model = workspace.model()?;
    let is_playwright =
        model.spec_id(&request.spec).is_some_and(|id| model.specs()[id].framework == Framework::Playwright);
    let symptom = failure::symptom(&request.errors);
    let mut findings = if is_playwright { findings(workspace, request, symptom)? } else { Vec::new() };
    findings.sort_by_key(|finding| !finding.root_cause);
    let route = match symptom {
        _ if drift.verdict == Verdict::SuspectedDrift => Route::Drift,
        _ if findings.iter().any(|finding| finding.root_cause) => Route::RootCause,
        Symptom::AmbiguousLocator | Symptom::MissingElement | Symptom::Timeout if is_playwright => Route::Healer,
        _ => Route::Diagnose,
    };
    let mut broken = Vec::new();
    if model.spec_id(&request.spec).is_some() {
        let query = Query { intake: Intake::Git { base: request.base.clone() }, ..Query::default() };
        broken = check::answer(workspace, &query)?.findings;
        broken.retain(|finding| finding.specs.contains(&request.spec));
    }
    Ok(Diagnosis { route, symptom, hypotheses: hypotheses(symptom, &drift, &findings), drift, findings, broken })
}

/// A failure, as one file of test code sees it.
struct Scene<'a> {
    source: &'a Source,
    symptom: Symptom,
    /// The file's lines in the stacks, innermost first.
    lines: Vec<u32>,
}

fn findings(workspace: &Workspace, request: &Diagnose, symptom: Symptom) -> Result<Vec<Finding>> {
    let snapshot = workspace.snapshot()?;
    let content = |path: &RepoPath| workspace.library().bytes(path, *snapshot.get(path)?);
    let frames: Vec<(RepoPath, u32)> =
        request.errors.iter().flat_map(|error| failure::frames(error, &snapshot)).collect();
    let mut files: Vec<RepoPath> =
        frames.iter().map(|(path, _)| path.clone()).chain([RepoPath::new(&request.spec)]).collect();
    files.sort();
    files.dedup();
    let mut app_files = app_files(workspace, &files)?;
    app_files.retain(|path| **path != *request.spec);

    let mut findings = Vec::new();
    for path in files.iter().filter(|path| !app_files.contains(path)) {
        let Some(source) = content(path).and_then(|bytes| Source::parse(path, &bytes).ok()) else { continue };
        let lines: Vec<u32> = frames.iter().filter(|(file, _)| file == path).map(|(_, line)| *line).collect();
        let scene = Scene { source: &source, symptom, lines };
        let is_spec = **path == *request.spec;
        let mut faults = checks::faults(
            &source,
            request.line.filter(|_| is_spec),
            &unused_words(workspace, &snapshot, path, &source)?,
        );
        // A helper file serves many tests, so only what is in this stack is this test's concern.
        faults.retain(|fault| is_spec || scene.is_at(fault));
        let is_pinned = faults.iter().any(|fault| fault.kind == FindingKind::MissingAwait && scene.is_at(fault));
        findings.extend(faults.into_iter().map(|fault| Finding {
            kind: fault.kind,
            at: format!("{path}:{}", fault.node.line()),
            snippet: source.line(fault.node.line()).to_owned(),
            root_cause: !request.errors.is_empty() && scene.is_explained_by(&fault, is_pinned),
            message: fault.message,
            fix: fault.fix,
        }));
    }
    if let Some((path, line)) = frames.first().filter(|(path, _)| app_files.contains(path)) {
        let text = base::decode(&content(path).unwrap_or_default());
        findings.push(Finding {
            kind: FindingKind::AppCode,
            at: format!("{path}:{line}"),
            message: "the error was thrown in the app's code, not in the test".to_owned(),
            snippet: text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default().trim().to_owned(),
            fix: "mend the code here, or the input that it is given; leave the test's expectations alone".to_owned(),
            root_cause: matches!(symptom, Symptom::Exception | Symptom::Unknown),
        });
    }
    Ok(findings)
}

/// Those of `files` that are the app's, not the suite's.
fn app_files(workspace: &Workspace, files: &[RepoPath]) -> Result<Vec<RepoPath>> {
    let snapshot = workspace.snapshot()?;
    let files: Vec<ChangedFile> = files.iter().map(|path| ChangedFile::throughout(path, &snapshot)).collect();
    let unchanged = Change::between(workspace, snapshot.clone(), snapshot);
    let impacts = unchanged.with_tracer(workspace, |tracer| tracer.trace(&files))?;
    // A module that only specs import counts as test code for selection, but may be the very code under test.
    let is_among_sources =
        |path: &str| path.split('/').any(|folder| SOURCE_FOLDERS.contains(&folder)) && !is_in_test_folder(path);
    let in_app = impacts
        .into_iter()
        .filter(|file| file.side == Side::Source || (file.side == Side::Test && is_among_sources(&file.path)));
    Ok(in_app.map(|file| file.path.clone()).collect())
}

/// The words of mocked URLs that no file of the app holds.
fn unused_words(workspace: &Workspace, snapshot: &Snapshot, path: &RepoPath, source: &Source) -> Result<Vec<String>> {
    let words: Vec<&str> = checks::mocked_words(source).into_iter().map(|(_, word)| word).collect();
    let mut holders = search::files_holding(workspace, snapshot, &words);
    holders.retain(|(holder, _)| holder != path);
    let in_app = app_files(workspace, &holders.iter().map(|(holder, _)| holder.clone()).collect::<Vec<_>>())?;
    let is_used = |word: &&str| holders.iter().any(|(holder, text)| in_app.contains(holder) && text.contains(word));
    // Where the app lives in another repository, nothing can be said of what it requests.
    let has_app = workspace.model()?.places().next().is_some();
    Ok(words.into_iter().filter(|word| has_app && !is_used(word)).map(str::to_owned).collect())
}

impl Scene<'_> {
    fn is_at(&self, fault: &Fault) -> bool {
        self.lines.iter().any(|line| fault.node.lines.contains(line))
    }

    /// `is_pinned` says that the stack itself points at a missing await, which rules out the others.
    fn is_explained_by(&self, fault: &Fault, is_pinned: bool) -> bool {
        let failed_line = self.lines.last().copied();
        let comes_first = failed_line.is_none_or(|line| fault.node.line() <= line);
        let failed = failed_line
            .and_then(|line| checks::statement_at(self.source, line))
            .map(|node| Chain::of(node.without_await()));
        let failed_acting = failed.as_ref().is_some_and(api::drives_page);
        let lacks_outcome = matches!(
            self.symptom,
            Symptom::WrongValue | Symptom::MissingElement | Symptom::Timeout | Symptom::DisabledElement
        );
        match fault.kind {
            FindingKind::MissingAwait if is_pinned => self.is_at(fault) && self.symptom != Symptom::AmbiguousLocator,
            FindingKind::MissingAwait if self.symptom == Symptom::MissingAwait => true,
            // An assertion that retries outlasts a step that was not awaited, unless another step overtook that one.
            FindingKind::MissingAwait => {
                let is_step = api::expectation(&Chain::of(&fault.node)).is_none();
                let between = fault.node.lines.end..failed_line.unwrap_or(0);
                let mut steps_between = between.filter_map(|line| checks::statement_at(self.source, line));
                let is_overtaken = steps_between.any(|step| api::drives_page(&Chain::of(step.without_await())));
                let retries = failed.as_ref().is_some_and(api::is_async_assertion);
                self.symptom == Symptom::WrongValue && is_step && comes_first && (!retries || is_overtaken)
            }
            FindingKind::MockTooLate if self.is_at(fault) => self.symptom == Symptom::Timeout,
            FindingKind::MockTooLate | FindingKind::MockNeverTriggered => {
                let is_mock = Chain::of(&fault.node).links.last().is_some_and(|last| last.calls(api::MOCKS));
                is_mock && lacks_outcome && comes_first && !failed_acting
            }
            FindingKind::ActionNeverInvoked => lacks_outcome && comes_first,
            FindingKind::EmptyAssertion => self.is_at(fault),
            _ => false,
        }
    }
}

fn hypotheses(symptom: Symptom, drift: &Drift, findings: &[Finding]) -> Vec<String> {
    let others = drift.reasons.iter().map(|reason| &reason.changed).filter(|path| **path != drift.spec);
    let reaching = wording::some(others, 3);
    let effect = match symptom {
        Symptom::WrongValue => "made the app give another value",
        Symptom::MissingElement | Symptom::AmbiguousLocator => "renamed, removed or repeated the element",
        Symptom::DisabledElement => "left the element disabled",
        Symptom::Timeout => "stopped what the test waits for",
        _ => "broke what the test uses",
    };
    let mut ranked = Vec::new();
    if !reaching.is_empty() {
        ranked.push(format!(
            "The change to {reaching} {effect}. If that was not meant, it is a regression: mend the code, not the test."
        ));
    }
    if drift.reasons.iter().any(|reason| reason.changed == drift.spec) {
        ranked.push("The edit to the spec itself is at fault: compare it with the version that passed.".to_owned());
    }
    if !drift.run_all_causes.is_empty() {
        let files = wording::some(drift.run_all_causes.iter().map(|cause| &cause.path), 3);
        ranked.push(format!("The change to {files}, which may reach any spec, {effect}."));
    }
    let in_setup = findings.iter().filter(|finding| {
        matches!(
            finding.kind,
            FindingKind::MissingAwait
                | FindingKind::MockTooLate
                | FindingKind::MockNeverTriggered
                | FindingKind::ActionNeverInvoked
        )
    });
    ranked.extend(in_setup.map(|finding| format!("The {} at {} plays a part.", finding.kind, finding.at)));
    let general = match symptom {
        Symptom::MissingAwait => "A helper or page object starts a step and does not await it.",
        Symptom::WrongValue => "A mock, fixture or seed gives other data than the test assumes.",
        Symptom::Exception => "A mock, fixture or response has another shape than the code reads.",
        Symptom::DisabledElement => "An earlier step left the form incomplete or invalid.",
        _ => "An earlier step did not leave the app in the state that the test assumes.",
    };
    ranked.push(general.to_owned());
    ranked
}
