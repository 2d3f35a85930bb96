//! Intents, and the small values in them and in paths.

use super::{examples, fuzz, round_trip};
use crate::support::{JPEG, START_MS};
use jobsheet_domain::{
    Action, Actor, Digest, Intent, Job, People, Person, Quantity, QuantityError, Record, Role,
    apply, apply_to_record,
};
use jobsheet_manifest::Route;
use jobsheet_protocol::{Envelope, SyncReply, dealt, pages};
use serde_json::json;

#[tokio::test]
async fn envelope_that_opens_is_applied_or_leaves_its_unit_alone() {
    let job: Job = serde_json::from_str(&examples("Job")[0]).unwrap();
    let record: Record = serde_json::from_str(&examples("Record")[0]).unwrap();
    let user = job.created.by;
    let (name, role, is_disabled) = ("Sam".into(), Role::Admin, false);
    let people = People::from(vec![Person {
        id: user,
        name,
        role,
        is_disabled,
    }]);
    let actor = Actor {
        user,
        role,
        has_held_unit: true,
        has_held_site: true,
        people: &people,
    };
    let edits = examples("Edit")
        .into_iter()
        .map(|it| format!(r#"{{"edit":{it}}}"#));
    let seal = |action: String| {
        let action: Action = serde_json::from_str(&action).unwrap();
        let (id, unit) = (job.id, job.id);
        json!({ "id": id, "counter": 1, "unit": unit, "done_ms": START_MS, "version": 1, "action": action }).to_string()
    };
    let samples = Vec::from_iter(examples("Action").into_iter().chain(edits).map(seal));
    fuzz("envelopes", 4_000, &samples, async |json| {
        let envelope = serde_json::from_slice::<Envelope>(json).ok();
        let Some(intent) = envelope.and_then(|it| it.open().ok()) else {
            return false;
        };
        assert_eq!(Envelope::new(1, &intent).open().as_ref(), Ok(&intent));
        round_trip::<Intent>(&serde_json::to_vec(&intent).unwrap()).unwrap();
        for before in [None, Some(job.clone())] {
            let mut after = before.clone();
            assert!(apply(&mut after, &intent, actor).is_ok() || after == before);
            round_trip::<Option<Job>>(&serde_json::to_vec(&after).unwrap()).unwrap();
        }
        for before in [None, Some(record.clone())] {
            let mut after = before.clone();
            assert!(apply_to_record(&mut after, &intent, actor).is_ok() || after == before);
        }
        true
    })
    .await;
}

#[tokio::test]
async fn reply_keeps_its_receipts_whatever_their_reasons() {
    let mut samples = examples("SyncReply");
    let short = samples.iter().min_by_key(|it| it.len()).unwrap().clone();
    samples.extend(examples("Rejection").iter().map(|rejection| {
        let mut reply: serde_json::Value = serde_json::from_str(&short).unwrap();
        reply["receipts"] = json!([{ "id": reply["device"], "outcome": { "rejected": "@" } }]);
        reply.to_string().replace(r#""@""#, rejection)
    }));
    fuzz("replies", 2_000, &samples, async |json| {
        round_trip::<SyncReply>(json).is_some()
    })
    .await;
}

#[tokio::test]
async fn dealt_text_is_gathered_as_it_was() {
    let samples = ["SyncRequest", "Action", "Job"].map(examples).concat();
    let samples = Vec::from_iter(samples.iter().map(|json| dealt::deal(json)));
    fuzz("dealt requests", 4_000, &samples, async |bytes| {
        let Ok(json) = dealt::gather(bytes) else {
            return false;
        };
        assert!(json.len() <= bytes.len());
        let text = String::from_utf8_lossy(&json).replace('\u{1e}', "");
        assert_eq!(dealt::gather(&dealt::deal(&text)), Ok(text.into_bytes()));
        true
    })
    .await;
}

#[tokio::test]
async fn frame_of_pages_is_taken_whole_or_left_alone() {
    let replies = examples("SyncReply").into_iter();
    let replies = replies.map(|json| serde_json::from_str::<SyncReply>(&json).unwrap());
    let frames = replies.filter(|it| it.changes.is_some()).map(pages::encode);
    fuzz("pages", 4_000, &Vec::from_iter(frames), async |bytes| {
        let mut unread = bytes.to_vec();
        let Ok(Some(reply)) = pages::take_first(&mut unread) else {
            assert_eq!(unread, bytes);
            return false;
        };
        assert!(unread.len() < bytes.len() && bytes.ends_with(&unread));
        let again = pages::take_first(&mut pages::encode(reply.clone()));
        assert_eq!(again, Ok(Some(reply)));
        true
    })
    .await;
}

#[tokio::test]
async fn quantity_reads_back_as_it_is_shown() {
    let samples = [
        "1.5",
        " -0,25 ",
        "+100",
        "1 500",
        "1,500.25",
        "1.500,250",
        "0.000001",
    ];
    fuzz("quantities", 10_000, &samples, async |text| {
        let readings = match String::from_utf8_lossy(text).parse::<Quantity>() {
            Ok(quantity) => vec![quantity],
            Err(QuantityError::Ambiguous { decimal, whole }) => vec![decimal, whole],
            Err(_) => return false,
        };
        for quantity in readings {
            assert_eq!(quantity.to_input().parse(), Ok(quantity));
        }
        true
    })
    .await;
}

#[tokio::test]
async fn digest_is_safe_as_a_file_name() {
    let samples = [JPEG, b""].map(|bytes| Digest::of(bytes).to_string());
    fuzz("digests", 3_000, &samples, async |text| {
        let text = String::from_utf8_lossy(text);
        let digest = text.parse::<Digest>().ok();
        assert_eq!(round_trip(json!(text).to_string().as_bytes()), digest);
        let bytes = hex::decode(&*text).ok().filter(|bytes| bytes.len() == 32);
        let is_canonical = bytes.is_some_and(|bytes| hex::encode(bytes) == text);
        assert_eq!(digest.is_some(), is_canonical);
        is_canonical
    })
    .await;
}

#[tokio::test]
async fn path_is_the_servers_only_by_its_whole_first_segment() {
    let samples = [
        "/api",
        "/api/sync",
        "/healthz",
        "/api/jobs/1.jpg",
        "/api/office/devices",
    ];
    fuzz("routes", 3_000, &samples, async |path| {
        let path = String::from_utf8_lossy(path);
        let first = path.strip_prefix('/').and_then(|it| it.split('/').next());
        let is_under = |roots: &[&str]| roots.iter().any(|root| Some(&root[1..]) == first);
        let is_servers = Route::of(&path) == Route::Server;
        assert_eq!(is_servers, is_under(&Route::SERVER_ROOTS));
        is_servers
    })
    .await;
}
