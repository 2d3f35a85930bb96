//! The API for other systems.

mod access;
mod caller;
mod changes;
mod export;
mod manual;
mod openapi;
mod problems;
mod reading;
mod writing;
