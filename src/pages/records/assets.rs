//! A site's assets.

use super::{
    FoldedForm, Held, PropertyFields, RecordForm, badge,
    controls::{Pages, archived_chip},
    form::facts,
};
use crate::{
    components::{Card, Each, When},
    state::Session,
};
use jobsheet_domain::{Action, Asset, AssetId, Edit, Kind, Record, RecordId, UnitId};
use leptos::prelude::*;

const PAGE_ASSETS: usize = 20;

#[component]
pub fn Assets(id: RecordId, site: Held) -> impl IntoView {
    let pages = Pages::of(PAGE_ASSETS);
    let total = Signal::derive(move || assets(site.read().as_deref()).len());
    // Newest first, so that one just added is never on a later page.
    let shown = move || {
        let site = site.get();
        let newest = assets(site.as_deref()).iter().rev();
        Vec::from_iter(newest.take(pages.shown()).map(|asset| asset.id))
    };
    let actions = Callback::new(move |(_, add)| vec![(id.into(), add)]);
    view! {
        <Card title="Assets">
            <div class="buttons">
                <AddAsset to=id.into() actions />
            </div>
            <ul class="lines assets" aria-label="Assets">
                <Each of=shown key=|asset| *asset let:asset>
                    <Line id site asset />
                </Each>
            </ul>
            <When holds=move || total.get() == 0>
                <p class="muted">"None recorded yet."</p>
            </When>
            {pages.more("Show more assets", total)}
        </Card>
    }
    .into_any()
}

fn assets(site: Option<&Record>) -> &[Asset] {
    site.and_then(Record::site).map_or(&[], |site| &site.assets)
}

#[component]
fn Line(id: RecordId, site: Held, asset: AssetId) -> impl IntoView {
    let session = Session::current();
    let current = move || site.get()?.asset(asset).cloned();
    let is_archived = move || current().is_some_and(|asset| asset.is_archived);
    let toggle = move |_| {
        let (asset, is_archived) = (Some(asset), !untrack(is_archived));
        session.press(id, Action::Archive { asset, is_archived });
    };
    let is_about_it = move |action: &Action| subject(action) == Some(asset);
    view! {
        <li>
            {move || current().as_ref().map(asset_facts)}
            <p class="job-state">
                {move || is_archived().then(archived_chip)}
                {badge(move |state| state.badge_where(id, |intent| is_about_it(&intent.action)))}
            </p> <div class="buttons">
                <CorrectAsset site=id asset />
                <button class="button" on:click=toggle>
                    {move || if is_archived() { "Restore asset" } else { "Archive asset" }}
                </button>
            </div>
        </li>
    }
    .into_any()
}

fn subject(action: &Action) -> Option<AssetId> {
    match action {
        Action::AddAsset { asset, .. } => Some(*asset),
        Action::Archive { asset, .. } | Action::Edit(Edit::Property { asset, .. }) => *asset,
        _ => None,
    }
}

pub fn asset_facts(asset: &Asset) -> AnyView {
    facts(&asset.properties, Kind::Asset.properties())
}

/// `to` is the site or job whose page this is on. `actions` is given the new asset's id and the
/// action that adds it, and returns all that is to be queued.
#[component]
pub fn AddAsset(
    to: UnitId,
    actions: Callback<(AssetId, Action), Vec<(UnitId, Action)>>,
) -> impl IntoView {
    let form = RecordForm::creating(Kind::Asset, format!("new-asset/{to}"));
    let on_save = Callback::new(move |()| {
        let asset = AssetId(form.changes.session.new_id());
        let properties = untrack(|| form.values());
        let actions = actions.run((asset, Action::AddAsset { asset, properties }));
        form.changes.save(actions, None);
    });
    asset_form(form, "Add asset", on_save)
}

#[component]
pub fn CorrectAsset(site: RecordId, asset: AssetId) -> impl IntoView {
    let form = RecordForm {
        asset: Some(asset),
        ..RecordForm::editing(Kind::Asset, site, format!("asset/{asset}"))
    };
    asset_form(form, "Correct asset", Callback::new(move |()| form.save()))
}

fn asset_form(form: RecordForm, label: &'static str, on_save: Callback<()>) -> AnyView {
    view! {
        <FoldedForm draft=form.changes.draft label save_label="Save asset" on_save>
            <PropertyFields form />
        </FoldedForm>
    }
    .into_any()
}
