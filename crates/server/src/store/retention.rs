//! Trimming what has grown old. `docs/operating.md` says why each step is safe.

use super::{Connection, Result, Store, feed::Feed, history::Version, jobs, params};
use jobsheet_domain::UnitId;

/// The jobs that left the office's devices between two versions, and have not changed since.
const DEPARTED: &str = "SELECT unit_id FROM feed JOIN jobs ON jobs.id = unit_id
    WHERE audience = 'office' AND version > $1 AND version <= $2 AND NOT present";
/// A device's last cursor is seldom further than this beyond what it is known to hold.
const SPARED_VERSIONS: i64 = 500;

/// Notes where the history stands, the first time that it is asked on each day.
pub async fn note_day(store: &Store, day: i64) -> Result<()> {
    let sql = "INSERT INTO days (day, version) VALUES ($1, (SELECT version FROM firm))
        ON CONFLICT DO NOTHING";
    let mut db = store.writer().await?;
    db.execute(sql, params![day]).await.map(drop)
}

/// A version that `days` whole days have passed. They are counted, and not subtracted, so that a
/// clock that leaps by years adds only one.
pub async fn horizon(db: &mut Connection, days: u32) -> Result<Option<Version>> {
    let sql = "SELECT version FROM days ORDER BY version DESC LIMIT 1 OFFSET $1";
    let found = db.optional(sql, params![i64::from(days) + 1]).await?;
    Ok(found.map(|(version,)| version))
}

/// Trims the versions after `from`, up to `to`. Gives how many receipts became tombstones.
pub async fn trim(db: &mut Connection, from: Version, to: Version) -> Result<u64> {
    let buried = bury_receipts(db, from, to).await?;
    drop_feed_rows(db, from, to).await?;
    let commits = "DELETE FROM commits WHERE version >= $1 AND version < $2 AND NOT EXISTS (
        SELECT 1 FROM devices WHERE commits.version BETWEEN held_version AND held_version + $3)";
    db.execute(commits, params![from, to, SPARED_VERSIONS])
        .await?;
    for sql in [
        "DELETE FROM days WHERE version < $1",
        "UPDATE firm SET trimmed_version = $1",
    ] {
        db.execute(sql, params![to]).await?;
    }
    Ok(buried)
}

/// Only a row that has its tombstone is deleted. A job's creation stays whole, as imports compare
/// rows with it and recurring services count on from it.
async fn bury_receipts(db: &mut Connection, from: Version, to: Version) -> Result<u64> {
    let copy = format!(
        "INSERT INTO tombstones (intent_id, user_id, unit_id, done_ms, rejection)
         SELECT intent_id, user_id, unit_id, done_ms, rejection FROM audit
         WHERE unit_id IN ({DEPARTED}) AND commit_order <= $2 AND kind <> 'create_job'"
    );
    db.execute(&copy, params![from, to]).await?;
    let delete = format!(
        "DELETE FROM audit WHERE unit_id IN ({DEPARTED})
         AND EXISTS (SELECT 1 FROM tombstones WHERE tombstones.intent_id = audit.intent_id)"
    );
    db.execute(&delete, params![from, to]).await
}

/// Those of the engineers whom a job still names, as the job itself shows that they held it.
async fn drop_feed_rows(db: &mut Connection, from: Version, to: Version) -> Result<()> {
    let departed: Vec<UnitId> = db.values(DEPARTED, params![from, to]).await?;
    let sql = "DELETE FROM feed
        WHERE unit_id = $1 AND audience = $2 AND audience <> 'office' AND NOT present";
    for (unit, job) in jobs::load(db, &departed).await? {
        for feed in job.audiences().into_iter().map(Feed::Own) {
            db.execute(sql, params![unit, feed]).await?;
        }
    }
    Ok(())
}
