//! Threads with stacks deep enough for analysis.

use std::sync::Once;
use std::{panic, thread};

pub use lang_js::STACK_BYTES;
use rayon::ThreadPoolBuilder;

/// Gives the threads of rayon's global pool deep stacks. It must come before any parallel work.
pub fn prepare_pool() {
    static POOL: Once = Once::new();
    POOL.call_once(|| drop(ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()));
}

pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    prepare_pool();
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("the system can start a thread").join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// The system shares the cores between pools, where one pool would finish the jobs that it has begun first.
pub fn in_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("the system can start a thread").install(work)
}
