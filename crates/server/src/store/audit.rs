//! The audit trail, whose rows are also the receipts.

use super::{Connection, bulk, to_json, unreadable};
use crate::commit::{Author, Decision, Entry, Submission};
use jobsheet_domain::{IntentId, UnitId, UserId};
use jobsheet_protocol::{Counter, Envelope, Outcome, Receipt, Withdrawal, rejection_or_unknown};
use serde_json::value::RawValue;
use sqlx::{FromRow, QueryBuilder, Row, sqlite::SqliteRow, types::Text};
use std::collections::HashMap;

impl FromRow<'_, SqliteRow> for Entry {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let Text(id) = row.try_get("intent_id")?;
        let Text(user) = row.try_get("user_id")?;
        let Text(unit) = row.try_get("unit_id")?;
        let counter: Counter = row.try_get("counter")?;
        let submission = match row.try_get("action")? {
            None => Submission::Withdrawal(Withdrawal { id, counter, unit }),
            Some(action) => Submission::Intent(Envelope {
                id,
                counter,
                unit,
                done_ms: row.try_get("done_ms")?,
                version: row.try_get("action_version")?,
                action: RawValue::from_string(action).map_err(|_| unreadable("action", id))?,
            }),
        };
        Ok(Self {
            user,
            submission,
            outcome: outcome(id, row.try_get("rejection")?)?,
        })
    }
}

fn outcome(id: IntentId, rejection: Option<&str>) -> sqlx::Result<Outcome> {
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
) -> sqlx::Result<HashMap<IntentId, Entry>> {
    let ids: Vec<_> = submissions.iter().map(Submission::id).collect();
    entries_by_id(db, &ids).await
}

pub async fn entries_by_id(
    db: &mut Connection,
    ids: &[IntentId],
) -> sqlx::Result<HashMap<IntentId, Entry>> {
    let head = || QueryBuilder::new("SELECT * FROM audit WHERE intent_id");
    let entries = bulk::select_in::<Entry>(db, head, ids).await?.into_iter();
    Ok(entries
        .map(|entry| (entry.submission.id(), entry))
        .collect())
}

/// `user`'s receipts among `ids`, each with the unit that it names.
pub async fn receipts(
    db: &mut Connection,
    user: UserId,
    ids: &[IntentId],
) -> sqlx::Result<Vec<(Receipt, UnitId)>> {
    let head = || {
        let mut query =
            QueryBuilder::new("SELECT intent_id, unit_id, rejection FROM audit WHERE user_id = ");
        query.push_bind(Text(user)).push(" AND intent_id");
        query
    };
    let rows: Vec<(Text<IntentId>, Text<UnitId>, Option<String>)> =
        bulk::select_in(db, head, ids).await?;
    let receipts = rows.into_iter().map(|(Text(id), Text(unit), rejection)| {
        let outcome = outcome(id, rejection.as_deref())?;
        Ok((Receipt { id, outcome }, unit))
    });
    receipts.collect()
}

pub async fn insert(
    db: &mut Connection,
    author: Author,
    decisions: &[Decision<'_>],
    synced_ms: i64,
) -> sqlx::Result<()> {
    bulk::insert(
        db,
        "INSERT INTO audit (intent_id, commit_order, device_id, counter, user_id, unit_id, kind,
                            done_ms, synced_ms, rejection, action_version, action, resolves)",
        decisions,
        |mut row, decision| {
            let submission = decision.submission;
            let envelope = submission.envelope();
            let rejection = match &decision.outcome {
                Outcome::Applied => None,
                Outcome::Rejected(rejection) => Some(to_json(rejection)),
            };
            row.push_bind(Text(submission.id()))
                .push_bind(decision.version)
                .push_bind(Text(author.device))
                .push_bind(i64::from(submission.counter()))
                .push_bind(Text(author.user))
                .push_bind(Text(submission.unit()))
                .push_bind(decision.kind)
                .push_bind(envelope.map(|envelope| envelope.done_ms))
                .push_bind(synced_ms)
                .push_bind(rejection)
                .push_bind(envelope.map(|envelope| i32::from(envelope.version)))
                .push_bind(envelope.map(|envelope| envelope.action.get()))
                .push_bind(decision.resolves.map(Text));
        },
        "",
    )
    .await
}
