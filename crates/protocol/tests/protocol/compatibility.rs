//! What a build does with JSON from an older or a newer one.

use crate::format::examples;
use jobsheet_domain::{Action, Rejection};
use jobsheet_protocol::{Envelope, Outcome, StallCause, SyncRequest, Unopened};
use serde_json::{from_str, json, value::RawValue};

fn request() -> SyncRequest {
    examples("SyncRequest").remove(0)
}

#[test]
fn every_action_comes_out_of_its_envelope_as_it_went_in() {
    let mut intent = request().intents[0].open().unwrap();
    for action in examples("Action") {
        intent.action = action;
        assert_eq!(Envelope::new(1, &intent).open().as_ref(), Ok(&intent));
    }
}

#[test]
fn unreadable_intent_waits_if_it_is_newer_and_is_otherwise_malformed() {
    let mut envelope = request().intents.remove(0);
    envelope.action = RawValue::from_string(r#"{"add_invoice":{}}"#.into()).unwrap();
    for (version, unopened) in [
        (Action::VERSION + 1, Unopened::TooNew),
        (Action::VERSION, Unopened::Malformed),
        (0, Unopened::Malformed),
    ] {
        envelope.version = version;
        assert_eq!(envelope.open(), Err(unopened));
    }
}

#[test]
fn request_may_lack_every_list_and_carry_unknown_fields() {
    let SyncRequest {
        firm, user, device, ..
    } = request();
    let json = json!({"wire": 9, "firm": firm, "user": user, "device": device, "later": true});
    let request: SyncRequest = from_str(&json.to_string()).unwrap();
    assert!(request.cursor.is_none() && request.intents.is_empty());
    assert!(!request.push_only && !request.refill && request.health.is_none());
}

#[test]
fn reasons_that_only_a_newer_server_knows_still_decode() {
    for reason in [
        json!("invoiced"),
        json!({"invoiced": {"number": 7}}),
        json!({"required": {"subject": "invoice"}}),
    ] {
        let outcome = from_str::<Outcome>(&json!({"rejected": reason}).to_string());
        assert_eq!(outcome.unwrap(), Outcome::Rejected(Rejection::Unknown));
    }
    assert_eq!(
        from_str::<StallCause>(r#""migrating""#).unwrap(),
        StallCause::Transient
    );
}
