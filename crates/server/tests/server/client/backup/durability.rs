//! Nothing that the server has acknowledged is lost when it is killed, or its disk fills.

use super::live::Live;
use crate::{
    client::memory::{MemoryStore, Still},
    support::{JPEG, one_valve},
};
use futures::future::{join, join_all};
use jobsheet_client::{Client, Drainer, NewPhoto, Next, Uploader};
use jobsheet_domain::{JobId, Part, Quantity};

const PHONES: usize = 4;
/// Bounds every loop here.
const MOST_STEPS: usize = 40;
const PHOTO_BYTES: usize = 20_000;

/// Each works on a job of its own.
struct Phone {
    client: Client<MemoryStore, Still>,
    drainer: Drainer,
    uploader: Uploader,
    job: JobId,
    steps: usize,
}

impl Phone {
    async fn all(live: &Live) -> Vec<Self> {
        join_all((0..PHONES).map(|n| Self::open(live, n))).await
    }

    async fn open(live: &Live, n: usize) -> Self {
        let client = Client::open(MemoryStore::default(), Still, live.profile.clone(), || {});
        let (client, mut drainer) = (client.await.unwrap(), Drainer::default());
        client.refresh().await.unwrap();
        assert_eq!(drainer.round(&client, live, |_| {}).await, Next::Idle);
        let mut jobs = Vec::from_iter(client.state().jobs().map(|row| row.job.id));
        jobs.sort();
        Self {
            client,
            drainer,
            uploader: Uploader::default(),
            job: jobs[n],
            steps: 0,
        }
    }

    /// Adds a valve and a photo, and tries once to deliver them.
    async fn step(&mut self, live: &Live) {
        self.steps += 1;
        let file = |padding| [JPEG, &self.steps.to_be_bytes(), &vec![0; padding]].concat();
        let photo = NewPhoto {
            full: file(PHOTO_BYTES),
            thumbnail: file(0),
            width: 4,
            height: 3,
        };
        let added = self.client.add_photo(self.job, photo, String::new(), None);
        added.await.unwrap();
        self.client.act(self.job, vec![one_valve()]).await.unwrap();
        self.send(live).await;
    }

    async fn send(&mut self, live: &Live) {
        self.drainer.round(&self.client, live, |_| {}).await;
        self.uploader.round(&self.client, live, &|| ()).await;
    }

    async fn work_until(&mut self, live: &Live, is_over: impl Fn(&Self) -> bool) {
        for _ in 0..MOST_STEPS {
            self.step(live).await;
            if is_over(self) {
                return;
            }
        }
        panic!("the fault never came");
    }

    async fn finish(&mut self, live: &Live) {
        for _ in 0..MOST_STEPS {
            self.drainer.retry_set_aside();
            self.uploader.retry_set_aside();
            self.send(live).await;
            let state = self.client.state();
            if state.unsent_count() == 0 {
                let job = &state.job(self.job).unwrap().job;
                let valves = job.quantity_of(&Part::named("Valve"));
                assert_eq!(valves, Quantity::units(self.steps as i64));
                assert_eq!(job.photos().count(), self.steps);
                assert_eq!(job.photos_on_their_way(), 0);
                return;
            }
        }
        panic!("still waiting: {:?}", self.drainer.status());
    }
}

#[tokio::test]
async fn sigkill_under_load_loses_and_doubles_nothing() {
    let live = Live::start();
    let mut phones = Phone::all(&live).await;
    for more in [5, 13, 22, 31] {
        live.kill_at.set(live.acknowledged() + more);
        let work = async |phone: &mut Phone| phone.work_until(&live, |_| !live.is_running()).await;
        join_all(phones.iter_mut().map(work)).await;
        live.restart();
        live.assert_nothing_is_lost();
    }
    join_all(phones.iter_mut().map(|phone| phone.finish(&live))).await;
    live.assert_nothing_is_lost();
}

#[tokio::test]
async fn a_backup_under_load_has_all_that_was_acknowledged_before_it_began() {
    let live = Live::start();
    let mut phones = Phone::all(&live).await;
    join_all(phones.iter_mut().map(|phone| phone.step(&live))).await;
    let work = async |phone: &mut Phone| phone.work_until(&live, |it| it.steps == 6).await;
    join(live.back_up(), join_all(phones.iter_mut().map(work))).await;
}

/// A limit on the size of its files refuses the server's writes part way, as a full disk does, and
/// needs no privilege.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_loses_nothing_and_work_resumes_when_there_is_room() {
    let live = Live::start();
    let limit_files_to = |bytes: &str| {
        let id = live.process.borrow().as_ref().unwrap().id();
        let limit = [format!("--pid={id}"), format!("--fsize={bytes}:")];
        let status = std::process::Command::new("prlimit").args(limit).status();
        assert!(status.unwrap().success());
    };
    let mut phones = Phone::all(&live).await;
    let log = std::fs::metadata(live.folder.path().join("data/jobsheet.db-wal"));
    limit_files_to(&(log.unwrap().len() + 500_000).to_string());
    let is_stalled = |phone: &Phone| phone.drainer.status().failure.is_some();
    join_all(phones.iter_mut().map(|it| it.work_until(&live, is_stalled))).await;
    assert!(live.acknowledged() > 0);
    live.assert_nothing_is_lost();

    // Again, with photos that have been announced and are cut off half way.
    limit_files_to("unlimited");
    let phone = &mut phones[0];
    phone.drainer.round(&phone.client, &live, |_| {}).await;
    limit_files_to(&(PHOTO_BYTES / 2).to_string());
    let waiting = phone.client.state().uploads_waiting();
    phone.send(&live).await;
    assert_eq!(phone.client.state().uploads_waiting(), waiting);
    assert!(waiting > 0);
    live.assert_nothing_is_lost();

    limit_files_to("unlimited");
    join_all(phones.iter_mut().map(|phone| phone.finish(&live))).await;
    live.restart();
    live.assert_nothing_is_lost();
}
