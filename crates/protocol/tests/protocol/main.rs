//! The promises that the protocol makes to builds other than this one.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod compatibility;
mod format;
mod sizes;
