//! Signatures, each tied to what the job said when it was signed.
//!
//! A signature lists a fingerprint of every line that the signer's device showed. So a line is
//! known to be later by its content, and not by a clock or by the order of syncing. Only a timer
//! that runs on is judged by the clock.

use crate::{
    Activity, Event, EvidenceId, Field, Happening, ItemRef, Job, Kind, Place, Properties, Property,
    Record, Step, UserId, Value, Verdict,
};
use bitcode::{Decode, Encode};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::HashSet;
use uuid::Uuid;

/// How long a timer may run on after a signature, for packing up, before that is a change.
const PACKING_UP_MS: i64 = 15 * 60_000;
const SITE_SHOWN: [Property; 2] = [Property::Name, Property::Address];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Signature {
    pub signer: Signer,
    pub name: String,
    /// Points on a pad of [`Self::WIDTH`] by [`Self::HEIGHT`].
    pub strokes: Vec<Vec<(u16, u16)>>,
    pub covers: Vec<Fingerprint>,
    pub setting: Setting,
}

/// What a report says of the site and the asset. Their records go on changing after the job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Setting {
    pub place: Option<Place>,
    pub site: Properties,
    pub asset: Properties,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Signer {
    Customer,
    Engineer,
}

/// Half a SHA-256 of one line. Stored signatures depend on exactly what is hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Encode, Decode)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Fingerprint(Uuid);

/// Something that the report shows and a signature covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Details,
    Site,
    Asset,
    Answer(ItemRef, UserId),
    Evidence(EvidenceId),
}

/// How a job differs from what was signed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Added or changed since.
    pub later: Vec<Line>,
    /// How many signed lines have been changed or removed.
    pub withdrawn: usize,
}

impl Signature {
    pub const WIDTH: u16 = 600;
    pub const HEIGHT: u16 = 240;

    /// `lines` are the job's [own](Job::lines), as it is now. See also [`Job::overruns`].
    pub fn coverage(&self, lines: &[(Line, Fingerprint)]) -> Coverage {
        let mut signed: HashSet<Uuid> = self.covers.iter().map(|it| it.0).collect();
        let later = lines.iter().filter(|(_, it)| !signed.remove(&it.0));
        Coverage {
            later: later.map(|(line, _)| *line).collect(),
            withdrawn: signed.len(),
        }
    }
}

impl Coverage {
    pub fn is_whole(&self) -> bool {
        self.later.is_empty() && self.withdrawn == 0
    }
}

impl Fingerprint {
    fn of(texts: &[&str]) -> Self {
        let mut hash = Sha256::new();
        for text in texts {
            hash.update((text.len() as u32).to_be_bytes());
            hash.update(text);
        }
        let hash = hash.finalize();
        Self(Uuid::from_bytes(std::array::from_fn(|at| hash[at])))
    }
}

impl Job {
    pub fn signatures(&self) -> impl DoubleEndedIterator<Item = (&Happening, &Signature)> {
        self.events(|event| match event {
            Event::Signature(signature) => Some(&**signature),
            _ => None,
        })
    }

    /// From the record of the job's `site` while the job is open, and after that as last signed.
    pub fn setting(&self, site: Option<&Record>) -> Setting {
        let signed = self.signatures().next_back().map(|(_, it)| &it.setting);
        if let Some(signed) = signed.filter(|it| !self.is_open() && it.place == self.place) {
            return signed.clone();
        }
        let shown = |site: &Record| SITE_SHOWN.map(|it| (it, site.properties.get(it).to_owned()));
        let asset = site.and_then(|site| site.asset(self.place?.asset?));
        Setting {
            place: self.place,
            site: site.into_iter().flat_map(shown).collect(),
            asset: asset.map(|it| it.properties.clone()).unwrap_or_default(),
        }
    }

    /// The timers that ran on well past a signature. No fingerprint shows that, as a running
    /// timer has no end to sign for.
    pub fn overruns(&self, signed_ms: i64, now_ms: i64) -> impl Iterator<Item = Line> {
        let after_ms = signed_ms.saturating_add(PACKING_UP_MS)..i64::MAX;
        let timed = self.blocks().filter(|(_, block)| !block.is_typed);
        timed
            .filter(move |(_, block)| block.span.length_within_ms(&after_ms, now_ms) > 0)
            .map(|(happening, _)| Line::Evidence(happening.id))
    }

    /// Everything that a signature would cover now, given the job's [setting](Self::setting).
    pub fn lines(&self, setting: &Setting) -> Vec<(Line, Fingerprint)> {
        let mut lines = Vec::new();
        let mut add = |line, key: String, texts: &[&str]| {
            lines.push((line, Fingerprint::of(&[&[&*key], texts].concat())));
        };
        let shown = [
            Field::Title,
            Field::Customer,
            Field::Address,
            Field::Description,
        ];
        let details = shown.map(|field| self.details.get(field));
        let site = self.site().map(|site| site.to_string()).unwrap_or_default();
        add(Line::Details, format!("{} {site}", self.id), &details);
        if let Some(Place { site, .. }) = setting.place {
            let values = SITE_SHOWN.map(|it| setting.site.get(it));
            add(Line::Site, site.to_string(), &values);
        }
        if let Some(id) = setting.place.and_then(|place| place.asset) {
            let values = Kind::Asset.properties().iter();
            let values = Vec::from_iter(values.map(|it| setting.asset.get(*it)));
            add(Line::Asset, id.to_string(), &values);
        }
        for list in &self.checklists {
            for answer in &list.answers {
                let (checklist, item, by) = (list.id, answer.item, answer.stamp.by);
                // Clearing what a colleague answered is a change too.
                let value = answer.value.as_ref().map(value).unwrap_or_default();
                let line = Line::Answer(ItemRef { checklist, item }, by);
                // Two people's answers can swap places with neither of them changing.
                let is_overruled = list.value(item) != answer.value.as_ref();
                let key = format!("{checklist} {item} {by} {is_overruled}");
                add(line, key, &[&value]);
            }
        }
        for Happening { id, event, .. } in &self.timeline {
            if let Some(text) = signed_text(event).or_else(|| self.setback(*id, event)) {
                add(Line::Evidence(*id), id.to_string(), &[&text]);
            }
        }
        lines
    }

    /// Only while it is the visit's outcome, so that reopening "unsafe" to complete it is a change.
    fn setback(&self, id: EvidenceId, event: &Event) -> Option<String> {
        let Event::Step {
            visit,
            step: Step::Stop(setback),
        } = event
        else {
            return None;
        };
        (self.ending(*visit)?.id == id).then(|| setback.as_str().into())
    }
}

fn value(value: &Value) -> String {
    match value {
        Value::Done => "done".into(),
        Value::Verdict(Verdict::Pass) => "pass".into(),
        Value::Verdict(Verdict::Fail) => "fail".into(),
        Value::Verdict(Verdict::NotApplicable) => "not applicable".into(),
        Value::Text(text) => text.clone(),
        Value::Number(number) => number.to_string(),
    }
}

/// People sign and then press "Complete job", so neither completing nor the timer's stopping is
/// a change.
fn signed_text(event: &Event) -> Option<String> {
    Some(match event {
        Event::Note { .. } => event.note_for_customer()?.into(),
        Event::Part { part, quantity } => format!("{quantity}\n{}\n{}", part.code, part.name),
        Event::Photo { photo, .. } => format!("{}\n{}", photo.images.full, photo.caption),
        Event::Time(block) => {
            let is_travel = block.activity == Activity::Travel;
            let end_ms = block.span.end_ms.filter(|_| block.is_typed).unwrap_or(0);
            format!("{is_travel} {} {end_ms}", block.span.start_ms)
        }
        Event::Step { .. } | Event::Cancelled { .. } | Event::Signature(_) => return None,
    })
}
