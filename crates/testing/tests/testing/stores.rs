use crate::{assert_caught, assert_conforms};
use futures::executor::block_on;
use jobsheet_client::{
    StorageError,
    ports::{ImageKey, Packs, Snapshot, Store, Write},
};
use jobsheet_testing::{
    MemoryStore,
    conformance::{Breach, Rig, Verdict, check_store},
    give_way,
};
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    StartsWithAHead,
    LosesImages,
    IgnoresTheBase,
    ForgetsThePeople,
    WritesTheHeadFirst,
    ChecksThenWaits,
    ReadsInTwoParts,
    TrimsText,
    SortsCountersAsText,
    DeletesHalfOpenRanges,
    RefusesEmptyRanges,
    CutsKeysTo32Bits,
    IncludesTheKnownRevision,
    ClearsPacksLast,
    ExpiresAtTheLimit,
    ListsHistoryBackwards,
    FindsByDigestAlone,
    EvictsWholeJobs,
    EvictsOnAnyHead,
}
use Flaw::*;

#[test]
fn the_store_in_memory_conforms() {
    assert_conforms(block_on(check_store(&Memory::new(|store| store))));
}

#[test]
fn each_wrong_store_fails_its_case() {
    let flaws: &[(Flaw, &[&str])] = &[
        (StartsWithAHead, &["a_new_store"]),
        (LosesImages, &["a_commit_reaches", "random"]),
        (IgnoresTheBase, &["a_stale_commit", "random"]),
        (ForgetsThePeople, &["what_a_commit_leaves_out", "random"]),
        (WritesTheHeadFirst, &["a_full_disk"]),
        (ChecksThenWaits, &["one_of_two_racing"]),
        (ReadsInTwoParts, &["a_read_among_commits"]),
        (TrimsText, &["odd_text", "random"]),
        (SortsCountersAsText, &["records_are_in_order", "random"]),
        (DeletesHalfOpenRanges, &["a_deletion", "random"]),
        (RefusesEmptyRanges, &["an_empty_range", "random"]),
        (CutsKeysTo32Bits, &["pack_keys", "random"]),
        (IncludesTheKnownRevision, &["written_after", "random"]),
        (ClearsPacksLast, &["clearing_packs", "random"]),
        (ExpiresAtTheLimit, &["history_expires", "random"]),
        (ListsHistoryBackwards, &["history_is_in_order", "random"]),
        (FindsByDigestAlone, &["an_image_is_named", "random"]),
        (EvictsWholeJobs, &["eviction_deletes_only", "random"]),
        (EvictsOnAnyHead, &["a_stale_eviction", "random"]),
    ];
    assert_caught(flaws, |flaw| {
        block_on(check_store(&Memory::new(move |store| Wrong(store, flaw))))
    });
}

/// Stores in memory, each behind a wrapper.
struct Memory<W> {
    wrap: W,
    last: RefCell<MemoryStore>,
}

impl<S, W: Fn(MemoryStore) -> S> Memory<W> {
    fn new(wrap: W) -> Self {
        let last = RefCell::default();
        Self { wrap, last }
    }
}

impl<S, W: Fn(MemoryStore) -> S> Rig for Memory<W> {
    type Handle = S;

    async fn fresh(&self) -> Result<[S; 2], Breach> {
        self.last.take();
        Ok([(); 2].map(|()| (self.wrap)(self.last.borrow().clone())))
    }

    async fn set_full(&self, is_full: bool) -> Verdict {
        self.last.borrow().0.borrow_mut().is_full = is_full;
        Ok(())
    }
}

struct Wrong(MemoryStore, Flaw);

impl Wrong {
    fn head(&self) -> Option<String> {
        self.0.0.borrow().head.clone()
    }
}

impl Store for Wrong {
    async fn read(&self, packs: Packs) -> Result<Snapshot, StorageError> {
        let packs = match (self.1, packs) {
            (RefusesEmptyRanges, Packs::Within(keys)) if keys.is_empty() => {
                return Err(StorageError::Failed("DataError".into()));
            }
            (IncludesTheKnownRevision, Packs::WrittenAfter(known)) => {
                Packs::WrittenAfter(known.saturating_sub(1))
            }
            (_, packs) => packs,
        };
        let mut snapshot = self.0.read(packs.clone()).await?;
        match self.1 {
            StartsWithAHead => drop(snapshot.head.get_or_insert_default()),
            ReadsInTwoParts => {
                give_way().await;
                snapshot.packs = self.0.read(packs).await?.packs;
            }
            SortsCountersAsText => snapshot.outbox.sort_by_key(|it| it.0.to_string()),
            _ => {}
        }
        Ok(snapshot)
    }

    async fn history(&self) -> Result<Vec<String>, StorageError> {
        let mut history = self.0.history().await?;
        if self.1 == ListsHistoryBackwards {
            history.reverse();
        }
        Ok(history)
    }

    async fn commit(&self, write: &Write) -> Result<bool, StorageError> {
        let (mut write, is_current) = (write.clone(), self.head() == write.base);
        give_way().await;
        match self.1 {
            LosesImages => write.images.clear(),
            IgnoresTheBase => write.base = self.head(),
            ChecksThenWaits if is_current => write.base = self.head(),
            ForgetsThePeople => drop(write.people.get_or_insert_default()),
            WritesTheHeadFirst if self.head() == write.base => {
                write.base = Some(write.head.clone());
                self.0.0.borrow_mut().head.clone_from(&write.base);
            }
            TrimsText => write.people = write.people.map(|text| text.trim().into()),
            DeletesHalfOpenRanges => {
                for keys in &mut write.outbox.delete {
                    *keys = *keys.start()..=keys.end().saturating_sub(1);
                }
            }
            CutsKeysTo32Bits => (write.packs.iter_mut()).for_each(|it| it.0 = it.0 as i32 as i64),
            ClearsPacksLast if write.clear_packs => write.packs.clear(),
            ExpiresAtTheLimit => (write.history.iter_mut()).for_each(|it| it.expire_before_ms += 1),
            _ => {}
        }
        self.0.commit(&write).await
    }

    async fn image(&self, key: &ImageKey) -> Result<Option<Vec<u8>>, StorageError> {
        let keys = self.0.image_keys().await?;
        let twin = keys.iter().find(|it| it.digest == key.digest);
        let twin = twin.filter(|_| self.1 == FindsByDigestAlone);
        self.0.image(twin.unwrap_or(key)).await
    }

    async fn image_keys(&self) -> Result<Vec<ImageKey>, StorageError> {
        self.0.image_keys().await
    }

    async fn evict(&self, base: Option<&str>, keys: &[ImageKey]) -> Result<bool, StorageError> {
        let mut of_jobs = self.0.image_keys().await?;
        of_jobs.retain(|it| keys.iter().any(|key| key.job == it.job));
        match self.1 {
            EvictsWholeJobs => self.0.evict(base, &of_jobs).await,
            EvictsOnAnyHead => self.0.evict(self.head().as_deref(), keys).await,
            _ => self.0.evict(base, keys).await,
        }
    }
}
