//! The toast at an address that is not the firm's public one.

use super::{Icon, toasts::Close};
use crate::{
    state::{Moving, Remains, Session},
    words,
};
use icondata_lu as lu;
use jobsheet_browser::origin;
use jobsheet_domain::JobId;
use leptos::prelude::*;
use leptos_router::hooks::use_location;

#[component]
pub fn Moved(session: Option<Session>) -> impl IntoView {
    let found = Moving::current().follow(session, use_location().pathname);
    let is_put_off = RwSignal::new(false);
    let toast = move |(to, remains): (String, Remains)| {
        let has_unsent = remains.waiting + remains.attention > 0;
        let may_go = !has_unsent && remains.hold.is_none();
        let draft = session.and_then(|it| remains.drafts.iter().find_map(|name| job_of(it, name)));
        let draft = draft.filter(|_| !has_unsent).map(|(id, title)| {
            view! {
                <p>
                    <a href=format!("/jobs/{id}")>{title}</a>
                </p>
            }
        });
        let label = match remains == Remains::default() {
            true => "Go there now",
            false => "Leave that here and go",
        };
        let (heading, href) = (words::moved(&to), origin::same_page_at(&to));
        view! {
            <div class="toast calm" role="status">
                <Icon icon=lu::LuLink />
                <div class="toast-body">
                    <strong>{heading}</strong>
                    <p>{words::remains(&remains)}</p>
                    {draft}
                    {may_go.then(|| view! { <a href=href>{label}</a> })}
                </div>
                <Close on_close=move || is_put_off.set(true) />
            </div>
        }
        .into_any()
    };
    move || found.get().filter(|_| !is_put_off.get()).map(toast)
}

/// The name of a form on a job's page holds the job's id.
fn job_of(session: Session, draft: &str) -> Option<(JobId, String)> {
    let id: JobId = draft.split('/').find_map(|part| part.parse().ok())?;
    let title = session.peek(|state| Some(words::title(&state.job(id)?.job.details.title)))?;
    Some((id, format!("Open {}", words::quoted(&title))))
}
