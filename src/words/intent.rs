//! Intents in plain words.

use super::{
    activity, count, field, part, person, quoted, record, rejection::reason, schedule, signer,
    span, value, visit_status,
};
use jobsheet_client::{Refusal, State};
use jobsheet_domain::{
    Action, Edit, Field, Images, Intent, Item, ItemRef, Place, Properties, Property, Quantity,
    RecordId, Rejection, Service, Status, Step, Swap, Value,
};

/// The page of the job or record that an intent is about.
pub fn address(intent: &Intent) -> String {
    match intent.action.is_for_record() {
        true => format!("/records/{}", intent.unit),
        false => format!("/jobs/{}", intent.unit),
    }
}

/// What an intent does, to follow "Could not".
pub fn deed(intent: &Intent, state: &State) -> String {
    let name = |properties: &Properties| quoted(properties.get(Property::Name));
    match &intent.action {
        Action::Create(_) => "create the job".into(),
        Action::Edit(edit) => {
            format!("change the {} to {}", edited(edit), values(edit, state).1)
        }
        Action::Cancel { .. } => "cancel the job".into(),
        Action::Delete => "delete the job".into(),
        Action::Step { step: taken, .. } => step(*taken),
        Action::AddVisit { engineer, .. } => {
            format!("add a visit by {}", person(*engineer, state))
        }
        Action::DropVisit { .. } => "remove a visit".into(),
        Action::AddNote { text } => format!("add the note {}", quoted(text)),
        Action::Remove { .. } => "delete a note, photo or time".into(),
        Action::AddChecklist { form, .. } => format!("add the checklist {}", quoted(&form.name)),
        Action::DropChecklist { .. } => "remove a checklist".into(),
        Action::Answer { at, value } => answer(intent, *at, value.as_ref(), state),
        Action::AddPart { part: it, quantity } if *quantity < Quantity::ZERO => {
            format!("take back {} × {}", -*quantity, part(it))
        }
        Action::AddPart { part: it, quantity } => format!("add {quantity} × {}", part(it)),
        Action::Clock { activity: None } => "stop the timer".into(),
        Action::Clock { activity: Some(it) } => {
            format!("start the {} timer", activity(*it).to_lowercase())
        }
        Action::AddTime { span: it, .. } => format!("add the time {}", span(*it)),
        Action::AddPhoto(photo) => format!("add {}", photo_named(intent, &photo.images, state)),
        Action::PhotoStored(images) => format!("upload {}", photo_named(intent, images, state)),
        Action::Sign(it) => format!("add the {}’s signature", signer(it.signer).to_lowercase()),
        Action::AcceptEvidence { .. } => "accept the flagged evidence".into(),
        Action::Resolve {
            completion: None, ..
        } => "leave a rejected change as it is".into(),
        Action::Resolve {
            completion: Some(it),
            ..
        } => {
            format!(
                "complete the job after all, for {}",
                person(Some(it.engineer), state)
            )
        }
        Action::CreateRecord { properties, .. } => format!("create {}", name(properties)),
        Action::AddAsset { properties, .. } => format!("add the asset {}", name(properties)),
        Action::Archive { asset, is_archived } => {
            let verb = if *is_archived { "archive" } else { "restore" };
            format!("{verb} {}", asset.map_or("the record", |_| "an asset"))
        }
    }
}

fn step(step: Step) -> String {
    match step {
        Step::StartTravel => "start travel",
        Step::StartWork => "start work",
        Step::Pause => "pause the job",
        Step::Complete => "complete the job",
        Step::Stop(setback) => {
            let outcome = visit_status(Status::Stopped(setback));
            return format!("end the visit as {}", quoted(outcome));
        }
        Step::Reopen => "reopen the job",
    }
    .into()
}

fn answer(intent: &Intent, at: ItemRef, given: Option<&Value>, state: &State) -> String {
    let row = state.job(intent.unit.job());
    let unknown = Item::tick(format!("Item {}", at.item + 1));
    let item = row.and_then(|row| row.job.item(at)).unwrap_or(&unknown);
    let label = quoted(&item.label);
    match given {
        None => format!("clear {label}"),
        Some(Value::Done) => format!("tick {label}"),
        Some(given) => format!("answer {label} with {}", quoted(&value(item, given))),
    }
}

/// By the number that the job's page shows it under, and its caption.
fn photo_named(intent: &Intent, images: &Images, state: &State) -> String {
    let found = state.job(intent.unit.job()).and_then(|row| {
        let mut photos = row.job.photos().map(|(_, photo)| photo).zip(1..);
        photos.find(|(photo, _)| photo.images == *images)
    });
    match found {
        None => "a photo".into(),
        Some((photo, n)) if photo.caption.is_empty() => format!("photo {n}"),
        Some((photo, n)) => format!("photo {n}, {}", quoted(&photo.caption)),
    }
}

/// The action and the reason, as one sentence.
pub fn refusal(refusal: &Refusal, state: &State) -> String {
    let (intent, rejection) = (&refusal.intent, &refusal.rejection);
    let is_completion = matches!(
        intent.action,
        Action::Step {
            step: Step::Complete,
            ..
        }
    );
    let outcome = match rejection {
        Rejection::Reassigned { .. } if is_completion => ", so it stayed open",
        _ => "",
    };
    format!(
        "Could not {}: {}{outcome}.",
        deed(intent, state),
        reason(rejection, state)
    )
}

/// Everything that the user typed for an intent, in full.
pub fn own_words(intent: &Intent) -> Option<String> {
    let text = match &intent.action {
        Action::Create(job) => {
            let items = job.checklist.iter().flat_map(|form| &form.items);
            let details = Field::ALL.map(|field| job.details.get(field)).into_iter();
            lines(&mut details.chain(items.map(|item| item.label.as_str())))
        }
        Action::Edit(edit) => texts(edit)?.to,
        Action::Cancel { reason: text }
        | Action::AddNote { text }
        | Action::Answer {
            value: Some(Value::Text(text)),
            ..
        } => text.clone(),
        Action::AddPhoto(photo) => photo.caption.clone(),
        Action::CreateRecord { properties, .. } | Action::AddAsset { properties, .. } => {
            lines(&mut properties.iter().map(|(_, text)| text))
        }
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}

/// Both sides of an edit of something typed, in full.
pub fn texts(edit: &Edit) -> Option<Swap<String>> {
    let labels = |items: &[Item]| lines(&mut items.iter().map(|item| item.label.as_str()));
    match edit {
        Edit::Property {
            property: Property::Logo,
            ..
        } => None,
        Edit::Detail { swap, .. }
        | Edit::Note { swap, .. }
        | Edit::Caption { swap, .. }
        | Edit::Property { swap, .. } => Some(swap.clone()),
        Edit::Items { swap } => Some(Swap {
            from: labels(&swap.from),
            to: labels(&swap.to),
        }),
        _ => None,
    }
}

fn lines(texts: &mut dyn Iterator<Item = &str>) -> String {
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join("\n")
}

pub(super) fn edited(edit: &Edit) -> String {
    match edit {
        Edit::Detail { field: name, .. } => field(*name),
        Edit::Property { property, .. } => record::property(*property),
        Edit::Place { .. } => "site and asset",
        Edit::Urgent { .. } => "priority",
        Edit::Assign { .. } => "engineer",
        Edit::Reschedule { .. } => "time",
        Edit::Note { .. } => "note",
        Edit::Caption { .. } => "caption",
        Edit::Time { .. } => "recorded time",
        Edit::Customer { .. } => "customer",
        Edit::Items { .. } => "checklist",
        Edit::Service { .. } => "service",
    }
    .to_lowercase()
}

/// An edit's old value and its new one.
pub(super) fn values(edit: &Edit, state: &State) -> (String, String) {
    fn both<T>(swap: &Swap<T>, word: impl Fn(&T) -> String) -> (String, String) {
        (word(&swap.from), word(&swap.to))
    }
    match edit {
        Edit::Property {
            property: Property::Logo,
            swap,
            ..
        } => both(swap, |logo| match logo.is_empty() {
            true => "nothing".into(),
            false => "another image".into(),
        }),
        Edit::Detail { swap, .. }
        | Edit::Note { swap, .. }
        | Edit::Caption { swap, .. }
        | Edit::Property { swap, .. } => both(swap, |text| quoted(text)),
        Edit::Place { swap } => both(swap, |it| place(*it, state)),
        Edit::Urgent { swap } => both(swap, |it| if *it { "urgent" } else { "normal" }.into()),
        Edit::Assign { swap, .. } => both(swap, |it| person(*it, state)),
        Edit::Reschedule { swap, .. } => both(swap, |it| schedule(*it)),
        Edit::Time { swap, .. } => both(swap, |it| span(*it)),
        Edit::Customer { swap } => both(swap, |it| record_named(*it, state)),
        Edit::Items { swap } => both(swap, |it| format!("one of {}", count(it.len(), "item"))),
        Edit::Service { swap } => both(swap, |it| service(it, state)),
    }
}

/// Everything about a recurring service but its title.
fn service(service: &Service, state: &State) -> String {
    format!(
        "{}, {} from {}, for {}, with {} as its checklist, raised {} ahead",
        place(service.place, state),
        record::interval(service.every),
        schedule(Some(service.first)),
        person(service.engineer, state),
        record_named(service.template, state),
        count(service.lead_days as usize, "day"),
    )
}

pub fn place(place: Option<Place>, state: &State) -> String {
    let site = record_named(place.map(|place| place.site), state);
    let asset = place.and_then(|place| state.record(place.site)?.asset(place.asset?));
    match asset {
        Some(asset) => format!("{} at {site}", quoted(asset.properties.get(Property::Name))),
        None => site,
    }
}

fn record_named(id: Option<RecordId>, state: &State) -> String {
    match id.map(|id| state.record(id)) {
        None => "nothing".into(),
        Some(None) => "another".into(),
        Some(Some(record)) => quoted(record.name()),
    }
}
