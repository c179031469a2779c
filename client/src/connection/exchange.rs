//! One call and its replies, with a limit on silence.

use std::io::{self, BufReader, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use e2e_impactd_proto::wire::{self, GREETING, Reply};
use interprocess::local_socket::Stream;
use interprocess::local_socket::traits::Stream as _;

/// A daemon that sends not even a heartbeat for this long is taken to be frozen.
pub const SILENCE: Duration = Duration::from_secs(2);

type Progress = Option<(u64, u64)>;

/// The final reply to a framed call, unless the daemon says nothing for as long as `silence`.
pub fn exchange(stream: Stream, call: &[u8], silence: Duration, on_progress: &dyn Fn(Progress)) -> io::Result<Reply> {
    let message = [GREETING, call].concat();
    if stream.set_recv_timeout(Some(silence)).and_then(|()| stream.set_send_timeout(Some(silence))).is_ok() {
        return converse(&stream, &message, |progress| {
            on_progress(progress);
            Ok(())
        });
    }
    // Windows' pipes have no timeouts, so another thread does the waiting.
    let (sender, replies) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let pass_on = |reply| sender.send(reply).map_err(|_| io::ErrorKind::TimedOut.into());
        pass_on(converse(&stream, &message, |progress| pass_on(Ok(Reply::Working(progress)))))
    })?;
    loop {
        match replies.recv_timeout(silence).map_err(|_| io::ErrorKind::TimedOut)?? {
            Reply::Working(progress) => on_progress(progress),
            reply => return Ok(reply),
        }
    }
}

fn converse(mut stream: &Stream, message: &[u8], heartbeat: impl Fn(Progress) -> io::Result<()>) -> io::Result<Reply> {
    stream.write_all(message)?;
    let mut stream = BufReader::new(stream);
    loop {
        match wire::read_reply(&mut stream)? {
            Reply::Working(progress) => heartbeat(progress)?,
            reply => return Ok(reply),
        }
    }
}
