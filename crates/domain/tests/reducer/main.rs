//! The reducer's rules, as scenarios. Every rejection in them is also checked to change nothing.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod audience;
mod evidence;
mod limits;
mod planning;
mod scene;
mod status;
