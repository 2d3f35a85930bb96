//! Reading and upsetting the server's storage, behind its back.

use super::{LIVE, Office};
use crate::oracle::Decision;
use jobsheet_domain::{Digest, IntentId, Job, JobId};
use jobsheet_protocol::limits::PAGE_BYTES;
use rusqlite::{Params, Row, params};
use std::fs;

impl Office {
    /// Pads a job's JSON with spaces until it next changes, so that a page ends with it.
    pub fn inflate(&self, job: JobId) {
        let sql = "UPDATE jobs SET document = $1 || substr(document, 2)
                   WHERE id = $2 AND octet_length(document) < octet_length($1)";
        let opening = ["{", &" ".repeat(PAGE_BYTES)].concat();
        self.execute(sql, params![opening, job.to_string()]);
    }

    pub fn deflate(&self) {
        let sql = "UPDATE jobs SET document = '{' || substr(document, $1 + 2)
                   WHERE octet_length(document) > $1";
        self.execute(sql, [PAGE_BYTES as i64]);
    }

    pub fn refuse_to_store(&self, intent: IntentId) {
        self.execute("INSERT INTO unstorable VALUES ($1)", [intent.to_string()]);
    }

    pub fn store_everything(&self) {
        self.execute("DELETE FROM unstorable", []);
    }

    /// The audit trail's rows after the one at `order`.
    pub fn decisions_after(&self, order: i64) -> Vec<Decision> {
        let sql = "SELECT commit_order, intent_id, user_id, rejection, synced_ms, restored_ms
                   FROM audit, firm
                   WHERE commit_order > $1 ORDER BY commit_order";
        self.query(sql, [order], |row| {
            let rejection: Option<String> = row.get(3)?;
            Ok(Decision {
                order: row.get(0)?,
                intent: row.get_ref(1)?.as_str()?.parse()?,
                user: row.get_ref(2)?.as_str()?.parse()?,
                synced_ms: row.get(4)?,
                restored_ms: row.get(5)?,
                rejection: rejection.as_deref().map(serde_json::from_str).transpose()?,
            })
        })
    }

    pub fn jobs(&self) -> Vec<Job> {
        self.query("SELECT document FROM jobs ORDER BY id", [], |row| {
            Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?)
        })
    }

    pub fn pruned_receipts(&self) -> u32 {
        self.query("SELECT COUNT(*) FROM tombstones", [], |row| Ok(row.get(0)?))[0]
    }

    pub fn has_image(&self, job: JobId, digest: &Digest) -> bool {
        let file = self.path(LIVE).join(format!("photos/{job}/{digest}"));
        fs::read(file).is_ok_and(|bytes| Digest::of(&bytes) == *digest)
    }

    fn execute(&self, sql: &str, params: impl Params) {
        let changed = self.running().db.execute(sql, params);
        changed.expect("the database can be written");
    }

    fn query<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> anyhow::Result<T>,
    ) -> Vec<T> {
        let query = || -> anyhow::Result<_> {
            let mut statement = self.running().db.prepare_cached(sql)?;
            statement.query_and_then(params, read)?.collect()
        };
        query().expect("the database can be read")
    }
}
