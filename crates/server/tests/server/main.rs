//! The server from outside: the real router or the real binary, over a real database.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod access;
mod accounts;
mod api;
mod cli;
mod client;
mod commit;
mod demo;
mod events;
mod export;
mod feed;
mod guards;
mod health;
mod images;
mod import;
mod paging;
mod passwords;
mod records;
mod restore;
mod revocation;
mod scope;
mod sites;
mod stalls;
mod support;
mod throttling;
