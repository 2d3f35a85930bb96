//! Jobs and records in binary, with the values of each field side by side.
//!
//! That compresses to two thirds of what JSON does, and decodes many times faster. Fields go by
//! position, so any change to a job or a record, or to `bitcode`'s major version, is a new format.

use bitcode::Encode;
use jobsheet_domain::{Job, Record};

/// `J` is a [`Job`] or wraps nothing but one, and `R` a [`Record`] likewise.
pub fn encode<J: Encode, R: Encode>(jobs: Vec<J>, records: Vec<R>) -> Vec<u8> {
    bitcode::encode(&(jobs, records))
}

pub fn decode(bytes: &[u8]) -> Option<(Vec<Job>, Vec<Record>)> {
    bitcode::decode(bytes).ok()
}
