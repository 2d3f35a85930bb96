//! A large request's JSON, dealt into piles so that each field's values lie together.
//!
//! Gzip is the best that a browser offers for an upload, and it sees only 32 kB at a time. Dealing
//! first saves a fifth of a batch of new jobs. The text is cut at each colon, and a piece goes on
//! the pile that the piece before it names, so the piles alone give back the very same bytes.

use crate::Garbled;

pub const CONTENT_TYPE: &str = "application/vnd.jobsheet.dealt";
/// Gzip sees all of anything smaller.
pub const FROM_BYTES: usize = 32 << 10;

/// JSON cannot hold either unescaped.
const PIECE_END: u8 = 0x1f;
const PILE_END: u8 = 0x1e;
const PILES: usize = 1 << u8::BITS;

pub fn deal(json: &str) -> Vec<u8> {
    let (mut piles, mut pile) = (vec![Vec::new(); PILES], 0);
    for piece in json.split(':').map(str::as_bytes) {
        piles[pile].extend_from_slice(piece);
        piles[pile].push(PIECE_END);
        pile = pile_after(piece);
    }
    piles.join(&PILE_END)
}

/// What it gives is never longer than `dealt`.
pub fn gather(dealt: &[u8]) -> Result<Vec<u8>, Garbled> {
    let piles = dealt.splitn(PILES, |&byte| byte == PILE_END);
    let mut piles = Vec::from_iter(piles.map(|it| it.split_inclusive(|&byte| byte == PIECE_END)));
    let (mut json, mut pile) = (Vec::with_capacity(dealt.len()), 0);
    while let Some(piece) = piles.get_mut(pile).ok_or(Garbled)?.next() {
        let piece = piece.strip_suffix(&[PIECE_END]).ok_or(Garbled)?;
        json.extend_from_slice(piece);
        json.push(b':');
        pile = pile_after(piece);
    }
    json.pop();
    let is_all_used = piles.iter_mut().all(|it| it.next().is_none());
    is_all_used.then_some(json).ok_or(Garbled)
}

/// A hash of the name that `piece` ends with.
fn pile_after(piece: &[u8]) -> usize {
    let name = match piece.rsplit(|&byte| byte == b'"').nth(1) {
        // A creation's unit repeats its id.
        Some(b"unit") => b"id",
        name => name.unwrap_or_default(),
    };
    let mix = |hash: u8, &byte| hash.wrapping_mul(31).wrapping_add(byte);
    name.iter().fold(0, mix).into()
}
