//! The simulator's quick set, and what its results rest on.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod mutants;
mod quick;
mod replay;
