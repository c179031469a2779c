//! The client's end of the socket: finding, starting, asking and stopping a daemon.

mod exchange;
mod platform;

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use e2e_impactd_daemon::{Engine, Location};
use e2e_impactd_proto::address::Address;
use e2e_impactd_proto::request::{Answer, Request};
use e2e_impactd_proto::wire::{self, Call, Health, MAX_CALL_BYTES, MAX_REPLY_BYTES, Reply};
use interprocess::ConnectWaitMode;
use interprocess::local_socket::{ConnectOptions, Stream};

use self::exchange::{SILENCE, exchange};
pub use self::platform::{close_inherited_descriptors, exit_at_once, survive_file_size_limit};

const START_PATIENCE: Duration = Duration::from_secs(4);
const STOP_PATIENCE: Duration = Duration::from_secs(5);
/// A daemon may be leaving as we arrive, and its successor may be another build's.
const ATTEMPTS: usize = 3;

pub struct Daemon<'a> {
    location: &'a Location,
    pub address: Address,
}

/// Why a daemon gave no answer.
pub enum NoAnswer {
    /// `daemon = false`.
    TurnedOff,
    Frozen,
    Unavailable(io::Error),
}

pub enum State {
    Stopped,
    Running(Health),
    /// It lives, but does not reply.
    Frozen {
        pid: Option<u32>,
    },
}

impl<'a> Daemon<'a> {
    /// A plain folder has none.
    pub fn of(location: &'a Location) -> io::Result<Self> {
        let git_dir = location.git_dir.as_ref().ok_or_else(|| io::Error::other("this is not a git repository"))?;
        Ok(Self { location, address: Address::of(&location.root, git_dir)? })
    }

    /// Starts the daemon if need be, and replaces one of another build.
    pub fn ask(
        &self,
        request: &Request,
        on_progress: &dyn Fn(Option<(u64, u64)>),
    ) -> Result<e2e_impactd_proto::Result<Answer>, NoAnswer> {
        let call = framed(request)?;
        for _ in 0..ATTEMPTS {
            let stream = match self.connect() {
                Ok(stream) => stream,
                Err(error) if is_timeout(&error) => return Err(NoAnswer::Frozen),
                Err(_) if !Engine::new(self.location.clone()).may_be_a_daemon() => return Err(NoAnswer::TurnedOff),
                Err(_) => self.start()?,
            };
            let holder = File::open(&self.address.lock);
            match exchange(stream, &call, SILENCE, on_progress) {
                Ok(Reply::Answer(answer)) => return Ok(wire::decode::<_, MAX_REPLY_BYTES>(&answer)?),
                Ok(Reply::Leaving) => drop(holder.map(|lock| wait_for_lock(&lock, STOP_PATIENCE))),
                Ok(_) => return Err(io::Error::other("it gave the wrong kind of reply").into()),
                Err(error) if is_timeout(&error) => return Err(NoAnswer::Frozen),
                Err(_) => {}
            }
        }
        Err(io::Error::other("it keeps exiting").into())
    }

    /// The answer of a daemon that is already running. It waits `patience` at most for each sign of life.
    pub fn ask_briefly(
        &self,
        request: &Request,
        patience: Duration,
        on_heartbeat: fn(),
    ) -> io::Result<e2e_impactd_proto::Result<Answer>> {
        match exchange(self.connect_within(patience)?, &framed(request)?, patience, &|_| on_heartbeat())? {
            Reply::Answer(answer) => wire::decode::<_, MAX_REPLY_BYTES>(&answer),
            _ => Err(io::Error::other("it gave no answer")),
        }
    }

    pub fn state(&self) -> State {
        match self.call(&Call::Status) {
            Ok(Reply::Status(health)) => State::Running(health),
            Err(error) if is_timeout(&error) => State::Frozen { pid: self.pid() },
            _ => State::Stopped,
        }
    }

    /// Returns once it has exited. A daemon that does not respond is killed.
    pub fn stop(&self) -> io::Result<()> {
        let Ok(lock) = File::open(&self.address.lock) else { return Ok(()) };
        if wait_for_lock(&lock, Duration::ZERO) {
            return Ok(());
        }
        let is_frozen = self.call(&Call::Stop).is_err_and(|error| is_timeout(&error));
        if is_frozen || !wait_for_lock(&lock, STOP_PATIENCE) {
            platform::kill(self.pid().ok_or_else(|| io::Error::other("its process id is unknown"))?)?;
        }
        wait_for_lock(&lock, STOP_PATIENCE).then_some(()).ok_or_else(|| io::Error::other("it does not exit"))
    }

    fn pid(&self) -> Option<u32> {
        fs::read_to_string(&self.address.pid).ok()?.parse().ok().filter(|pid| *pid > 1)
    }

    fn call(&self, call: &Call) -> io::Result<Reply> {
        exchange(self.connect()?, &wire::frame(call)?, SILENCE, &|_| ())
    }

    fn connect(&self) -> io::Result<Stream> {
        self.connect_within(SILENCE)
    }

    fn connect_within(&self, patience: Duration) -> io::Result<Stream> {
        let options = ConnectOptions::new().name(self.address.name()?).wait_mode(ConnectWaitMode::Timeout(patience));
        options.connect_sync()
    }

    /// Of several clients that find no daemon, one starts it while the others wait.
    fn start(&self) -> io::Result<Stream> {
        let turn = File::options().write(true).create(true).truncate(false).open(&self.address.turn)?;
        if !poll(START_PATIENCE, || turn.try_lock().is_ok()) {
            return Err(io::Error::other("another client is still starting it"));
        }
        if let Ok(stream) = self.connect() {
            return Ok(stream);
        }
        let mut command = Command::new(env::current_exe()?);
        command.arg("-C").arg(&self.location.root).args(["daemon", "run", "--detached"]);
        let log = File::options().create(true).append(true).open(&self.address.log)?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_")) {
            command.env_remove(name);
        }
        platform::detach(&mut command);
        let mut child = command.spawn()?;
        let mut stream = None;
        poll(START_PATIENCE, || {
            stream = self.connect().ok();
            stream.is_some() || !matches!(child.try_wait(), Ok(None))
        });
        stream.ok_or_else(|| {
            let log = fs::read_to_string(&self.address.log).unwrap_or_default();
            let why = log.lines().rev().find_map(|line| line.strip_prefix("error: "));
            io::Error::other(why.unwrap_or("it did not start").to_owned())
        })
    }
}

impl From<io::Error> for NoAnswer {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(error)
    }
}

fn framed(request: &Request) -> io::Result<Vec<u8>> {
    let call = wire::frame(&Call::Ask { build: wire::build(), request: wire::encode(request)? })?;
    if call.len() > MAX_CALL_BYTES {
        return Err(io::Error::other("the request is too large for the socket"));
    }
    Ok(call)
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut)
}

/// Whether the daemon's lock came free, which it does when the daemon has exited.
fn wait_for_lock(lock: &File, patience: Duration) -> bool {
    // Wine reports an error for an unlocking that worked.
    poll(patience, || lock.try_lock_shared().map(|()| lock.unlock()).is_ok())
}

fn poll(patience: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !is_done() {
        if started.elapsed() >= patience {
            return false;
        }
        thread::sleep(Duration::from_micros(500) + started.elapsed() / 20);
    }
    true
}
