//! Reading a file of unsent work, and checking all of it before any is used.

use crate::{Error, images, shape::Shape};
use base64::{Engine, prelude::BASE64_STANDARD};
use jobsheet_domain::{Digest, Rejection, limits::TITLE_CHARS};
use jobsheet_protocol::{
    Envelope, UNSENT_FORMAT, Unopened, UnsentWork,
    limits::{INTENT_BYTES, UNSENT_FILE_ITEMS},
    rejection_or_unknown,
};
use serde::Deserialize;
use std::{
    collections::{HashMap, HashSet},
    fmt::Display,
};

pub struct File {
    pub work: UnsentWork<Attention>,
    pub images: HashMap<Digest, Vec<u8>>,
}

/// Intents that the device had already been told were rejected.
#[derive(Deserialize)]
pub struct Attention {
    pub title: String,
    pub first: Refusal,
    pub knock_ons: Vec<Refusal>,
}

#[derive(Deserialize)]
pub struct Refusal {
    pub intent: Envelope,
    #[serde(deserialize_with = "rejection_or_unknown")]
    pub rejection: Rejection,
}

#[derive(Deserialize)]
struct Format {
    format: Option<String>,
}

#[derive(Deserialize)]
struct Attachments {
    #[serde(default)]
    images: HashMap<Digest, String>,
}

impl File {
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        if Shape::of(json).map_err(damaged)?.items > UNSENT_FILE_ITEMS {
            return Err(refusal(format_args!(
                "The file holds over {UNSENT_FILE_ITEMS} values"
            )));
        }
        let Format { format } = decode(json)?;
        if format.as_deref() != Some(UNSENT_FORMAT) {
            return Err(refusal(format_args!(
                "The file's format is not {UNSENT_FORMAT}"
            )));
        }
        let mut work: UnsentWork<Attention> = decode(json)?;
        // The report repeats a title for each of its item's intents.
        for item in &mut work.rejected {
            item.title = item.title.chars().take(TITLE_CHARS).collect();
        }
        let mut ids = HashSet::new();
        for intent in work.waiting.iter().map(|waiting| &waiting.intent) {
            check_intent(intent)?;
            if !ids.insert(intent.id) {
                return Err(damaged(format_args!(
                    "change {} is in it twice",
                    intent.counter
                )));
            }
        }
        let Attachments { images } = decode(json)?;
        let images = images
            .into_iter()
            .map(decode_image)
            .collect::<Result<_, _>>()?;
        Ok(Self { work, images })
    }
}

pub fn refusal(why: impl Display) -> Error {
    Error::invalid(format!("{why}. Nothing was imported."))
}

fn damaged(how: impl Display) -> Error {
    refusal(format_args!("The file is damaged: {how}"))
}

/// Leaves out the decoder's message, which may quote the file at any length.
fn decode<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|error| match error.is_eof() {
        true => damaged("it ends too soon"),
        false => damaged(format_args!(
            "it cannot be read at line {}, column {}",
            error.line(),
            error.column()
        )),
    })
}

/// A `malformed` receipt is for good, and would condemn the sound copy on the device too.
fn check_intent(intent: &Envelope) -> Result<(), Error> {
    match intent.open() {
        Ok(_) if intent.action.get().len() <= INTENT_BYTES => Ok(()),
        Err(Unopened::TooNew) => Err(refusal(
            "The file is from a newer app, so update the server first",
        )),
        _ => Err(damaged(format_args!(
            "change {} cannot be read",
            intent.counter
        ))),
    }
}

fn decode_image((digest, base64): (Digest, String)) -> Result<(Digest, Vec<u8>), Error> {
    match BASE64_STANDARD.decode(base64) {
        Ok(bytes) if images::is_acceptable(&bytes) && Digest::of(&bytes) == digest => {
            Ok((digest, bytes))
        }
        _ => Err(damaged(format_args!(
            "image {digest} is not the one that was taken"
        ))),
    }
}
