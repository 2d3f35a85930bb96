//! Pins the JSON of everything that is sent or stored, by the examples in `wire.json`.
//!
//! Phones hold intents that were written weeks ago. If a test here fails, either undo the change
//! or raise the version that covers it and teach the decoder the old form.

use jobsheet_domain::{
    Action, Activity, Content, Edit, Event, Field, Flag, Interval, ItemKind, Job, Life, NewRecord,
    Property, Record, Rejection, Role, Setback, Signer, Status, Step, Subject, Value, Verdict,
};
use jobsheet_protocol::{
    ApiError, Confirmation, Credentials, Outcome, PasswordChange, Profile, Setup, StallCause,
    SyncReply, SyncRequest, UNSENT_FORMAT, UnsentWork, WIRE_VERSION, Welcome,
};
use serde::{Serialize, de::DeserializeOwned};

/// Decodes a type's examples, checking that each encodes back to the same JSON.
pub fn examples<T: Serialize + DeserializeOwned>(name: &str) -> Vec<T> {
    let all: serde_json::Value = serde_json::from_str(include_str!("wire.json")).unwrap();
    let examples = all[name].as_array().unwrap().iter().map(|json| {
        let decoded: T = serde_json::from_str(&json.to_string()).unwrap();
        assert_eq!(serde_json::to_value(&decoded).unwrap(), *json, "{name}");
        decoded
    });
    examples.collect()
}

/// The match is exhaustive, so a new variant does not compile until it is listed, and then fails
/// until it has an example.
macro_rules! assert_pinned {
    ($type:ident: $($variant:ident)*) => {
        let found = examples::<$type>(stringify!($type)).into_iter().map(|example| match example {
            $($type::$variant { .. } => stringify!($variant),)*
        });
        assert_eq!(found.collect::<Vec<_>>(), [$(stringify!($variant)),*]);
    };
}

#[test]
fn examples_are_of_the_current_versions() {
    let request = examples::<SyncRequest>("SyncRequest").remove(0);
    assert_eq!(request.wire, WIRE_VERSION);
    assert_eq!(request.intents[0].version, Action::VERSION);
}

#[test]
fn every_action_keeps_its_json() {
    assert_pinned!(Action:
        Create Edit Cancel Delete Step AddVisit DropVisit AddNote Remove AddChecklist DropChecklist
        Answer AddPart Clock AddTime AddPhoto PhotoStored Sign AcceptEvidence Resolve CreateRecord
        AddAsset Archive
    );
    assert_pinned!(Edit:
        Detail Place Urgent Assign Reschedule Note Caption Time Property Customer Items Service
    );
    assert_pinned!(Step: StartTravel StartWork Pause Complete Stop Reopen);
    assert_pinned!(Field: Title Customer Phone Address AccessNotes Description Reference);
}

#[test]
fn every_rejection_keeps_its_json() {
    assert_pinned!(Rejection:
        Reassigned Cancelled Deleted UnknownJob UnknownRecord Gone NotYours NotAllowed WrongStatus
        Clash WorkedOn InUse Incomplete UnknownEngineer Required TooLong TooMany OutOfRange
        BelowZero IdReused RejectedBefore ReferenceTaken Malformed Withdrawn Unknown
    );
    assert_pinned!(Subject:
        Detail Extras Note PartName Quantity PartCode ChecklistItem ChecklistName ChecklistText
        Checklists Choice Unit Range Answer Visits TimeBlock Caption Signature SignerName Property
        Assets CancelReason Start Duration Timeline DeviceClock Site Interval LeadDays
    );
}

#[test]
fn every_part_of_a_job_keeps_its_json() {
    assert_eq!(examples::<Job>("Job").len(), 1);
    assert_pinned!(Life: Live Cancelled Deleted Missing);
    assert_pinned!(Status: Scheduled Travelling Working Paused Completed Stopped);
    assert_pinned!(Flag: Reassigned Cancelled Deleted UnknownJob UnknownChecklist);
    assert_pinned!(Event: Step Cancelled Note Part Time Photo Signature);
    assert_pinned!(Setback: NoAccess PartsNeeded Unsafe ReturnVisit);
    assert_pinned!(Activity: Travel Work);
    assert_pinned!(Signer: Customer Engineer);
    assert_pinned!(ItemKind: Tick Verdict Choice Text Photo Number);
    assert_pinned!(Value: Done Verdict Text Number);
    assert_pinned!(Verdict: Pass Fail NotApplicable);
}

#[test]
fn every_part_of_a_record_keeps_its_json() {
    assert_eq!(examples::<Record>("Record").len(), 1);
    assert_pinned!(NewRecord: Customer Site Template Part Service);
    assert_pinned!(Content: Customer Site Template Part Service Letterhead Registration);
    assert_pinned!(Interval: Weeks Months);
    assert_pinned!(Property:
        Name Phone Email Address Hazards AccessNotes Make Model Serial Location Code Logo
        Registration TimeZone
    );
}

#[test]
fn sync_reply_keeps_its_json() {
    assert_eq!(examples::<SyncReply>("SyncReply").len(), 2);
    assert_pinned!(Outcome: Applied Rejected);
    assert_pinned!(StallCause: TooNew LacksImages Transient);
}

#[test]
fn account_bodies_keep_their_json() {
    assert_eq!(examples::<Welcome>("Welcome").len(), 1);
    assert_eq!(examples::<Credentials>("Credentials").len(), 1);
    assert_eq!(examples::<PasswordChange>("PasswordChange").len(), 1);
    assert_eq!(examples::<Setup>("Setup").len(), 1);
    assert_eq!(examples::<Profile>("Profile").len(), 2);
    assert_pinned!(Role: Engineer Dispatcher Admin);
}

#[test]
fn a_confirmation_keeps_its_json() {
    assert_eq!(examples::<Confirmation>("Confirmation").len(), 1);
}

#[test]
fn a_file_of_unsent_work_keeps_its_json() {
    let work = examples::<UnsentWork<()>>("UnsentWork").remove(0);
    assert_eq!(work.format, UNSENT_FORMAT);
}

#[test]
fn every_refusal_keeps_its_json_and_status() {
    assert_pinned!(ApiError:
        BadRequest Invalid SignedOut Revoked Disabled WrongCredentials WrongIdentity OtherFirm
        CrossSite NotAllowed NotFound UnknownCursor BodyTooLarge IntentTooLarge BatchTooLarge
        RateLimited Unavailable
    );
    let statuses: Vec<_> = examples("ApiError").iter().map(ApiError::status).collect();
    assert_eq!(
        statuses,
        [
            400, 422, 401, 401, 401, 401, 403, 403, 403, 403, 404, 409, 413, 413, 413, 429, 503
        ]
    );
}
