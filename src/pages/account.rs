//! `/account`: who is signed in, their registration number and password, and signing in and out.

use super::{
    password::ChangePassword,
    records::{PropertyFields, RecordForm, badge},
    sign_in::SignInForm,
    sign_out::SignOut,
};
use crate::{
    components::{AttentionList, Card, FormError, PageTitle, When, on_submit},
    state::Session,
    words,
};
use jobsheet_browser::account::SignIn;
use jobsheet_client::{State, SyncFailure};
use jobsheet_domain::{Kind, RecordId, UnitId};
use jobsheet_protocol::Profile;
use leptos::prelude::*;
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
    let on_signed_in = Callback::new(move |sign_in: SignIn| {
        session.follow_account(Some(&sign_in.epoch));
        navigate("/", Default::default());
    });
    let own_email = StoredValue::new(email.clone());
    view! {
        <div class="page narrow">
            <PageTitle title="Account" />
            <When holds=has_expired>
                <Card title="Your sign-in has ended">
                    <p>"Your work is safe on this device, and will sync once you are back in."</p>
                    <SignInForm on_signed_in email=own_email.get_value() />
                </Card>
            </When>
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
            <When holds=session.select(State::is_loaded)>
                <Registration />
            </When>
            <ChangePassword />
        </div>
    }
}

#[component]
fn Registration() -> impl IntoView {
    let id = Session::current().peek(|state| RecordId::registration(state.me().id));
    let form = RecordForm::editing(Kind::Registration, id, format!("record/{id}"));
    view! {
        <Card title="On your reports">
            <form class="stack" on:submit=on_submit(move || form.save())>
                <PropertyFields form />
                <FormError error=form.changes.draft.error />
                <div class="job-state">
                    <button class="button">"Save"</button>
                    {badge(move |state| state.badge(id))}
                </div>
            </form>
        </Card>
        <AttentionList unit=UnitId::from(id) />
    }
    .into_any()
}
