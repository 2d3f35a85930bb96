//! Changing the plan: assigning, editing, cancelling and deleting.

use super::{Shown, assign::Assign};
use crate::components::{Card, Confirm, DraftField, FormError, When};
use jobsheet_domain::{Action, Life};
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

const REASON: &str = "Reason";

#[component]
pub fn Manage(job: Shown) -> impl IntoView {
    let is_editable = job.select(|row, _| {
        !row.has_departed && matches!(row.job.life, Life::Live | Life::Cancelled { .. })
    });
    let may_plan = job.allows(Action::Cancel {
        reason: String::new(),
    });
    let is_office = job.select(|_, state| state.me().role.is_office());
    let may_delete = job.allows(Action::Delete);
    let new_visit = move || Action::AddVisit {
        engineer: None,
        schedule: None,
    };
    let may_add_visit = job.allows(new_visit());
    // Several visits are each planned in their own list.
    let only_visit = job.select(|row, _| match row.job.visits.as_slice() {
        [only] => Some(only.id),
        _ => None,
    });
    let navigate = StoredValue::new(use_navigate());
    let delete = move || {
        let navigate = navigate.get_value();
        job.session.or_alert(async move {
            job.session.act(job.id, vec![Action::Delete]).await?;
            navigate("/", Default::default());
            Ok(())
        });
    };
    view! {
        <When holds=is_editable>
            <Card title="Manage">
                <When holds=may_plan>
                    {move || only_visit.get().map(|visit| view! { <Assign job visit /> })}
                </When>
                <div class="buttons">
                    <a class="button" href=format!("/jobs/{}/edit", job.id)>
                        "Edit job"
                    </a>
                    <When holds=is_office>
                        <a class="button" href=format!("/office/trail?job={}", job.id)>
                            "Audit trail"
                        </a>
                    </When>
                    <When holds=may_add_visit>
                        <button
                            class="button"
                            on:click=move |_| job.session.press(job.id, new_visit())
                        >
                            "Add visit"
                        </button>
                    </When>
                    <When holds=may_plan>
                        <Cancel job />
                    </When>
                    <When holds=may_delete>
                        <Confirm
                            label="Delete job"
                            question="Delete this job for good?"
                            answer="Yes, delete it"
                            on_confirm=delete
                        />
                    </When>
                </div>
            </Card>
        </When>
    }
}

#[component]
fn Cancel(job: Shown) -> impl IntoView {
    let draft = job.draft("cancel");
    let cancel = move || {
        let reason = untrack(|| draft.text(REASON)).trim().to_owned();
        draft.submit(
            job.session.act(job.id, vec![Action::Cancel { reason }]),
            drop,
        );
    };
    view! {
        <Confirm
            label="Cancel job"
            question="Cancel this job?"
            answer="Yes, cancel it"
            on_confirm=cancel
        >
            <DraftField draft label=REASON placeholder="The engineer will see this" />
            <FormError error=draft.error />
        </Confirm>
    }
}
