//! A photo in the outbox.
//!
//! It is two neighbouring entries: `AddPhoto`, which is sent like any other, and `PhotoStored`,
//! which waits until the server has confirmed the images. So whatever guards unsent work also
//! guards a photo's bytes.

use crate::{
    Attention, Entry, State,
    ports::{Image, ImageKey},
};
use jobsheet_domain::{Action, Digest, Images, Intent, IntentId, ItemRef, JobId, Photo};
use std::sync::Arc;

/// Two JPEG files, and the larger one's size in pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewPhoto {
    pub full: Vec<u8>,
    pub thumbnail: Vec<u8>,
    pub width: u16,
    pub height: u16,
}

impl NewPhoto {
    /// The action, and the images to store with it.
    pub(crate) fn split(
        self,
        job: JobId,
        caption: String,
        item: Option<ItemRef>,
    ) -> (Action, [Arc<Image>; 2]) {
        let files = [self.full, self.thumbnail].map(|bytes| {
            let digest = Digest::of(&bytes);
            let key = ImageKey { job, digest };
            Arc::new(Image { key, bytes })
        });
        let [full, thumbnail] = files.each_ref().map(|file| file.key.digest.clone());
        let photo = Photo {
            images: Images { full, thumbnail },
            width: self.width,
            height: self.height,
            caption,
            item,
        };
        (Action::AddPhoto(Box::new(photo)), files)
    }
}

/// From a photo's id to its upload's, and back.
pub(crate) fn twin(id: IntentId) -> IntentId {
    id.offshoot(1)
}

/// The intent to queue straight after `intent`, if that adds a photo.
pub(crate) fn upload_for(intent: &Intent) -> Option<Intent> {
    let Action::AddPhoto(photo) = &intent.action else {
        return None;
    };
    Some(Intent {
        id: twin(intent.id),
        action: Action::PhotoStored(photo.images.clone()),
        ..*intent
    })
}

pub(crate) fn images_of(intent: &Intent) -> Option<&Images> {
    match &intent.action {
        Action::AddPhoto(photo) => Some(&photo.images),
        Action::PhotoStored(images) => Some(images),
        _ => None,
    }
}

/// The thumbnail's first.
pub(crate) fn keys(job: JobId, images: &Images) -> [ImageKey; 2] {
    images.both().map(|digest| ImageKey {
        job,
        digest: digest.clone(),
    })
}

impl Entry {
    pub(crate) fn is_upload(&self) -> bool {
        matches!(self.intent.action, Action::PhotoStored(_))
    }
}

impl State {
    /// The photos whose images the server has yet to confirm, counting any that are set aside.
    pub fn uploads_waiting(&self) -> usize {
        self.entries().filter(|entry| entry.awaits_upload).count()
    }

    /// The images that belong in the download of unsent work. One may be listed twice.
    pub fn unsent_images(&self) -> Vec<ImageKey> {
        let waiting = self.entries().filter(|entry| entry.awaits_upload);
        let rejected = self.attention().flat_map(Attention::refusals);
        let intents = waiting.map(|entry| &entry.intent);
        let intents = intents.chain(rejected.map(|refusal| &refusal.intent));
        let both = intents.filter_map(|it| Some(keys(it.unit.job(), images_of(it)?)));
        both.flatten().collect()
    }

    /// The images that an engineer may want on site: those of the jobs that are open for them.
    pub fn images_for_visits(&self) -> Vec<ImageKey> {
        let mut wanted = Vec::new();
        if self.me().role.is_office() {
            return wanted;
        }
        let viewer = self.audience();
        for row in self.jobs().filter(|row| row.job.is_open_for(viewer)) {
            let stored = row.job.photos().filter(|(it, _)| !it.is_on_its_way());
            wanted.extend(stored.flat_map(|(_, photo)| keys(row.job.id, &photo.images)));
        }
        wanted
    }
}
