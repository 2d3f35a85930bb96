//! Decodes the parts of each sample that no screen shows. `formats.spec.ts` opens the rest.

use crate::checkout;
use jobsheet_client::Entry;
use jobsheet_domain::Rejection;
use jobsheet_protocol::{Envelope, Outcome, SyncReply, SyncRequest, WIRE_VERSION};
use jobsheet_wal::Records;
use serde_json::{Value, from_str};
use std::fs;

/// The text of one file from every sample.
fn all(name: &str) -> Vec<String> {
    let samples = fs::read_dir(checkout("fixtures/samples")).unwrap();
    let files = samples.map(|it| fs::read_to_string(it.unwrap().path().join(name)).unwrap());
    let files = Vec::from_iter(files);
    assert!(!files.is_empty());
    files
}

/// The keys and values of a store that holds text, in whichever database has it.
fn stored(device: &str, store: &str) -> Vec<(Value, String)> {
    let device: Value = from_str(device).unwrap();
    let mut databases = device["databases"].as_array().unwrap().iter();
    let entries = databases.find_map(|it| it["stores"][store]["entries"].as_array());
    let entry = |it: &Value| (it[0].clone(), it[1].as_str().unwrap().to_owned());
    let entries = Vec::from_iter(entries.unwrap().iter().map(entry));
    assert!(!entries.is_empty(), "{store}");
    entries
}

#[test]
fn every_kind_of_intent_still_opens() {
    for file in all("intents.json") {
        let envelopes: Vec<Envelope> = from_str(&file).unwrap();
        assert!(!envelopes.is_empty());
        for envelope in envelopes {
            assert!(envelope.open().is_ok(), "{}", envelope.action);
        }
    }
}

#[test]
fn recorded_exchanges_still_decode() {
    for file in all("exchanges.json") {
        let mut outcomes = Vec::new();
        for exchange in from_str::<Vec<Value>>(&file).unwrap() {
            let request: SyncRequest = from_str(&exchange["request"].to_string()).unwrap();
            assert!(request.intents.iter().all(|it| it.open().is_ok()));
            let reply = exchange["reply"].to_string();
            // Only a server of the same wire sends rows.
            if request.wire == WIRE_VERSION {
                from_str::<SyncReply>(&reply).unwrap();
            }
            let reply: SyncReply<Value, Value> = from_str(&reply).unwrap();
            outcomes.extend(reply.receipts.into_iter().map(|it| it.outcome));
        }
        let reassigned = |it| matches!(it, &Outcome::Rejected(Rejection::Reassigned { .. }));
        assert!(outcomes.contains(&Outcome::Applied) && outcomes.iter().any(reassigned));
    }
}

#[test]
fn the_history_can_still_be_resent() {
    for device in all("device.json") {
        for (_, record) in stored(&device, "history") {
            assert!(!from_str::<Vec<Entry>>(&record).unwrap().is_empty());
        }
    }
}

#[test]
fn logged_operations_still_have_their_tasks() {
    for device in all("device.json") {
        let entries = stored(&device, "records").into_iter();
        let entries = entries.map(|(key, text)| (key.as_str().unwrap().into(), text));
        let records = Records::new(entries.collect());
        for operations in [records.unfinished(), records.finished()] {
            assert!(!operations.is_empty());
            assert!(operations.iter().all(|it| it.task().is_some()));
        }
    }
}
