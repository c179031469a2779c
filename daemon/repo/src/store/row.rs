//! A value with its checksum. redb checks its pages only on opening, and a daemon keeps the file open for hours.

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64;

pub fn encode(value: &impl Encode) -> Option<Vec<u8>> {
    bincode::encode_to_vec(value, bincode::config::standard()).ok().map(sealed)
}

pub fn decode<T: Decode<()>>(row: &[u8]) -> Option<T> {
    Some(bincode::decode_from_slice(unsealed(row)?, bincode::config::standard()).ok()?.0)
}

pub fn sealed(mut encoded: Vec<u8>) -> Vec<u8> {
    encoded.extend(xxh3_64(&encoded).to_le_bytes());
    encoded
}

pub fn unsealed(row: &[u8]) -> Option<&[u8]> {
    let (encoded, checksum) = row.split_last_chunk()?;
    (xxh3_64(encoded) == u64::from_le_bytes(*checksum)).then_some(encoded)
}
