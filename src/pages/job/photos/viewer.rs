//! One photo at full size, with its caption.

use super::{Shot, Shots, picture};
use crate::{
    components::{Confirm, Each, FormError, Icon, SelfSaving, SyncBadge, TextField, flag_line},
    pages::job::Shown,
    state::Draft,
    words,
};
use icondata_lu as lu;
use jobsheet_domain::{Action, Edit, EvidenceId, Swap};
use leptos::{html::Dialog, prelude::*};

const CAPTION: &str = "Caption";

#[component]
pub(super) fn Viewer(
    job: Shown,
    shots: Shots,
    viewed: RwSignal<Option<EvidenceId>>,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    Effect::new(move || drop(dialog.get().map(|dialog| dialog.show_modal())));
    let button = move |icon, label: &'static str, press: Callback<()>| {
        view! {
            <button class="icon-button framed" on:click=move |_| press.run(())>
                <Icon icon />
                <span class="unseen">{label}</span>
            </button>
        }
    };
    let turn = move |by: isize| {
        Callback::new(move |()| {
            let all = shots.0.get_untracked();
            let at = all
                .iter()
                .position(|it| Some(it.id) == viewed.get_untracked());
            let next = at.map(|at| (at as isize + by).rem_euclid(all.len() as isize));
            viewed.set(next.map(|at| all[at as usize].id));
        })
    };
    // Closing it, unlike removing it, gives the focus back to the thumbnail.
    let close = Callback::new(move |()| dialog.get_untracked().iter().for_each(|it| it.close()));
    let shown = move || {
        let all = shots.0.get().into_iter();
        Vec::from_iter(all.filter(|shot| Some(shot.id) == viewed.get()))
    };
    view! {
        <dialog
            class="viewer"
            aria-label="Photo"
            node_ref=dialog
            on:close=move |_| viewed.set(None)
        >
            <div class="buttons">
                {button(lu::LuChevronLeft, "Previous photo", turn(-1))}
                {button(lu::LuChevronRight, "Next photo", turn(1))}
                {button(lu::LuX, "Close photo", close)}
            </div>
            <Each of=shown key=|shot| shot.id let:first>
                <Viewed job shot=shots.follow(first) />
            </Each>
        </dialog>
    }
    .into_any()
}

#[component]
fn Viewed(job: Shown, shot: Memo<Shot>) -> impl IntoView {
    let Shot { id, stamp, .. } = shot.get_untracked();
    let (by, is_own) = job.session.peek(|state| {
        let by = words::person(Some(stamp.by), state);
        (by, state.me().id == stamp.by)
    });
    view! {
        {picture(job, shot, true)}
        <strong dir="auto">{move || shot.read().label.clone()}</strong>
        <p class="muted summary">
            {format!("{by} · {}", words::moment(stamp.done_ms))}
            {move || view! { <SyncBadge badge=shot.read().badge /> }}
        </p>
        {move || shot.read().stamp.flag.map(flag_line)}
        {is_own.then(|| view! { <Controls job id shot /> })}
    }
    .into_any()
}

#[component]
fn Controls(job: Shown, id: EvidenceId, shot: Memo<Shot>) -> impl IntoView {
    let draft = Draft::new(job.session, format!("caption/{id}"));
    let stored = move || shot.read().caption.clone();
    let value = Signal::derive(move || draft.typed(CAPTION).unwrap_or_else(stored));
    let submit = move |action| draft.submit(job.session.act(job.id, vec![action]), drop);
    let save = move || {
        let (from, to) = untrack(|| (stored(), value.get().trim().to_owned()));
        match from == to {
            true => draft.discard(),
            false => submit(Action::Edit(Edit::Caption {
                photo: id,
                swap: Swap { from, to },
            })),
        }
    };
    view! {
        <SelfSaving save>
            <TextField label=CAPTION value on_input=move |text| draft.set(CAPTION, text) />
            <button class="button">"Save caption"</button>
        </SelfSaving>
        <FormError error=draft.error />
        <div class="buttons quiet">
            <Confirm
                label="Delete photo"
                question="Delete this photo?"
                answer="Yes, delete it"
                on_confirm=move || submit(Action::Remove { evidence: id })
            />
        </div>
    }
    .into_any()
}
