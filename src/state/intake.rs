//! Photos on their way from the camera to the disk. This outlives the page that asked for them.

use super::Session;
use crate::words;
use jobsheet_browser::photos;
use jobsheet_client::ActError;
use jobsheet_domain::{ItemRef, JobId};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

#[derive(Clone, Copy, Default)]
pub struct Intake {
    queue: RwSignal<Vec<Picked>, LocalStorage>,
    /// Good photos that could not be stored.
    unstored: RwSignal<Vec<Picked>, LocalStorage>,
    /// A line for each file that was not added.
    pub refused: RwSignal<Option<String>>,
}

#[derive(Clone)]
struct Picked {
    job: JobId,
    item: Option<ItemRef>,
    file: File,
}

impl Intake {
    /// How many of a job's files are not stored yet.
    pub fn waiting(self, job: JobId) -> usize {
        count(self.queue, job)
    }

    pub fn unstored(self, job: JobId) -> usize {
        count(self.unstored, job)
    }

    /// Whether no photo is only in memory.
    pub fn is_empty(self) -> bool {
        self.queue.read().is_empty() & self.unstored.read().is_empty()
    }

    pub fn discard(self, job: JobId) {
        self.unstored.write().retain(|picked| picked.job != job);
    }
}

fn count(files: RwSignal<Vec<Picked>, LocalStorage>, job: JobId) -> usize {
    let files = super::lasting(files).read();
    files.iter().filter(|picked| picked.job == job).count()
}

impl Session {
    pub fn add_photos(self, job: JobId, item: Option<ItemRef>, files: Vec<File>) {
        let picked = files.into_iter().map(|file| Picked { job, item, file });
        self.take_in(picked.collect());
    }

    pub fn retry_photos(self, job: JobId) {
        let mut again = self.intake.unstored.get_untracked();
        again.retain(|picked| picked.job == job);
        self.intake.discard(job);
        self.intake.refused.set(None);
        self.take_in(again);
    }

    /// Stores the files one at a time, so that only one is ever decoded.
    fn take_in(self, picked: Vec<Picked>) {
        let Intake { queue, refused, .. } = self.intake;
        let is_running = !queue.read_untracked().is_empty();
        queue.write().extend(picked);
        if is_running {
            return;
        }
        let next = move || queue.read_untracked().first().cloned();
        spawn_local(async move {
            while let Some(picked) = next() {
                if let Err(line) = self.store(picked).await {
                    let earlier = refused.get_untracked().map(|lines| lines + "\n");
                    refused.set(Some(earlier.unwrap_or_default() + &line));
                }
                queue.write().remove(0);
            }
        });
    }

    async fn store(self, picked: Picked) -> Result<(), String> {
        let (Picked { job, item, .. }, name) = (picked.clone(), picked.file.name());
        let prepared = photos::prepare(&picked.file).await;
        let photo = prepared.map_err(|why| words::unusable(&name, why))?;
        let add = self.commit(async |tab| tab.client.add_photo(job, photo, "".into(), item).await);
        add.await.map_err(|error| {
            if matches!(error, ActError::NotStored(_)) {
                self.intake.unstored.write().push(picked);
            }
            format!("{}: {}", words::quoted(&name), self.explain(&error))
        })
    }
}
