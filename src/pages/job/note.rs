//! Writing, editing and deleting notes.

use super::Shown;
use crate::{
    components::{Confirm, DraftField, FormError, Kind, on_submit},
    state::Draft,
};
use jobsheet_client::ActError;
use jobsheet_domain::{Action, Edit, EvidenceId, Rejection, Swap};
use leptos::prelude::*;

pub const LABEL: &str = "Note";
const NEW_TEXT: &str = "New text";
/// The note as it was when the edit began.
const REPLACED: &str = "replaced";

pub fn draft(job: Shown) -> Draft {
    job.draft("note")
}

#[component]
pub fn NewNote(job: Shown) -> impl IntoView {
    let draft = draft(job);
    let add = on_submit(move || {
        let text = untrack(|| draft.text(LABEL)).trim().to_owned();
        draft.submit(
            job.session.act(job.id, vec![Action::AddNote { text }]),
            drop,
        );
    });
    view! {
        <form class="stack" on:submit=add>
            <DraftField draft label=LABEL kind=Kind::Lines placeholder="What did you find or do?" />
            <Readers job />
            <FormError error=draft.error />
            <div class="buttons">
                <button class="button">"Add note"</button>
            </div>
        </form>
    }
}

/// Who will read a note that the user writes.
#[component]
pub fn Readers(job: Shown) -> impl IntoView {
    let text = match job.session.peek(|state| state.me().role.is_office()) {
        true => "Notes from the office stay off the customer’s report.",
        false => "This goes on the customer’s report.",
    };
    view! { <p class="muted">{text}</p> }
}

/// A note of the user's own, which they may change.
#[component]
pub fn OwnNote(job: Shown, note: EvidenceId, text: Memo<String>) -> impl IntoView {
    let draft = Draft::new(job.session, format!("note-edit/{note}"));
    let is_editing = Memo::new(move |_| draft.typed(NEW_TEXT).is_some());
    let begin = move |_| {
        draft.set(REPLACED, text.get_untracked());
        draft.set(NEW_TEXT, text.get_untracked());
    };
    let save = move || {
        let (from, to) = untrack(|| (draft.text(REPLACED), draft.text(NEW_TEXT).trim().to_owned()));
        let edit = Action::Edit(Edit::Note {
            note,
            swap: Swap { from, to },
        });
        let save = async move {
            let saved = job.session.act(job.id, vec![edit]).await;
            // The error shows the other text. Saving again then chooses this one.
            if let (Err(ActError::Refused(Rejection::Clash { .. })), Some(theirs)) =
                (&saved, text.try_get_untracked())
            {
                draft.set(REPLACED, theirs);
            }
            saved
        };
        draft.submit(save, drop);
    };
    move || match is_editing.get() {
        true => view! {
            <form class="stack" on:submit=on_submit(save)>
                <DraftField draft label=NEW_TEXT kind=Kind::Lines />
                <FormError error=draft.error />
                <div class="buttons">
                    <button class="button primary">"Save"</button>
                    <button class="button" type="button" on:click=move |_| draft.discard()>
                        "Cancel"
                    </button>
                </div>
            </form>
        }
        .into_any(),
        false => view! {
            <p class="prose" dir="auto">
                {text}
            </p>
            <div class="buttons quiet">
                <button class="button" on:click=begin>
                    "Edit"
                    <span class="unseen">" note"</span>
                </button>
                <Confirm
                    label="Delete"
                    question="Delete this note?"
                    answer="Yes, delete it"
                    on_confirm=move || job.session.press(job.id, Action::Remove { evidence: note })
                />
            </div>
        }
        .into_any(),
    }
}
