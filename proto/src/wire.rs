//! What crosses the socket. A client sends [`GREETING`] and one [`Call`]; the daemon sends [`Reply`]s until a final one.
//!
//! These types are the part that every version must understand, so that any client can stop any daemon: add variants
//! at the end, and change nothing. Requests and answers travel inside as bytes, which only the same build decodes.

use std::io::{self, Read};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs};

use bincode::{Decode, Encode};

pub const GREETING: &[u8; 12] = b"e2e-impactd\n";
/// A larger request is answered in the client's own process.
pub const MAX_CALL_BYTES: usize = 64 << 20;
pub const MAX_REPLY_BYTES: usize = 1 << 30;
/// How often a daemon that is still working says so.
pub const HEARTBEAT: Duration = Duration::from_millis(100);

#[derive(Debug, Encode, Decode)]
pub enum Call {
    Status,
    Stop,
    Ask { build: String, request: Vec<u8> },
}

#[derive(Debug, Encode, Decode)]
pub enum Reply {
    Status(Health),
    /// The daemon is exiting: it was asked to, it is another build, or the configuration has turned it off.
    Leaving,
    /// Not final. Holds the files indexed so far and their total, while that is going on.
    Working(Option<(u64, u64)>),
    /// An encoded `Result<Answer>`.
    Answer(Vec<u8>),
}

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Health {
    pub pid: u32,
    pub version: String,
    pub index: String,
    /// Why the index is not being saved, if it is not.
    pub index_problem: Option<String>,
    pub files_parsed: u64,
    pub watched_folders: u64,
    /// Why every request sweeps the working tree, if it does.
    pub watch_problem: Option<String>,
}

/// Tells this executable from any other, also from a rebuilt one of the same version.
pub fn build() -> String {
    let file = env::current_exe().and_then(fs::metadata).ok();
    let stamp = file.and_then(|file| Some((file.len(), file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?)));
    format!("{} {stamp:?}", env!("CARGO_PKG_VERSION"))
}

/// Fails only for a path that is not UTF-8.
pub fn encode(value: &impl Encode) -> io::Result<Vec<u8>> {
    bincode::encode_to_vec(value, bincode::config::standard()).map_err(io::Error::other)
}

/// `LIMIT` bounds what the bytes may make it allocate.
pub fn decode<T: Decode<()>, const LIMIT: usize>(bytes: &[u8]) -> io::Result<T> {
    let config = bincode::config::standard().with_limit::<LIMIT>();
    Ok(bincode::decode_from_slice(bytes, config).map_err(io::Error::other)?.0)
}

/// The encoded value, after its length as four little-endian bytes.
pub fn frame(value: &impl Encode) -> io::Result<Vec<u8>> {
    let body = encode(value)?;
    let length = u32::try_from(body.len()).map_err(io::Error::other)?;
    Ok([&length.to_le_bytes(), &body[..]].concat())
}

pub fn read_reply(stream: &mut impl Read) -> io::Result<Reply> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut body = Vec::new();
    stream.take(u32::from_le_bytes(length).into()).read_to_end(&mut body)?;
    decode::<_, MAX_REPLY_BYTES>(&body)
}
