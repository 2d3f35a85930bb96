//! Above the office's screens: tells an admin that a restore may have given someone access back.

use super::{
    access::Access,
    remote::{Fetched, Remote},
};
use crate::{components::Notice, words};
use icondata_lu as lu;
use jobsheet_protocol::{AccessChange, Restore, Staff, paths};
use leptos::prelude::*;

pub fn notice() -> AnyView {
    let staff = Remote::<Staff>::get(|| paths::STAFF.into());
    let access = Access::new(Callback::new(move |()| staff.reload()));
    let content = move || match &*staff.fetched.read() {
        Fetched::Ready(staff) => staff.restore.as_ref().map(|it| draw(it, access)),
        _ => None,
    };
    content.into_any()
}

fn draw(restore: &Restore, access: Access) -> AnyView {
    let noticed_ms = restore.noticed_ms;
    let heading = format!("The database was restored ({})", words::moment(noticed_ms));
    let tokens = (!restore.tokens.is_empty()).then(|| {
        let names = Vec::from_iter(restore.tokens.iter().map(|name| words::quoted(name)));
        view! { <p>{format!("These API tokens work: {}.", names.join(", "))}</p> }
    });
    let dismiss = move |_| access.change(AccessChange::DismissRestore { noticed_ms });
    view! {
        <section class="page restored" aria-label="Restore">
            <Notice icon=lu::LuTriangleAlert>
                <strong>{heading}</strong>
                <p>
                    "Everyone has been signed out, and their devices resend their work once they sign
                    in. Any change to an account, password or role since the backup is undone, and so
                    is any revocation. Check People and Devices, and make those changes again."
                </p>
                {tokens}
                {access.0.error()}
                <div class="buttons">
                    <button class="button" on:click=dismiss>
                        "I have checked"
                    </button>
                </div>
            </Notice>
        </section>
    }
    .into_any()
}
