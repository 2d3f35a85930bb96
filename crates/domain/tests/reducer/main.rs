//! The reducer's rules, as scenarios. Every rejection in them is also checked to change nothing.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod actions;
mod audience;
mod capacity;
mod checklists;
mod evidence;
mod history;
mod limits;
mod office;
mod photos;
mod planning;
mod random;
mod records;
mod resolutions;
mod scene;
mod services;
mod shelf;
mod signatures;
mod status;
mod time;
mod visits;
