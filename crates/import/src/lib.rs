//! CSV files to intents, and jobs to CSV files, with no I/O beyond `Read` and `Write`.
//!
//! A file is read twice. A [`Survey`] settles whatever concerns the whole file, so that nothing is
//! imported from one that must be refused. [`Rows`] then gives each [`Row`] or [`BadRow`] in turn.
//! The same file always gives the same ids, so an import resumes by skipping the rows it has done.

mod bad_rows;
mod cells;
mod columns;
mod date;
mod decode;
mod duration;
mod error;
pub mod export;
mod field;
mod firm;
mod identity;
pub mod limits;
mod lines;
mod moment;
mod preview;
mod row;
mod rows;
mod schedule;
mod sites;
mod status;
mod survey;
mod table;
mod text;
mod zone;

pub use bad_rows::{BadRow, BadRowWriter};
pub use columns::{Choice, Columns};
pub use date::DateOrder;
pub use encoding_rs::Encoding;
pub use error::Error;
pub use field::Field;
pub use firm::Firm;
pub use preview::Preview;
pub use row::{Row, may_be_other_than};
pub use rows::Rows;
pub use sites::Sites;
pub use survey::{Options, Survey};
pub use zone::Zone;
