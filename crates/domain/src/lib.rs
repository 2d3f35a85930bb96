//! The business rules of Jobsheet, with no I/O, clock or randomness.
//!
//! A [`Job`] or a [`Record`] changes only by having an [`Intent`] applied to it. Forms, the
//! device's overlay and the server all call the same reducer, so they cannot disagree.

mod audience;
mod checklist;
mod edit;
pub mod examples;
mod history;
mod id;
mod intent;
mod job;
pub mod limits;
mod parts;
mod person;
mod photo;
mod quantity;
mod record;
mod reduce;
mod rejection;
mod service;
mod signature;
mod time;
mod timeline;
mod visit;

pub use audience::Audience;
pub use checklist::{Answer, Checklist, Form, Item, ItemKind, ItemRef, Scale, Value, Verdict};
pub use edit::{Edit, Swap};
pub use history::{Finding, PastVisit};
pub use id::{
    AssetId, ChecklistId, DeviceId, EvidenceId, FirmId, IntentId, JobId, RecordId, UnitId, UserId,
    VisitId,
};
pub use intent::{Action, Intent, NewJob, NewRecord};
pub use job::{Details, Field, Job, Life, Place};
pub use parts::{Part, PartTotal};
pub use person::{People, Person, Role};
pub use photo::{Digest, Images, Photo};
pub use quantity::{Quantity, QuantityError};
pub use record::{Asset, Content, Kind, Properties, Property, Record, Site, Template};
pub use reduce::{Actor, apply, apply_to_record, as_raised};
pub use rejection::{Rejection, Subject};
pub use service::{Interval, Service};
pub use signature::{Coverage, Fingerprint, Line, Setting, Signature, Signer};
pub use time::{Activity, Block, Span};
pub use timeline::{Event, Flag, Happening, Stamp};
pub use visit::{Completion, Schedule, Setback, Status, Step, Visit};
