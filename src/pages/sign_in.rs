//! Signing in, joining by invitation, and creating the first admin.

use super::{
    call::{Call, field},
    stranded::StrandedWork,
};
use crate::{
    components::{Gate, Kind, on_submit},
    words,
};
use jobsheet_browser::account::{self, AccountError, SignIn};
use jobsheet_protocol::{ApiError, Credentials, DemoAccount, Joining, Setup, Welcome, limits};
use leptos::{prelude::*, task::spawn_local};
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};

const SETUP_PATH: &str = "/setup";
pub const JOIN_PATH: &str = "/join";

#[component]
pub fn SignInPage(on_signed_in: Callback<SignIn>) -> impl IntoView {
    let location = use_location();
    let token = location
        .hash
        .get_untracked()
        .trim_start_matches('#')
        .to_owned();
    match location.pathname.get_untracked().as_str() {
        SETUP_PATH => return view! { <SetUp token on_signed_in /> }.into_any(),
        JOIN_PATH => return view! { <Join token on_signed_in /> }.into_any(),
        _ => {}
    }
    view! {
        <Gate title="Welcome back">
            <StrandedWork />
            <SignInForm on_signed_in />
        </Gate>
    }
    .into_any()
}

#[component]
pub(super) fn SignInForm(
    on_signed_in: Callback<SignIn>,
    #[prop(optional)] email: String,
) -> impl IntoView {
    let (email, password) = (RwSignal::new(email), RwSignal::new(String::new()));
    let call = Call::new(on_signed_in, words::account);
    let submit = on_submit(move || {
        let (email, password) = (email.get_untracked(), password.get_untracked());
        call.run(async { account::sign_in(&Credentials { email, password }).await });
    });
    let welcome = RwSignal::new(None::<Welcome>);
    spawn_local(async move { drop(welcome.try_set(account::welcome().await.ok())) });
    let demo = move |account: DemoAccount| {
        let (label, role) = (
            account.email.clone(),
            words::capitalised(account.role.as_str()),
        );
        let fill = move |_| {
            email.set(account.email.clone());
            password.set(account.password.clone());
        };
        view! {
            <button type="button" on:click=fill>
                {label}
                <span class="muted">{role}</span>
            </button>
        }
    };
    let hints = move |welcome: Welcome| match welcome.demo_accounts.first() {
        Some(first) => view! {
            <div class="demo">
                <p>
                    "This is a demo. Pick an account; each has the password "
                    <code>{first.password.clone()}</code>"."
                </p>
                {welcome.demo_accounts.into_iter().map(demo).collect_view()}
            </div>
        }
        .into_any(),
        None if welcome.needs_setup => view! {
            <p class="muted">
                "No admin has been created yet. Open the set-up link that the server printed."
            </p>
        }
        .into_any(),
        None => ().into_any(),
    };
    view! {
        <form class="stack" on:submit=submit>
            {field("Email", Kind::Email, email)}
            {field("Password", Kind::Password, password)}
            {call.controls("Sign in")}
        </form>
        {move || welcome.get().map(hints)}
    }
}

#[component]
fn SetUp(token: String, on_signed_in: Callback<SignIn>) -> impl IntoView {
    let [firm_name, name, email, password] = [(); 4].map(|()| RwSignal::new(String::new()));
    let call = Call::new(leaving_link(on_signed_in), |error| match error {
        AccountError::Refused(ApiError::WrongCredentials) => {
            "This link has been used, or the server has restarted and printed a new one.".into()
        }
        error => words::account(error),
    });
    let submit = on_submit(move || {
        let setup = Setup {
            token: token.clone(),
            firm_name: firm_name.get_untracked(),
            name: name.get_untracked(),
            email: email.get_untracked(),
            password: password.get_untracked(),
        };
        call.run(async move { account::set_up(&setup).await });
    });
    view! {
        <Gate title="Set up your firm">
            <form class="stack" on:submit=submit>
                {field("Firm", Kind::Line, firm_name)}
                {field("Your name", Kind::Line, name)}
                {field("Email", Kind::Email, email)}
                {new_password(password)}
                {call.controls("Create admin")}
            </form>
        </Gate>
    }
}

#[component]
fn Join(token: String, on_signed_in: Callback<SignIn>) -> impl IntoView {
    let password = RwSignal::new(String::new());
    let call = Call::new(leaving_link(on_signed_in), words::account);
    let submit = on_submit(move || {
        let (token, password) = (token.clone(), password.get_untracked());
        call.run(async { account::join(&Joining { token, password }).await });
    });
    view! {
        <Gate title="Choose your password">
            <form class="stack" on:submit=submit>
                {new_password(password)}
                {call.controls("Join")}
            </form>
        </Gate>
    }
}

fn new_password(password: RwSignal<String>) -> AnyView {
    view! {
        {field("Password", Kind::NewPassword, password)}
        <p class="muted">{format!("Use at least {} characters.", limits::PASSWORD_MIN_CHARS)}</p>
    }
    .into_any()
}

fn leaving_link(on_signed_in: Callback<SignIn>) -> Callback<SignIn> {
    let navigate = use_navigate();
    Callback::new(move |sign_in| {
        // The link is spent, so keep it out of the history.
        navigate(
            "/",
            NavigateOptions {
                replace: true,
                ..Default::default()
            },
        );
        on_signed_in.run(sign_in);
    })
}
