//! What a device and the server say to each other. Every body is JSON, apart from images,
//! [dealt] requests and streams of [pages].
//!
//! Three things are versioned apart: an intent's arguments ([`Envelope::version`]), the rows
//! that a reply carries ([`WIRE_VERSION`]) and each side's own database. The rest of a sync
//! request and reply only ever gains optional fields, so that an outdated app can still deliver
//! its outbox.

mod account;
mod admin;
pub mod columns;
pub mod dealt;
mod delivery;
mod envelope;
mod error;
pub mod limits;
pub mod pages;
mod rejection;
mod sync;
mod unsent;

pub use account::{Credentials, DemoAccount, PasswordChange, Profile, Setup, Welcome};
pub use admin::{
    AccessChange, ImportedWork, Invitation, Invited, Invitee, Joining, Member, Restore, Staff,
};
pub use delivery::{Confirmation, DeviceSummary, ReportedHealth, Undelivered};
pub use envelope::{Counter, Envelope, Unopened};
pub use error::ApiError;
pub use rejection::rejection_or_unknown;
pub use sync::{
    Changes, Cursor, DeviceHealth, Outcome, PanicReport, Receipt, Stall, StallCause, SyncReply,
    SyncRequest, Withdrawal,
};
pub use unsent::{UNSENT_FORMAT, UnsentWork, Waiting};

/// Bytes that no encoder of ours wrote.
#[derive(Debug, PartialEq, Eq)]
pub struct Garbled;

/// The version of [`Changes`] and of the jobs and records in it.
pub const WIRE_VERSION: u16 = 1;

/// Every request that changes anything carries this header, with any value. Another site cannot
/// add it without a preflight, which the server never grants.
pub const CSRF_HEADER: &str = "x-jobsheet";

/// An upload carries this, as `FIRM/USER`, and must name its sign-in. A sync request carries it
/// too, so that another firm's server can say so without reading the body.
pub const USER_HEADER: &str = "x-jobsheet-user";

/// Every reply under `/api` carries this if the server has a public origin, and names it.
pub const ORIGIN_HEADER: &str = "x-jobsheet-origin";

pub mod paths {
    use jobsheet_domain::{Digest, JobId};

    /// `GET` gives a [`Welcome`](crate::Welcome), to anyone.
    pub const WELCOME: &str = "/api/welcome";
    /// `POST` [`Credentials`](crate::Credentials) to sign in, or `GET`: both give a
    /// [`Profile`](crate::Profile). `DELETE` signs out, and gives `null`.
    pub const SESSION: &str = "/api/session";
    /// `PUT` a [`PasswordChange`](crate::PasswordChange), which gives `null`. It is under
    /// [`SESSION`] so that it gets the cookie by which sign-ins are throttled.
    pub const PASSWORD: &str = "/api/session/password";
    /// `POST` a [`Setup`](crate::Setup) to create and sign in the first admin. Gives a
    /// [`Profile`](crate::Profile).
    pub const SETUP: &str = "/api/setup";
    /// `POST` a [`SyncRequest`](crate::SyncRequest) for a [`SyncReply`](crate::SyncReply).
    pub const SYNC: &str = "/api/sync";
    /// `GET` a stream of unnamed server-sent events. Each says that the user has something to
    /// pull. Its data is the id of the device that caused the change, or `*` for none or several.
    pub const EVENTS: &str = "/api/events";
    /// `PUT` one JPEG file of a job's photo, which gives its [`Digest`] once it is stored
    /// durably. With no body, it gives that only if the file is there already. `GET` gives the file.
    pub const IMAGE: &str = "/api/jobs/{job}/images/{digest}";
    /// `POST` a [`Confirmation`](crate::Confirmation), which gives `null`.
    pub const CONFIRM: &str = "/api/confirmation";
    /// `POST` a [`Joining`](crate::Joining) to create and sign in an invited user. Gives a
    /// [`Profile`](crate::Profile).
    pub const JOIN: &str = "/api/join";
    /// `GET` gives the office an [`Undelivered`](crate::Undelivered) for each engineer who is behind.
    pub const UNDELIVERED: &str = "/api/office/undelivered";
    /// `GET` gives the office every [`DeviceSummary`](crate::DeviceSummary).
    pub const DEVICES: &str = "/api/office/devices";
    /// `GET` gives an admin the [`Staff`](crate::Staff).
    pub const STAFF: &str = "/api/admin/staff";
    /// `POST` an [`Invitee`](crate::Invitee), which gives [`Invited`](crate::Invited).
    pub const INVITATIONS: &str = "/api/admin/invitations";
    /// `POST` an [`AccessChange`](crate::AccessChange), which gives `null`.
    pub const ACCESS: &str = "/api/admin/access";
    /// `POST` a file of unsent work, which gives [`ImportedWork`](crate::ImportedWork).
    pub const UNSENT: &str = "/api/admin/unsent";

    pub fn image(job: JobId, digest: &Digest) -> String {
        format!("/api/jobs/{job}/images/{digest}")
    }
}
