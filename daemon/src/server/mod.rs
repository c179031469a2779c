//! The daemon's life: one for each working tree, serving the socket until it is of no more use.

mod claim;
mod connection;
mod platform;
mod worker;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use base::lock;
use e2e_impactd_proto::address::Address;
use e2e_impactd_proto::{Error, Result, wire};
use interprocess::local_socket::ListenerOptions;
use interprocess::local_socket::tokio::prelude::*;
use repo::Location;
use tokio::sync::mpsc;

use self::claim::Claim;
use self::worker::Worker;
use crate::engine::Engine;
use crate::threads::STACK_BYTES;

const DEFAULT_IDLE: Duration = Duration::from_secs(2 * 60 * 60);
const CHECK_EVERY: Duration = Duration::from_secs(1);
const LOG_BYTES_AT_MOST: u64 = 1 << 20;
const REQUESTS_AT_ONCE: usize = 16;
/// After `accept` fails, as it does when descriptors run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

e2e_impactd_proto::term!(
    /// Why a daemon exits.
    Ending {
        Stopped = "it was asked to stop",
        Replaced = "another build of e2e-impactd is taking over",
        TurnedOff = "e2e-impact.toml turns it off",
        Idle = "it was idle",
        RepositoryGone = "its repository is gone",
        SocketGone = "its socket is gone",
    }
);

/// The one daemon of a working tree.
pub struct Server {
    location: Location,
    address: Address,
    claim: Claim,
}

/// What every connection shares.
struct Shared {
    engine: Arc<Engine>,
    worker: Worker,
    build: String,
    last_asked: Mutex<Instant>,
    endings: mpsc::UnboundedSender<Ending>,
}

impl Server {
    /// Fails if the working tree has a daemon already.
    pub fn claim(location: Location, address: Address) -> Result<Self> {
        let claim = Claim::take(&address).map_err(cannot_serve)?.ok_or_else(|| {
            Error::input(
                format!("a daemon is already running for {}", location.root.display()),
                "stop it first, with `e2e-impactd daemon stop`",
            )
        })?;
        Ok(Self { location, address, claim })
    }

    /// Serves until there is a reason to stop. The caller must then exit, which is what lets the next daemon in.
    pub fn serve(self) -> Result<Ending> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .thread_stack_size(STACK_BYTES)
            .max_blocking_threads(REQUESTS_AT_ONCE)
            .enable_all()
            .build()
            .map_err(cannot_serve)?;
        let (bell, saves) = std::sync::mpsc::sync_channel(1);
        let engine = Arc::new(Engine::watching(self.location.clone(), bell));
        let worker = Worker::start(engine.clone(), saves).map_err(cannot_serve)?;
        let ending = runtime.block_on(self.listen(&engine, worker));
        runtime.shutdown_background();
        engine.close();
        if matches!(ending, Ok(Ending::RepositoryGone)) {
            let _ = fs::remove_file(&self.address.log);
        }
        self.claim.hold_until_exit();
        ending.map_err(cannot_serve)
    }

    async fn listen(&self, engine: &Arc<Engine>, worker: Worker) -> io::Result<Ending> {
        // Whoever holds the claim may clear away the socket of a daemon that was killed.
        let _ = fs::remove_file(&self.address.socket);
        let listener = ListenerOptions::new().name(self.address.name()?).reclaim_name(false).create_tokio()?;
        platform::restrict_to_owner(&self.address.socket)?;
        let (endings, mut ended) = mpsc::unbounded_channel();
        platform::stop_on_signals(&endings)?;
        let shared = Arc::new(Shared {
            engine: engine.clone(),
            worker,
            build: wire::build(),
            last_asked: Mutex::new(Instant::now()),
            endings,
        });
        let mut checks = tokio::time::interval(CHECK_EVERY);
        let ending = loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    Ok(stream) => drop(tokio::spawn(connection::serve(stream, shared.clone()))),
                    Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
                },
                Some(ending) = ended.recv() => break ending,
                _ = checks.tick() => if let Some(ending) = self.look_after_itself(&shared) { break ending },
            }
        };
        if self.claim.is_intact() {
            let _ = fs::remove_file(&self.address.socket);
        }
        Ok(ending)
    }

    fn look_after_itself(&self, shared: &Shared) -> Option<Ending> {
        if fs::metadata(&self.address.log).is_ok_and(|log| log.len() > LOG_BYTES_AT_MOST) {
            let _ = fs::write(&self.address.log, "");
        }
        let idle = env::var("E2E_IMPACT_IDLE_SECONDS").ok().and_then(|seconds| seconds.parse().ok());
        if Location::repository_at(&self.location.root).is_none_or(|now| now.git_dir != self.location.git_dir) {
            Some(Ending::RepositoryGone)
        } else if !self.claim.is_intact() || platform::socket_is_gone(&self.address.socket) {
            Some(Ending::SocketGone)
        } else {
            (lock(&shared.last_asked).elapsed() > idle.map_or(DEFAULT_IDLE, Duration::from_secs))
                .then_some(Ending::Idle)
        }
    }
}

fn cannot_serve(error: io::Error) -> Error {
    Error::failed(
        format!("the daemon cannot serve its socket: {error}"),
        "pass --no-daemon, or set E2E_IMPACT_DAEMON=0",
    )
}
