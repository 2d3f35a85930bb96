//! A commit is whole or absent, and holds only for the head that it was planned against.

use super::{Contents, bare, commit, head, image, key, whole};
use crate::conformance::{ODD_TEXT, Rig, Verdict, same, too_much_text};
use futures::future::join;
use jobsheet_client::{
    StorageError,
    ports::{Packs, Store, Write},
};

const RACING_COMMITS: u32 = 12;

pub async fn a_new_store_is_empty([a, _]: &[impl Store; 2]) -> Verdict {
    same("an image", a.image(&key(1, 1)).await?, None)?;
    Contents::default().are_in(a).await
}

pub async fn a_commit_reaches_the_other_handle_whole([a, b]: &[impl Store; 2]) -> Verdict {
    // A handle that has read must not answer from what it saw then.
    b.read(Packs::All).await?;
    let write = whole(1, "first");
    commit(a, &write).await?;
    Contents::after(&write).are_in(b).await
}

pub async fn a_stale_commit_writes_nothing([a, b]: &[impl Store; 2]) -> Verdict {
    let late = |base: Option<&str>| {
        let mut write = whole(3, "late");
        write.attention.delete.push(4..=9);
        write.clear_packs = true;
        write.base = base.map(String::from);
        write
    };
    for base in [Some(""), Some("head 1")] {
        same("a commit with no head", b.commit(&late(base)).await?, false)?;
    }
    Contents::default().are_in(a).await?;
    commit(a, &whole(1, "first")).await?;
    commit(a, &bare(2)).await?;
    let before = Contents::of(a).await?;
    for base in [None, Some(""), Some("head 1"), Some("head 2 ")] {
        same("a stale commit", b.commit(&late(base)).await?, false)?;
    }
    before.are_in(a).await
}

pub async fn what_a_commit_leaves_out_is_kept([a, b]: &[impl Store; 2]) -> Verdict {
    let mut write = whole(1, "first");
    commit(a, &write).await?;
    commit(b, &bare(2)).await?;
    write.head = head(2);
    Contents::after(&write).are_in(a).await
}

pub async fn a_full_disk_takes_none_of_a_commit_and_still_evicts(
    [a, b]: &[impl Store; 2],
    rig: &impl Rig,
) -> Verdict {
    let mut first = whole(1, "first");
    commit(a, &first).await?;
    let (mut large, small) = (whole(2, "second"), whole(2, "second"));
    large.images.push(image(2, 2, too_much_text()));
    rig.set_full(true).await?;
    let while_full = async {
        for write in [&large, &small] {
            same("a commit", a.commit(write).await, Err(StorageError::Full))?;
            Contents::after(&first).are_in(b).await?;
        }
        // It needs no room, and an error would have the client evict images for nothing.
        same("a stale commit", a.commit(&first).await, Ok(false))?;
        let evicted = a.evict(Some(&head(1)), &[key(1, 1)]).await;
        same("an eviction", evicted, Ok(true))?;
        first.images.clear();
        Contents::after(&first).are_in(b).await
    };
    let verdict = while_full.await;
    rig.set_full(false).await?;
    verdict?;
    commit(a, &small).await
}

pub async fn one_of_two_racing_commits_wins_whole([a, b]: &[impl Store; 2]) -> Verdict {
    let [first, second] = [1, 2].map(|tab| Write {
        head: format!("tab {tab}"),
        images: vec![image(tab, 1, [tab])],
        ..whole(1, &format!("of tab {tab}"))
    });
    let (a_won, b_won) = join(a.commit(&first), b.commit(&second)).await;
    let (a_won, b_won) = (a_won?, b_won?);
    same("the winners", u8::from(a_won) + u8::from(b_won), 1)?;
    let winner = if a_won { &first } else { &second };
    Contents::after(winner).are_in(a).await
}

pub async fn a_read_among_commits_is_of_one_snapshot([a, b]: &[impl Store; 2]) -> Verdict {
    let write = |revision| whole(revision, &head(revision));
    commit(a, &write(1)).await?;
    let commits = async {
        for revision in 2..RACING_COMMITS {
            commit(a, &write(revision)).await?;
        }
        Ok(())
    };
    let reads = async {
        for _ in 2..RACING_COMMITS {
            let found = b.read(Packs::All).await?;
            let mut expected = whole(1, found.head.as_deref().unwrap_or_default());
            expected.head = found.head.clone().unwrap_or_default();
            super::same_snapshot(&found, &Contents::after(&expected).snapshot)?;
        }
        Ok(())
    };
    let (commits, reads): (Verdict, Verdict) = join(commits, reads).await;
    commits.and(reads)
}

pub async fn odd_text_comes_back_as_it_was([a, b]: &[impl Store; 2]) -> Verdict {
    let long = "long \u{1f527}".repeat(10_000);
    let mut base = None;
    for (revision, text) in (1..).zip(ODD_TEXT.into_iter().chain([&*long])) {
        let time_ms = revision.into();
        let write = Write {
            base: base.replace(text.to_owned()),
            head: text.into(),
            history: super::settled(time_ms, text, time_ms),
            ..whole(revision, text)
        };
        commit(a, &write).await?;
        Contents::after(&write).are_in(b).await?;
    }
    Ok(())
}
