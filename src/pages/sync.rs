//! `/sync`: what has not reached the office, and why.

use crate::{
    components::{AttentionList, Card, EmptyState, Icon, Notice, PageTitle, SyncBadge, When},
    state::{Installation, Session},
    words,
};
use icondata_lu as lu;
use jobsheet_browser::{shell, sync::Wake};
use jobsheet_client::{Badge, Entry, SyncFailure};
use leptos::prelude::*;

/// How many more entries each "Show more" draws.
const PAGE_ENTRIES: usize = 50;
/// A clock that is out by less than this misleads no one.
const CLOCK_TOLERANCE_MS: u64 = 5 * 60 * 1_000;

#[component]
pub fn SyncPage() -> impl IntoView {
    let session = Session::current();
    let last_sync = session.select(|state| match state.last_sync_ms() {
        Some(time_ms) => format!("Last sync: {}", words::moment(time_ms)),
        None => "This device has not reached the office yet".into(),
    });
    let is_clock_wrong = session.select(|s| s.clock_error_ms().unsigned_abs() > CLOCK_TOLERANCE_MS);
    let is_other_firm = move || session.status.read().failure == Some(SyncFailure::OtherFirm);
    let has_attention = session.select(|state| state.attention().len() > 0);
    view! {
        <div class="page narrow">
            <header class="page-head">
                <div>
                    <PageTitle title="Sync" />
                    <p class="muted">{last_sync}</p>
                </div>
                <button
                    class="button primary"
                    on:click=move |_| session.tab().wake(Wake::Everything)
                >
                    <Icon icon=lu::LuRefreshCw />
                    "Sync now"
                </button>
            </header>
            <When holds=is_other_firm>
                <Notice icon=lu::LuTriangleAlert>
                    "This address now leads to another firm’s database, so nothing is being sent.
                    Your work is safe on this device. Tell the office."
                </Notice>
            </When>
            <When holds=is_clock_wrong>
                <Notice icon=lu::LuClock>
                    "This device’s clock is wrong. Your work still syncs in order, but it shows
                    the times that this device gave."
                </Notice>
            </When>
            <When holds=has_attention>
                <h2>"To review"</h2>
            </When>
            <AttentionList />
            <Queue />
            <Device />
        </div>
    }
}

#[component]
fn Queue() -> impl IntoView {
    let session = Session::current();
    let shown = RwSignal::new(PAGE_ENTRIES);
    let waiting = session.select(|state| state.entries().len());
    let unreadable = session.select(|state| state.unreadable_count());
    let entries = session.select(move |state| {
        let entries = state.entries().take(shown.get());
        Vec::from_iter(entries.map(|entry| (entry.clone(), state.entry_badge(entry))))
    });
    let has_unsent = session.select(|state| state.unsent_count() > 0);
    let line = move |(entry, badge)| view! { <Line entry badge /> };
    view! {
        <Card title="Queue">
            <When holds=move || waiting.get() == 0>
                <EmptyState
                    icon=lu::LuCheckCheck
                    title="Nothing is waiting"
                    hint="Changes wait here, safe on this device, whenever there is no signal."
                />
            </When>
            <ol class="lines records" aria-label="Queue">
                {move || entries.get().into_iter().map(line).collect_view()}
            </ol>
            <When holds=move || { waiting.get() > shown.get() }>
                <button class="button" on:click=move |_| *shown.write() += PAGE_ENTRIES>
                    {move || {
                        format!("Show more ({} left)", waiting.get().saturating_sub(shown.get()))
                    }}
                </button>
            </When>
            <When holds=move || { unreadable.get() > 0 }>
                <Notice icon=lu::LuTriangleAlert>
                    {move || {
                        format!(
                            "This version of the app cannot read {}. Update it, or download your unsent work and give the file to the office.",
                            words::count(unreadable.get(), "saved change"),
                        )
                    }}
                </Notice>
            </When>
            <When holds=has_unsent>
                <div class="buttons">
                    <button class="button" on:click=move |_| session.download_unsent()>
                        <Icon icon=lu::LuDownload />
                        "Download unsent work"
                    </button>
                </div>
            </When>
        </Card>
    }
}

#[component]
fn Line(entry: Entry, badge: Badge) -> impl IntoView {
    let session = Session::current();
    let counter = entry.counter();
    let withdraw = move |_| {
        session.or_alert(session.perform(async move |tab| Ok(tab.client.withdraw(counter).await?)));
    };
    let set_aside = entry.aside.map(|aside| match entry.is_withdrawing {
        true => {
            view! { <p>"Asking the office to drop this. It will come back for you to review."</p> }
                .into_any()
        }
        false => view! {
            <p>{words::aside(aside, entry.awaits_upload)}</p>
            <button class="button" on:click=withdraw>
                "Stop sending"
            </button>
        }
        .into_any(),
    });
    let deed = session.peek(|state| words::deed(&entry.intent, state));
    view! {
        <li>
            <strong>{words::capitalised(&deed)}</strong>
            <a href=words::address(&entry.intent)>{words::title(&entry.title)}</a>
            {set_aside}
            <footer>
                <span class="muted">{words::moment(entry.intent.done_ms)}</span>
                <SyncBadge badge />
            </footer>
        </li>
    }
    .into_any()
}

#[component]
fn Device() -> impl IntoView {
    let session = Session::current();
    let storage = move || match session.is_persistent.get() {
        true => "The browser has agreed to keep Jobsheet’s data, even when space is short.",
        false => {
            "The browser may clear Jobsheet’s data if space runs short. Installing the app usually prevents that."
        }
    };
    let offer = Installation::current().offer;
    let install = move || match offer.get() {
        Some(offer) => view! {
            <div class="buttons">
                <button class="button" on:click=move |_| offer.clone().prompt()>
                    <Icon icon=lu::LuSmartphone />
                    "Install app"
                </button>
            </div>
        }
        .into_any(),
        None if shell::is_installed() => ().into_any(),
        None => view! {
            <p class="muted">
                "To install, choose “Add to Home Screen” in the browser’s menu or share sheet."
            </p>
        }
        .into_any(),
    };
    view! {
        <Card title="This device">
            <p>{storage}</p>
            {install}
            <a class="link" href="/health">
                "Device health"
            </a>
        </Card>
    }
}
