//! Photos. A job holds their hashes, and the bytes travel apart.

use crate::{Event, Happening, ItemRef, Job};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use std::{fmt, str::FromStr};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Photo {
    pub images: Images,
    /// Of the full image, in pixels.
    pub width: u16,
    pub height: u16,
    pub caption: String,
    /// The checklist item that it answers.
    pub item: Option<ItemRef>,
}

/// A photo's two JPEG files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Images {
    pub full: Digest,
    pub thumbnail: Digest,
}

/// A SHA-256 in lower-case hexadecimal, and so safe in a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Digest(String);

impl Images {
    /// The small one first, so that the office has something to show sooner.
    pub fn both(&self) -> [&Digest; 2] {
        [&self.thumbnail, &self.full]
    }
}

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_hex = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        let is_valid = text.len() == 64 && text.bytes().all(is_hex);
        is_valid.then_some(Self(text)).ok_or("not a SHA-256")
    }
}

impl FromStr for Digest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Job {
    pub fn photos(&self) -> impl DoubleEndedIterator<Item = (&Happening, &Photo)> {
        self.events(|event| match event {
            Event::Photo { photo, .. } => Some(&**photo),
            _ => None,
        })
    }

    pub fn has_image(&self, image: &Digest) -> bool {
        let mut photos = self.photos();
        photos.any(|(_, photo)| photo.images.both().contains(&image))
    }

    /// How many photos the server knows of and has yet to receive.
    pub fn photos_on_their_way(&self) -> usize {
        self.timeline.iter().filter(|it| it.is_on_its_way()).count()
    }
}

impl Happening {
    pub fn is_on_its_way(&self) -> bool {
        matches!(self.event, Event::Photo { is_stored, .. } if !is_stored)
    }
}
