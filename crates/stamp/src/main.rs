//! Turns Trunk's output into the app that is served.
//!
//! As Trunk's `post_build` hook it takes no argument. `jobsheet-stamp FOLDER` makes a new,
//! uncompressed version from a finished release whose files have been changed since.

mod compress;
mod folder;
mod page;
mod styles;
mod worker;

use anyhow::{Context as _, Result};
use folder::Folder;
use std::env;

/// Gives a build that skips the slow steps of a release a working service worker all the same.
const TEST_BUILD_VARIABLE: &str = "JOBSHEET_TEST_BUILD";

fn main() -> Result<()> {
    if let Some(path) = env::args_os().nth(1) {
        let folder = Folder::new(path);
        compress::remove_copies(&folder)?;
        return worker::stamp_manifest(&folder);
    }
    let staging = env::var_os("TRUNK_STAGING_DIR").context("usage: jobsheet-stamp FOLDER")?;
    let folder = Folder::new(staging);
    styles::join(&folder)?;
    let app_glue = page::add_start_up(&folder)?;
    let is_release = env::var("TRUNK_PROFILE")? == "release";
    if !is_release && env::var_os(TEST_BUILD_VARIABLE).is_none() {
        return worker::disable(&folder);
    }
    worker::bundle(&folder, &app_glue)?;
    worker::stamp_manifest(&folder)?;
    match is_release {
        true => compress::add_copies(&folder),
        false => Ok(()),
    }
}
