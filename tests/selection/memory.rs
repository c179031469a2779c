//! The analysis as a library, over files that are only in memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock, Mutex};

use base::change::{ChangedFile, changed_files};
use base::library::{Extracted, Extractor, Library};
use base::repo_path::RepoPath;
use base::snapshot::{BlobId, Snapshot};
use base::tables::Work;
use e2e_impactd_daemon::LANGUAGES;
use e2e_impactd_proto::CONFIG_FILE;
use e2e_impactd_proto::query::{IntakeKind, Scope};
use e2e_impactd_proto::terms::{CauseKind, Confidence};
use impact::config::Config;
use impact::select::{Catalogue, Choice, Findings};
use impact::{FileImpact, Tracer};
use model::{Model, SpecId};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::Value;

/// Text by path.
pub type Files = BTreeMap<String, String>;

/// Some files, understood.
#[derive(Clone)]
pub struct Revision {
    pub files: Files,
    pub model: Arc<Model>,
    /// What it took to get here from the revision before.
    pub work: Work,
    blobs: Arc<Blobs>,
}

#[derive(Default)]
struct Blobs {
    contents: Mutex<HashMap<BlobId, Arc<[u8]>>>,
    extracted: Mutex<HashMap<(BlobId, &'static str), Extracted>>,
}

impl Revision {
    pub fn new(files: Files) -> Self {
        let model = Arc::new(config_in(&files).empty_model(LANGUAGES));
        Self { files: Files::new(), model, work: Work::default(), blobs: Arc::default() }.updated(files)
    }

    pub fn updated(&self, files: Files) -> Self {
        let snapshot = self.snapshot_of(&files);
        let (model, work) = with_deep_stack(|| self.model.updated(&snapshot, &[], &*self.blobs));
        Self { files, model: Arc::new(model), work, blobs: self.blobs.clone() }
    }

    /// The same files, with no model to start from.
    pub fn afresh(&self) -> Self {
        Self { model: Arc::new(config_in(&self.files).empty_model(LANGUAGES)), ..self.clone() }
            .updated(self.files.clone())
    }

    /// What `query --format json` says of all that differs from `old`.
    pub fn answer_since(&self, old: &Self) -> Value {
        self.answer(old, changed_files(old.model.snapshot(), self.model.snapshot(), &*self.blobs))
    }

    /// What `query --format json --files PATH` says.
    pub fn answer_for(&self, path: &str) -> Value {
        self.answer(self, vec![ChangedFile::throughout(&RepoPath::new(path), self.model.snapshot())])
    }

    /// Whether the trace of an edited file is at hand without any work.
    pub fn remembers(&self, old: &Self, path: &str) -> bool {
        let changed = changed_files(old.model.snapshot(), self.model.snapshot(), &*self.blobs);
        let file = changed.iter().find(|file| file.path.as_str() == path).expect("the file differs");
        self.with_tracer(old, |tracer| tracer.known(file).is_some())
    }

    /// Whether the draft of the next revision shows that it runs everything.
    pub fn next_draft_decides(&self, old: &Self, files: Files) -> bool {
        let snapshot = self.snapshot_of(&files);
        let changed = changed_files(old.model.snapshot(), &snapshot, &*self.blobs);
        let model = with_deep_stack(|| self.model.drafted(&snapshot, &[], &*self.blobs).model);
        Self { files, model, ..self.clone() }
            .with_tracer(old, |tracer| Tracer { is_bare: true, ..*tracer }.known_decisive_file(&changed).is_some())
    }

    /// Where the two models first differ, with the lines before.
    pub fn difference(&self, other: &Self) -> Option<String> {
        const CONTEXT: usize = 30;
        if self.model == other.model {
            return None;
        }
        let texts = [self, other].map(|revision| format!("{:#?}", revision.model));
        let [own, others] = texts.each_ref().map(|text| Vec::from_iter(text.lines()));
        let at = own.iter().zip(&others).position(|(a, b)| a != b).unwrap_or(0);
        let table = own[..at].iter().rev().find(|line| line.starts_with("        ") && !line.starts_with("         "));
        let before = own[at.saturating_sub(CONTEXT)..at].join("\n");
        Some(format!("in {}\n{before}\n- {}\n+ {}", table.unwrap_or(&"").trim(), own[at], others[at]))
    }

    fn snapshot_of(&self, files: &Files) -> Arc<Snapshot> {
        Arc::new(files.iter().map(|(path, text)| (RepoPath::new(path), self.blobs.add(text))).collect())
    }

    fn answer(&self, old: &Self, changed: Vec<ChangedFile>) -> Value {
        let scope = Scope {
            intake: IntakeKind::Git,
            base: None,
            merge_base: None,
            description: None,
            confidence: Confidence::High,
            precision: String::new(),
            changed: Vec::new(),
        };
        self.with_tracer(old, |tracer| {
            // The bare trace comes first, since it would take over a full one.
            let bare = Tracer { is_bare: true, ..*tracer };
            let (short, decisive) = (bare.trace(&changed).unwrap(), bare.decisive_file(&changed));
            let (impacts, warnings) = (tracer.trace(&changed).unwrap(), self.model.warnings());
            assert_eq!(Vec::from_iter(short.iter().map(reached)), Vec::from_iter(impacts.iter().map(reached)));
            assert!(decisive.is_none() || impacts.iter().any(|impact| reached(impact).is_none()));
            let findings = Findings { impacts, warnings, changed, ..Findings::new(scope) };
            let catalogue = Catalogue::of(&self.model, None);
            serde_json::to_value(Choice::new(&catalogue, &findings, tracer.config).into_selection(Vec::new())).unwrap()
        })
    }

    fn with_tracer<T: Send>(&self, old: &Self, work: impl FnOnce(&Tracer) -> T + Send) -> T {
        let config = &config_in(&self.files);
        with_deep_stack(|| {
            work(&Tracer {
                model: &self.model,
                old_model: &|| Ok(old.model.clone()),
                library: &*self.blobs,
                config,
                is_bare: false,
            })
        })
    }
}

/// The specs, and whether there is a cause to run all. None for a file that is global.
fn reached(impact: &Arc<FileImpact>) -> Option<(Vec<SpecId>, bool)> {
    let is_global = impact.causes.iter().any(|cause| cause.kind == CauseKind::Global);
    (!is_global).then(|| (impact.edges.iter().map(|edge| edge.spec).collect(), impact.causes.is_empty()))
}

impl Blobs {
    fn add(&self, text: &str) -> BlobId {
        let blob = repo::snapshot::blob_id(None, text.as_bytes());
        self.contents.lock().unwrap().insert(blob, text.as_bytes().into());
        blob
    }
}

impl Library for Blobs {
    fn bytes(&self, _: &RepoPath, blob: BlobId) -> Option<Arc<[u8]>> {
        self.contents.lock().unwrap().get(&blob).cloned()
    }

    fn extracted(&self, path: &RepoPath, blob: BlobId, extractor: &dyn Extractor) -> Extracted {
        let key = (blob, extractor.name());
        let known = self.extracted.lock().unwrap().get(&key).cloned();
        known.unwrap_or_else(|| {
            let (extracted, _) = extractor.extract(&self.bytes(path, blob).unwrap());
            // By way of the index's form, so that whatever that loses is missed here too.
            let extracted = extractor.decode(&extractor.encode(&extracted).unwrap()).unwrap();
            self.extracted.lock().unwrap().insert(key, extracted.clone());
            extracted
        })
    }
}

fn config_in(files: &Files) -> Config {
    files.get(CONFIG_FILE).and_then(|text| Config::parse(text.as_bytes()).ok()).unwrap_or_default()
}

fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread_local! {
        static POOL: LazyLock<ThreadPool> =
            LazyLock::new(|| ThreadPoolBuilder::new().num_threads(2).stack_size(lang_js::STACK_BYTES).build().unwrap());
    }
    POOL.with(|pool| pool.install(work))
}
