//! A large reply, and the replies for the pages after it, as one response.
//!
//! Each is a frame of two parts: the reply as JSON with no jobs or records, then those in
//! [columns](crate::columns). A part begins with its length, as four bytes with the lowest first.

use crate::{Garbled, SyncReply, columns};
use std::mem::take;

pub const CONTENT_TYPE: &str = "application/vnd.jobsheet.pages";

pub fn encode(mut reply: SyncReply) -> Vec<u8> {
    let changes = reply.changes.as_mut();
    let units = changes.map(|it| (take(&mut it.jobs), take(&mut it.records)));
    let (jobs, records) = units.unwrap_or_default();
    let json = serde_json::to_vec(&reply).expect("a reply is plain data");
    let mut frame = Vec::new();
    for part in [json, columns::encode(jobs, records)] {
        let length = u32::try_from(part.len()).expect("a page is far smaller");
        frame.extend(length.to_le_bytes());
        frame.extend(part);
    }
    frame
}

/// Takes the first frame off `bytes`, if all of it is there.
pub fn take_first(bytes: &mut Vec<u8>) -> Result<Option<SyncReply>, Garbled> {
    let parts = part(bytes).and_then(|(json, rest)| Some((json, part(rest)?)));
    let Some((json, (units, rest))) = parts else {
        return Ok(None);
    };
    let json = str::from_utf8(json).map_err(|_| Garbled)?;
    let mut reply: SyncReply = serde_json::from_str(json).map_err(|_| Garbled)?;
    let changes = reply.changes.as_mut().ok_or(Garbled)?;
    (changes.jobs, changes.records) = columns::decode(units).ok_or(Garbled)?;
    bytes.drain(..bytes.len() - rest.len());
    Ok(Some(reply))
}

/// Also gives what follows it.
fn part(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}
