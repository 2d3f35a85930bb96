//! One account: its role, and whether it is enabled.

use super::role_picker;
use crate::{
    components::{Confirm, When, marked},
    office::access::Access,
};
use icondata_lu as lu;
use jobsheet_protocol::{AccessChange, Member};
use leptos::prelude::*;

pub fn row(Member { person, email }: Member, reload: Callback<()>) -> AnyView {
    let (user, held, access) = (person.id, person.role, Access::new(reload));
    // Saved by a button, as arrow keys pick each role that they pass.
    let role = RwSignal::new(held);
    let save = move |_| {
        access.change(AccessChange::SetRole {
            user,
            role: role.get_untracked(),
        })
    };
    let set_disabled =
        move |is_disabled| access.change(AccessChange::SetDisabled { user, is_disabled });
    let switch = match person.is_disabled {
        true => view! {
            <button class="button" on:click=move |_| set_disabled(false)>
                "Enable"
            </button>
        }
        .into_any(),
        false => view! {
            <Confirm
                label="Disable"
                question="Sign them out everywhere, and keep them out? Their visits stay theirs."
                answer="Yes, disable"
                on_confirm=move |()| set_disabled(true)
            />
        }
        .into_any(),
    };
    view! {
        <li>
            <header>
                <h2 dir="auto">{person.name}</h2>
                <p class="muted">{email}</p>
                {person.is_disabled.then(|| marked("chip", lu::LuBan, "Disabled".into()))}
            </header>
            {role_picker(role)}
            <When holds=move || role.get() != held>
                <button class="button primary" on:click=save>
                    "Save role"
                </button>
            </When>
            {switch}
            {access.0.error()}
        </li>
    }
    .into_any()
}
