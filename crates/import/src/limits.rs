//! Limits on one file.

pub const FILE_BYTES: u64 = 100_000_000;
pub const FILE_ROWS: usize = 1_000_000;
/// One row, with the line breaks in its cells.
pub const ROW_BYTES: usize = 1_000_000;
/// The header is among this many rows at the top, not counting empty ones.
pub const HEADER_ROWS: usize = 20;
/// The rows that a preview shows.
pub const PREVIEW_GOOD_ROWS: usize = 5;
pub const PREVIEW_BAD_ROWS: usize = 100;
