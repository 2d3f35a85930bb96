//! The data folder, which only its owner may read.

use super::custody::flush;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub fn database_path(folder: &Path) -> PathBuf {
    folder.join("jobsheet.db")
}

/// The database, then the log and the index that SQLite keeps beside it while it is open.
pub fn database_files(folder: &Path) -> [PathBuf; 3] {
    ["db", "db-wal", "db-shm"].map(|extension| database_path(folder).with_extension(extension))
}

pub fn photos_path(folder: &Path) -> PathBuf {
    folder.join("photos")
}

pub fn create_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // A folder with other things in it may be shared on purpose, as /tmp is.
    if fs::read_dir(folder)?.next().is_none() {
        restrict(folder, 0o700)?;
    }
    Ok(())
}

/// If it is missing. SQLite gives its own files the database's permissions.
pub(super) fn create_database(folder: &Path) -> io::Result<()> {
    let database = database_path(folder);
    // Never open an existing database here: closing it would drop this process's locks on it.
    match fs::File::create_new(&database) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => restrict(&database, 0o600),
    }
}

/// Creates the folder for photos if it is missing, and returns it.
pub fn prepare_photos(folder: &Path) -> io::Result<PathBuf> {
    let photos = photos_path(folder);
    fs::create_dir_all(&photos)?;
    restrict(&photos, 0o700)?;
    // A photo is only as durable as each name on the way to it.
    flush(folder)?;
    Ok(photos)
}

#[cfg(unix)]
fn restrict(path: &Path, mode: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

/// Elsewhere, files inherit their folder's access list.
#[cfg(not(unix))]
fn restrict(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}
