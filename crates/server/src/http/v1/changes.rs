//! Following every change, for a system that keeps its own copy.

use super::{
    Problem,
    extract::Query,
    page::{Paging, parse_cursor},
};
use crate::{
    Server,
    store::{
        browse::{self, Unit},
        history::{self, Mark, Version},
    },
};
use axum::{Json, extract::State};
use jobsheet_domain::{Job, JobId, Life, Record};
use schemars::JsonSchema;
use serde::Serialize;
use std::{fmt, str::FromStr};

#[derive(Default, Serialize, JsonSchema)]
pub struct Changes {
    /// Each as it is now.
    jobs: Vec<Job>,
    records: Vec<Record>,
    deleted: Vec<JobId>,
    /// Keep it, and send it with the next request.
    cursor: String,
    /// Whether there are further changes already.
    more: bool,
}

struct Cursor {
    /// The head when it was issued. If the database lacks it, it has been restored.
    head: Mark,
    after: Version,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { head, after } = self;
        write!(f, "{}.{}.{after}", head.version, head.token)
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let numbers: Result<Vec<i64>, _> = text.splitn(3, '.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[version, token, after]) if after <= version => {
                let head = Mark { version, token };
                Ok(Self { head, after })
            }
            _ => Err(()),
        }
    }
}

pub async fn list(
    State(server): State<Server>,
    Query(Paging { cursor, limit }): Query<Paging>,
) -> Result<Json<Changes>, Problem> {
    let cursor: Option<Cursor> = parse_cursor(cursor)?;
    let mut db = server.store.snapshot().await?;
    let after = match cursor {
        Some(cursor) if history::contains(&mut db, cursor.head).await? => cursor.after,
        Some(_) => return Err(Problem::UnknownCursor),
        None => 0,
    };
    let head = history::head(&mut db).await?.mark;
    let changed = browse::changes(&mut db, after, limit.0).await?;
    drop(db);

    let after = changed.stopped_at.unwrap_or(head.version);
    let mut changes = Changes {
        cursor: Cursor { head, after }.to_string(),
        more: changed.stopped_at.is_some(),
        ..Changes::default()
    };
    for unit in changed.items {
        match unit {
            Unit::Record(record) => changes.records.push(record),
            Unit::Job(job) => match job.life {
                Life::Live | Life::Cancelled { .. } => changes.jobs.push(*job),
                Life::Deleted => changes.deleted.push(job.id),
                Life::Missing => {}
            },
        }
    }
    Ok(Json(changes))
}
