//! Importing the file that a disabled user's device offers.

use crate::{
    components::{Card, FilePicker},
    pages::call::Call,
    words,
};
use icondata_lu as lu;
use jobsheet_browser::{account::AccountError, remote};
use jobsheet_protocol::{ApiError, ImportedWork, limits::UNSENT_FILE_BYTES, paths};
use leptos::prelude::*;
use web_sys::File;

pub fn form() -> AnyView {
    let imported = RwSignal::new(None::<ImportedWork>);
    let call = Call::new(
        Callback::new(move |work| imported.set(Some(work))),
        words::account,
    );
    let on_pick = Callback::new(move |mut files: Vec<File>| {
        if let Some(file) = files.pop() {
            imported.set(None);
            call.run(send(file));
        }
    });
    let news = move || match call.is_running() {
        true => Some("Importing…".into()),
        false => imported.read().as_ref().map(|work| work.summary.clone()),
    };
    let rows = move || {
        imported
            .get()
            .map(|work| Vec::from_iter(work.rows.into_iter().map(row)))
    };
    view! {
        <Card title="Import unsent work">
            <p class="muted">
                "A disabled user’s device offers its unsent work as a file. It goes in under their name, and importing it twice doubles nothing. Import only a file that you trust."
            </p>
            <div class="buttons">
                <FilePicker label="Choose the file" icon=lu::LuUpload accept=".json" on_pick />
            </div>
            {call.error()}
            <p class="prose" role="status">
                {news}
            </p>
            <ul class="lines" aria-label="Imported changes">
                {rows}
            </ul>
        </Card>
    }
    .into_any()
}

async fn send(file: File) -> Result<ImportedWork, AccountError> {
    // The server would hang up part way, which looks like a lost signal.
    if file.size() > UNSENT_FILE_BYTES as f64 {
        let message = format!(
            "The file is over the limit of {} MiB.",
            UNSENT_FILE_BYTES >> 20
        );
        return Err(AccountError::Refused(ApiError::Invalid { message }));
    }
    remote::post_file(paths::UNSENT, &file).await
}

fn row([_, title, kind, result, why]: [String; 5]) -> AnyView {
    let kind = words::capitalised(&kind.replace('_', " "));
    let outcome = match why.is_empty() {
        true => format!("{kind}: {result}"),
        false => format!("{kind}: {result} ({why})"),
    };
    view! {
        <li>
            <div class="line-body">
                <strong dir="auto">{title}</strong>
                <p class="muted">{outcome}</p>
            </div>
        </li>
    }
    .into_any()
}
