//! Connects the browser's events to the [`Worker`].

use crate::{
    background,
    error::{Result, tolerate},
    scope::scope,
    worker::Worker,
};
use futures::FutureExt;
use gloo_events::EventListener;
use jobsheet_browser::runtime::wait;
use jobsheet_manifest::{
    ACTIVATE_MESSAGE, BOOT_FAILED_MESSAGE, KEEP_OFFICE_MESSAGE, Route, TabId, Version,
};
use js_sys::{JSON, Promise};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{ExtendableEvent, ExtendableMessageEvent, FetchEvent, RequestMode, Url};

#[wasm_bindgen]
extern "C" {
    /// Not yet in `web-sys`.
    #[wasm_bindgen(extends = ExtendableEvent)]
    type InstallEvent;

    #[wasm_bindgen(method, catch, js_name = addRoutes)]
    fn add_routes(this: &InstallEvent, rules: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(extends = FetchEvent)]
    type FullFetchEvent;

    #[wasm_bindgen(method, getter, js_name = resultingClientId)]
    fn resulting_client_id(this: &FullFetchEvent) -> Option<String>;
}

/// Must be called while the script first runs: the browser sends only the events heard by then.
pub fn listen(worker: Worker) {
    let worker = Rc::new(worker);
    on("install", &worker, on_install);
    on("activate", &worker, |worker, event: &ExtendableEvent| {
        extend(event, async move { worker.activate().await })
    });
    on("message", &worker, on_message);
    on("fetch", &worker, on_fetch);
    on("sync", &worker, |worker, event: &ExtendableEvent| {
        extend(
            event,
            async move { background::drain(&worker.manifest).await },
        )
    });
}

fn on_install(worker: Rc<Worker>, event: &InstallEvent) -> Result<()> {
    // Where the browser can, keep the server's paths from waking the worker at all. Elsewhere
    // the call throws, and `on_fetch` lets them pass.
    for root in Route::SERVER_ROOTS {
        let rule =
            format!(r#"{{"condition":{{"urlPattern":"{root}{{/*}}?"}},"source":"network"}}"#);
        if let Ok(added) = event.add_routes(&JSON::parse(&rule)?) {
            spawn_local(async {
                tolerate(wait::<JsValue>(added).await);
            });
        }
    }
    extend(event, async move { worker.install().await })
}

fn on_message(worker: Rc<Worker>, event: &ExtendableMessageEvent) -> Result<()> {
    let message = event.data().as_string().unwrap_or_default();
    if message == ACTIVATE_MESSAGE {
        worker.stop_waiting()?;
    } else if message == KEEP_OFFICE_MESSAGE {
        extend(event, async move { worker.keep_office().await })?;
    } else if let Some(version) = message.strip_prefix(BOOT_FAILED_MESSAGE) {
        let version = Version(version.into());
        extend(event, async move { worker.roll_back(&version).await })?;
    }
    Ok(())
}

/// Returning with no response leaves the request to the browser.
fn on_fetch(worker: Rc<Worker>, event: &FullFetchEvent) -> Result<()> {
    let request = event.request();
    let url = Url::new(&request.url())?;
    if request.method() != "GET" || url.origin() != scope().location().origin() {
        return Ok(());
    }
    let path = url.pathname();
    match Route::of(&path) {
        Route::Page if request.mode() == RequestMode::Navigate => {
            let serving = worker.clone();
            let page = promise(async move { serving.page(&request).await });
            event.respond_with(&page)?;
            let tab = event.resulting_client_id().map(TabId);
            extend(event, async move {
                wait::<JsValue>(page).await?;
                worker.watch_boot(tab).await?;
                worker.catch_up().await
            })?;
        }
        Route::File => {
            let tab = event.client_id().map(TabId);
            let file = async move { worker.file(&path, tab.as_ref(), &request).await };
            event.respond_with(&promise(file))?;
        }
        Route::Page | Route::Server => {}
    }
    Ok(())
}

fn on<E: JsCast + 'static>(
    name: &'static str,
    worker: &Rc<Worker>,
    handle: fn(Rc<Worker>, &E) -> Result<()>,
) {
    let worker = worker.clone();
    EventListener::new(&scope(), name, move |event| {
        tolerate(handle(worker.clone(), event.unchecked_ref()));
    })
    .forget();
}

fn promise<T: Into<JsValue>>(work: impl Future<Output = Result<T>> + 'static) -> Promise {
    // Boxed, so that the code around it is compiled once.
    let work = async { Ok(work.await.map_err(JsError::from)?.into()) };
    future_to_promise(work.boxed_local())
}

/// Keeps the worker alive until `work` ends.
fn extend(event: &ExtendableEvent, work: impl Future<Output = Result<()>> + 'static) -> Result<()> {
    let done = promise(work.map(|outcome| outcome.map(|()| JsValue::UNDEFINED)));
    Ok(event.wait_until(&done)?)
}
