//! Photos' files, and their eviction.

use super::{Contents, bare, commit, head, image, key, whole};
use crate::conformance::{Verdict, same};
use jobsheet_client::ports::Store;

pub async fn an_image_is_named_by_both_job_and_digest([a, b]: &[impl Store; 2]) -> Verdict {
    // Large enough for a browser to keep it in a file of its own.
    let every_byte = Vec::from_iter(0..=u8::MAX).repeat(1_000);
    let mut write = bare(1);
    write.images = vec![image(0xa0, 1, every_byte.clone()), image(9, 2, [])];
    commit(a, &write).await?;
    let mut write = bare(2);
    write.images = vec![image(9, 1, [7]), image(9, 2, [])];
    commit(a, &write).await?;
    let keys = [key(9, 1), key(9, 2), key(0xa0, 1)];
    same("the keys", b.image_keys().await?, &keys)?;
    for (key, bytes) in keys.iter().zip([vec![7], vec![], every_byte]) {
        same("an image", b.image(key).await?, Some(bytes))?;
    }
    same("another job's image", b.image(&key(0xa0, 2)).await?, None)
}

pub async fn eviction_deletes_only_the_images_named([a, b]: &[impl Store; 2]) -> Verdict {
    same("an eviction with no head", b.evict(None, &[]).await?, true)?;
    let mut write = whole(1, "first");
    write.images = vec![image(1, 1, [1]), image(1, 2, [2]), image(2, 1, [3])];
    commit(a, &write).await?;
    let named = [key(1, 1), key(1, 1), key(3, 3)];
    same("an eviction", b.evict(Some(&head(1)), &named).await?, true)?;
    same("an evicted image", a.image(&key(1, 1)).await?, None)?;
    write.images.remove(0);
    Contents::after(&write).are_in(a).await
}

pub async fn a_stale_eviction_deletes_nothing([a, b]: &[impl Store; 2]) -> Verdict {
    commit(a, &whole(1, "first")).await?;
    commit(a, &bare(2)).await?;
    let before = Contents::of(a).await?;
    for base in [None, Some(""), Some("head 1")] {
        let is_evicted = b.evict(base, &[key(1, 1)]).await?;
        same("a stale eviction", is_evicted, false)?;
    }
    before.are_in(a).await
}
