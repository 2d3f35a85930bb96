//! Recurring services, and how far each has got. The audit trail is the only record of that.

use super::{Connection, history::Version, unreadable};
use crate::{clock::DAY_MS, commit::Entry};
use jobsheet_domain::{Action, Place, Record, RecordId};
use jobsheet_protocol::Counter;
use sqlx::types::Text;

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
pub async fn version(db: &mut Connection) -> sqlx::Result<Option<Version>> {
    sqlx::query_scalar(
        "SELECT MAX((SELECT MAX(version) FROM feed WHERE unit_id = id))
         FROM records WHERE is_service",
    )
    .fetch_one(db)
    .await
}

pub async fn ids(db: &mut Connection) -> sqlx::Result<Vec<RecordId>> {
    let query = sqlx::query_scalar("SELECT id FROM records WHERE is_service");
    let ids: Vec<Text<RecordId>> = query.fetch_all(db).await?;
    Ok(ids.into_iter().map(Text::into_inner).collect())
}

/// With when it was last changed, by the server's clock. Its creation, and edits that synced with
/// that, count from when they were done: no job could be raised while they waited.
pub async fn get(db: &mut Connection, id: RecordId) -> sqlx::Result<(Record, i64)> {
    let (document, changed_ms): (String, i64) = sqlx::query_as(
        "SELECT document,
             (SELECT MAX(CASE
                  WHEN synced_ms = (SELECT MIN(synced_ms) FROM audit WHERE unit_id = $1)
                  THEN MAX(MIN(done_ms, synced_ms), synced_ms - $2)
                  ELSE synced_ms END)
              FROM audit WHERE unit_id = $1 AND rejection IS NULL)
         FROM records WHERE id = $1",
    )
    .bind(Text(id))
    .bind(MAX_BACKDATING_MS)
    .fetch_one(db)
    .await?;
    let record = serde_json::from_str(&document).map_err(|_| unreadable("service", id))?;
    Ok((record, changed_ms))
}

/// When the site or the asset was last archived or restored, by the server's clock.
pub async fn place_changed_ms(db: &mut Connection, place: Place) -> sqlx::Result<Option<i64>> {
    let query = sqlx::query_as(
        "SELECT action, synced_ms FROM audit
         WHERE unit_id = $1 AND kind = 'archive' AND rejection IS NULL",
    );
    let rows: Vec<(String, i64)> = query.bind(Text(place.site)).fetch_all(db).await?;
    let times = rows.into_iter().filter_map(|(action, synced_ms)| {
        let Ok(Action::Archive { asset, .. }) = serde_json::from_str(&action) else {
            return None;
        };
        (asset.is_none() || asset == place.asset).then_some(synced_ms)
    });
    Ok(times.max())
}

/// How many jobs it has tried to raise.
pub async fn attempts(db: &mut Connection, id: RecordId) -> sqlx::Result<Counter> {
    let query = sqlx::query_scalar(raised!("SELECT COALESCE(MAX(counter), 0)", ""));
    query.bind(Text(id)).fetch_one(db).await
}

/// The creation of its latest job, whatever has become of the job since.
pub async fn last_raised(db: &mut Connection, id: RecordId) -> sqlx::Result<Option<Entry>> {
    let sql = raised!(
        "SELECT *",
        "AND rejection IS NULL ORDER BY counter DESC LIMIT 1"
    );
    sqlx::query_as(sql).bind(Text(id)).fetch_optional(db).await
}
