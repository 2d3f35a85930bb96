//! Shorthand for photos. Each has a name, which is in both its files and is its caption.

use super::{link::Fault, tab::Tab};
use crate::support::{Device, JPEG};
use jobsheet_client::{ActError, Aside, Badge, NewPhoto, Next};
use jobsheet_domain::{Action, Digest, JobId};
use jobsheet_protocol::paths;

pub fn full(name: &str) -> Vec<u8> {
    [JPEG, b"full ", name.as_bytes()].concat()
}

pub fn thumbnail(name: &str) -> Vec<u8> {
    [JPEG, b"thumbnail ", name.as_bytes()].concat()
}

/// The files of these photos, in the order in which they are uploaded.
pub fn files(names: &[&str]) -> Vec<Vec<u8>> {
    let both = names.iter().map(|name| [thumbnail(name), full(name)]);
    both.flatten().collect()
}

/// Whether the server gives this user both files.
pub async fn is_served(device: &Device, job: JobId, name: &str) -> bool {
    for file in files(&[name]) {
        let path = paths::image(job, &Digest::of(&file));
        if device.browser.clone().get(&path).await.body != file {
            return false;
        }
    }
    true
}

impl Tab {
    pub async fn try_photo(&self, job: JobId, name: &str) -> Result<(), ActError> {
        let photo = NewPhoto {
            full: full(name),
            thumbnail: thumbnail(name),
            width: 4,
            height: 3,
        };
        self.client.add_photo(job, photo, name.into(), None).await
    }

    pub async fn add_photos(&self, job: JobId, names: &[&str]) {
        for name in names {
            self.try_photo(job, name).await.unwrap();
        }
    }

    pub async fn remove_photo(&self, job: JobId, name: &str) {
        let shown = self.job(job);
        let found = shown.photos().find(|(_, photo)| photo.caption == name);
        let evidence = found.unwrap().0.id;
        self.act(job, Action::Remove { evidence }).await;
    }

    /// Uploads until there is a reason to wait.
    pub async fn upload(&mut self) -> Next {
        loop {
            let round = self.uploader.round(&self.client, &self.link, &|| ());
            match round.await {
                Next::AT_ONCE => {}
                next => return next,
            }
        }
    }

    pub async fn upload_with(&mut self, faults: impl IntoIterator<Item = Fault>) -> Next {
        self.link.faults.replace(faults.into_iter().collect());
        self.upload().await
    }

    /// Syncs, uploads and syncs again. Gives the files that were sent.
    pub async fn deliver(&mut self) -> Vec<Vec<u8>> {
        self.link.uploads.take();
        self.sync().await;
        assert_eq!(self.upload().await, Next::Idle);
        self.sync().await;
        self.link.uploads.take()
    }

    /// The photos whose full files are on the device, oldest first.
    pub fn held_photos(&self) -> Vec<String> {
        let (disk, prefix) = (self.client.store().0.borrow(), full(""));
        let names = disk
            .images
            .iter()
            .filter_map(|it| it.1.strip_prefix(&*prefix));
        names.map(|it| String::from_utf8_lossy(it).into()).collect()
    }

    pub fn uploads_waiting(&self) -> usize {
        self.client.state().uploads_waiting()
    }

    pub fn badge(&self, job: JobId) -> Badge {
        self.client.state().badge(job)
    }

    pub fn asides(&self) -> Vec<Option<Aside>> {
        let state = self.client.state();
        state.entries().map(|entry| entry.aside).collect()
    }
}
