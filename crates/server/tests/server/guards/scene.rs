//! A job and its records, and who may do each thing to them.

use super::cast::SECRET;
use crate::support::{JPEG, START_MS};
use jobsheet_domain::{Digest, UserId};
use serde_json::{Value, json};
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum May {
    Anyone,
    /// The office, and the job's engineer.
    Crew,
    Office,
    /// The engineer, whose evidence it is.
    Author,
}

pub struct Row {
    pub may: May,
    pub unit: Uuid,
    pub action: Value,
    /// What the engineer does to the job first. Its id is [`Scene::earlier`].
    pub earlier: Option<Value>,
}

/// Each is the id of the intent that makes it.
pub struct Scene {
    pub earlier: Uuid,
    engineer: UserId,
    job: Uuid,
    second_visit: Uuid,
    site: Uuid,
    template: Uuid,
    service: Uuid,
}

impl Scene {
    pub fn new(engineer: UserId) -> Self {
        let [earlier, job, second_visit, site, template, service] =
            [(); 6].map(|()| Uuid::new_v4());
        Self {
            earlier,
            engineer,
            job,
            second_visit,
            site,
            template,
            service,
        }
    }

    pub fn job(&self) -> Uuid {
        self.job
    }

    /// What the office does to set it up, as each intent's id, unit and action.
    pub fn setting(&self, row: &Row) -> Vec<(Uuid, Uuid, Value)> {
        let made = |id, action| (id, id, action);
        match row.unit {
            id if id == self.template => vec![made(id, record(template()))],
            id if id == self.service => vec![made(id, record(json!({ "service": self.plan(0) })))],
            _ => vec![
                made(self.site, record(json!({ "site": {} }))),
                made(self.job, self.creation(json!({ "site": self.site }))),
                (self.second_visit, self.job, json!({ "add_visit": {} })),
            ],
        }
    }

    #[rustfmt::skip]
    pub fn rows(&self) -> Vec<Row> {
        use May::*;
        let &Self { earlier, engineer, job, second_visit, site, template: list, service } = self;
        let on = |unit, may, action| Row { may, unit, action, earlier: None };
        let after = |first: &Value, may, action| Row { earlier: Some(first.clone()), ..on(job, may, action) };
        let new = |may, action| on(Uuid::new_v4(), may, action);
        let step = |step: Value| json!({ "step": { "visit": job, "step": step } });
        let edit = |name: &str, mut fields: Value, from: Value, to: Value| {
            fields["swap"] = json!({ "from": from, "to": to });
            json!({ "edit": { name: fields } })
        };
        let (text, other) = (|| json!(SECRET), || json!(SECRET.repeat(2)));
        let span = |ms: i64| json!({ "start_ms": START_MS, "end_ms": START_MS + ms });
        let images = json!({ "full": Digest::of(JPEG), "thumbnail": Digest::of(JPEG) });
        let note = json!({ "add_note": { "text": SECRET } });
        let time = json!({ "add_time": { "activity": "work", "span": span(1) } });
        let photo = json!({ "add_photo": { "images": images, "width": 1, "height": 1, "caption": SECRET } });
        let stamp = json!({ "by": engineer, "done_ms": 0, "is_accepted": false });
        let setting = json!({ "site": { "name": SECRET }, "asset": {} });
        vec![
            new(Crew, self.creation(Value::Null)),
            new(Crew, self.creation(json!({ "site": site }))),
            new(Office, json!({ "create": { "details": { "title": SECRET } } })),
            on(job, Crew, edit("detail", json!({ "field": "title" }), text(), other())),
            on(job, Crew, edit("place", json!({}), json!({ "site": site }), Value::Null)),
            on(job, Office, edit("urgent", json!({}), json!(false), json!(true))),
            on(job, Office, edit("assign", json!({ "visit": job }), json!(engineer), Value::Null)),
            on(job, Crew, edit("assign", json!({ "visit": second_visit }), Value::Null, json!(engineer))),
            on(job, Crew, edit("reschedule", json!({ "visit": job }), Value::Null, schedule())),
            on(job, Office, json!({ "cancel": { "reason": SECRET } })),
            on(job, Office, json!("delete")),
            on(job, Crew, step(json!("start_travel"))),
            on(job, Crew, step(json!("start_work"))),
            on(job, Crew, step(json!("complete"))),
            on(job, Crew, step(json!({ "stop": "no_access" }))),
            after(&step(json!("start_work")), Crew, step(json!("pause"))),
            after(&step(json!("complete")), Crew, step(json!("reopen"))),
            on(job, Office, json!({ "add_visit": {} })),
            on(job, Office, json!({ "drop_visit": { "visit": second_visit } })),
            on(job, Crew, note.clone()),
            after(&note, Author, edit("note", json!({ "note": earlier }), text(), other())),
            after(&note, Author, json!({ "remove": { "evidence": earlier } })),
            on(job, Crew, json!({ "add_checklist": { "visit": job, "form": form() } })),
            on(job, Office, json!({ "drop_checklist": { "checklist": job } })),
            on(job, Crew, json!({ "answer": { "at": { "checklist": job, "item": 0 }, "value": { "text": SECRET } } })),
            on(job, Crew, json!({ "add_part": { "part": { "name": SECRET, "code": SECRET }, "quantity": 1 } })),
            on(job, Crew, json!({ "clock": { "activity": "work" } })),
            on(job, Crew, time.clone()),
            after(&time, Crew, edit("time", json!({ "block": earlier }), span(1), span(2))),
            after(&time, Crew, json!({ "remove": { "evidence": earlier } })),
            on(job, Crew, photo.clone()),
            after(&photo, Author, edit("caption", json!({ "photo": earlier }), text(), other())),
            after(&photo, Crew, json!({ "photo_stored": images })),
            on(job, Crew, json!({ "sign": { "signer": "customer", "name": SECRET, "strokes": [[[1, 1]]], "covers": [], "setting": setting } })),
            on(job, Office, json!({ "accept_evidence": { "stamps": [stamp] } })),
            on(job, Office, json!({ "resolve": { "rejected": earlier, "completion": { "visit": job, "engineer": engineer } } })),
            new(Office, record(json!("customer"))),
            new(Office, record(json!("part"))),
            new(Anyone, record(json!({ "site": {} }))),
            new(Office, record(json!({ "site": { "customer": earlier } }))),
            new(Office, record(template())),
            new(Office, record(json!({ "service": self.plan(0) }))),
            on(site, Crew, edit("property", json!({ "property": "name" }), text(), other())),
            on(site, Office, edit("customer", json!({}), Value::Null, json!(earlier))),
            on(site, Crew, json!({ "add_asset": { "asset": earlier, "properties": { "name": SECRET } } })),
            on(site, Office, json!({ "archive": { "is_archived": true } })),
            on(list, Office, edit("property", json!({ "property": "name" }), text(), other())),
            on(list, Office, edit("items", json!({}), form()["items"].take(), json!([{ "label": SECRET }]))),
            on(service, Office, edit("service", json!({}), self.plan(0), self.plan(1))),
            on(Uuid::from_u128(1), Office, edit("property", json!({ "property": "name" }), json!(""), text())),
            on(engineer.0, Crew, edit("property", json!({ "property": "registration" }), json!(""), text())),
        ]
    }

    fn creation(&self, place: Value) -> Value {
        json!({ "create": {
            "details": { "title": SECRET, "customer": SECRET, "description": SECRET },
            "extras": [[SECRET, SECRET]],
            "engineer": self.engineer, "place": place, "checklist": form(),
        } })
    }

    fn plan(&self, lead_days: u32) -> Value {
        let place = json!({ "site": self.site });
        json!({ "place": place, "first": schedule(), "every": { "months": 1 }, "lead_days": lead_days })
    }
}

/// Too far off for a service to raise a job meanwhile.
fn schedule() -> Value {
    json!({ "start_ms": 2 * START_MS, "minutes": 60 })
}

fn form() -> Value {
    json!({ "name": SECRET, "items": [{ "label": SECRET, "kind": "text" }] })
}

fn template() -> Value {
    json!({ "template": { "items": form()["items"] } })
}

fn record(kind: Value) -> Value {
    json!({ "create_record": { "record": kind, "properties": { "name": SECRET } } })
}
