//! Every limit on what a job or a record may hold. Text is counted in characters.

use std::ops::RangeInclusive;

pub const TITLE_CHARS: usize = 200;
pub const CUSTOMER_CHARS: usize = 200;
pub const PHONE_CHARS: usize = 60;
pub const ADDRESS_CHARS: usize = 500;
pub const REFERENCE_CHARS: usize = 200;
/// The columns that a job keeps from an imported file.
pub const EXTRAS: usize = 200;
/// All their names and values together.
pub const EXTRAS_CHARS: usize = 64_000;
/// Notes, descriptions and access notes.
pub const PROSE_CHARS: usize = 10_000;
/// A checklist item, a choice, a caption, a name or a reason for cancelling.
pub const LINE_CHARS: usize = 300;
pub const CHECKLIST_ITEMS: usize = 200;
/// All the labels and choices of one checklist.
pub const CHECKLIST_CHARS: usize = 20_000;
pub const ITEM_CHOICES: usize = 50;
/// A unit of measure, a part's code or a registration number.
pub const CODE_CHARS: usize = 60;
/// The answer to a text item.
pub const ANSWER_CHARS: usize = 2_000;
/// The size of a reading, in whole units.
pub const READING_UNITS: i64 = 1_000_000_000;
/// The unanswered items that one rejection names. A few bytes of intent must not earn megabytes.
pub const INCOMPLETE_LABELS: usize = 20;
pub const JOB_CHECKLISTS: usize = 30;
pub const JOB_VISITS: usize = 100;
/// Notes, parts, time blocks, photos, signatures and status changes on one job.
pub const TIMELINE_HAPPENINGS: usize = 2_000;
/// The flagged evidence that one intent accepts.
pub const ACCEPTED_STAMPS: usize = 2_000;
/// One block of time as typed. A forgotten timer may run for longer.
pub const BLOCK_MS: i64 = 7 * 24 * 60 * 60 * 1_000;
pub const SIGNATURE_POINTS: usize = 5_000;
/// Every line of a job with a full timeline and full checklists.
pub const SIGNED_LINES: usize = TIMELINE_HAPPENINGS + JOB_CHECKLISTS * CHECKLIST_ITEMS + 3;
pub const SITE_ASSETS: usize = 1_000;
/// A PNG file in base64.
pub const LOGO_CHARS: usize = 120_000;
/// The size of one part quantity, in whole units.
pub const PART_UNITS: i64 = 1_000_000;
/// The weeks or months between a service's jobs.
pub const SERVICE_INTERVAL: RangeInclusive<u32> = 1..=120;
pub const SERVICE_LEAD_DAYS: u32 = 365;
pub const VISIT_MINUTES: RangeInclusive<u32> = 1..=14 * 24 * 60;
/// The years 2000 to 2199.
pub const VISIT_START_MS: RangeInclusive<i64> = 946_684_800_000..=7_258_118_399_999;
/// The years 1 to 9999. Wide, as a wrong clock must not cost anyone their work, yet every
/// browser can show these.
pub const DONE_MS: RangeInclusive<i64> = -62_135_596_800_000..=253_402_300_799_999;
