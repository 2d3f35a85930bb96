//! Rejected changes, with the user's own words and the ways to deal with them.

use super::{Each, SyncBadge};
use crate::{state::Session, words};
use jobsheet_browser::page;
use jobsheet_client::{Attention, Badge, Refusal};
use jobsheet_domain::{Rejection, UnitId};
use leptos::{prelude::*, task::spawn_local};

/// The items of one job or record, or else all of them.
#[component]
pub fn AttentionList(#[prop(optional)] unit: Option<UnitId>) -> impl IntoView {
    let items = Session::current().select(move |state| {
        let items = state
            .attention()
            .filter(|item| unit.is_none_or(|unit| item.unit() == unit));
        Vec::from_iter(items.cloned())
    });
    view! {
        <Each of=move || items.get() key=identity let:item>
            <Item item has_link=unit.is_none() />
        </Each>
    }
    .into_any()
}

/// Differs whenever an item has something new to say, so that it is drawn again.
pub(super) fn identity(item: &Attention) -> String {
    let reason = serde_json::to_string(&item.first.rejection).unwrap_or_default();
    format!("{} {} {reason}", item.key(), item.knock_ons.len())
}

#[component]
fn Item(item: Attention, has_link: bool) -> impl IntoView {
    let session = Session::current();
    let key = item.key();
    let is_copied = RwSignal::new(false);
    let retry = move |_| {
        session.or_alert(session.perform(async move |tab| tab.client.retry(key).await));
    };
    let dismiss = move |_| {
        session.or_alert(async move { Ok(session.tab().client.dismiss(key).await?) });
    };
    let text = StoredValue::new(plain_text(&item, session));
    let copy = move |_| {
        let text = text.get_value();
        spawn_local(async move {
            match page::copy(&text).await {
                true => drop(is_copied.try_set(true)),
                false => session
                    .alert
                    .set(Some("The browser did not allow copying.".into())),
            }
        });
    };
    let (retry_label, dismiss_label) = match item.first.rejection {
        Rejection::Clash { .. } => ("Use mine", "Keep theirs"),
        _ => ("Retry", "Dismiss"),
    };
    let heading = has_link.then(|| {
        view! {
            <h3>
                <a href=words::address(&item.first.intent)>{words::title(&item.title)}</a>
            </h3>
        }
    });
    let knock_ons = (!item.knock_ons.is_empty()).then(|| {
        let lines = item
            .knock_ons
            .iter()
            .map(|refusal| view! { <li>{account(refusal, session)}</li> });
        view! {
            <p class="muted">"Stopped with it:"</p>
            <ul>{lines.collect_view()}</ul>
        }
    });
    view! {
        <article class="card attention-item">
            <header>
                <SyncBadge badge=Badge::NeedsAttention />
                <span class="muted">{words::moment(item.first.intent.done_ms)}</span>
            </header>
            {heading}
            {account(&item.first, session)}
            {knock_ons}
            <div class="buttons">
                <button class="button" on:click=retry>
                    {retry_label}
                </button>
                <button class="button" on:click=copy>
                    {move || if is_copied.get() { "Copied" } else { "Copy" }}
                </button>
                <button class="button" on:click=dismiss>
                    {dismiss_label}
                </button>
            </div>
        </article>
    }
}

/// What was refused and why, then the text at stake in full.
fn account(refusal: &Refusal, session: Session) -> AnyView {
    let quote = |whose: &'static str, text: String| {
        view! {
            <blockquote>
                <span class="muted">{whose}</span>
                <p class="prose">{text}</p>
            </blockquote>
        }
    };
    let theirs = match &refusal.rejection {
        Rejection::Clash { retry } => words::texts(retry).map(|swap| swap.from),
        _ => None,
    };
    view! {
        <p>{session.peek(|state| words::refusal(refusal, state))}</p>
        {words::own_words(&refusal.intent).map(|text| quote("You wrote", text))}
        {theirs.map(|text| quote("They wrote", text))}
    }
    .into_any()
}

fn plain_text(item: &Attention, session: Session) -> String {
    let mut lines = vec![words::title(&item.title)];
    for refusal in item.refusals() {
        lines.push(session.peek(|state| words::refusal(refusal, state)));
        lines.extend(words::own_words(&refusal.intent));
    }
    lines.join("\n")
}
