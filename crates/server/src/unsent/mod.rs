//! Taking in a device's unsent work from a file, just as if the device had synced it.

mod describe;
mod file;

pub use file::File;

use crate::{
    Error,
    commit::{Author, Submission, commit},
    images::{self, Images},
    store::{Store, audit, devices, firm, users},
};
use file::{Attention, refusal};
use jobsheet_domain::{Action, Digest, Person, Rejection};
use jobsheet_protocol::{Counter, Envelope, Outcome, Waiting, Withdrawal, limits::BATCH_INTENTS};
use std::{collections::HashMap, iter};

pub struct Report {
    pub author: Person,
    /// In the order that the work was done.
    pub lines: Vec<Line>,
    /// Records that the app itself could not read. They are only in the file.
    pub unreadable_count: usize,
}

pub struct Line {
    pub counter: Counter,
    pub title: String,
    pub kind: &'static str,
    pub fate: Fate,
}

pub enum Fate {
    Applied,
    AlreadyThere,
    Rejected(Rejection),
    /// It says that a photo has arrived, and that is not so. The device can still deliver it.
    LacksImages,
}

/// Refuses a file before it changes anything. If storage fails part way, it can be run again.
pub async fn import(
    store: &Store,
    images: &Images,
    file: File,
    now_ms: i64,
) -> Result<Report, Error> {
    let person = admit(store, &file, now_ms).await?;
    let author = Author {
        user: person.id,
        device: file.work.device,
    };
    let mut lines = Vec::from_iter(file.work.rejected.iter().flat_map(rejected_earlier));
    let mut ready = Vec::new();
    for waiting in &file.work.waiting {
        match store_images(store, images, &person, waiting, &file.images, now_ms).await? {
            true => ready.push(waiting),
            false => lines.push(Line::new(
                &waiting.title,
                &waiting.intent,
                Fate::LacksImages,
            )),
        }
    }
    for batch in ready.chunks(BATCH_INTENTS) {
        lines.extend(submit(store, author, batch, now_ms).await?);
    }
    lines.sort_by_key(|line| line.counter);
    Ok(Report {
        author: person,
        lines,
        unreadable_count: file.work.unreadable.len(),
    })
}

/// The checks of a sync exchange, except that a disabled user passes.
async fn admit(store: &Store, File { work, .. }: &File, now_ms: i64) -> Result<Person, Error> {
    if firm::get(&mut *store.reader().await?).await?.id != work.firm {
        return Err(refusal("The file is another firm's"));
    }
    let people = users::people(&mut *store.reader().await?).await?;
    let person = people.get(work.user).cloned();
    let person = person.ok_or_else(|| refusal("The file's user has no account here"))?;
    let device = devices::claim(store, work.device, work.user, now_ms).await?;
    match device.is_some_and(|device| device.owner == work.user) {
        true => Ok(person),
        false => Err(refusal("The file's device is another user's")),
    }
}

/// They are only listed: a restored database would apply what their author saw refused.
fn rejected_earlier(item: &Attention) -> impl Iterator<Item = Line> {
    let refusals = iter::once(&item.first).chain(&item.knock_ons);
    refusals.map(|it| {
        Line::new(
            &item.title,
            &it.intent,
            Fate::Rejected(it.rejection.clone()),
        )
    })
}

/// Says whether the server now has every image that `waiting` vouches for.
async fn store_images(
    store: &Store,
    images: &Images,
    person: &Person,
    waiting: &Waiting,
    files: &HashMap<Digest, Vec<u8>>,
    now_ms: i64,
) -> Result<bool, Error> {
    let action = waiting.intent.open().map(|intent| intent.action);
    let (Ok(Action::PhotoStored(photo)), false) = (action, waiting.is_withdrawing) else {
        return Ok(true);
    };
    let job = waiting.intent.unit.job();
    let may_send = images::may_send(&mut *store.reader().await?, person, job, now_ms).await?;
    for digest in photo.both() {
        match files.get(digest).filter(|_| may_send) {
            Some(bytes) => images.put(job, digest, bytes.clone()).await?,
            None if images.has_whole(job, digest).await? => {}
            None => return Ok(false),
        }
    }
    Ok(true)
}

async fn submit(
    store: &Store,
    author: Author,
    batch: &[&Waiting],
    now_ms: i64,
) -> Result<Vec<Line>, Error> {
    let submissions = Vec::from_iter(batch.iter().copied().map(submission));
    let known = audit::entries(&mut *store.reader().await?, &submissions).await?;
    let outcomes = commit(store, author, &submissions, now_ms).await;
    if let Some(stalled) = submissions.get(outcomes.len()) {
        return Err(Error::invalid(format!(
            "Change {} could not be stored. Those before it are in. Import the file again to \
             finish: nothing will be doubled.",
            stalled.counter()
        )));
    }
    let lines = iter::zip(batch, outcomes).map(|(waiting, outcome)| {
        let fate = match outcome {
            Outcome::Applied if known.contains_key(&waiting.intent.id) => Fate::AlreadyThere,
            Outcome::Applied => Fate::Applied,
            Outcome::Rejected(rejection) => Fate::Rejected(rejection),
        };
        Line::new(&waiting.title, &waiting.intent, fate)
    });
    Ok(lines.collect())
}

fn submission(waiting: &Waiting) -> Submission {
    let Envelope {
        id, counter, unit, ..
    } = waiting.intent;
    match waiting.is_withdrawing {
        true => Submission::Withdrawal(Withdrawal { id, counter, unit }),
        false => Submission::from(waiting.intent.clone()),
    }
}

impl Line {
    fn new(title: &str, intent: &Envelope, fate: Fate) -> Self {
        Self {
            counter: intent.counter,
            title: title.to_owned(),
            kind: intent.open().map_or("unknown", |it| it.action.kind()),
            fate,
        }
    }
}
