//! Changing which asset a job is for.

use super::Shown;
use crate::{
    pages::records::{AddAsset, AssetChoice, FoldedForm},
    state::changes::{Changes, PLACE},
};
use jobsheet_client::{Row, State};
use jobsheet_domain::{
    Action, AssetId, Details, Edit, NewRecord, Place, Properties, Property, RecordId, Swap, UnitId,
};
use leptos::prelude::*;

pub fn may_change(row: &Row, state: &State) -> bool {
    let place = row.job.place;
    !row.has_departed && state.allows(&row.job, relocation(place, place))
}

fn relocation(from: Option<Place>, to: Option<Place>) -> Action {
    let swap = Swap { from, to };
    Action::Edit(Edit::Place { swap })
}

#[component]
pub fn ChangeAsset(job: Shown, place: Place) -> impl IntoView {
    // Named for the site too, so that a choice does not outlive a move to another.
    let changes = Changes::new(job.session, format!("place/{}/{}", job.id, place.site));
    let chosen = Signal::derive(move || changes.chosen(PLACE).unwrap_or(Some(place)));
    let on_pick = Callback::new(move |picked| {
        changes.touch(PLACE, &Some(place));
        changes.choose(PLACE, &Some(picked));
    });
    let on_save = Callback::new(move |()| {
        let swap = untrack(|| changes.swap(PLACE, chosen.get()));
        let edits = Vec::from_iter(swap.map(|swap| Edit::Place { swap }));
        changes.save_edits(job.id.into(), edits, None);
    });
    view! {
        <FoldedForm draft=changes.draft label="Choose asset" save_label="Use this asset" on_save>
            <AssetChoice place=chosen on_pick />
        </FoldedForm>
    }
    .into_any()
}

#[component]
pub fn NewAsset(job: Shown) -> impl IntoView {
    let actions = Callback::new(move |(asset, add)| {
        let new_site = RecordId(job.session.new_id());
        job.session.peek(|state| match state.job(job.id) {
            Some(row) => adding(asset, add, new_site, row, state),
            None => Vec::new(),
        })
    });
    view! { <AddAsset to=job.id.into() actions /> }
}

/// Adds an asset to the job's site, or else to a new one, and makes it the job's. Once the job
/// has moved, what was found on site is still recorded there.
fn adding(
    asset: AssetId,
    add: Action,
    new_site: RecordId,
    row: &Row,
    state: &State,
) -> Vec<(UnitId, Action)> {
    let (job, asset) = (&row.job, Some(asset));
    let site = job.site().unwrap_or(new_site);
    let create = job.place.is_none().then(|| site_for(&job.details));
    let on_site = create.into_iter().chain([add]);
    let mut actions = Vec::from_iter(on_site.map(|action| (site.into(), action)));
    if may_change(row, state) {
        let link = relocation(job.place, Some(Place { site, asset }));
        actions.push((job.id.into(), link));
    }
    actions
}

fn site_for(details: &Details) -> Action {
    let mut names = [&details.customer, &details.address].into_iter();
    let name = names
        .find(|it| !it.trim().is_empty())
        .unwrap_or(&details.title);
    let name = String::from_iter(name.chars().take(Property::Name.max_chars()));
    Action::CreateRecord {
        record: NewRecord::Site { customer: None },
        properties: Properties::from_iter([
            (Property::Name, name.as_str()),
            (Property::Address, &details.address),
            (Property::Phone, &details.phone),
        ]),
    }
}
