//! Asking for a list, and sending it, a page at a time.

use super::Problem;
use crate::store::browse::Slice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{fmt::Display, str::FromStr};

const DEFAULT_ITEMS: u16 = 100;
const MAX_ITEMS: u16 = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paging {
    /// From the last reply. Leave it out to start from the beginning.
    pub cursor: Option<String>,
    #[serde(default)]
    pub limit: Limit,
}

/// The most items to return. A page of large items has fewer.
#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "u16")]
#[schemars(inline, extend("minimum" = 1, "maximum" = MAX_ITEMS))]
pub struct Limit(pub u16);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct Page<T> {
    items: Vec<T>,
    /// The cursor of the next page, or null if this is the last.
    next: Option<String>,
}

impl Default for Limit {
    fn default() -> Self {
        Self(DEFAULT_ITEMS)
    }
}

impl TryFrom<u16> for Limit {
    type Error = String;

    fn try_from(items: u16) -> Result<Self, String> {
        let limit = (1..=MAX_ITEMS).contains(&items).then_some(Self(items));
        limit.ok_or_else(|| format!("must be from 1 to {MAX_ITEMS}"))
    }
}

impl<T> Page<T> {
    pub fn of(slice: Slice<impl Display, impl Into<T>>) -> Self {
        Self {
            items: slice.items.into_iter().map(Into::into).collect(),
            next: slice.stopped_at.map(|key| key.to_string()),
        }
    }
}

pub fn parse_cursor<K: FromStr>(cursor: Option<String>) -> Result<Option<K>, Problem> {
    let key = cursor.map(|cursor| cursor.parse()).transpose();
    key.map_err(|_| Problem::bad_request("cursor: not one that this route gave"))
}
