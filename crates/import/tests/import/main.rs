//! Files in and out, with no database.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod columns;
mod export;
mod files;
mod identity;
mod sites;
mod support;
mod times;
