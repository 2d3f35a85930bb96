//! The page's side of being an installed app: the service worker, updates and installation.

use crate::{
    boot_check,
    page::{document, on_visibility, reload, window},
    runtime::wait,
};
use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Interval;
use jobsheet_manifest::{
    ACTIVATE_MESSAGE, INSTALL_OFFER_GLOBAL, KEEP_OFFICE_MESSAGE, OFFICE_FRAGMENT, PAGE_PATH,
    SYNC_TAG, WORKER_PATH,
};
use js_sys::{Array, Reflect};
use std::{cell::Cell, rc::Rc};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    ServiceWorker, ServiceWorkerContainer, ServiceWorkerRegistration, ServiceWorkerState, Worker,
};

pub use jobsheet_manifest::OFFICE_SCRIPT;

const UPDATE_CHECK_INTERVAL_MS: u32 = 30 * 60 * 1_000;
const REMINDER_INTERVAL_MS: u32 = 500;

#[wasm_bindgen]
extern "C" {
    /// Only Chromium has it, so `web-sys` does not.
    #[derive(Clone)]
    type BeforeInstallPromptEvent;

    #[wasm_bindgen(method, catch)]
    async fn prompt(this: &BeforeInstallPromptEvent) -> Result<JsValue, JsValue>;

    /// A registration in a browser that has Background Sync.
    type SyncingRegistration;
    type SyncManager;

    #[wasm_bindgen(method, getter)]
    fn sync(this: &SyncingRegistration) -> Option<SyncManager>;

    #[wasm_bindgen(method, catch)]
    async fn register(this: &SyncManager, tag: &str) -> Result<JsValue, JsValue>;
}

/// A newer version, downloaded and verified. This tab keeps its own until told to apply it.
#[derive(Clone)]
pub struct Update(ServiceWorkerRegistration);

/// The browser's leave to show its installation dialog, once.
#[derive(Clone)]
pub struct InstallOffer {
    event: BeforeInstallPromptEvent,
    callback: Rc<dyn Fn(Option<InstallOffer>)>,
}

/// Registers the service worker and keeps looking for updates. `on_update` hears of each one,
/// and gets `None` if it is then rolled back. A development build removes any worker instead, so
/// that it is never stale.
pub fn register(on_update: impl Fn(Option<Update>) + 'static) {
    let Some(workers) = workers() else { return };
    if cfg!(debug_assertions) {
        return in_background(remove_worker(workers));
    }
    let on_update = Rc::new(on_update);
    let withdraw = Rc::clone(&on_update);
    boot_check::on_rollback(move || withdraw(None));
    after_load(move || {
        in_background(watch_for_updates(workers, on_update));
        Interval::new(UPDATE_CHECK_INTERVAL_MS, check_for_update).forget();
        EventListener::new(&window(), "online", |_| check_for_update()).forget();
        on_visibility(|is_visible| {
            if is_visible {
                check_for_update();
            }
        });
    });
}

/// Looks for a newer version now. One that is found goes to [`register`]'s callback.
pub fn check_for_update() {
    let Some(workers) = workers().filter(|_| has_offline_copy()) else {
        return;
    };
    in_background(async move {
        // Registering again retries a first install that failed, which leaves no registration.
        let registration: ServiceWorkerRegistration = wait(workers.register(WORKER_PATH)).await?;
        JsFuture::from(registration.update()?).await.map(drop)
    });
}

/// Has the service worker hold the office's module, in this version and the next.
pub fn keep_office_screens() {
    let Some(workers) = workers() else { return };
    in_background(async move {
        let registration: ServiceWorkerRegistration = wait(workers.ready()?).await?;
        let post = |worker: ServiceWorker| worker.post_message(&KEEP_OFFICE_MESSAGE.into());
        registration.active().map_or(Ok(()), post)
    });
}

/// Whether this page asked for the office's module as it opened.
pub fn has_tried_office() -> bool {
    let script = document().query_selector(&format!("script[src='{OFFICE_SCRIPT}']"));
    matches!(script, Ok(Some(_)))
}

/// Opens this address again, with the office's module.
pub fn reload_for_office() {
    // Only a frame from another origin may not.
    let _ = window().location().replace(OFFICE_FRAGMENT);
    reload();
}

/// Asks the browser to wake the service worker for the outbox once it has a network, even if the
/// app has been closed by then. Safari and Firefox cannot.
pub(crate) fn request_background_sync() {
    let Some(workers) = workers() else { return };
    in_background(async move {
        let registration: SyncingRegistration = wait(workers.ready()?).await?;
        match registration.sync() {
            Some(manager) => manager.register(SYNC_TAG).await.map(drop),
            None => Ok(()),
        }
    });
}

impl Update {
    /// Switches to the new version and reloads this tab, and no other.
    pub fn apply(self) {
        // With no worker waiting, another tab has already switched.
        let Some(worker) = self.0.waiting() else {
            return reload();
        };
        let watched = worker.clone();
        EventListener::new(&worker, "statechange", move |_| {
            use ServiceWorkerState::{Activated, Redundant};
            if matches!(watched.state(), Activated | Redundant) {
                reload();
            }
        })
        .forget();
        // Posting fails only for a value that cannot be cloned.
        let _ = worker.post_message(&ACTIVATE_MESSAGE.into());
        Interval::new(REMINDER_INTERVAL_MS, remind_to_activate).forget();
    }
}

/// Chromium stops the outgoing worker once, and if a request starts it again just then, leaves
/// the new one waiting for up to five minutes. It tries afresh whenever a page or a web worker
/// loads. This one is not a script, so it never runs.
fn remind_to_activate() {
    // Only an address that cannot be parsed is refused at once.
    let _ = Worker::new(PAGE_PATH);
}

/// Calls back with each offer to install, perhaps at once, and with `None` when the offer has
/// been used or the app installed. Safari and Firefox make no offers.
pub fn on_install_offer(callback: impl Fn(Option<InstallOffer>) + 'static) {
    let callback: Rc<dyn Fn(Option<InstallOffer>)> = Rc::new(callback);
    let installed = callback.clone();
    EventListener::new(&window(), "appinstalled", move |_| installed(None)).forget();

    let offer = move |event: JsValue| {
        callback(Some(InstallOffer {
            event: event.unchecked_into(),
            callback: callback.clone(),
        }));
    };
    if let Some(early) = window().get(INSTALL_OFFER_GLOBAL) {
        offer(early.into());
    }
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "beforeinstallprompt", options, move |event| {
        // The browser's own banner would cover the tab bar.
        event.prevent_default();
        offer(event.into());
    })
    .forget();
}

impl InstallOffer {
    /// Shows the browser's dialog. Call it from a click. A refusal brings a new offer.
    pub fn prompt(self) {
        in_background(async move {
            Reflect::delete_property(&window(), &INSTALL_OFFER_GLOBAL.into())?;
            (self.callback)(None);
            self.event.prompt().await.map(drop)
        });
    }
}

/// Whether a service worker decides which version a page load gets.
pub(crate) fn has_offline_copy() -> bool {
    !cfg!(debug_assertions) && workers().is_some()
}

/// Whether this window is the installed app, as opposed to a browser tab.
pub fn is_installed() -> bool {
    let query = window().match_media("(display-mode: standalone)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

/// Whether the origin is HTTPS or loopback. Elsewhere browsers withhold service workers and locks.
pub fn is_secure() -> bool {
    window().is_secure_context()
}

async fn watch_for_updates(
    workers: ServiceWorkerContainer,
    on_update: Rc<dyn Fn(Option<Update>)>,
) -> Result<(), JsValue> {
    check_for_update();
    // Ready means that a first version is active, so any worker after it is an update.
    let registration: ServiceWorkerRegistration = wait(workers.ready()?).await?;
    let update = Update(registration.clone());
    let offer = move || on_update(Some(update.clone()));

    // When another tab applies an update, this one is left running the older version.
    let (watched, offer_reload) = (registration.clone(), offer.clone());
    let running = Cell::new(registration.active());
    EventListener::new(&workers, "controllerchange", move |_| {
        if running.replace(watched.active()) != watched.active() {
            offer_reload();
        }
    })
    .forget();

    if registration.waiting().is_some() {
        offer();
    }
    offer_once_installed(&registration, offer.clone());
    let watched = registration.clone();
    EventListener::new(&registration, "updatefound", move |_| {
        offer_once_installed(&watched, offer.clone());
    })
    .forget();
    Ok(())
}

fn offer_once_installed(registration: &ServiceWorkerRegistration, offer: impl Fn() + 'static) {
    let Some(worker) = registration.installing() else {
        return;
    };
    let watched = worker.clone();
    EventListener::new(&worker, "statechange", move |_| {
        if watched.state() == ServiceWorkerState::Installed {
            offer();
        }
    })
    .forget();
}

async fn remove_worker(workers: ServiceWorkerContainer) -> Result<(), JsValue> {
    for registration in wait::<Array>(workers.get_registrations()).await? {
        let registration: ServiceWorkerRegistration = registration.unchecked_into();
        JsFuture::from(registration.unregister()?).await?;
    }
    let caches = window().caches()?;
    let names: Array = wait(caches.keys()).await?;
    for name in names.iter().filter_map(|name| name.as_string()) {
        JsFuture::from(caches.delete(&name)).await?;
    }
    Ok(())
}

/// `None` in a worker, on an insecure origin, and in some browsers' private windows.
pub(crate) fn workers() -> Option<ServiceWorkerContainer> {
    Some(web_sys::window()?.navigator().service_worker()).filter(|workers| !workers.is_undefined())
}

/// The worker's downloads must not compete with the page's own.
fn after_load(action: impl FnOnce() + 'static) {
    if document().ready_state() == "complete" {
        action();
    } else {
        EventListener::once(&window(), "load", |_| action()).forget();
    }
}

/// A failure here is routine without signal, and the app runs on without the result.
fn in_background(work: impl Future<Output = Result<(), JsValue>> + 'static) {
    spawn_local(async {
        if let Err(error) = work.await {
            web_sys::console::debug_1(&error);
        }
    });
}
