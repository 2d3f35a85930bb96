//! Changing the plan: assigning, editing, cancelling and deleting.

use super::Shown;
use crate::{
    components::{Card, Confirm, DraftField, FormError, Picker, When, on_submit},
    pages::job_form::engineer_options,
};
use jobsheet_domain::{Action, Edit, Life, Swap, UserId};
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

const REASON: &str = "Reason";

#[component]
pub fn Manage(job: Shown) -> impl IntoView {
    let is_editable = job.select(|row, _| {
        !row.has_departed && matches!(row.job.life, Life::Live | Life::Cancelled { .. })
    });
    // The reducer knows who may do what, so ask it.
    let allows =
        move |action: Action| job.select(move |row, state| state.allows(&row.job, action.clone()));
    let may_plan = allows(Action::Cancel {
        reason: String::new(),
    });
    let may_delete = allows(Action::Delete);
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
                    <Assign job />
                </When>
                <div class="buttons">
                    <a class="button" href=format!("/jobs/{}/edit", job.id)>
                        "Edit job"
                    </a>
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
fn Assign(job: Shown) -> impl IntoView {
    let visit = job.select(|row, _| {
        row.job
            .current_visit()
            .map(|visit| (visit.id, visit.engineer))
    });
    let picked = RwSignal::new(None::<Option<UserId>>);
    let value = Signal::derive(move || {
        picked
            .get()
            .unwrap_or(visit.get().and_then(|visit| visit.1))
    });
    let assign = on_submit(move || {
        let (Some((visit, from)), Some(to)) = (visit.get_untracked(), picked.get_untracked())
        else {
            return;
        };
        job.session.or_alert(async move {
            if from != to {
                let edit = Edit::Assign {
                    visit,
                    swap: Swap { from, to },
                };
                job.session.act(job.id, vec![Action::Edit(edit)]).await?;
            }
            picked.try_set(None);
            Ok(())
        });
    });
    let on_pick = Callback::new(move |engineer| picked.set(Some(engineer)));
    view! {
        <form class="assign-form" on:submit=assign>
            <Picker label="Engineer" options=engineer_options(job.session) value on_pick />
            <button class="button">"Assign"</button>
        </form>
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
