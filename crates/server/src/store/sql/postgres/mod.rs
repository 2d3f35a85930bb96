//! PostgreSQL.

mod address;
mod listener;
mod tls;
mod values;

pub use address::Address;
pub use listener::Listener;
pub(super) use values::value;

use super::{
    Error, Result, Row, Value,
    connection::{Isolation, Visit, placeholders},
};
use futures::TryStreamExt;
use std::{collections::HashMap, error::Error as _, pin::pin};
use tokio_postgres::{Client, Statement, types::ToSql};

/// Each length of insert is a statement of its own.
const INSERT_ROWS: usize = 64;
const CACHED_STATEMENTS: usize = 512;

/// An asynchronous commit could be acknowledged and then lost.
const SET_UP: &str = "SELECT set_config('synchronous_commit', 'on', FALSE)
    WHERE current_setting('synchronous_commit') = 'off';
    SET lock_timeout = '5s'";

/// Each statement is written to go from index to index, as SQLite does. Left to guess how many
/// rows are new, the planner reads every job for a page, and the whole audit trail for a sync.
const PLANNING: &str = "SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET max_parallel_workers_per_gather = 0;
    SET jit = off";

/// The lock is released only once the commit is visible, and each later statement sees that
/// commit. A server that freezes while it holds the lock is cut off. The key spells `jobsheet`.
/// Listeners get the notification if and when the transaction commits.
const BEGIN_WRITING: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    NOTIFY jobsheet;
    SELECT pg_advisory_xact_lock(7669456938247480692)";

const BEGIN_UNLOCKED: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '30s'";

/// After an error, a bare `COMMIT` rolls back and reports success.
const COMMIT: &str = "SELECT 1; COMMIT";

pub struct Postgres {
    client: Client,
    statements: HashMap<String, Statement>,
}

impl Postgres {
    pub(super) async fn open(address: &Address) -> Result<Self> {
        let (client, driver) = address.connect().await?;
        let encoding = driver.parameter("server_encoding").unwrap_or_default();
        if !["UTF8", "SQL_ASCII"].contains(&encoding) {
            return Err(Error::Encoding(encoding.into()));
        }
        // Its end shows in the client, whose statements then fail.
        tokio::spawn(driver);
        client.batch_execute(&[SET_UP, PLANNING].join(";")).await?;
        let statements = HashMap::new();
        Ok(Self { client, statements })
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.client.is_closed()
    }

    pub(super) async fn begin(&self, isolation: Isolation) -> Result<()> {
        let sql = match isolation {
            Isolation::Snapshot => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            Isolation::Locked => BEGIN_WRITING,
            Isolation::Unlocked => BEGIN_UNLOCKED,
        };
        self.script(sql).await
    }

    pub(super) async fn commit(&self) -> Result<()> {
        self.script(COMMIT).await
    }

    pub(super) async fn script(&self, sql: &str) -> Result<()> {
        Ok(self.client.batch_execute(sql).await?)
    }

    /// Text is to sort by its bytes, as in SQLite, whatever the database's locale.
    pub(super) async fn define(&self, sql: &str) -> Result<()> {
        let sql = sql.replace(" TEXT", r#" TEXT COLLATE "C""#);
        self.script(&sql).await
    }

    pub(super) async fn execute(&mut self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        let statement = self.prepare(sql).await?;
        Ok(self.client.execute_raw(&statement, params).await?)
    }

    pub(super) async fn insert(
        &mut self,
        head: &str,
        rows: &[&[Value<'_>]],
        tail: &str,
    ) -> Result<()> {
        for rows in rows.chunks(INSERT_ROWS) {
            let values = placeholders(rows.len(), rows[0].len());
            let sql = format!("{head} VALUES {values} {tail}");
            self.execute(&sql, &rows.concat()).await?;
        }
        Ok(())
    }

    pub(super) async fn each(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        visit: Visit<'_>,
    ) -> Result<()> {
        let params = params.iter().map(|it| it as _).collect();
        self.visit_rows(sql, params, visit).await
    }

    pub(super) async fn each_among(
        &mut self,
        head: &str,
        params: &[Value<'_>],
        keys: Vec<Value<'_>>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let sql = format!("{head} = ANY(${})", params.len() + 1);
        let params = params
            .iter()
            .map(|it| it as _)
            .chain([&keys as _])
            .collect();
        self.visit_rows(&sql, params, visit).await
    }

    async fn visit_rows(
        &mut self,
        sql: &str,
        params: Vec<&(dyn ToSql + Sync)>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let statement = self.prepare(sql).await?;
        let mut rows = pin!(self.client.query_raw(&statement, params).await?);
        // To the end, as a statement can still fail, or fail to commit, after its first row.
        let mut wants_more = true;
        while let Some(row) = rows.try_next().await? {
            wants_more = wants_more && visit(&Row::Postgres(&row))?.is_continue();
        }
        Ok(())
    }

    async fn prepare(&mut self, sql: &str) -> Result<Statement> {
        if let Some(statement) = self.statements.get(sql) {
            return Ok(statement.clone());
        }
        if self.statements.len() == CACHED_STATEMENTS {
            self.statements.clear();
        }
        let statement = self.client.prepare(sql).await?;
        self.statements.insert(sql.into(), statement.clone());
        Ok(statement)
    }
}

/// Leaves out the detail of the database's message, which may quote a row.
pub(super) fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().into(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}
