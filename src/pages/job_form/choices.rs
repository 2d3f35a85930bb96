//! The pickers that a job's form shares with a recurring service's.

use super::model::TEMPLATE;
use crate::{
    components::When,
    pages::records::{AssetChoice, RecordChoice, Select},
    state::Session,
};
use jobsheet_domain::{Kind, Place};
use leptos::prelude::*;

#[component]
pub fn PlaceChoice(
    place: Signal<Option<Place>>,
    on_pick: Callback<Option<Place>>,
) -> impl IntoView {
    let chosen = Signal::derive(move || place.get().map(|place| place.site));
    let pick_site = Callback::new(move |site: Option<_>| {
        on_pick.run(site.map(|site| Place { site, asset: None }));
    });
    let pick_asset = Callback::new(move |place| on_pick.run(Some(place)));
    view! {
        <RecordChoice kind=Kind::Site chosen on_pick=pick_site />
        <When holds=move || chosen.get().is_some()>
            <AssetChoice place on_pick=pick_asset />
        </When>
    }
    .into_any()
}

/// `value` is a template's id, or empty for none.
#[component]
pub fn TemplateChoice(value: Signal<String>, on_pick: Callback<String>) -> impl IntoView {
    let options = Session::current().select(move |state| {
        let mut templates = state.find_records(Kind::Template, "", true);
        // One that was archived after it was chosen must not be used unseen.
        templates.retain(|it| !it.is_archived || it.id.to_string() == value.get());
        let options = (templates.iter()).map(|it| (it.id.to_string(), it.name().to_owned()));
        let none = (String::new(), "None".to_owned());
        Vec::from_iter([none].into_iter().chain(options))
    });
    view! { <Select label=TEMPLATE options=options.into() value on_pick /> }
}
