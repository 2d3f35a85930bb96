//! SQLite, on the calling thread: most statements cost less than a hop to another would.

use super::{
    Error, Result, Row, Value,
    checkpoint::Checkpoints,
    connection::{Visit, placeholders},
};
use rusqlite::{
    CachedStatement, OpenFlags, ToSql, params_from_iter,
    types::{Assign, ValueRef},
};
use std::{ops::ControlFlow, path::Path, time::Duration};
use tokio::runtime::{Handle, RuntimeFlavor};

/// How long to wait for another process's write.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// More than the server has, apart from searches of many words.
const CACHED_STATEMENTS: usize = 128;
/// Reading or writing this many rows by key takes too little time to hold up other tasks.
const FEW_ROWS: usize = 1_000;
/// Holds the inner pages of every index for a million jobs. More would slow small commits, as most
/// end with a walk of the whole cache. A reader has SQLite's 2 MB, as each commit empties its cache.
const WRITER_CACHE_KIB: i64 = 16 << 10;

pub struct Sqlite(rusqlite::Connection);

impl Sqlite {
    pub(super) fn open(path: &Path, is_read_only: bool) -> Result<Self> {
        let access = match is_read_only {
            true => OpenFlags::SQLITE_OPEN_READ_ONLY,
            false => OpenFlags::SQLITE_OPEN_READ_WRITE,
        };
        let flags = access | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut db = Self(rusqlite::Connection::open_with_flags(path, flags)?);
        db.0.busy_timeout(BUSY_TIMEOUT)?;
        db.0.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        if !is_read_only {
            // Anything less than FULL can lose an acknowledged commit at a power cut.
            db.script(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
            )?;
            db.0.pragma_update(None, "cache_size", -WRITER_CACHE_KIB)?;
            Checkpoints::take_over(&mut db.0, path)?;
        }
        Ok(db)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0.is_autocommit()
    }

    pub(super) fn begin_reading(&self) -> Result<()> {
        Ok(self.prepare("BEGIN")?.execute([]).map(drop)?)
    }

    pub(super) fn begin_writing(&self) -> Result<()> {
        let begin = || {
            self.prepare("BEGIN IMMEDIATE")?
                .execute([])
                .map_err(Error::from)
        };
        // Seldom is another process writing, and only then need this thread's tasks move.
        self.0.busy_timeout(Duration::ZERO)?;
        let at_once = begin();
        self.0.busy_timeout(BUSY_TIMEOUT)?;
        at_once.or_else(|_| blocking_if(true, begin)).map(drop)
    }

    /// Waits for the disk on this thread.
    pub(super) fn commit(&self) -> Result<()> {
        Ok(self.0.execute_batch("COMMIT")?)
    }

    /// On a full disk, SQLite has rolled back already.
    pub(super) fn roll_back(&self) {
        if let Ok(mut statement) = self.prepare("ROLLBACK") {
            let _ = statement.execute([]);
        }
    }

    pub(super) fn script(&self, sql: &str) -> Result<()> {
        Ok(blocking_if(true, || self.0.execute_batch(sql))?)
    }

    pub(super) fn execute(&self, sql: &str, params: &[Value]) -> Result<u64> {
        let mut statement = self.prepare(sql)?;
        // Outside a transaction it waits for the lock, and then for the disk.
        let run = || statement.execute(params_from_iter(params));
        Ok(blocking_if(self.0.is_autocommit(), run)? as u64)
    }

    pub(super) fn insert(&self, head: &str, rows: &[&[Value]], tail: &str) -> Result<()> {
        let Some(first) = rows.first() else {
            return Ok(());
        };
        let values = placeholders(1, first.len());
        let mut statement = self.prepare(&format!("{head} VALUES {values} {tail}"))?;
        let insert = |row: &&[Value]| statement.execute(params_from_iter(*row)).map(drop);
        Ok(blocking_if(rows.len() > FEW_ROWS, || {
            rows.iter().try_for_each(insert)
        })?)
    }

    /// For a statement that may read a great deal.
    pub(super) fn scan(&self, sql: &str, params: &[Value], visit: Visit) -> Result<()> {
        blocking_if(true, || self.each(sql, params, visit))
    }

    pub(super) fn each(&self, sql: &str, params: &[Value], visit: Visit) -> Result<()> {
        visit_rows(&mut self.prepare(sql)?, params, visit)
    }

    /// One key at a time. Given a list, the planner may prefer to scan another index.
    pub(super) fn each_among(
        &self,
        head: &str,
        params: &[Value],
        keys: Vec<Value>,
        visit: Visit,
    ) -> Result<()> {
        let mut statement = self.prepare(&format!("{head} = ${}", params.len() + 1))?;
        blocking_if(keys.len() > FEW_ROWS, || {
            let mut keys = keys.iter();
            keys.try_for_each(|key| visit_rows(&mut statement, params.iter().chain([key]), visit))
        })
    }

    /// To SQLite `$2` is a name, which it numbers by where it first appears, and `?2` is a number.
    fn prepare(&self, sql: &str) -> Result<CachedStatement<'_>> {
        Ok(self.0.prepare_cached(&sql.replace('$', "?"))?)
    }
}

fn visit_rows(
    statement: &mut CachedStatement,
    params: impl IntoIterator<Item: ToSql>,
    visit: Visit,
) -> Result<()> {
    let mut rows = statement.query(params_from_iter(params))?;
    let mut step = || match rows.next()? {
        Some(row) => visit(&Row::Sqlite(row)),
        None => Ok(ControlFlow::Break(())),
    };
    for _ in 0..FEW_ROWS {
        if step()?.is_break() {
            return Ok(());
        }
    }
    blocking_if(true, || {
        while step()?.is_continue() {}
        Ok(())
    })
}

/// Lets another thread take over this one's tasks meanwhile, if the runtime has others.
fn blocking_if<T>(may_be_slow: bool, work: impl FnOnce() -> T) -> T {
    match may_be_slow && has_threads() {
        true => tokio::task::block_in_place(work),
        false => work(),
    }
}

pub(super) fn has_threads() -> bool {
    Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread
}

pub(super) fn value<'a>(row: &'a rusqlite::Row, position: usize) -> Result<Value<'a>> {
    match row.get_ref(position)? {
        ValueRef::Null => Ok(Value::Null),
        ValueRef::Integer(number) => Ok(Value::Integer(number)),
        other => match other.as_str() {
            Ok(text) => Ok(Value::Text(text.into())),
            Err(_) => Err(Error::Unreadable(
                row.as_ref().column_name(position)?.into(),
            )),
        },
    }
}

impl ToSql for Value<'_> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => ValueRef::Null.to_sql(place),
            Self::Integer(number) => number.to_sql(place),
            Self::Text(text) => text.to_sql(place),
        }
    }
}
