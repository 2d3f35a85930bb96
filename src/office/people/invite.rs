//! Making invitations, and withdrawing them.

use super::{role_name, role_picker};
use crate::{
    components::{Card, Kind, Notice, on_submit},
    office::access::Access,
    pages::{
        JOIN_PATH,
        call::{Call, field},
    },
    words,
};
use icondata_lu as lu;
use jobsheet_browser::{origin, remote};
use jobsheet_domain::Role;
use jobsheet_protocol::{AccessChange, Invitation, Invited, Invitee, paths};
use leptos::prelude::*;

pub fn form(reload: Callback<()>) -> AnyView {
    let fields @ [name, email] = [(); 2].map(|()| RwSignal::new(String::new()));
    let (role, made) = (RwSignal::new(Role::Engineer), RwSignal::new(None));
    let on_invited = Callback::new(move |invited: Invited| {
        fields.iter().for_each(|field| field.set(String::new()));
        made.set(Some(invited));
        reload.run(());
    });
    let call = Call::new(on_invited, words::account);
    let submit = on_submit(move || {
        let invitee = Invitee {
            name: name.get_untracked(),
            email: email.get_untracked(),
            role: role.get_untracked(),
        };
        made.set(None);
        call.run(async move { remote::post(paths::INVITATIONS, &invitee).await });
    });
    view! {
        <Card title="Invite someone">
            <form class="stack" aria-label="Invite someone" on:submit=submit>
                {field("Name", Kind::Line, name)}
                // Not `Kind::Email`, which the browser would fill with the admin's own.
                {field("Email", Kind::Line, email)}
                {role_picker(role)}
                {call.controls("Make a link")}
            </form>
            <div role="status">{move || made.get().map(link)}</div>
        </Card>
    }
    .into_any()
}

fn link(Invited { invitation, token }: Invited) -> AnyView {
    let origin = origin::public();
    let advice = format!(
        "Send this link to {}. It works once, until {}, and is not shown again.",
        invitation.invitee.name,
        words::moment(invitation.expires_ms)
    );
    view! {
        <Notice icon=lu::LuLink>
            <p>{advice}</p>
            <code class="invitation-link">{format!("{origin}{JOIN_PATH}#{token}")}</code>
        </Notice>
    }
    .into_any()
}

pub fn pending(invitations: &[Invitation], reload: Callback<()>) -> AnyView {
    let row = |Invitation {
                   invitee,
                   expires_ms,
               }| {
        let (Invitee { name, email, role }, access) = (invitee, Access::new(reload));
        let terms = format!(
            "{} · Invited until {}",
            role_name(role),
            words::moment(expires_ms)
        );
        let withdrawal = AccessChange::WithdrawInvitation {
            email: email.clone(),
        };
        view! {
            <li>
                <header>
                    <h2 dir="auto">{name}</h2>
                    <p class="muted">{email}</p>
                    <p class="muted">{terms}</p>
                </header>
                <button class="button" on:click=move |_| access.change(withdrawal.clone())>
                    "Withdraw"
                </button>
                {access.0.error()}
            </li>
        }
    };
    let rows = Vec::from_iter(invitations.iter().cloned().map(row));
    view! {
        <ul class="roster" aria-label="Invitations">
            {rows}
        </ul>
    }
    .into_any()
}
