//! The counter, and the commits that have moved it.

use super::{
    Connection, Store, Transaction,
    feed::{AudienceKey, FeedRow},
    unreadable,
};
use jobsheet_domain::{Audience, DeviceId};
use sqlx::types::Text;
use std::collections::BTreeSet;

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
}

/// Who should hear of a commit.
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
}

impl Store {
    /// Locks before anything is read, so that no other writer can decide from the same facts.
    pub async fn write(&self) -> sqlx::Result<Writing<'_>> {
        let mut transaction = self.begin().await?;
        let version = sqlx::query_scalar("UPDATE firm SET version = version RETURNING version")
            .fetch_one(&mut *transaction)
            .await?;
        Ok(Writing {
            store: self,
            transaction,
            version,
        })
    }
}

impl Writing<'_> {
    pub fn db(&mut self) -> &mut Connection {
        &mut self.transaction
    }

    /// Moves the head to `version`, durably.
    pub async fn commit(mut self, version: Version, notice: &Notice) -> sqlx::Result<()> {
        let query = sqlx::query("UPDATE firm SET version = $1").bind(version);
        query.execute(self.db()).await?;
        append(self.db(), version, notice).await?;
        self.transaction.commit().await?;
        self.store.committed.notify_one();
        Ok(())
    }

    /// Commits a change to the firm's people, which every device needs.
    pub async fn commit_people(mut self) -> sqlx::Result<()> {
        let version = self.version + 1;
        let query = sqlx::query("UPDATE firm SET people_version = $1").bind(version);
        query.execute(self.db()).await?;
        self.commit(version, &Notice::EVERYONE).await
    }
}

pub(super) async fn append(
    db: &mut Connection,
    version: Version,
    notice: &Notice,
) -> sqlx::Result<()> {
    let token = getrandom::u64().map_err(std::io::Error::other)?;
    let audiences = notice.audiences.as_ref().map(|audiences| {
        let keys = audiences.iter().map(|&one| AudienceKey(one).to_string());
        keys.collect::<Vec<_>>().join(" ")
    });
    sqlx::query(
        "INSERT INTO commits (version, token, device_id, audiences) VALUES ($1, $2, $3, $4)",
    )
    .bind(version)
    .bind(token.cast_signed())
    .bind(notice.device.map(Text))
    .bind(audiences)
    .execute(db)
    .await
    .map(drop)
}

pub async fn head(db: &mut Connection) -> sqlx::Result<Head> {
    let (version, token, people_version) = sqlx::query_as(
        "SELECT version, (SELECT token FROM commits WHERE version = firm.version), people_version
         FROM firm",
    )
    .fetch_one(db)
    .await?;
    Ok(Head {
        mark: Mark { version, token },
        people_version,
    })
}

pub async fn contains(db: &mut Connection, mark: Mark) -> sqlx::Result<bool> {
    sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM commits WHERE version = $1 AND token = $2)")
        .bind(mark.version)
        .bind(mark.token)
        .fetch_one(db)
        .await
}

/// The commits after `version`, oldest first.
pub async fn notices_after(
    db: &mut Connection,
    version: Version,
) -> sqlx::Result<Vec<(Version, Notice)>> {
    let rows: Vec<(Version, Option<Text<DeviceId>>, Option<String>)> = sqlx::query_as(
        "SELECT version, device_id, audiences FROM commits WHERE version > $1 ORDER BY version",
    )
    .bind(version)
    .fetch_all(db)
    .await?;
    let notices = rows.into_iter().map(|(version, device, audiences)| {
        let audiences = audiences.map(|keys| {
            let keys = keys.split_whitespace().map(str::parse::<AudienceKey>);
            keys.map(|key| key.map(|key| key.0))
                .collect::<Result<_, _>>()
        });
        let notice = Notice {
            device: device.map(Text::into_inner),
            audiences: audiences
                .transpose()
                .map_err(|_| unreadable("commit", version))?,
        };
        Ok((version, notice))
    });
    notices.collect()
}
