//! What the user must hear of at once. Toasts sit at the top, clear of the main action, and
//! stay until they are answered.

use super::{Each, Icon, Moved, attention::identity};
use crate::{
    state::{Installation, Session, Upkeep},
    words,
};
use icondata_lu as lu;
use jobsheet_client::Attention;
use jobsheet_protocol::Counter;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

/// More would fill a phone's screen. The rest follow as these are closed.
const SHOWN_AT_ONCE: usize = 2;

#[component]
pub fn Toasts() -> impl IntoView {
    let session = Session::current();
    let unseen = session.select(|state| {
        let unseen = state.attention().filter(|item| !item.is_seen);
        Vec::from_iter(unseen.take(SHOWN_AT_ONCE).cloned())
    });
    let alert = |message: RwSignal<Option<String>>| {
        let toast = move |text: String| {
            view! {
                <div class="toast" role="alert">
                    <Icon icon=lu::LuCircleAlert />
                    <p class="toast-body prose">{text}</p>
                    <Close on_close=move || message.set(None) />
                </div>
            }
        };
        move || message.get().map(toast)
    };
    view! {
        <div class="toasts">
            {alert(session.alert)} {alert(session.intake.refused)}
            <Each of=move || unseen.get() key=identity let:item>
                <Rejected item />
            </Each> <DeviceNews /> <Moved session=Some(session) />
        </div>
    }
}

/// What has happened to the device itself, whether or not anyone is signed in.
#[component]
pub fn DeviceNews() -> impl IntoView {
    let upkeep = Upkeep::current();
    let toast = |text: &'static str, link: Option<&'static str>, on_close: Callback<()>| {
        view! {
            <div class="toast" role="alert">
                <Icon icon=lu::LuCircleAlert />
                <div class="toast-body">
                    <p>{text}</p>
                    {link.map(|label| view! { <a href="/health">{label}</a> })}
                </div>
                <Close on_close />
            </div>
        }
        .into_any()
    };
    let path = use_location().pathname;
    let is_put_off = RwSignal::new(false);
    let put_off = Callback::new(move |()| is_put_off.set(true));
    let dismiss = Callback::new(move |()| upkeep.dismiss_notice());
    let news = move || {
        let notice = upkeep.notice.get();
        let notice = notice.map(|notice| toast(words::notice(notice), None, dismiss));
        let needs_repair =
            upkeep.needs_repair.get() && !is_put_off.get() && path.get() != "/health";
        let repair = needs_repair.then(|| {
            toast(
                "Something on this device needs repair.",
                Some("See what"),
                put_off,
            )
        });
        Vec::from_iter(notice.into_iter().chain(repair))
    };
    view! {
        {news}
        <UpdateOffer />
    }
}

#[component]
fn Rejected(item: Attention) -> impl IntoView {
    let session = Session::current();
    let keys: [Counter; 1] = [item.key()];
    let close = move || {
        session.or_alert(async move { Ok(session.tab().client.mark_seen(&keys).await?) });
    };
    let knock_ons = (!item.knock_ons.is_empty()).then(|| {
        format!(
            " That also stopped {}.",
            words::count(item.knock_ons.len(), "later change")
        )
    });
    let review = match item.first.intent.action.is_for_record() {
        true => "Review record",
        false => "Review job",
    };
    view! {
        <div class="toast" role="alert">
            <Icon icon=lu::LuTriangleAlert />
            <div class="toast-body">
                <strong>{words::title(&item.title)}</strong>
                <p>{session.peek(|state| words::refusal(&item.first, state))}{knock_ons}</p>
                <a href=words::address(&item.first.intent) on:click=move |_| close()>
                    {review}
                </a>
            </div>
            <Close on_close=close />
        </div>
    }
}

#[component]
fn UpdateOffer() -> impl IntoView {
    let update = Installation::current().update;
    let offer = move |ready: jobsheet_browser::shell::Update| {
        view! {
            <div class="toast calm" role="status">
                <Icon icon=lu::LuDownload />
                <p class="toast-body">"A new version is ready"</p>
                <button class="button" on:click=move |_| ready.clone().apply()>
                    "Update"
                </button>
                <Close on_close=move || update.set(None) />
            </div>
        }
    };
    move || update.get().map(offer)
}

#[component]
pub(super) fn Close(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    view! {
        <button class="icon-button" on:click=move |_| on_close.run(())>
            <Icon icon=lu::LuX />
            <span class="unseen">"Close"</span>
        </button>
    }
}
