//! Shorthand for what people do.

use crate::scene::*;

pub fn create(adjust: impl FnOnce(&mut NewJob)) -> Action {
    let mut new = NewJob {
        engineer: Some(ENGINEER),
        schedule: Some(MORNING),
        checklist: Some(form(["Isolate", "Test"].map(Item::tick))),
        ..NewJob::default()
    };
    new.details.title = "Service".into();
    adjust(&mut new);
    Action::Create(Box::new(new))
}

pub fn swap(from: &str, to: &str) -> Swap<String> {
    let (from, to) = (from.into(), to.into());
    Swap { from, to }
}

pub fn edit(field: Field, from: &str, to: &str) -> Action {
    let swap = swap(from, to);
    Action::Edit(Edit::Detail { field, swap })
}

pub fn assign(from: Option<UserId>, to: Option<UserId>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Assign { visit: VISIT, swap })
}

pub fn reschedule(from: Option<Schedule>, to: Option<Schedule>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Reschedule { visit: VISIT, swap })
}

pub fn cancel(reason: &str) -> Action {
    let reason = reason.into();
    Action::Cancel { reason }
}

pub fn step(step: Step) -> Action {
    Action::Step { visit: VISIT, step }
}

pub fn note(text: &str) -> Action {
    Action::AddNote { text: text.into() }
}

pub fn edit_note(note: EvidenceId, from: &str, to: &str) -> Action {
    let swap = swap(from, to);
    Action::Edit(Edit::Note { note, swap })
}

pub fn remove(evidence: EvidenceId) -> Action {
    Action::Remove { evidence }
}

pub fn add_visit(engineer: Option<UserId>) -> Action {
    let schedule = None;
    Action::AddVisit { engineer, schedule }
}

pub fn place(from: Option<Place>, to: Option<Place>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Place { swap })
}

pub fn form(items: impl Into<Vec<Item>>) -> Form {
    Form {
        items: items.into(),
        ..Form::default()
    }
}

pub fn required(label: &str, kind: ItemKind) -> Item {
    Item {
        label: label.into(),
        kind,
        is_required: true,
    }
}

/// An empty end is an open one.
pub fn scale(min: &str, max: &str) -> Scale {
    let (unit, min, max) = ("bar".into(), min.parse().ok(), max.parse().ok());
    Scale { unit, min, max }
}

pub fn gauge(min: &str, max: &str) -> Item {
    required("Pressure", ItemKind::Number(scale(min, max).into()))
}

pub fn add_checklist(form: Form) -> Action {
    let form = form.into();
    Action::AddChecklist { visit: VISIT, form }
}

pub fn answer_in(checklist: ChecklistId, item: u16, value: impl Into<Option<Value>>) -> Action {
    let (at, value) = (ItemRef { checklist, item }, value.into());
    Action::Answer { at, value }
}

pub fn answer(item: u16, value: impl Into<Option<Value>>) -> Action {
    answer_in(LIST, item, value)
}

pub fn tick(item: u16, done: bool) -> Action {
    answer(item, done.then_some(Value::Done))
}

pub fn reading(typed: &str) -> Value {
    Value::Number(typed.parse().unwrap())
}

pub fn part(name: &str, quantity: &str) -> Action {
    let (part, quantity) = (Part::named(name), quantity.parse().unwrap());
    Action::AddPart { part, quantity }
}

pub fn clock(activity: Option<Activity>) -> Action {
    Action::Clock { activity }
}

pub fn span(start_ms: i64, end_ms: impl Into<Option<i64>>) -> Span {
    let end_ms = end_ms.into();
    Span { start_ms, end_ms }
}

pub fn add_time(span: Span) -> Action {
    let activity = Activity::Work;
    Action::AddTime { activity, span }
}

pub fn correct(block: EvidenceId, from: Span, to: Span) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Time { block, swap })
}

pub fn images(name: &str) -> Images {
    Images {
        full: Digest::of(name.as_bytes()),
        thumbnail: Digest::of(format!("Small {name}").as_bytes()),
    }
}

/// `item` is one of [`LIST`]'s.
pub fn photo(caption: &str, item: Option<u16>) -> Action {
    let checklist = LIST;
    Action::AddPhoto(Box::new(Photo {
        images: images(caption),
        width: 4,
        height: 3,
        caption: caption.into(),
        item: item.map(|item| ItemRef { checklist, item }),
    }))
}

pub fn caption(photo: EvidenceId, from: &str, to: &str) -> Action {
    let swap = swap(from, to);
    Action::Edit(Edit::Caption { photo, swap })
}

pub fn sign(adjust: impl FnOnce(&mut Signature)) -> Action {
    let mut signature = Signature {
        signer: Signer::Customer,
        name: "A. Customer".into(),
        strokes: vec![vec![(1, 2), (3, 4)]],
        covers: Vec::new(),
        setting: Setting::default(),
    };
    adjust(&mut signature);
    Action::Sign(signature.into())
}

pub fn clash(retry: Action) -> Rejection {
    let Action::Edit(retry) = retry else {
        panic!("only edits clash")
    };
    let retry = retry.into();
    Rejection::Clash { retry }
}
