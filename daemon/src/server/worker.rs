//! The thread that answers requests in turn, and the one that saves the index behind it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use e2e_impactd_proto::request::Request;
use e2e_impactd_proto::wire::{self, MAX_CALL_BYTES};
use tokio::sync::oneshot;

use crate::engine::Engine;
use crate::threads::with_deep_stack;

pub struct Worker {
    jobs: mpsc::Sender<(Vec<u8>, oneshot::Sender<Outcome>)>,
    submitted: AtomicU64,
    started: Arc<AtomicU64>,
}

pub enum Outcome {
    Answer(Vec<u8>),
    TurnedOff,
}

/// A place in the queue. The outcome is an error for a request that cannot be decoded.
pub struct Ticket {
    number: u64,
    pub outcome: oneshot::Receiver<Outcome>,
}

impl Worker {
    pub fn start(engine: Arc<Engine>) -> io::Result<Self> {
        let (wake_saver, wakings) = mpsc::sync_channel(1);
        let saved = engine.clone();
        thread::Builder::new().spawn(move || {
            with_deep_stack(move || wakings.into_iter().for_each(|()| saved.save()));
        })?;

        let (jobs, queue) = mpsc::channel::<(Vec<u8>, oneshot::Sender<Outcome>)>();
        let started = Arc::new(AtomicU64::new(0));
        let counter = started.clone();
        let work = move || {
            for (request, client) in queue {
                counter.fetch_add(1, Relaxed);
                // Also for a client that has left: a prompt that gave up wants the answer next time.
                if let Some(outcome) = answer(&engine, &request) {
                    let _ = client.send(outcome);
                }
                if engine.tidy() {
                    let _ = wake_saver.try_send(());
                }
            }
        };
        thread::Builder::new().spawn(|| with_deep_stack(work))?;
        Ok(Self { jobs, submitted: AtomicU64::new(0), started })
    }

    pub fn submit(&self, request: Vec<u8>) -> Ticket {
        let (client, outcome) = oneshot::channel();
        let _ = self.jobs.send((request, client));
        Ticket { number: self.submitted.fetch_add(1, Relaxed), outcome }
    }

    pub fn has_reached(&self, ticket: &Ticket) -> bool {
        self.started.load(Relaxed) > ticket.number
    }
}

fn answer(engine: &Engine, encoded: &[u8]) -> Option<Outcome> {
    let request: Request = wire::decode::<_, { 4 * MAX_CALL_BYTES }>(encoded).ok()?;
    if !engine.may_be_a_daemon() {
        return Some(Outcome::TurnedOff);
    }
    engine.answer_encoded(&request, encoded).ok().map(Outcome::Answer)
}
