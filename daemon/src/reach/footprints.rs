//! Runs the interpreter over each spec, and over what precedes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::eval::{Interpreter, Runner, Trace};
use crate::graph::{Graph, Standing};
use crate::library::Library;
use crate::project::runners::Plan;
use crate::project::{FileId, Project, kinds};

/// One file that a runner starts from, and what it does.
pub struct Footprint {
    pub suite: usize,
    pub file: FileId,
    pub trace: Arc<Trace>,
    /// The specs that it is, or that it precedes.
    pub specs: Vec<FileId>,
}

/// `kept` gives the traces that still hold, by suite and file.
pub fn trace_all(
    project: &Project,
    library: &dyn Library,
    graph: &Graph,
    plans: &[Plan],
    kept: &BTreeMap<(usize, FileId), Arc<Trace>>,
) -> Vec<Footprint> {
    let mut starts: BTreeMap<(usize, FileId), Vec<FileId>> = BTreeMap::new();
    for (suite, plan) in plans.iter().enumerate() {
        for spec in &plan.specs {
            for &file in [spec.file].iter().chain(&spec.after).chain(&plan.global_files).chain(&plan.config) {
                starts.entry((suite, file)).or_default().push(spec.file);
            }
        }
    }
    // Helpers that the app's own mocks or seeds share are still followed.
    let is_test_code = |file: FileId| {
        let drives = || project[file].facts.imports(|specifier| specifier.contains("playwright"));
        graph.standing(file) == Standing::Test || kinds::is_in_test_folder(&project[file].path) || drives()
    };
    let trace = |suite: usize, file: FileId| {
        let plan = &plans[suite];
        if plan.config == Some(file) {
            return plan.trace.clone();
        }
        let runner = Runner { framework: plan.framework, test_id_attributes: &plan.test_id_attributes };
        let mut interpreter = Interpreter::new(project, library, &is_test_code, Some(runner), file);
        if plan.global_files.contains(&file) {
            interpreter.run_hook(file);
        } else {
            plan.support_files.iter().for_each(|&support| interpreter.run(support, true));
            interpreter.run(file, false);
        }
        interpreter.finish()
    };
    let footprint = |((suite, file), mut specs): ((usize, FileId), Vec<FileId>)| {
        specs.dedup();
        Footprint {
            suite,
            file,
            trace: kept.get(&(suite, file)).cloned().unwrap_or_else(|| Arc::new(trace(suite, file))),
            specs,
        }
    };
    starts.into_par_iter().map(footprint).collect()
}
