//! Every kind of intent, against every kind of caller.

use super::{
    cast::{Cast, SECRET, Who, reveals},
    routes::error_name,
    scene::{May, Row, Scene},
    stored::Stored,
};
use crate::support::*;
use jobsheet_domain::{Action, Digest, Edit, IntentId, NewRecord, Rejection, Step, UnitId, UserId};
use jobsheet_protocol::{Envelope, Outcome, SyncReply, paths};
use schemars::{Schema, schema_for};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use uuid::Uuid;

/// All that a rejection may write: its receipt, and the commit that holds it.
const RECEIPT: [&str; 3] = ["audit", "commits", "firm"];

impl May {
    fn allows(self, who: Who) -> bool {
        match who {
            Who::Token | Who::Dispatcher | Who::Admin => self != Self::Author,
            Who::Engineer => self != Self::Office,
            Who::Stranger => self == Self::Anyone,
            _ => false,
        }
    }
}

fn envelope(device: &mut Device, (id, unit, action): (Uuid, Uuid, Value)) -> Envelope {
    let action = serde_json::from_value(action).unwrap();
    Envelope {
        id: IntentId(id),
        ..device.intent(UnitId(unit), action)
    }
}

impl Cast {
    /// Sets up a new scene for the row at `index`.
    async fn stage(&mut self, index: usize) -> Row {
        let scene = Scene::new(self.device(Who::Engineer).user());
        let row = scene.rows().swap_remove(index);
        let earlier = row
            .earlier
            .clone()
            .map(|it| (scene.earlier, scene.job(), it));
        for (who, intents) in [
            (Who::Dispatcher, scene.setting(&row)),
            (Who::Engineer, Vec::from_iter(earlier)),
        ] {
            let device = self.device(who);
            let intents = Vec::from_iter(intents.into_iter().map(|it| envelope(device, it)));
            let reply = device.exchange(&intents, |it| it.push_only = true).await;
            assert_eq!(outcomes(&reply.unwrap()), vec![APPLIED; intents.len()]);
        }
        if name(&row.action) == "photo_stored" {
            let path = paths::image(UnitId(row.unit).job(), &Digest::of(JPEG));
            let browser = &mut self.device(Who::Engineer).browser;
            assert_eq!(browser.send("PUT", &path, JPEG).await.status, 200);
        }
        row
    }

    /// Gives the answer, and the receipt in it if there is one.
    async fn attempt(&mut self, who: Who, row: &Row) -> (Answer, Option<Outcome>) {
        let (device, id) = (self.device(who), Uuid::new_v4());
        let creates = name(&row.action).starts_with("create");
        if who.has_token() {
            let intent = json!({ "unit": (!creates).then_some(row.unit), "action": row.action });
            let mut browser = device.browser.with("idempotency-key", &id.to_string());
            let answer = browser.post("/api/v1/intents", &intent).await;
            let mut body: Value = serde_json::from_slice(&answer.body).unwrap();
            let rejection = serde_json::from_value(body["rejection"].take()).ok();
            let applied = (answer.status == 200).then_some(APPLIED);
            return (answer, rejection.map(rejected).or(applied));
        }
        let unit = if creates { id } else { row.unit };
        let intent = envelope(device, (id, unit, row.action.clone()));
        let mut request = device.request(&[intent]);
        request.push_only = who != Who::Stranger;
        let answer = device.browser.post(paths::SYNC, &request).await;
        let reply = answer.json::<SyncReply>().ok();
        (answer, reply.map(|reply| outcomes(&reply).remove(0)))
    }
}

#[tokio::test]
async fn each_intent_is_applied_for_whom_it_should_be_and_changes_nothing_for_the_rest() {
    let mut cast = Cast::new().await;
    for index in 0..Scene::new(UserId(Uuid::nil())).rows().len() {
        let row = cast.stage(index).await;
        let everyone = cast.everyone().into_iter();
        let (allowed, refused): (Vec<_>, Vec<_>) = everyone.partition(|it| row.may.allows(*it));
        let (judged, turned_away): (Vec<_>, Vec<_>) =
            refused.into_iter().partition(|who| *who >= Who::Token);

        // Templates, parts and the letterhead are everyone's, so the stranger is sent those now.
        cast.device(Who::Stranger).pull().await;
        let stored = Stored::by(&cast.firm).await;
        for who in turned_away {
            let (answer, outcome) = cast.attempt(who, &row).await;
            assert_eq!(outcome, None, "{who:?}: {}", row.action);
            error_name(&answer);
        }
        assert_eq!(stored.changes(&cast.firm).await, [""; 0], "{}", row.action);

        for who in judged {
            let (answer, outcome) = cast.attempt(who, &row).await;
            let Some(Outcome::Rejected(Rejection::NotAllowed | Rejection::NotYours)) = outcome
            else {
                panic!("{who:?} got {outcome:?}: {}", row.action)
            };
            let known = &cast.device(who).records;
            let is_known = known.contains_key(&UnitId(row.unit).record());
            assert!(is_known || !reveals(&answer), "{who:?}: {}", row.action);
        }
        let mut changes = stored.changes(&cast.firm).await;
        changes.retain(|table| !RECEIPT.contains(&table.as_str()));
        assert_eq!(changes, [""; 0], "{}", row.action);

        let mut staged = Some(row);
        for who in allowed {
            let row = match staged.take() {
                Some(row) => row,
                None => cast.stage(index).await,
            };
            let outcome = cast.attempt(who, &row).await.1;
            assert_eq!(outcome, Some(APPLIED), "{who:?}: {}", row.action);
        }
    }
    let stranger = cast.device(Who::Stranger);
    let sites = stranger.records.values().filter(|it| it.site().is_some());
    assert_eq!((stranger.replica.len(), sites.count()), (0, 0));
    let engineer = cast.device(Who::Engineer);
    engineer.catch_up().await;
    let mut titles = engineer.replica.values().map(|job| &job.details.title);
    assert!(titles.any(|title| title == SECRET));
}

/// Of a variant, from its JSON.
fn name(variant: &Value) -> &str {
    let key = || variant.as_object().unwrap().keys().next().unwrap().as_str();
    variant.as_str().unwrap_or_else(key)
}

fn variants(schema: &Schema) -> BTreeSet<&str> {
    let choices = schema.as_value()["oneOf"].as_array().unwrap().iter();
    let names = choices.flat_map(|choice| {
        let lists = ["enum", "required"].map(|key| choice[key].as_array());
        let lists = lists.into_iter().flatten().flatten();
        lists.chain(choice.get("const"))
    });
    names.map(name).collect()
}

#[test]
fn table_has_every_kind_of_intent() {
    let rows = Scene::new(UserId(Uuid::nil())).rows();
    for (pointer, schema) in [
        ("", schema_for!(Action)),
        ("/edit", schema_for!(Edit)),
        ("/step/step", schema_for!(Step)),
        ("/create_record/record", schema_for!(NewRecord)),
    ] {
        let found = rows.iter().filter_map(|row| row.action.pointer(pointer));
        assert_eq!(BTreeSet::from_iter(found.map(name)), variants(&schema));
    }
}
