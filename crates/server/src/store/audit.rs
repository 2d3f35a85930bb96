//! The audit trail, whose rows are also the receipts, and the tombstones of its old rows.

use super::{Connection, FromRow, Result, Row, Value, params, to_json, unreadable, values};
use crate::commit::{Decision, Entry, Submission};
use jobsheet_domain::{IntentId, UnitId, UserId};
use jobsheet_protocol::{Counter, Envelope, Outcome, Receipt, Withdrawal, rejection_or_unknown};
use serde_json::value::RawValue;
use std::collections::HashMap;

impl FromRow for Entry {
    fn from_row(row: &Row) -> Result<Self> {
        let id = row.get("intent_id")?;
        let user = row.get("user_id")?;
        let unit = row.get("unit_id")?;
        let counter: Counter = row.get("counter")?;
        let submission = match row.get("action")? {
            None => Submission::Withdrawal(Withdrawal { id, counter, unit }),
            Some(action) => Submission::from(Envelope {
                id,
                counter,
                unit,
                done_ms: row.get("done_ms")?,
                version: row.get("action_version")?,
                action: RawValue::from_string(action).map_err(|_| unreadable("action", id))?,
            }),
        };
        Ok(Self {
            user,
            submission,
            outcome: outcome(id, row.get("rejection")?)?,
        })
    }
}

struct Buried(Entry);

impl FromRow for Buried {
    fn from_row(row: &Row) -> Result<Self> {
        let id = row.get("intent_id")?;
        let (unit, done_ms) = (row.get("unit_id")?, row.get("done_ms")?);
        Ok(Self(Entry {
            user: row.get("user_id")?,
            submission: Submission::Tombstone { id, unit, done_ms },
            outcome: outcome(id, row.get("rejection")?)?,
        }))
    }
}

fn outcome(id: IntentId, rejection: Option<&str>) -> Result<Outcome> {
    rejection.map_or(Ok(Outcome::Applied), |json| {
        let rejection = rejection_or_unknown(&mut serde_json::Deserializer::from_str(json));
        let rejection = rejection.map_err(|_| unreadable("rejection", id))?;
        Ok(Outcome::Rejected(rejection))
    })
}

/// What has been decided under these submissions' ids, whoever sent it.
pub async fn entries(
    db: &mut Connection,
    submissions: &[Submission],
) -> Result<HashMap<IntentId, Entry>> {
    let ids: Vec<_> = submissions.iter().map(Submission::id).collect();
    entries_by_id(db, &ids).await
}

pub async fn entries_by_id(
    db: &mut Connection,
    ids: &[IntentId],
) -> Result<HashMap<IntentId, Entry>> {
    // In this order, as a row only ever moves from the first table to the second.
    let head = "SELECT * FROM audit WHERE intent_id";
    let mut entries: Vec<Entry> = db.all_among(head, params![], ids).await?;
    let head = "SELECT * FROM tombstones WHERE intent_id";
    let buried = db.all_among(head, params![], ids).await?;
    entries.extend(buried.into_iter().map(|Buried(entry)| entry));
    let by_id = entries.into_iter().map(|it| (it.submission.id(), it));
    Ok(by_id.collect())
}

/// `user`'s receipts among `ids`, each with the unit that it names.
pub async fn receipts(
    db: &mut Connection,
    user: UserId,
    ids: &[IntentId],
) -> Result<Vec<(Receipt, UnitId)>> {
    let mut rows = Vec::<(IntentId, UnitId, Option<String>)>::new();
    for table in ["audit", "tombstones"] {
        let head = format!(
            "SELECT intent_id, unit_id, rejection FROM {table} WHERE user_id = $1 AND intent_id"
        );
        rows.extend(db.all_among(&head, params![user], ids).await?);
    }
    let receipts = rows.into_iter().map(|(id, unit, rejection)| {
        let outcome = outcome(id, rejection.as_deref())?;
        Ok((Receipt { id, outcome }, unit))
    });
    receipts.collect()
}

/// Each decision is beside the time of its sync.
pub async fn insert(db: &mut Connection, decisions: &[(&Decision<'_>, i64)]) -> Result<()> {
    let rows = Vec::from_iter(decisions.iter().map(|&(it, synced_ms)| row(it, synced_ms)));
    let head = "INSERT INTO audit (intent_id, commit_order, device_id, counter, user_id, unit_id,
        kind, done_ms, synced_ms, rejection, action_version, action, resolves)";
    db.insert(head, &rows, "").await
}

fn row(decision: &Decision, synced_ms: i64) -> [Value<'static>; 13] {
    let submission = decision.submission;
    let envelope = submission.envelope();
    let rejection = match &decision.outcome {
        Outcome::Applied => None,
        Outcome::Rejected(rejection) => Some(to_json(rejection)),
    };
    values![
        submission.id(),
        decision.version,
        decision.author.device,
        submission.counter(),
        decision.author.user,
        submission.unit(),
        decision.kind,
        envelope.map(|envelope| envelope.done_ms),
        synced_ms,
        rejection,
        envelope.map(|envelope| envelope.version),
        envelope.map(|envelope| envelope.action.get()),
        decision.resolves,
    ]
}
