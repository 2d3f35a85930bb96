//! The form that moves one visit, or an engineer's whole day.

use super::{Desk, hold::refocus};
use crate::{
    components::{FormError, Kind, Picker, TextField, on_submit},
    pages::job_form::{DURATION, engineer_options, typed_schedule},
    state::{
        Draft,
        changes::{ENGINEER, START},
    },
    words,
};
use jobsheet_browser::time;
use jobsheet_client::board::{Card, Slot};
use jobsheet_domain::{Schedule, UserId};
use leptos::{html, prelude::*};

#[derive(Clone)]
pub enum Asking {
    /// As the user saw it, so that a change made meanwhile is a clash.
    Visit(Card),
    Day(UserId),
}

#[component]
pub(super) fn Dialog(desk: Desk, asking: Asking) -> impl IntoView {
    let session = desk.session;
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || drop(dialog.get().map(|dialog| dialog.show_modal())));
    let close = move || dialog.get_untracked().iter().for_each(|it| it.close());
    let (title, card) = match &asking {
        Asking::Visit(card) => (card.row.job.details.title.clone(), Some(card)),
        Asking::Day(from) => (session.peek(|state| words::day_of(*from, state)), None),
    };
    let (visit, old) = (
        card.map(|it| it.visit.id),
        card.and_then(|it| it.visit.schedule),
    );
    let engineer = RwSignal::new(card.and_then(|card| card.visit.engineer));
    let start = RwSignal::new(
        old.map(|it| time::to_input(it.start_ms))
            .unwrap_or_default(),
    );
    let minutes = RwSignal::new(
        old.map_or(Schedule::DEFAULT_MINUTES, |it| it.minutes)
            .to_string(),
    );
    let field = |label: &'static str, kind, value: RwSignal<String>| {
        view! { <TextField label kind value on_input=move |text| value.set(text) /> }.into_any()
    };
    let details = match card {
        Some(_) => vec![
            field(START, Kind::DateTime, start),
            field(DURATION, Kind::Number, minutes),
        ],
        None => vec![
            view! { <p>"Every visit that is not over moves, and keeps its time."</p> }.into_any(),
        ],
    };
    let draft = Draft::new(session, "board".into());
    let save = on_submit(move || {
        let engineer = engineer.get_untracked();
        let actions = match &asking {
            Asking::Visit(card) => {
                let schedule =
                    typed_schedule(&start.get_untracked(), &minutes.get_untracked(), old);
                card.move_to(Slot { engineer, schedule })
            }
            Asking::Day(from) => {
                let board = desk.board.read_untracked();
                board
                    .line(*from)
                    .map(|line| line.hand_over(engineer))
                    .unwrap_or_default()
            }
        };
        draft.submit(session.act_all(actions), move |()| close());
    });
    let closed = move |_| {
        desk.asking.set(None);
        visit.into_iter().for_each(refocus);
    };
    view! {
        <dialog class="board-dialog" aria-labelledby="move-title" node_ref=dialog on:close=closed>
            <form class="stack" on:submit=save novalidate>
                <h2 id="move-title">{format!("Move {title}")}</h2>
                <Picker
                    label=ENGINEER
                    options=engineer_options(session, engineer.into())
                    value=engineer.into()
                    on_pick=Callback::new(move |picked| engineer.set(picked))
                />
                {details}
                <FormError error=draft.error />
                <div class="buttons">
                    <button class="button primary">"Move"</button>
                    <button class="button" type="button" on:click=move |_| close()>
                        "Cancel"
                    </button>
                </div>
            </form>
        </dialog>
    }
    .into_any()
}
