//! A value with its checksum. redb checks its pages only on opening, and a daemon keeps the file open for hours.

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64;

pub fn encode(value: &impl Encode) -> Option<Vec<u8>> {
    let encoded = bincode::encode_to_vec(value, bincode::config::standard()).ok()?;
    Some([&encoded[..], &xxh3_64(&encoded).to_le_bytes()].concat())
}

pub fn decode<T: Decode<()>>(row: &[u8]) -> Option<T> {
    let (encoded, checksum) = row.split_last_chunk()?;
    (xxh3_64(encoded) == u64::from_le_bytes(*checksum)).then_some(())?;
    Some(bincode::decode_from_slice(encoded, bincode::config::standard()).ok()?.0)
}
