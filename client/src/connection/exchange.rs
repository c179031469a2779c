//! One call and its replies, with a limit on silence.

use std::io::{self, BufReader, Write};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use e2e_impactd_proto::wire::{self, GREETING, Reply};
use interprocess::local_socket::Stream;

/// A daemon that sends not even a heartbeat for this long is taken to be frozen.
pub const SILENCE: Duration = Duration::from_secs(2);

/// The final reply to a framed call. Windows' pipes have no timeouts, so another thread does the waiting.
pub fn exchange(stream: Stream, call: &[u8], on_progress: &dyn Fn(Option<(u64, u64)>)) -> io::Result<Reply> {
    let (sender, replies) = mpsc::channel();
    let message = [GREETING, call].concat();
    thread::Builder::new().spawn(move || {
        let last = converse(&stream, &message, &sender);
        let _ = sender.send(last);
    })?;
    loop {
        match replies.recv_timeout(SILENCE).map_err(|_| io::ErrorKind::TimedOut)?? {
            Reply::Working(progress) => on_progress(progress),
            reply => return Ok(reply),
        }
    }
}

fn converse(mut stream: &Stream, message: &[u8], heartbeats: &Sender<io::Result<Reply>>) -> io::Result<Reply> {
    stream.write_all(message)?;
    let mut stream = BufReader::new(stream);
    loop {
        match wire::read_reply(&mut stream)? {
            heartbeat @ Reply::Working(_) => heartbeats.send(Ok(heartbeat)).map_err(|_| io::ErrorKind::TimedOut)?,
            reply => return Ok(reply),
        }
    }
}
