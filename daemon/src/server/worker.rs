//! Answers each request on a thread of its own, works ahead of them after a save, and saves the index behind them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use e2e_impactd_proto::request::Request;
use e2e_impactd_proto::wire::{self, MAX_CALL_BYTES};
use tokio::sync::oneshot;

use crate::engine::Engine;
use crate::threads::{STACK_BYTES, prepare_pool};

/// After working ahead, the daemon rests for as long again and this much more, however often files are written.
const REST: Duration = Duration::from_millis(25);

pub struct Worker {
    engine: Arc<Engine>,
    wake_saver: mpsc::SyncSender<()>,
}

pub enum Outcome {
    Answer(Vec<u8>),
    TurnedOff,
}

/// Dropping it tells a long command to stop. A quick one runs on: a prompt that gave up wants the answer next time.
pub struct Ticket {
    /// An error for a request that cannot be decoded.
    pub outcome: oneshot::Receiver<Outcome>,
    abandoned: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(engine: Arc<Engine>, saves: mpsc::Receiver<()>) -> io::Result<Self> {
        prepare_pool();
        let (wake_saver, wakings) = mpsc::sync_channel(1);
        let saved = engine.clone();
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || wakings.into_iter().for_each(|()| saved.save()))?;
        let ahead = engine.clone();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            for () in saves {
                let started = Instant::now();
                ahead.anticipate();
                thread::sleep(started.elapsed() + REST);
                ahead.tidy();
            }
        })?;
        Ok(Self { engine, wake_saver })
    }

    /// The runtime's blocking threads must have deep stacks.
    pub fn submit(&self, request: Vec<u8>) -> Ticket {
        let (client, outcome) = oneshot::channel();
        let ticket = Ticket { outcome, abandoned: Arc::default() };
        let (engine, wake_saver, abandoned) = (self.engine.clone(), self.wake_saver.clone(), ticket.abandoned.clone());
        tokio::task::spawn_blocking(move || {
            if let Some(outcome) = answer(&engine, &request, &abandoned) {
                let _ = client.send(outcome);
            }
            engine.warm_up();
            if engine.tidy() {
                let _ = wake_saver.try_send(());
            }
        });
        ticket
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.abandoned.store(true, Relaxed);
    }
}

fn answer(engine: &Engine, encoded: &[u8], abandoned: &AtomicBool) -> Option<Outcome> {
    let request: Request = wire::decode::<_, { 4 * MAX_CALL_BYTES }>(encoded).ok()?;
    if !engine.may_be_a_daemon() {
        return Some(Outcome::TurnedOff);
    }
    engine.answer_encoded(&request, encoded, abandoned).ok().map(Outcome::Answer)
}
