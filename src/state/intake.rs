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
        let queue = super::lasting(self.queue).read();
        queue.iter().filter(|picked| picked.job == job).count()
    }
}

impl Session {
    /// Stores the files one at a time, so that only one is ever decoded.
    pub fn add_photos(self, job: JobId, item: Option<ItemRef>, files: Vec<File>) {
        let Intake { queue, refused } = self.intake;
        let is_running = !queue.read_untracked().is_empty();
        let picked = files.into_iter().map(|file| Picked { job, item, file });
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

    async fn store(self, Picked { job, item, file }: Picked) -> Result<(), String> {
        let prepared = photos::prepare(&file).await;
        let photo = prepared.map_err(|why| words::unusable(&file.name(), why))?;
        let add = self.perform(async |tab| tab.client.add_photo(job, photo, "".into(), item).await);
        let explain = |error: ActError| format!("“{}”: {}", file.name(), self.explain(&error));
        add.await.map_err(explain)
    }
}
