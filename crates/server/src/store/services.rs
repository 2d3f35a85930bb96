//! Recurring services, and how far each has got. The audit trail is the only record of that.

use super::{Connection, Result, history::Version, params, unreadable};
use crate::{clock::DAY_MS, commit::Entry};
use jobsheet_domain::{Action, Place, Record, RecordId};
use jobsheet_protocol::Counter;

/// A device's clock can be wrong by years.
const MAX_BACKDATING_MS: i64 = 30 * DAY_MS;

/// The rows that one service has added, in the words of the index `audit_by_service`.
macro_rules! raised {
    ($select:literal, $rest:literal) => {
        concat!(
            $select,
            " FROM audit WHERE user_id = '00000000-0000-0000-0000-000000000000'
              AND device_id <> '00000000-0000-0000-0000-000000000000' AND device_id = $1 ",
            $rest
        )
    };
}

/// Moves whenever any service does.
pub async fn version(db: &mut Connection) -> Result<Option<Version>> {
    let sql = "SELECT MAX((SELECT MAX(version) FROM feed WHERE unit_id = id))
        FROM records WHERE is_service";
    db.value(sql, params![]).await
}

pub async fn ids(db: &mut Connection) -> Result<Vec<RecordId>> {
    db.values("SELECT id FROM records WHERE is_service", params![])
        .await
}

/// With when it was last changed, by the server's clock. Its creation, and edits that synced with
/// that, count from when they were done: no job could be raised while they waited.
pub async fn get(db: &mut Connection, id: RecordId) -> Result<(Record, i64)> {
    let sql = "SELECT document,
            (SELECT MAX(CASE
                WHEN synced_ms > (SELECT MIN(synced_ms) FROM audit WHERE unit_id = $1)
                    OR done_ms > synced_ms THEN synced_ms
                WHEN done_ms < synced_ms - $2 THEN synced_ms - $2
                ELSE done_ms END)
            FROM audit WHERE unit_id = $1 AND rejection IS NULL)
        FROM records WHERE id = $1";
    let (document, changed_ms): (String, i64) = db.one(sql, params![id, MAX_BACKDATING_MS]).await?;
    let record = serde_json::from_str(&document).map_err(|_| unreadable("service", id))?;
    Ok((record, changed_ms))
}

/// When the site or the asset was last archived or restored, by the server's clock.
pub async fn place_changed_ms(db: &mut Connection, place: Place) -> Result<Option<i64>> {
    let sql = "SELECT action, synced_ms FROM audit
        WHERE unit_id = $1 AND kind = 'archive' AND rejection IS NULL";
    let rows: Vec<(String, i64)> = db.all(sql, params![place.site]).await?;
    let times = rows.into_iter().filter_map(|(action, synced_ms)| {
        let Ok(Action::Archive { asset, .. }) = serde_json::from_str(&action) else {
            return None;
        };
        (asset.is_none() || asset == place.asset).then_some(synced_ms)
    });
    Ok(times.max())
}

/// How many jobs it has tried to raise.
pub async fn attempts(db: &mut Connection, id: RecordId) -> Result<Counter> {
    let sql = raised!("SELECT COALESCE(MAX(counter), 0)", "");
    db.value(sql, params![id]).await
}

/// The creation of its latest job, whatever has become of the job since.
pub async fn last_raised(db: &mut Connection, id: RecordId) -> Result<Option<Entry>> {
    let sql = raised!(
        "SELECT *",
        "AND rejection IS NULL ORDER BY counter DESC LIMIT 1"
    );
    db.optional(sql, params![id]).await
}
