//! What a database knows of its own past: the file that it was served from, and its last restore.

use super::{Connection, Result, Store, database_path, params};
use jobsheet_protocol::limits::RETAIN_MS;
use std::{fs, io, path::Path, time::UNIX_EPOCH};

/// How a mark ends if the file system gave no time of birth.
const NO_BIRTH: &str = " 0";

pub struct Lineage {
    /// Signs cursors. A backup has the same one.
    pub cursor_key: String,
    pub file_mark: Option<String>,
    /// When the last restore was noticed, or 0.
    pub restored_ms: i64,
    /// The `restored_ms` that an admin last dismissed.
    pub checked_ms: i64,
}

impl Lineage {
    /// Whether the last restore is so recent that devices may still hold work that it lost.
    pub fn is_recovering(&self, now_ms: i64) -> bool {
        self.restored_ms != 0 && now_ms.abs_diff(self.restored_ms) <= RETAIN_MS.unsigned_abs()
    }
}

pub async fn get(db: &mut Connection) -> Result<Lineage> {
    let sql = "SELECT cursor_key, file_mark, restored_ms, checked_ms FROM firm";
    let (cursor_key, file_mark, restored_ms, checked_ms) = db.one(sql, params![]).await?;
    Ok(Lineage {
        cursor_key,
        file_mark,
        restored_ms,
        checked_ms,
    })
}

pub async fn set_file_mark(db: &mut Connection, mark: Option<&str>) -> Result<()> {
    let sql = "UPDATE firm SET file_mark = $1";
    db.execute(sql, params![mark]).await.map(drop)
}

pub async fn set_restored(db: &mut Connection, restored_ms: i64) -> Result<()> {
    let sql = "UPDATE firm SET restored_ms = $1";
    db.execute(sql, params![restored_ms]).await.map(drop)
}

/// Does nothing if there has been another restore since the one that the admin saw.
pub async fn dismiss(store: &Store, restored_ms: i64) -> Result<()> {
    let sql = "UPDATE firm SET checked_ms = restored_ms WHERE restored_ms = $1";
    let mut db = store.writer().await?;
    db.execute(sql, params![restored_ms]).await.map(drop)
}

/// What a rename keeps and a copy cannot: the database file's inode and time of birth.
pub fn mark_of(folder: &Path) -> io::Result<String> {
    let file = fs::metadata(database_path(folder))?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&file);
    #[cfg(not(unix))]
    let inode = 0;
    // An inode is often used again at once. Not every file system keeps the time.
    let born = file.created().ok();
    let born = born.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Ok(format!("{inode} {}", born.unwrap_or_default().as_nanos()))
}

/// Whether `mark` is `other` without its time of birth. A new kernel or container runtime can
/// start or stop giving that for the same file.
pub fn is_vaguer(mark: &str, other: &str) -> bool {
    let inode = mark.strip_suffix(NO_BIRTH);
    inode.is_some() && inode == other.split_once(' ').map(|(inode, _)| inode)
}

/// The same as [`mark_of`] for PostgreSQL: what a standby shares, and a dump that is loaded again does not.
pub async fn mark_in(db: &mut Connection) -> Result<String> {
    let sql = "SELECT concat_ws(' ', system_identifier, oid, 'firm'::regclass::oid)
        FROM pg_control_system(), pg_database WHERE datname = current_database()";
    db.value(sql, params![]).await
}

/// Whether a server or a command is connected, apart from `db`. Only for PostgreSQL.
pub async fn has_other_clients(db: &mut Connection) -> Result<bool> {
    let sql = "SELECT EXISTS (
        SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()
        AND application_name = current_setting('application_name')
    )";
    db.value(sql, params![]).await
}
