//! Limits on one exchange. Sizes are of JSON before compression.

/// Intents in one request.
pub const BATCH_INTENTS: usize = 2_000;
/// A device stops filling a batch at this size, but always sends at least one intent.
pub const BATCH_BYTES: usize = 2 << 20;
/// One intent's arguments. The largest that the domain's limits allow is smaller.
pub const INTENT_BYTES: usize = 768 << 10;
/// Entries of [`awaiting`](crate::SyncRequest::awaiting), and of
/// [`withdrawals`](crate::SyncRequest::withdrawals).
pub const AWAITED_INTENTS: usize = 10_000;
/// A sync request's body: room for a full batch and both of those lists.
pub const SYNC_BODY_BYTES: usize = 4 << 20;
/// One JPEG file. The app's own are a fraction of this.
pub const IMAGE_BYTES: usize = 8 << 20;
/// Any other request's body.
pub const FORM_BODY_BYTES: usize = 16 << 10;
/// A file of unsent work: the longest string that Chromium can make.
pub const UNSENT_FILE_BYTES: usize = 512 << 20;
/// Arrays and objects inside one another, in any body. The app sends under half of this.
pub const JSON_DEPTH: usize = 32;
/// The items of one array or object in any body but a file of unsent work.
pub const JSON_LIST_ITEMS: usize = 2 * AWAITED_INTENTS;
/// The items of all the arrays and objects in such a file.
pub const UNSENT_FILE_ITEMS: usize = 8_000_000;
/// Panic reports in one request.
pub const PANIC_REPORTS: usize = 10;

/// Changed jobs and records in one reply, apart from those that its receipts name.
pub const PAGE_UNITS: usize = 2_500;
/// A page ends with the unit that takes it past this size.
pub const PAGE_BYTES: usize = 2 << 20;

/// A [compact](crate::SyncRequest::compact) reply with more units is sent as [pages](crate::pages).
pub const JSON_UNITS: usize = 200;
/// Pages in one response. A device may hold them all before it has stored any.
pub const STREAMED_PAGES: usize = 16;
/// A compact reply counts this many receipts or more, in place of listing them.
pub const COUNTED_RECEIPTS: usize = 16;

/// How long devices hold a finished job, and a copy of each applied intent.
pub const RETAIN_MS: i64 = 30 * 24 * 60 * 60 * 1_000;

pub const PASSWORD_MIN_CHARS: usize = 10;
