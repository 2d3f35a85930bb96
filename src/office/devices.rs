//! `/office/devices`: how each device last said that it stood.

use super::{
    access::Access,
    remote::{Fetched, Remote},
};
use crate::{
    components::{Confirm, Each, EmptyState, PageTitle, TextField, When, marked},
    pages::records::Pages,
    state::Session,
    words,
};
use icondata_lu as lu;
use jobsheet_domain::Role;
use jobsheet_protocol::{AccessChange, DeviceSummary, paths};
use leptos::prelude::*;
use std::{cmp::Reverse, time::Duration};

const POLL: Duration = Duration::from_secs(10);
const PAGE_DEVICES: usize = 50;
/// Of a device's id or an app's version: enough to tell them apart.
const SHORT_CHARS: usize = 8;

pub fn page() -> AnyView {
    let (session, pages) = (Session::current(), Pages::of(PAGE_DEVICES));
    let remote = Remote::<Vec<DeviceSummary>>::get(|| paths::DEVICES.into()).every(POLL);
    let sought = RwSignal::new(String::new());
    let devices = session.select(move |state| {
        let Fetched::Ready(all) = &*remote.fetched.read() else {
            return None;
        };
        let sought = sought.read().trim().to_lowercase();
        let named = all
            .iter()
            .map(|it| (words::person(Some(it.user), state), it.clone()));
        let mut found =
            Vec::from_iter(named.filter(|(name, _)| name.to_lowercase().contains(&sought)));
        found.sort_by_key(|(name, it)| (!it.is_signed_in, name.clone(), Reverse(it.contact_ms)));
        Some(found)
    });
    let shown =
        move || Vec::from_iter(devices.read().iter().flatten().take(pages.shown()).cloned());
    let total = Memo::new(move |_| devices.read().as_ref().map(Vec::len));
    let reload = Callback::new(move |()| remote.reload());
    view! {
        <div class="page">
            <PageTitle title="Devices" />
            <p class="muted">
                "What each device last reported. Work queued with no signal shows once it gets through."
            </p>
            <TextField label="Find a user" value=sought on_input=move |text| sought.set(text) />
            {remote.view(|_| ().into_any())}
            <ul class="roster" aria-label="Devices">
                // Only a row that has changed is drawn again, so the others keep their questions.
                <Each
                    of=shown
                    key=|(_, it)| format!("{} {} {}", it.id, it.contact_ms, it.is_signed_in)
                    children=move |(name, device)| row(session, name, device, reload)
                />
            </ul>
            {pages.more("Show more", Signal::derive(move || total.get().unwrap_or(0)))}
            <When holds=move || total.get() == Some(0)>
                <EmptyState
                    icon=lu::LuSmartphone
                    title="No devices"
                    hint="A device appears after its first sync."
                />
            </When>
        </div>
    }
    .into_any()
}

fn row(session: Session, name: String, device: DeviceSummary, reload: Callback<()>) -> AnyView {
    let (id, is_signed_in, access) = (device.id, device.is_signed_in, Access::new(reload));
    let is_this = session.peek(|state| state.device() == id);
    let may_revoke =
        session.select(move |state| state.me().role == Role::Admin && is_signed_in && !is_this);
    let standing = match (is_this, is_signed_in) {
        (true, _) => marked("chip active", lu::LuMonitor, "This device".into()),
        (_, true) => marked("chip done", lu::LuCircleCheck, "Signed in".into()),
        (_, false) => marked("chip", lu::LuBan, "Signed out".into()),
    };
    let fact = |(label, value): (&'static str, String)| {
        view! {
            <div>
                <dt>{label}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    view! {
        <li>
            <header>
                <h2 dir="auto">{name}</h2>
                {standing}
            </header>
            <dl>{Vec::from(facts(&device).map(fact))}</dl>
            <When holds=may_revoke>
                <Confirm
                    label="Revoke"
                    question="Sign this device out, and have it drop its jobs? It keeps its unsent work."
                    answer="Yes, revoke it"
                    on_confirm=move |()| {
                        access
                            .change(AccessChange::RevokeDevice {
                                device: id,
                            })
                    }
                />
            </When>
            {access.0.error()}
        </li>
    }
    .into_any()
}

fn facts(device: &DeviceSummary) -> [(&'static str, String); 6] {
    let health = device.health.as_ref();
    let oldest = health.and_then(|it| it.oldest_ms).map(words::moment);
    let short = |text: &str| text.chars().take(SHORT_CHARS).collect();
    let facts = [
        ("Last contact", Some(words::moment(device.contact_ms))),
        (
            "Waiting",
            health.map(|it| words::count(it.queue_depth as usize, "change")),
        ),
        ("Waiting since", oldest),
        ("Repairs needed", health.map(|it| it.repairs.to_string())),
        ("App version", health.map(|it| short(&it.app_version))),
        ("Id", Some(short(&device.id.to_string()))),
    ];
    facts.map(|(label, value)| (label, value.unwrap_or_else(|| "–".into())))
}
