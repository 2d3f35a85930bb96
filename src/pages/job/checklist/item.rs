//! One item of a checklist: its control, and a line that says how it stands.

use super::typed::{self, Typed};
use crate::{
    components::{Choices, FilePicker, Icon, SyncBadge, defect_line, flag_line},
    pages::job::Shown,
    state::Draft,
    words,
};
use icondata_lu as lu;
use jobsheet_client::{Badge, State};
use jobsheet_domain::{Action, Flag, Item, ItemKind, ItemRef, Job, Value, Verdict};
use leptos::prelude::*;

const VERDICTS: [Verdict; 3] = [Verdict::Pass, Verdict::Fail, Verdict::NotApplicable];

/// One item of the job on the page.
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub job: Shown,
    pub at: ItemRef,
    pub item: StoredValue<Item>,
    pub value: Memo<Option<Value>>,
}

/// What is said under a control.
#[derive(Clone, Default, PartialEq)]
struct Standing {
    hint: String,
    defect: Option<String>,
    flag: Option<Flag>,
    badge: Option<Badge>,
    /// Colleagues' answers, other than the one that stands.
    others: Vec<(String, Option<Flag>)>,
}

#[component]
pub fn Line(job: Shown, at: ItemRef, item: Item) -> impl IntoView {
    let question = Question {
        job,
        at,
        item: StoredValue::new(item.clone()),
        value: job.select(move |row, _| row.job.checklist(at.checklist)?.value(at.item).cloned()),
    };
    let standing = job.select(move |row, state| question.standing(&row.job, state));
    let draft = Draft::new(job.session, typed::form(job.id, at));
    let is_typed = Memo::new(move |_| draft.typed(typed::ANSWER).is_some());
    let said = move || {
        let mut standing = standing.get();
        // The badge is about the stored answer, which is not the one in the box.
        standing.badge.take_if(|_| is_typed.get());
        standing.draw()
    };
    let control = match &item.kind {
        ItemKind::Tick => return tick(question, said.into_any()),
        ItemKind::Verdict => choices(question, VERDICTS.map(Value::Verdict).into()),
        ItemKind::Choice(texts) => {
            choices(question, texts.iter().cloned().map(Value::Text).collect())
        }
        ItemKind::Text | ItemKind::Number(_) => view! { <Typed question /> }.into_any(),
        ItemKind::Photo => {
            let on_pick =
                Callback::new(move |files| job.session.add_photos(job.id, Some(at), files));
            let label = format!("Photograph: {}", item.label);
            view! { <FilePicker label is_multiple=true on_pick /> }.into_any()
        }
    };
    view! {
        <li class="question" class:has-defect=move || standing.read().defect.is_some()>
            {control}
            {said}
        </li>
    }
    .into_any()
}

impl Question {
    pub fn answer(self, value: Option<Value>) -> Vec<Action> {
        vec![Action::Answer { at: self.at, value }]
    }

    fn standing(self, job: &Job, state: &State) -> Standing {
        let (at, item) = (self.at, self.item.read_value());
        let Some(list) = job.checklist(at.checklist) else {
            return Standing::default();
        };
        let (answer, is_answered) = (list.answer(at.item), job.is_answered(at));
        let photos = job.photos().filter(|(_, photo)| photo.item == Some(at));
        let photos = Vec::from_iter(photos.map(|(_, photo)| &photo.images));
        let badge = state.badge_where(job.id, |intent| match &intent.action {
            Action::Answer { at: answered, .. } => *answered == at,
            Action::PhotoStored(images) => photos.contains(&images),
            _ => false,
        });
        let hints = [
            (item.is_required && !is_answered).then(|| "Required".into()),
            words::range(&item),
            Some(photos.len())
                .filter(|n| *n > 0)
                .map(|n| words::count(n, "photo")),
        ];
        let others = list.answers_to(at.item).filter(|it| Some(*it) != answer);
        let others = others.filter_map(|other| {
            let (by, value) = (Some(other.stamp.by), other.value.as_ref()?);
            let (by, value) = (words::person(by, state), words::value(&item, value));
            Some((format!("{by} found: {value}"), other.stamp.flag))
        });
        Standing {
            hint: Vec::from_iter(hints.into_iter().flatten()).join(" · "),
            defect: list.value(at.item).and_then(|it| words::defect(&item, it)),
            flag: answer.and_then(|answer| answer.stamp.flag),
            badge: (badge != Badge::Synced || is_answered).then_some(badge),
            others: others.collect(),
        }
    }
}

impl Standing {
    fn draw(self) -> AnyView {
        let other = |(text, flag): (String, Option<Flag>)| {
            view! { <span class="other">{text} {flag.map(flag_line)}</span> }
        };
        view! {
            <span class="standing">
                {self.defect.map_or_else(|| self.hint.into_any(), defect_line)}
                {self.badge.map(|badge| view! { <SyncBadge badge /> })} {self.flag.map(flag_line)}
                {self.others.into_iter().map(other).collect_view()}
            </span>
        }
        .into_any()
    }
}

fn tick(question: Question, said: AnyView) -> AnyView {
    let Question { job, value, .. } = question;
    let is_done = move || value.read().is_some();
    let toggle = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let done = input.checked();
        let stored = job
            .session
            .act(job.id, question.answer(done.then_some(Value::Done)));
        job.session
            .or_alert(async move { stored.await.inspect_err(|_| input.set_checked(!done)) });
    };
    // The tick is drawn from the class, not from the input, so it shows only once it is stored.
    view! {
        <li class:done=is_done>
            <label class="tick">
                <input type="checkbox" prop:checked=is_done on:change=toggle />
                <Icon icon=lu::LuCheck />
                <span class="line-body">
                    <span dir="auto">{question.item.get_value().label}</span>
                    {said}
                </span>
            </label>
        </li>
    }
    .into_any()
}

/// Pressing the chosen one again clears it.
fn choices(question: Question, values: Vec<Value>) -> AnyView {
    let Question { job, value, .. } = question;
    let item = question.item.get_value();
    let options = Vec::from_iter(values.iter().map(|value| words::value(&item, value)));
    let values = StoredValue::new(values);
    let chosen = Signal::derive(move || {
        let value = value.get()?;
        values.read_value().iter().position(|it| *it == value)
    });
    let on_pick = Callback::new(move |at: usize| {
        let picked = values.read_value().get(at).cloned();
        let answer = question.answer(picked.filter(|_| chosen.get_untracked() != Some(at)));
        job.session.or_alert(job.session.act(job.id, answer));
    });
    view! {
        <span class="label" dir="auto">
            {item.label.clone()}
        </span>
        <Choices label=item.label options chosen on_pick />
    }
    .into_any()
}
