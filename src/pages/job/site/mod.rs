//! Where the job is: the site's hazards, the asset to work on, and what earlier visits found.

mod place;

use super::Shown;
use crate::{
    components::{Card, Icon, Notice, When},
    pages::records::{
        self, CorrectAsset, FoldedForm, Held, History, PropertyFields, RecordForm, asset_facts,
    },
    words,
};
use icondata_lu as lu;
use jobsheet_client::{Badge, State};
use jobsheet_domain::{Action, Edit, JobId, Kind, Place, Property, RecordId};
use leptos::prelude::*;
use place::{ChangeAsset, NewAsset};

#[component]
pub fn Site(job: Shown) -> impl IntoView {
    let place = job.select(|row, _| row.job.place);
    let site: Held = job.select(|row, state| state.site_of(&row.job).cloned());
    let is_held = Memo::new(move |_| site.read().is_some());
    let may_place = job.select(place::may_change);
    // Reads nothing that a sync changes often, so that an open form is not drawn again.
    let body = move || match place.get() {
        Some(place) if is_held.get() => view! { <Known job place site may_place /> }.into_any(),
        Some(_) => view! { <NotHeld job /> }.into_any(),
        None if may_place.get() => view! { <Unknown job /> }.into_any(),
        None => ().into_any(),
    };
    body.into_any()
}

#[component]
fn Unknown(job: Shown) -> impl IntoView {
    view! {
        <div class="card no-site">
            <p class="muted">"No site or asset recorded."</p>
            <NewAsset job />
        </div>
    }
    .into_any()
}

/// Said outright, as silence could be taken to mean that there are no hazards.
#[component]
fn NotHeld(job: Shown) -> impl IntoView {
    view! {
        <When holds=job.session.select(State::is_loaded)>
            <Notice icon=lu::LuInfo>
                "The site’s hazards, assets and earlier visits are not on this device."
            </Notice>
        </When>
    }
    .into_any()
}

#[component]
fn Known(job: Shown, place: Place, site: Held, may_place: Memo<bool>) -> impl IntoView {
    let name = move || site.get().map(|site| site.name().to_owned());
    let has_choice = Memo::new(move |_| {
        let site = site.get();
        let assets = site
            .iter()
            .filter_map(|it| it.site())
            .flat_map(|it| &it.assets);
        let mut others = assets.filter(|asset| Some(asset.id) != place.asset);
        may_place.get() && others.any(|asset| !asset.is_archived)
    });
    let asset = move || match place.asset.zip(site.get()) {
        Some((asset, site)) => site.asset(asset).map(asset_facts),
        None => Some(view! { <p class="muted">"None chosen."</p> }.into_any()),
    };
    view! {
        <Card title="Site">
            <div class="site-head">
                <a class="record-link" dir="auto" href=records::href(place.site)>
                    {name}
                </a>
                {records::badge(move |state| badge(job.id, place.site, state))}
            </div>
            <Access job id=place.site site />
            <h3>"Asset"</h3>
            {asset}
            <div class="buttons">
                {place.asset.map(|asset| view! { <CorrectAsset site=place.site asset /> })}
                <When holds=has_choice>
                    <ChangeAsset job place />
                </When> <NewAsset job />
            </div>
            <h3>"Earlier visits"</h3>
            <History site job=job.id asset=place.asset />
        </Card>
    }
    .into_any()
}

/// Of the site, and of the job's link to it.
fn badge(job: JobId, site: RecordId, state: &State) -> Badge {
    match state.badge(site) {
        Badge::Synced => state.badge_where(job, |intent| {
            matches!(intent.action, Action::Edit(Edit::Place { .. }))
        }),
        unsettled => unsettled,
    }
}

/// Above everything else on the job's page.
#[component]
pub fn Hazards(job: Shown) -> impl IntoView {
    let text = job.select(|row, state| {
        let text = state.site_of(&row.job)?.properties.get(Property::Hazards);
        (!text.trim().is_empty()).then(|| text.to_owned())
    });
    let label = words::record::property(Property::Hazards);
    let notice = move |text| warning("notice hazards", lu::LuTriangleAlert, label, text);
    (move || text.get().map(notice)).into_any()
}

#[component]
fn Access(job: Shown, id: RecordId, site: Held) -> impl IntoView {
    let own_access = job.select(|row, _| row.job.details.access_notes.clone());
    let access = move || {
        let text = site
            .get()?
            .properties
            .get(Property::AccessNotes)
            .trim()
            .to_owned();
        let text = Some(text).filter(|it| !it.is_empty() && it != own_access.read().trim())?;
        Some(warning("notice", lu::LuKeyRound, "Site access", text))
    };
    let form = RecordForm {
        properties: &[Property::Hazards, Property::AccessNotes],
        ..RecordForm::editing(Kind::Site, id, format!("site-notes/{id}"))
    };
    view! {
        {access}
        <div class="buttons">
            <FoldedForm
                draft=form.changes.draft
                label="Correct hazards and access"
                save_label="Save site"
                on_save=Callback::new(move |()| form.save())
            >
                <PropertyFields form />
            </FoldedForm>
        </div>
    }
    .into_any()
}

fn warning(
    class: &'static str,
    icon: icondata_core::Icon,
    label: &'static str,
    text: String,
) -> AnyView {
    view! {
        <div class=class>
            <Icon icon />
            <div class="notice-body">
                <strong>{label}</strong>
                <p class="prose" dir="auto">
                    {text}
                </p>
            </div>
        </div>
    }
    .into_any()
}
