//! The data folder, which only its owner may read.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub fn database_path(folder: &Path) -> PathBuf {
    folder.join("jobsheet.db")
}

/// Creates whatever is missing. SQLite gives its own files the database's permissions.
pub(super) fn prepare(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // A folder with other things in it may be shared on purpose, as /tmp is.
    if fs::read_dir(folder)?.next().is_none() {
        restrict(folder, 0o700)?;
    }
    let database = database_path(folder);
    // Never open an existing database here: closing it would drop this process's locks on it.
    match fs::File::create_new(&database) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => restrict(&database, 0o600),
    }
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
