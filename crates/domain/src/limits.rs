//! Every limit on what a job may hold. Text is counted in characters.

use std::ops::RangeInclusive;

pub const TITLE_CHARS: usize = 200;
pub const CUSTOMER_CHARS: usize = 200;
pub const PHONE_CHARS: usize = 60;
pub const ADDRESS_CHARS: usize = 500;
/// Notes, descriptions and access notes.
pub const PROSE_CHARS: usize = 10_000;
/// A checklist item, a part's name or a reason for cancelling.
pub const LINE_CHARS: usize = 300;
pub const CHECKLIST_ITEMS: usize = 200;
/// Notes, parts and status changes on one job.
pub const TIMELINE_RECORDS: usize = 2_000;
/// The size of one part quantity, in whole units.
pub const PART_UNITS: i64 = 1_000_000;
pub const VISIT_MINUTES: RangeInclusive<u32> = 1..=14 * 24 * 60;
/// The years 2000 to 2199.
pub const VISIT_START_MS: RangeInclusive<i64> = 946_684_800_000..=7_258_118_399_999;
/// The years 1 to 9999. Wide, as a wrong clock must not cost anyone their work, yet every
/// browser can show these.
pub const DONE_MS: RangeInclusive<i64> = -62_135_596_800_000..=253_402_300_799_999;
