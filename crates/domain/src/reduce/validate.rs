//! The checks that need no job or record: limits on what an intent carries.

use super::{Actor, Checked};
use crate::{
    Action, Edit, Field, Form, Intent, Item, ItemKind, Kind, NewJob, NewRecord, Properties,
    Property, Quantity, Rejection, Schedule, Service, Setting, Signature, Span, Subject, UserId,
    Value, limits,
};

pub(super) fn intent(intent: &Intent, actor: Actor) -> Checked {
    in_range(
        Subject::DeviceClock,
        limits::DONE_MS.contains(&intent.done_ms),
    )?;
    match &intent.action {
        Action::Create(new) => new_job(new, actor),
        Action::Edit(Edit::Detail { field, swap }) => detail(*field, &swap.to),
        Action::Edit(Edit::Assign { swap, .. }) => engineer(swap.to, actor),
        Action::Edit(Edit::Reschedule { swap, .. }) => schedule(swap.to),
        Action::Edit(Edit::Note { swap, .. }) => note(&swap.to),
        Action::Edit(Edit::Caption { swap, .. }) => caption(&swap.to),
        Action::Edit(Edit::Time { swap, .. }) => span(swap.to, swap.from.end_ms.is_none()),
        Action::Edit(Edit::Items { swap }) => items(&swap.to),
        Action::AddNote { text } => note(text),
        Action::Cancel { reason } => optional(Subject::CancelReason, reason, limits::LINE_CHARS),
        Action::AddVisit {
            engineer: id,
            schedule: time,
        } => engineer(*id, actor).and(schedule(*time)),
        Action::AddChecklist { form: added, .. } => form(added),
        Action::Answer { at, value } => {
            let is_possible = usize::from(at.item) < limits::CHECKLIST_ITEMS;
            is_possible.then_some(()).ok_or(Rejection::Gone)?;
            value.as_ref().map_or(Ok(()), answer)
        }
        Action::AddPart { part, quantity } => {
            required(Subject::PartName, &part.name, limits::LINE_CHARS)?;
            optional(Subject::PartCode, &part.code, limits::CODE_CHARS)?;
            let is_some = *quantity != Quantity::ZERO && quantity.is_within(limits::PART_UNITS);
            in_range(Subject::Quantity, is_some)
        }
        Action::AddTime { span: added, .. } => span(*added, false),
        Action::AddPhoto(photo) => caption(&photo.caption),
        Action::Sign(signed) => signature(signed),
        Action::CreateRecord {
            record: NewRecord::Template { items: new },
            ..
        } => items(new),
        Action::CreateRecord {
            record: NewRecord::Service(new),
            ..
        } => service(new, None, actor),
        Action::Edit(Edit::Service { swap }) => service(&swap.to, swap.from.engineer, actor),
        Action::AcceptEvidence { stamps } => {
            some(Subject::Timeline, stamps.len(), limits::ACCEPTED_STAMPS)
        }
        Action::Edit(
            Edit::Place { .. }
            | Edit::Urgent { .. }
            | Edit::Property { .. }
            | Edit::Customer { .. },
        )
        | Action::Delete
        | Action::Step { .. }
        | Action::DropVisit { .. }
        | Action::Remove { .. }
        | Action::DropChecklist { .. }
        | Action::Clock { .. }
        | Action::PhotoStored(_)
        | Action::Resolve { .. }
        | Action::CreateRecord { .. }
        | Action::AddAsset { .. }
        | Action::Archive { .. } => Ok(()),
    }
}

pub(super) fn properties(kind: Kind, properties: &Properties) -> Checked {
    let given = properties.iter().map(|(given, _)| given);
    let mut all = kind.properties().iter().copied().chain(given);
    all.try_for_each(|one| property(kind, one, properties.get(one)))
}

pub(super) fn property(kind: Kind, property: Property, text: &str) -> Checked {
    if !kind.properties().contains(&property) {
        return Err(Rejection::Malformed);
    }
    let subject = Subject::Property(property);
    in_range(subject, property.is_well_formed(text))?;
    match kind.requires(property) {
        true => required(subject, text, property.max_chars()),
        false => optional(subject, text, property.max_chars()),
    }
}

fn new_job(new: &NewJob, actor: Actor) -> Checked {
    for field in Field::ALL {
        detail(field, new.details.get(field))?;
    }
    extras(&new.extras)?;
    new.checklist.as_ref().map_or(Ok(()), form)?;
    engineer(new.engineer, actor)?;
    schedule(new.schedule)
}

/// An engineer who has since been disabled does not stand in the way of other changes.
fn service(service: &Service, kept: Option<UserId>, actor: Actor) -> Checked {
    let subject = Subject::Site;
    service.place.ok_or(Rejection::Required { subject })?;
    engineer(service.engineer.filter(|id| Some(*id) != kept), actor)?;
    schedule(Some(service.first))?;
    let count = service.every.count();
    in_range(Subject::Interval, limits::SERVICE_INTERVAL.contains(&count))?;
    in_range(
        Subject::LeadDays,
        service.lead_days <= limits::SERVICE_LEAD_DAYS,
    )
}

fn extras(extras: &[(String, String)]) -> Checked {
    let (subject, max, max_chars) = (Subject::Extras, limits::EXTRAS, limits::EXTRAS_CHARS);
    let texts = extras.iter().flat_map(|(name, value)| [name, value]);
    if extras.len() > max {
        return Err(Rejection::TooMany { subject, max });
    }
    if texts.map(|text| text.chars().count()).sum::<usize>() > max_chars {
        return Err(Rejection::TooLong { subject, max_chars });
    }
    Ok(())
}

fn form(form: &Form) -> Checked {
    optional(Subject::ChecklistName, &form.name, limits::TITLE_CHARS)?;
    items(&form.items)
}

fn items(items: &[Item]) -> Checked {
    some(Subject::ChecklistItem, items.len(), limits::CHECKLIST_ITEMS)?;
    let mut chars = 0;
    let mut line = |subject, text: &str| {
        chars += text.chars().count();
        required(subject, text, limits::LINE_CHARS)
    };
    for item in items {
        line(Subject::ChecklistItem, &item.label)?;
        match &item.kind {
            ItemKind::Choice(choices) => {
                some(Subject::Choice, choices.len(), limits::ITEM_CHOICES)?;
                choices
                    .iter()
                    .try_for_each(|it| line(Subject::Choice, it))?;
            }
            ItemKind::Number(scale) => {
                optional(Subject::Unit, &scale.unit, limits::CODE_CHARS)?;
                let mut ends = scale.min.into_iter().chain(scale.max);
                let is_ordered = scale.min.zip(scale.max).is_none_or(|(min, max)| min <= max);
                let is_sane = ends.all(|end| end.is_within(limits::READING_UNITS));
                in_range(Subject::Range, is_ordered && is_sane)?;
            }
            ItemKind::Tick | ItemKind::Verdict | ItemKind::Text | ItemKind::Photo => {}
        }
    }
    let (subject, max_chars) = (Subject::ChecklistText, limits::CHECKLIST_CHARS);
    let fits = chars <= max_chars;
    fits.then_some(())
        .ok_or(Rejection::TooLong { subject, max_chars })
}

fn answer(value: &Value) -> Checked {
    match value {
        Value::Text(text) => required(Subject::Answer, text, limits::ANSWER_CHARS),
        Value::Number(number) => in_range(Subject::Answer, number.is_within(limits::READING_UNITS)),
        Value::Done | Value::Verdict(_) => Ok(()),
    }
}

fn span(Span { start_ms, end_ms }: Span, may_run: bool) -> Checked {
    let is_time = |ms| limits::DONE_MS.contains(&ms);
    let is_end = |end_ms| is_time(end_ms) && (0..=limits::BLOCK_MS).contains(&(end_ms - start_ms));
    let holds = is_time(start_ms) && end_ms.map_or(may_run, is_end);
    in_range(Subject::TimeBlock, holds)
}

fn signature(signature: &Signature) -> Checked {
    required(Subject::SignerName, &signature.name, limits::TITLE_CHARS)?;
    let Setting { site, asset, .. } = &signature.setting;
    for (kind, shown) in [(Kind::Site, site), (Kind::Asset, asset)] {
        (shown.iter()).try_for_each(|(one, text)| property(kind, one, text))?;
    }
    let strokes = &signature.strokes;
    let points = strokes.iter().map(Vec::len).sum();
    some(Subject::Signature, points, limits::SIGNATURE_POINTS)?;
    let is_on_pad = |&(x, y): &(u16, u16)| x <= Signature::WIDTH && y <= Signature::HEIGHT;
    let is_drawn = |stroke: &Vec<_>| !stroke.is_empty() && stroke.iter().all(is_on_pad);
    let holds = strokes.iter().all(is_drawn) && signature.covers.len() <= limits::SIGNED_LINES;
    in_range(Subject::Signature, holds)
}

fn note(text: &str) -> Checked {
    required(Subject::Note, text, limits::PROSE_CHARS)
}

fn caption(text: &str) -> Checked {
    optional(Subject::Caption, text, limits::LINE_CHARS)
}

/// At least one, and at most `max`.
fn some(subject: Subject, count: usize, max: usize) -> Checked {
    match count {
        0 => Err(Rejection::Required { subject }),
        _ if count > max => Err(Rejection::TooMany { subject, max }),
        _ => Ok(()),
    }
}

fn detail(field: Field, text: &str) -> Checked {
    let check = if field == Field::Title {
        required
    } else {
        optional
    };
    check(Subject::Detail(field), text, field.max_chars())
}

/// A job that someone raised for themselves still counts if they are disabled before it arrives.
fn engineer(engineer: Option<UserId>, actor: Actor) -> Checked {
    let is_available = |id| {
        let person = actor.people.get(id);
        person.is_some_and(|person| !person.is_disabled || id == actor.user)
    };
    let is_valid = engineer.is_none_or(is_available);
    is_valid.then_some(()).ok_or(Rejection::UnknownEngineer)
}

fn schedule(schedule: Option<Schedule>) -> Checked {
    let Some(Schedule { start_ms, minutes }) = schedule else {
        return Ok(());
    };
    in_range(Subject::Start, limits::VISIT_START_MS.contains(&start_ms))?;
    in_range(Subject::Duration, limits::VISIT_MINUTES.contains(&minutes))
}

fn in_range(subject: Subject, holds: bool) -> Checked {
    holds.then_some(()).ok_or(Rejection::OutOfRange { subject })
}

fn required(subject: Subject, text: &str, max_chars: usize) -> Checked {
    if text.trim().is_empty() {
        return Err(Rejection::Required { subject });
    }
    optional(subject, text, max_chars)
}

fn optional(subject: Subject, text: &str, max_chars: usize) -> Checked {
    if text.len() > max_chars && text.chars().nth(max_chars).is_some() {
        return Err(Rejection::TooLong { subject, max_chars });
    }
    Ok(())
}
