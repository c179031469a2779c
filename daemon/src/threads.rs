//! Threads with stacks deep enough for analysis, and locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{panic, thread};

use rayon::ThreadPoolBuilder;

use crate::extract::STACK_BYTES;

/// The engine discards whatever a panic may have left half done, so poison needs no second report.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on a thread with a deep stack, and gives rayon's threads the same.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: Once = Once::new();
    POOL.call_once(|| drop(ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()));
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("the system can start a thread").join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Runs parallel `work` that holds a lock. A rayon thread that waits takes on other jobs, and one of those could
/// want the same lock; so a call from inside the pool gets a pool of its own.
pub fn without_stealing<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_none() {
        return work();
    }
    with_deep_stack(|| {
        ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("the system can start a thread").install(work)
    })
}
