//! What is inside a cursor, after its [`Voucher`](super::voucher::Voucher).

use crate::store::history::{Mark, Version};
use jobsheet_domain::Audience;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bookmark {
    /// The head when the cursor was issued. If the database lacks it, it has been restored.
    pub head: Mark,
    /// `None` until the device has been sent a first page.
    pub place: Option<Place>,
}

/// What a device's replica holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub is_office: bool,
    pub people_version: Version,
    pub stage: Stage,
    /// The last version that the stage has sent.
    pub after: Version,
}

/// A first sync of several pages goes through these in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The jobs listed around the time when the first sync began, their sites, and the templates
    /// and other records that work on any job needs.
    Near(Origin),
    /// Everything else that was there then, but for the parts.
    Far(Origin),
    /// The parts, which may outnumber all the rest.
    Catalogue(Origin),
    /// Every change, removals included.
    Following,
}

/// When a first sync began. A unit that changes later is left to [`Stage::Following`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub version: Version,
    pub at_ms: i64,
}

impl Bookmark {
    /// Numbers separated by dots: the head, then the place, then the stage's origin.
    pub fn encode(&self) -> String {
        let mut fields = vec![self.head.version, self.head.token];
        if let Some(place) = self.place {
            fields.extend([place.is_office.into(), place.people_version, place.after]);
            match place.stage {
                Stage::Near(origin) => fields.extend([0, origin.version, origin.at_ms]),
                Stage::Far(origin) => fields.extend([1, origin.version, origin.at_ms]),
                Stage::Catalogue(origin) => fields.extend([2, origin.version, origin.at_ms]),
                Stage::Following => {}
            }
        }
        let fields: Vec<_> = fields.iter().map(i64::to_string).collect();
        fields.join(".")
    }

    pub fn decode(text: &str) -> Option<Self> {
        const MOST_FIELDS: usize = 8;
        let fields = text.splitn(MOST_FIELDS, '.');
        let fields: Vec<i64> = fields.map(|n| n.parse().ok()).collect::<Option<_>>()?;
        let (&[version, token], place) = fields.split_first_chunk()?;
        let place = match place {
            [] => None,
            fields => Some(Place::decode(fields, version)?),
        };
        let head = Mark { version, token };
        Some(Self { head, place })
    }
}

impl Place {
    pub fn is_for(&self, audience: Audience) -> bool {
        self.is_office == (audience == Audience::Office)
    }

    /// The device has yet to hear of the removals after this.
    pub fn removals_after(&self) -> Version {
        match self.stage {
            Stage::Near(origin) | Stage::Far(origin) | Stage::Catalogue(origin) => origin.version,
            Stage::Following => self.after,
        }
    }

    fn decode(fields: &[i64], head: Version) -> Option<Self> {
        let (&[scope, people_version, after], stage) = fields.split_first_chunk()?;
        let stage = match *stage {
            [] => Stage::Following,
            [0, version, at_ms] if version <= head => Stage::Near(Origin { version, at_ms }),
            [1, version, at_ms] if version <= head => Stage::Far(Origin { version, at_ms }),
            [2, version, at_ms] if version <= head => Stage::Catalogue(Origin { version, at_ms }),
            _ => return None,
        };
        (after <= head).then_some(Self {
            is_office: scope != 0,
            people_version,
            stage,
            after,
        })
    }
}
