//! The contract of [`Store`].
//!
//! Where the port leaves an order open, these cases ask for IndexedDB's. The client then meets
//! the same order in a test as on a phone.

mod commits;
mod images;
mod random;
mod tables;

use super::{Breach, Report, Rig, Verdict, same};
use commits::*;
use images::*;
use jobsheet_client::ports::{
    HistoryWrite, Image, ImageKey, Packs, Records, Revision, Snapshot, Store, Write,
};
use jobsheet_domain::{Digest, JobId};
use random::*;
use std::sync::Arc;
use tables::*;
use uuid::Uuid;

/// The largest whole number that every key and time may be, either side of zero.
const MAX_KEY: i64 = (1 << 53) - 1;

pub async fn check_store<S: Store>(rig: &impl Rig<Handle = S>) -> Report {
    run_cases! {
        rig,
        a_new_store_is_empty(),
        a_commit_reaches_the_other_handle_whole(),
        a_stale_commit_writes_nothing(),
        what_a_commit_leaves_out_is_kept(),
        a_full_disk_takes_none_of_a_commit_and_still_evicts(rig),
        one_of_two_racing_commits_wins_whole(),
        a_read_among_commits_is_of_one_snapshot(),
        odd_text_comes_back_as_it_was(),
        records_are_in_order_of_counter(),
        a_deletion_takes_both_its_ends_and_no_more(),
        an_empty_range_holds_nothing(),
        pack_keys_keep_their_sign_and_53_bits(),
        written_after_gives_only_later_packs(),
        clearing_packs_spares_those_written_with_it(),
        history_expires_only_before_the_limit(),
        history_is_in_order_of_time(),
        an_image_is_named_by_both_job_and_digest(),
        eviction_deletes_only_the_images_named(),
        a_stale_eviction_deletes_nothing(),
        random_calls_match_the_store_in_memory(rig),
    }
}

/// Everything that the port shows of a store.
#[derive(Default)]
struct Contents {
    snapshot: Snapshot,
    history: Vec<String>,
    image_keys: Vec<ImageKey>,
    images: Vec<Option<Vec<u8>>>,
}

impl Contents {
    async fn of(store: &impl Store) -> Result<Self, Breach> {
        let mut contents = Self {
            snapshot: store.read(Packs::All).await?,
            history: store.history().await?,
            image_keys: store.image_keys().await?,
            images: Vec::new(),
        };
        for key in &contents.image_keys {
            contents.images.push(store.image(key).await?);
        }
        Ok(contents)
    }

    /// What a new store holds after `write`, whose lists are in order.
    fn after(write: &Write) -> Self {
        let images = write.images.iter();
        Self {
            snapshot: Snapshot {
                head: Some(write.head.clone()),
                people: write.people.clone(),
                outbox: write.outbox.put.clone(),
                attention: write.attention.put.clone(),
                packs: write.packs.iter().map(|pack| pack.1.clone()).collect(),
            },
            history: write.history.iter().map(|it| it.record.clone()).collect(),
            image_keys: images.clone().map(|it| it.key.clone()).collect(),
            images: images.map(|it| Some(it.bytes.clone())).collect(),
        }
    }

    async fn are_in(&self, store: &impl Store) -> Verdict {
        let found = Self::of(store).await?;
        same_snapshot(&found.snapshot, &self.snapshot)?;
        same("the history", &found.history, &self.history)?;
        same("the images' keys", &found.image_keys, &self.image_keys)?;
        same("the images", &found.images, &self.images)
    }
}

fn same_snapshot(found: &Snapshot, expected: &Snapshot) -> Verdict {
    same("the head", &found.head, &expected.head)?;
    same("the people", &found.people, &expected.people)?;
    same("the outbox", &found.outbox, &expected.outbox)?;
    same("the attention items", &found.attention, &expected.attention)?;
    same("the packs", &found.packs, &expected.packs)
}

fn head(revision: Revision) -> String {
    format!("head {revision}")
}

/// The write that follows the revision before, and changes only the head.
fn bare(revision: Revision) -> Write {
    Write {
        base: (revision > 1).then(|| head(revision - 1)),
        head: head(revision),
        revision,
        people: None,
        outbox: putting(&[], ""),
        attention: putting(&[], ""),
        clear_packs: false,
        packs: Vec::new(),
        history: None,
        images: Vec::new(),
    }
}

/// The same, with `text` in every table.
fn whole(revision: Revision, text: &str) -> Write {
    Write {
        people: Some(text.into()),
        outbox: putting(&[1, 2], text),
        attention: putting(&[3], text),
        packs: vec![(4, text.into())],
        history: settled(5, text, 0),
        images: vec![image(1, 1, text)],
        ..bare(revision)
    }
}

fn putting(keys: &[u32], text: &str) -> Records {
    Records {
        put: keys.iter().map(|key| (*key, text.into())).collect(),
        delete: Vec::new(),
    }
}

fn settled(settled_ms: i64, record: &str, expire_before_ms: i64) -> Option<HistoryWrite> {
    Some(HistoryWrite {
        settled_ms,
        record: record.into(),
        expire_before_ms,
    })
}

fn key(job: u8, digest: u8) -> ImageKey {
    ImageKey {
        job: JobId(Uuid::from_bytes([job; 16])),
        digest: Digest::of(&[digest]),
    }
}

fn image(job: u8, digest: u8, bytes: impl Into<Vec<u8>>) -> Arc<Image> {
    let (key, bytes) = (key(job, digest), bytes.into());
    Arc::new(Image { key, bytes })
}

async fn commit(store: &impl Store, write: &Write) -> Verdict {
    same("a commit on the head", store.commit(write).await?, true)
}
