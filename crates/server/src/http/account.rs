//! Setting up, joining, signing in and out, and changing a password.

use super::{body::FormBody, caller::Caller};
use crate::{
    Error, NewAccount, Server,
    accounts::{self, invite, secret, sign_in},
    demo,
    store::{
        self, firm,
        sessions::{self, Session},
        users::{self, Account},
    },
};
use axum::{
    Extension, Json,
    extract::State,
    response::{AppendHeaders, IntoResponse, Response},
};
use jobsheet_domain::Role;
use jobsheet_protocol::{ApiError, Credentials, Joining, PasswordChange, Profile, Setup, Welcome};

pub async fn welcome(State(server): State<Server>) -> Result<Json<Welcome>, Error> {
    let is_demo = server.config.is_demo;
    Ok(Json(Welcome {
        firm: server.firm,
        needs_setup: !is_demo && !users::has_admin(&mut *server.store.reader().await?).await?,
        demo_accounts: is_demo.then(demo::accounts).unwrap_or_default(),
    }))
}

pub async fn set_up(
    State(server): State<Server>,
    caller: Caller,
    FormBody(setup): FormBody<Setup>,
) -> Result<Response, Error> {
    let hash = firm::setup_hash(&mut *server.store.reader().await?).await?;
    if hash != Some(secret::digest(&setup.token)) {
        return Err(ApiError::WrongCredentials.into());
    }
    let new = NewAccount {
        name: setup.name,
        email: setup.email,
        role: Role::Admin,
        password: setup.password,
        firm_name: Some(setup.firm_name),
    };
    let account = accounts::add_first_admin(&server.store, &server.hasher, new).await?;
    admit(&server, &caller, account).await
}

pub async fn join(
    State(server): State<Server>,
    caller: Caller,
    FormBody(joining): FormBody<Joining>,
) -> Result<Response, Error> {
    let now_ms = server.clock.now_ms();
    let account = invite::accept(&server.store, &server.hasher, joining, now_ms).await?;
    admit(&server, &caller, account).await
}

pub async fn sign_in(
    State(server): State<Server>,
    caller: Caller,
    FormBody(credentials): FormBody<Credentials>,
) -> Result<Response, Error> {
    let account = check(&server, &caller, credentials).await?;
    admit(&server, &caller, account).await
}

pub async fn change_password(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
    caller: Caller,
    FormBody(change): FormBody<PasswordChange>,
) -> Result<Response, Error> {
    let (email, password) = (session.account.email.clone(), change.current);
    check(&server, &caller, Credentials { email, password }).await?;
    let changed = accounts::change_password(&server.store, &server.hasher, session, change.new);
    let pass = caller.keep_pass(&sign_in::browser_pass(&changed.await?));
    Ok(([pass], Json(())).into_response())
}

pub async fn sign_out(State(server): State<Server>, caller: Caller) -> Result<Response, Error> {
    end_session(&server, &caller).await?;
    Ok(([caller.forget_session()], Json(())).into_response())
}

pub async fn profile(
    State(server): State<Server>,
    Extension(session): Extension<Session>,
) -> Result<Json<Profile>, Error> {
    profile_of(&server, session.account).await
}

async fn check(
    server: &Server,
    caller: &Caller,
    credentials: Credentials,
) -> Result<Account, Error> {
    let Server {
        store,
        hasher,
        throttle,
        clock,
        ..
    } = server;
    sign_in::check(
        store,
        hasher,
        throttle,
        credentials,
        &caller.visitor,
        clock.now_ms(),
    )
    .await
}

/// Replaces whatever session the browser had with one for `account`.
async fn admit(server: &Server, caller: &Caller, account: Account) -> Result<Response, Error> {
    end_session(server, caller).await?;
    let token = sign_in::start(&server.store, &account, server.clock.now_ms()).await?;
    let cookies = AppendHeaders([
        caller.keep_session(&token),
        caller.keep_pass(&sign_in::browser_pass(&account)),
    ]);
    Ok((cookies, profile_of(server, account).await?).into_response())
}

async fn end_session(server: &Server, caller: &Caller) -> store::Result<()> {
    match &caller.token {
        Some(token) => sessions::end(&server.store, &secret::digest(token)).await,
        None => Ok(()),
    }
}

async fn profile_of(server: &Server, account: Account) -> Result<Json<Profile>, Error> {
    let firm = firm::get(&mut *server.store.reader().await?).await?;
    Ok(Json(Profile {
        firm: firm.id,
        firm_name: firm.name,
        user: account.person,
        email: account.email,
    }))
}
