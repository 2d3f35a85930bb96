//! Changing one's own password.

use super::call::{Call, field};
use crate::{
    components::{Card, Kind, on_submit},
    words,
};
use jobsheet_browser::account::{self, AccountError};
use jobsheet_protocol::{ApiError, PasswordChange, limits::PASSWORD_MIN_CHARS};
use leptos::prelude::*;

const CHANGED: &str = "Your password is changed. Your other devices will ask for the new one.";

#[component]
pub fn ChangePassword() -> impl IntoView {
    let fields @ [current, new] = [(); 2].map(|()| RwSignal::new(String::new()));
    let news = RwSignal::new("");
    let on_changed = Callback::new(move |()| {
        fields.iter().for_each(|field| field.set(String::new()));
        news.set(CHANGED);
    });
    let call = Call::new(on_changed, explain);
    let submit = on_submit(move || {
        news.set("");
        let (current, new) = (current.get_untracked(), new.get_untracked());
        call.run(async { account::change_password(&PasswordChange { current, new }).await });
    });
    let advice = format!("This needs a signal. Use at least {PASSWORD_MIN_CHARS} characters.");
    view! {
        <Card title="Change your password">
            <form class="stack" on:submit=submit>
                <p class="muted">{advice}</p>
                {field("Current password", Kind::Password, current)}
                {field("New password", Kind::NewPassword, new)}
                {call.controls("Change password")}
            </form>
            <p role="status">{news}</p>
        </Card>
    }
    .into_any()
}

fn explain(error: &AccountError) -> String {
    match error {
        AccountError::Refused(ApiError::WrongCredentials) => {
            "That is not your current password.".into()
        }
        error => words::account(error),
    }
}
