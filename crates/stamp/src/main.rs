//! Turns Trunk's output into the app that is served.
//!
//! As Trunk's `post_build` hook it takes no argument. `jobsheet-stamp FOLDER` makes a new,
//! uncompressed version from a finished release whose files have been changed since.

mod compress;
mod folder;
mod page;
mod worker;

use anyhow::{Context as _, Result};
use folder::Folder;
use std::env;

fn main() -> Result<()> {
    if let Some(path) = env::args_os().nth(1) {
        let folder = Folder::new(path);
        compress::remove_copies(&folder)?;
        return worker::stamp_manifest(&folder);
    }
    let staging = env::var_os("TRUNK_STAGING_DIR").context("usage: jobsheet-stamp FOLDER")?;
    let folder = Folder::new(staging);
    page::add_start_up(&folder)?;
    if env::var("TRUNK_PROFILE")? == "release" {
        worker::bundle(&folder)?;
        worker::stamp_manifest(&folder)?;
        compress::add_copies(&folder)
    } else {
        worker::disable(&folder)
    }
}
