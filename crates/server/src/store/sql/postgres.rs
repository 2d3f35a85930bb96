//! PostgreSQL.

use super::{
    Result, Row, Value,
    connection::{Visit, placeholders},
};
use futures::TryStreamExt;
use rustls_platform_verifier::ConfigVerifierExt;
use std::{collections::HashMap, error::Error, pin::pin, time::Duration};
use tokio_postgres::{
    Client, Config, Statement,
    types::{IsNull, ToSql, Type, private::BytesMut, to_sql_checked},
};
use tokio_postgres_rustls::MakeRustlsConnect;

/// How soon a database that does not answer is given up on.
const NETWORK_TIMEOUT: Duration = Duration::from_secs(10);
/// Each length of insert is a statement of its own.
const INSERT_ROWS: usize = 64;
const CACHED_STATEMENTS: usize = 512;

/// An asynchronous commit could be acknowledged and then lost.
const SET_UP: &str = "SELECT set_config('synchronous_commit', 'on', FALSE)
    WHERE current_setting('synchronous_commit') = 'off'";

/// The lock is released only once the commit is visible, and each later statement sees that
/// commit. A server that freezes while it holds the lock is cut off. The key spells `jobsheet`.
const BEGIN_WRITING: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '5s';
    SET LOCAL idle_in_transaction_session_timeout = '30s';
    SELECT pg_advisory_xact_lock(7669456938247480692)";

/// Where a database is, and how to be let in.
#[derive(Clone)]
pub struct Address {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Address {
    pub fn parse(url: &str) -> anyhow::Result<Self> {
        let mut config: Config = url.parse()?;
        config
            .application_name("jobsheet")
            .connect_timeout(NETWORK_TIMEOUT)
            .tcp_user_timeout(NETWORK_TIMEOUT)
            .keepalives_idle(NETWORK_TIMEOUT);
        let tls = MakeRustlsConnect::new(rustls::ClientConfig::with_platform_verifier()?);
        Ok(Self { config, tls })
    }
}

pub struct Postgres {
    client: Client,
    statements: HashMap<String, Statement>,
}

impl Postgres {
    pub(super) async fn open(address: &Address) -> Result<Self> {
        let (client, connection) = address.config.connect(address.tls.clone()).await?;
        // Its end shows in the client, whose statements then fail.
        tokio::spawn(connection);
        client.batch_execute(SET_UP).await?;
        let statements = HashMap::new();
        Ok(Self { client, statements })
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.client.is_closed()
    }

    pub(super) async fn begin_reading(&self) -> Result<()> {
        let sql = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
        self.script(sql).await
    }

    pub(super) async fn begin_writing(&self) -> Result<()> {
        self.script(BEGIN_WRITING).await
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
        while let Some(row) = rows.try_next().await? {
            if visit(&Row::Postgres(&row))?.is_break() {
                break;
            }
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

pub(super) fn value(row: &tokio_postgres::Row, position: usize) -> Result<Value<'_>> {
    let integer = |number: Option<i64>| number.map(Value::Integer);
    let value = match row.columns().get(position).map(|it| it.type_()) {
        Some(&Type::BOOL) => integer(row.try_get::<_, Option<bool>>(position)?.map(i64::from)),
        Some(&Type::INT4) => integer(row.try_get::<_, Option<i32>>(position)?.map(i64::from)),
        Some(&Type::INT8) => integer(row.try_get(position)?),
        _ => (row.try_get::<_, Option<&str>>(position)?).map(|text| Value::Text(text.into())),
    };
    Ok(value.unwrap_or(Value::Null))
}

impl ToSql for Value<'_> {
    fn to_sql(
        &self,
        kind: &Type,
        out: &mut BytesMut,
    ) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match (self, kind) {
            (Self::Null, _) => Ok(IsNull::Yes),
            (Self::Integer(number), &Type::BOOL) => (*number != 0).to_sql(kind, out),
            (Self::Integer(number), &Type::INT4) => i32::try_from(*number)?.to_sql(kind, out),
            (Self::Integer(number), _) => number.to_sql_checked(kind, out),
            (Self::Text(text), _) => text.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}
