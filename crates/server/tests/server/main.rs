//! The server from outside: the real router or the real binary, over a real database.

#![allow(clippy::unwrap_used, reason = "a panic is how a test's helper fails")]

mod access;
mod accounts;
mod admin;
mod api;
mod cli;
mod client;
mod cluster;
mod commit;
mod delivery;
mod demo;
mod events;
mod export;
mod feed;
mod fuzz;
mod guards;
mod health;
mod images;
mod import;
mod operating;
mod paging;
mod passwords;
mod records;
mod rejections;
mod restore;
mod revocation;
mod scope;
mod services;
mod sites;
mod stalls;
mod support;
mod throttling;
