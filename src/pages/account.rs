//! `/account`: who is signed in, signing in again, and signing out.

use super::sign_in::SignInForm;
use crate::{
    components::{Card, FormError, PageTitle},
    state::Session,
    words,
};
use jobsheet_browser::{account, page};
use jobsheet_client::SyncFailure;
use jobsheet_protocol::Profile;
use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::use_navigate;

#[component]
pub fn AccountPage() -> impl IntoView {
    let session = Session::current();
    let me = session.select(|state| state.me().clone());
    let Profile {
        email, firm_name, ..
    } = session.peek(|state| state.profile().clone());
    let has_expired =
        Memo::new(move |_| session.status.read().failure == Some(SyncFailure::SignedOut));
    let navigate = use_navigate();
    let on_signed_in = Callback::new(move |profile: Profile| {
        session.follow_account(Some(profile.user.id));
        navigate("/", Default::default());
    });
    let own_email = StoredValue::new(email.clone());
    view! {
        <div class="page narrow">
            <PageTitle title="Account" />
            <Show when=move || has_expired.get()>
                <Card title="Your sign-in has ended">
                    <p>"Your work is safe on this device, and will sync once you are back in."</p>
                    <SignInForm on_signed_in email=own_email.get_value() />
                </Card>
            </Show>
            <Card title="Signed in as">
                <dl class="facts">
                    <dt>"Name"</dt>
                    <dd>{move || me.get().name}</dd>
                    <dt>"Email"</dt>
                    <dd>{email}</dd>
                    <dt>"Role"</dt>
                    <dd>{move || words::capitalised(me.read().role.as_str())}</dd>
                    <dt>"Firm"</dt>
                    <dd>{firm_name}</dd>
                </dl>
                <SignOut />
            </Card>
        </div>
    }
}

#[component]
fn SignOut() -> impl IntoView {
    let session = Session::current();
    let error = RwSignal::new(None);
    let sign_out = move |_| {
        spawn_local(async move {
            if let Err(why) = account::sign_out().await {
                error.try_set(Some(words::account(&why)));
                return;
            }
            // If this fails the jobs stay in this user's own database, which no one else opens.
            let _ = session.tab().client.forget_replica().await;
            page::reload();
        });
    };
    let warning = session.select(|state| {
        let waiting = state.entries().len();
        let waiting = (waiting > 0).then(|| words::count(waiting, "unsent change"))?;
        Some(format!(
            "{waiting} will stay on this device until you next sign in here."
        ))
    });
    view! {
        {move || warning.get().map(|text| view! { <p>{text}</p> })}
        <FormError error />
        <div class="buttons">
            <button class="button" on:click=sign_out>
                "Sign out"
            </button>
        </div>
    }
}
