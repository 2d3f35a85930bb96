//! The business rules of Jobsheet, with no I/O, clock or randomness.
//!
//! A [`Job`] changes only by [`apply`]ing an [`Intent`] to it. Forms, the device's overlay and
//! the server all call that one function, so they cannot disagree.

mod audience;
mod id;
mod intent;
mod job;
pub mod limits;
mod person;
mod quantity;
mod reduce;
mod rejection;
mod timeline;

pub use audience::Audience;
pub use id::{DeviceId, FirmId, IntentId, JobId, NoteId, UserId, VisitId};
pub use intent::{Action, Edit, Intent, NewJob, Step, Swap};
pub use job::{Details, Field, Job, Life, Schedule, Status, Tick, Visit};
pub use person::{People, Person, Role};
pub use quantity::{Quantity, QuantityError};
pub use reduce::{Actor, apply};
pub use rejection::{Rejection, Subject};
pub use timeline::{Event, Flag, PartTotal, Record, Stamp};
