//! The database that every seed starts from.

use super::config;
use crate::names::{ADMIN, PASSWORD, STAFF};
use anyhow::Result;
use argon2::{Argon2, Params, password_hash::PasswordHasher};
use jobsheet::{Clock, Server};
use jobsheet_domain::FirmId;
use rusqlite::{Connection, params};
use std::{fs, path::Path, sync::Arc};
use tempfile::TempDir;
use uuid::Uuid;

pub const DATABASE: &str = "jobsheet.db";
pub const FIRM: FirmId = FirmId(Uuid::from_u128(0xf << 124));

/// Fails the last statement of any transaction that decides a listed intent, once its effect and
/// its receipt have both been written.
const UNSTORABLE: &str = "
    CREATE TABLE unstorable (intent_id TEXT);
    CREATE TRIGGER refuse BEFORE INSERT ON commits WHEN EXISTS (
        SELECT 1 FROM unstorable CROSS JOIN audit USING (intent_id)
        WHERE action IS NOT NULL AND commit_order > (SELECT MAX(version) FROM commits)
    ) BEGIN SELECT RAISE(ABORT, 'unstorable'); END";

/// A firm with its accounts and no jobs. Its ids are fixed, so that a seed replays.
#[derive(Clone)]
pub struct Template(pub(super) Arc<[u8]>);

impl Template {
    pub fn prepare() -> Result<Self> {
        let folder = scratch_folder()?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_time().build()?.block_on(async {
            let server = Server::open(config(folder.path()), Clock::new(|| 0)).await?;
            server.close().await;
            anyhow::Ok(())
        })?;
        let db = Connection::open(folder.path().join(DATABASE))?;
        // With no mark, a copy of this file is not taken for a restore.
        let sql = "UPDATE firm SET id = $1, file_mark = NULL";
        db.execute(sql, [FIRM.to_string()])?;
        let hash = cheap_hash()?;
        for account in STAFF.iter().chain([&ADMIN]) {
            let (id, role) = (account.id.to_string(), account.role.as_str());
            db.execute(
                "INSERT INTO users (id, email, name, role, password_hash)
                 VALUES ($1, $2, $3, $4, $5)",
                params![id, account.email(), account.name, role, hash],
            )?;
        }
        db.execute_batch(UNSTORABLE)?;
        db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        drop(db);
        Ok(Self(fs::read(folder.path().join(DATABASE))?.into()))
    }
}

/// A hash names its own cost, so the real sign-in checks this one in microseconds.
fn cheap_hash() -> Result<String> {
    let least = Params::new(Params::MIN_M_COST, 1, 1, None)?;
    let hash = Argon2::from(least).hash_password(PASSWORD.as_bytes())?;
    Ok(hash.to_string())
}

/// In memory where the system offers that, as every commit is flushed.
pub fn scratch_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    let builder = builder.prefix("jobsheet-sim-");
    let in_memory = builder.tempdir_in(Path::new("/dev/shm"));
    in_memory.or_else(|_| builder.tempdir())
}
