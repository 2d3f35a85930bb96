//! The board's layout and moves, in a zone whose clocks change.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod firm;
mod layout;
mod moves;
mod zone;
