//! The counter, and the commits that have moved it.

use super::{
    Connection, Result, Store, Transaction,
    feed::{AudienceKey, FeedRow},
    params, unreadable, values,
};
use jobsheet_domain::{Audience, DeviceId, People};
use jobsheet_protocol::Outcome;
use std::{collections::BTreeSet, sync::Arc};

/// A place in the database's history. Version order is commit order.
pub type Version = i64;

/// Identifies a commit. A restored database issues the same versions again, with other tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub version: Version,
    pub token: i64,
}

pub struct Head {
    pub mark: Mark,
    /// The commit that last changed anyone in the firm.
    pub people_version: Version,
    /// The feeds may have lost the removals up to this.
    pub trimmed_version: Version,
}

/// Who should hear of a commit.
#[derive(Clone)]
pub struct Notice {
    pub device: Option<DeviceId>,
    /// `None` is everyone.
    pub audiences: Option<BTreeSet<Audience>>,
}

impl Notice {
    pub const EVERYONE: Self = Self {
        device: None,
        audiences: None,
    };

    /// For whoever follows the feeds of `rows`.
    pub fn of(device: Option<DeviceId>, rows: &[FeedRow]) -> Self {
        let audiences = rows.iter().map(|row| row.feed.audience()).collect();
        Self { device, audiences }
    }
}

/// A transaction that holds the counter lock. Dropping it rolls it back.
pub struct Writing<'a> {
    store: &'a Store,
    transaction: Transaction,
    /// The last version that has been issued.
    pub version: Version,
    /// Each by its last version.
    commits: Vec<(Version, Notice)>,
    /// Counted in the metrics once they are durable.
    pub decided: Vec<Outcome>,
}

impl Store {
    /// Locks before anything is read, so that no other writer can decide from the same facts.
    pub async fn write(&self) -> Result<Writing<'_>> {
        let mut transaction = self.begin().await?;
        let version = transaction
            .value("SELECT version FROM firm", params![])
            .await?;
        Ok(Writing {
            store: self,
            transaction,
            version,
            commits: Vec::new(),
            decided: Vec::new(),
        })
    }
}

impl Writing<'_> {
    pub fn db(&mut self) -> &mut Connection {
        &mut self.transaction
    }

    pub async fn people(&mut self) -> Result<Arc<People>> {
        self.store.roster.get(&mut self.transaction).await
    }

    /// Adds a commit that ends at `version` to the history.
    pub fn advance(&mut self, version: Version, notice: Notice) {
        self.version = self.version.max(version);
        self.commits.push((version, notice));
    }

    /// Moves the head to the last of those commits, durably. With none, it rolls back.
    pub async fn finish(mut self) -> Result<()> {
        if !self.commits.is_empty() {
            append(&mut self.transaction, &self.commits).await?;
            let sql = "UPDATE firm SET version = $1";
            self.transaction.execute(sql, params![self.version]).await?;
            self.transaction.commit().await?;
            self.store.committed.notify_one();
            self.decided
                .iter()
                .for_each(|it| self.store.decided.count(it));
        }
        Ok(())
    }

    /// Moves the head to `version`, durably.
    pub async fn commit(mut self, version: Version, notice: &Notice) -> Result<()> {
        self.advance(version, notice.clone());
        self.finish().await
    }

    /// Commits a change to the firm's people, which every device needs.
    pub async fn commit_people(mut self) -> Result<()> {
        let version = self.version + 1;
        let sql = "UPDATE firm SET people_version = $1";
        self.db().execute(sql, params![version]).await?;
        self.commit(version, &Notice::EVERYONE).await
    }
}

pub(super) async fn append(db: &mut Connection, commits: &[(Version, Notice)]) -> Result<()> {
    let mut rows = Vec::new();
    for (version, notice) in commits {
        let token = getrandom::u64().map_err(std::io::Error::other)?;
        let audiences = notice.audiences.as_ref().map(|audiences| {
            let keys = audiences.iter().map(|&one| AudienceKey(one).to_string());
            keys.collect::<Vec<_>>().join(" ")
        });
        let token = token.cast_signed();
        rows.push(values![version, token, notice.device, audiences]);
    }
    let head = "INSERT INTO commits (version, token, device_id, audiences)";
    db.insert(head, &rows, "").await
}

pub async fn head(db: &mut Connection) -> Result<Head> {
    let sql = "SELECT version, (SELECT token FROM commits WHERE version = firm.version),
        people_version, trimmed_version FROM firm";
    let (version, token, people_version, trimmed_version) = db.one(sql, params![]).await?;
    Ok(Head {
        mark: Mark { version, token },
        people_version,
        trimmed_version,
    })
}

pub async fn contains(db: &mut Connection, mark: Mark) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM commits WHERE version = $1 AND token = $2)";
    db.value(sql, params![mark.version, mark.token]).await
}

/// The commits after `version`, oldest first.
pub async fn notices_after(
    db: &mut Connection,
    version: Version,
) -> Result<Vec<(Version, Notice)>> {
    let sql = "SELECT version, device_id, audiences FROM commits WHERE version > $1
        ORDER BY version";
    let rows: Vec<(Version, _, Option<String>)> = db.range(sql, params![version]).await?;
    let notices = rows.into_iter().map(|(version, device, audiences)| {
        let audiences = audiences.map(|keys| {
            let keys = keys.split_whitespace().map(str::parse::<AudienceKey>);
            keys.map(|key| key.map(|key| key.0))
                .collect::<Result<_, _>>()
        });
        let notice = Notice {
            device,
            audiences: audiences
                .transpose()
                .map_err(|_| unreadable("commit", version))?,
        };
        Ok((version, notice))
    });
    notices.collect()
}
