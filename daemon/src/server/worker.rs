//! Answers each request on a thread of its own, and saves the index behind them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use e2e_impactd_proto::request::Request;
use e2e_impactd_proto::wire::{self, MAX_CALL_BYTES};
use tokio::sync::oneshot;

use crate::engine::Engine;
use crate::threads::{prepare_pool, with_deep_stack};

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
    pub fn start(engine: Arc<Engine>) -> io::Result<Self> {
        prepare_pool();
        let (wake_saver, wakings) = mpsc::sync_channel(1);
        let saved = engine.clone();
        thread::Builder::new().spawn(move || {
            with_deep_stack(move || wakings.into_iter().for_each(|()| saved.save()));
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
