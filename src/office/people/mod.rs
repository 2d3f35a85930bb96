//! `/office/people`: an admin's view of the firm's accounts.

mod invite;
mod member;
mod unsent;

use super::remote::{Fetched, Remote};
use crate::{
    components::{Each, PageTitle, Picker, TextField},
    pages::records::Pages,
    words,
};
use jobsheet_domain::{RecordId, Role};
use jobsheet_protocol::{Member, Staff, paths};
use leptos::prelude::*;

const PAGE_MEMBERS: usize = 20;

pub fn page() -> AnyView {
    let staff = Remote::<Staff>::get(|| paths::STAFF.into());
    let reload = Callback::new(move |()| staff.reload());
    let (sought, pages) = (RwSignal::new(String::new()), Pages::of(PAGE_MEMBERS));
    let found = Memo::new(move |_| {
        let Fetched::Ready(staff) = &*staff.fetched.read() else {
            return Vec::new();
        };
        let sought = sought.read().trim().to_lowercase();
        let matches = |it: &&Member| {
            it.email.contains(&sought) || it.person.name.to_lowercase().contains(&sought)
        };
        Vec::from_iter(staff.members.iter().filter(matches).cloned())
    });
    let shown = move || Vec::from_iter(found.read().iter().take(pages.shown()).cloned());
    view! {
        <div class="page narrow">
            <PageTitle title="People" />
            <p class="muted">
                "Changes here need a signal. The firm’s name, logo and time zone are on its "
                <a href=format!("/records/{}", RecordId::LETTERHEAD)>"letterhead"</a>"."
            </p>
            <TextField label="Find a user" value=sought on_input=move |text| sought.set(text) />
            <ul class="roster" aria-label="People">
                <Each
                    of=shown
                    key=|Member { person, .. }| {
                        format!("{} {} {}", person.id, person.role.as_str(), person.is_disabled)
                    }
                    children=move |member| member::row(member, reload)
                />
            </ul>
            {pages.more("Show more", Signal::derive(move || found.read().len()))}
            {staff.view(move |staff| invite::pending(&staff.invitations, reload))}
            {invite::form(reload)}
            {unsent::form()}
        </div>
    }
    .into_any()
}

fn role_name(role: Role) -> String {
    words::capitalised(role.as_str())
}

fn role_picker(role: RwSignal<Role>) -> AnyView {
    let options = Signal::stored(Vec::from(Role::ALL.map(|role| (role, role_name(role)))));
    view! {
        <Picker
            label="Role"
            options
            value=role.into()
            on_pick=Callback::new(move |picked| role.set(picked))
        />
    }
    .into_any()
}
