//! The job's photos, as thumbnails.

mod viewer;

use super::Shown;
use crate::{
    components::{Card, Confirm, Each, FilePicker, Picture, SyncBadge, When, flag_line},
    words,
};
use jobsheet_client::{Badge, State};
use jobsheet_domain::{EvidenceId, Images, Job, Stamp};
use leptos::prelude::*;

/// One photo as the screens show it.
#[derive(Clone, PartialEq)]
pub(super) struct Shot {
    pub id: EvidenceId,
    pub images: Images,
    pub stamp: Stamp,
    pub caption: String,
    /// Its number, and its caption or the item that it answers.
    pub label: String,
    pub is_on_its_way: bool,
    pub badge: Badge,
}

/// Every photo of a job, oldest first.
#[derive(Clone, Copy)]
pub(super) struct Shots(pub Memo<Vec<Shot>>);

impl Shots {
    pub fn of(job: Shown) -> Self {
        Self(job.select(|row, state| shots(&row.job, state)))
    }

    /// Follows one photo, and keeps its last state in the moment after it has gone.
    pub fn follow(self, first: Shot) -> Memo<Shot> {
        Memo::new(move |last: Option<&Shot>| {
            let shots = self.0.read();
            let found = shots.iter().find(|shot| shot.id == first.id);
            found.or(last).unwrap_or(&first).clone()
        })
    }
}

fn shots(job: &Job, state: &State) -> Vec<Shot> {
    let badges = state.evidence_badges(job.id);
    let shots = job.photos().zip(1..).map(|((happening, photo), n)| {
        let item = photo.item.and_then(|at| job.item(at));
        let texts = [item.map_or("", |item| &item.label), &photo.caption];
        let texts = texts.into_iter().filter(|text| !text.is_empty());
        let badge = badges.get(&happening.id).copied().unwrap_or(Badge::Synced);
        let is_on_its_way = happening.is_on_its_way();
        Shot {
            id: happening.id,
            images: photo.images.clone(),
            stamp: happening.stamp,
            caption: photo.caption.clone(),
            label: texts.fold(format!("Photo {n}"), |label, text| label + ": " + text),
            is_on_its_way,
            badge: match is_on_its_way {
                true => badge.max(Badge::Waiting { attempts: 0 }),
                false => badge,
            },
        }
    });
    shots.collect()
}

/// The full image or the thumbnail.
pub(super) fn picture(job: Shown, shot: Memo<Shot>, is_full: bool) -> AnyView {
    let Images { full, thumbnail } = shot.get_untracked().images;
    view! {
        <Picture
            job=job.id
            image=if is_full { full } else { thumbnail }
            alt=Signal::derive(move || shot.read().label.clone())
            is_on_its_way=Signal::derive(move || shot.read().is_on_its_way)
        />
    }
    .into_any()
}

#[component]
pub fn Photos(job: Shown) -> impl IntoView {
    let shots = Shots::of(job);
    let viewed = RwSignal::new(None);
    let on_pick = Callback::new(move |files| job.session.add_photos(job.id, None, files));
    let thumbnail = move |first: Shot| {
        let (id, shot) = (first.id, shots.follow(first));
        view! {
            <li>
                <button on:click=move |_| viewed.set(Some(id))>{picture(job, shot, false)}</button>
                <span class="caption" dir="auto">
                    {move || shot.read().caption.clone()}
                </span>
                {move || view! { <SyncBadge badge=shot.read().badge /> }}
                {move || shot.read().stamp.flag.map(flag_line)}
            </li>
        }
    };
    let saving = Memo::new(move |_| job.session.intake.waiting(job.id));
    let progress = move || {
        let (all, saving) = (shots.0.read(), saving.get());
        let done = all.iter().filter(|it| it.badge == Badge::Synced).count();
        let text = match saving {
            0 if done == all.len() => return None,
            0 => format!(
                "{done} of {} with the office",
                words::count(all.len(), "photo")
            ),
            _ => format!("Saving {}…", words::count(saving, "photo")),
        };
        let value = if saving > 0 { all.len() } else { done };
        Some(view! {
            <label class="muted progress">
                {text} <progress max=all.len() + saving value=value></progress>
            </label>
        })
    };
    view! {
        <Card title="Photos">
            <ul class="lines photos" aria-label="Photos">
                <Each of=move || shots.0.get() key=|shot| shot.id children=thumbnail />
            </ul>
            <When holds=move || shots.0.read().is_empty() && saving.get() == 0>
                <p class="muted">"None taken yet."</p>
            </When>
            {progress}
            <Unstored job />
            <div class="buttons">
                <FilePicker label="Add photo" is_multiple=true on_pick />
            </div>
            <When holds=move || shots.0.read().iter().any(|it| Some(it.id) == viewed.get())>
                <viewer::Viewer job shots viewed />
            </When>
        </Card>
    }
    .into_any()
}

/// A camera's photo may be nowhere else, so one that the disk refused is held for another try.
#[component]
fn Unstored(job: Shown) -> impl IntoView {
    let count = Memo::new(move |_| job.session.intake.unstored(job.id));
    view! {
        <When holds=move || count.get() != 0>
            <p class="muted">
                {move || words::count(count.get(), "photo")}
                " not saved. Free some space and try again before you close the app."
            </p>
            <div class="buttons">
                <button class="button" on:click=move |_| job.session.retry_photos(job.id)>
                    "Try again"
                </button>
                <Confirm
                    label="Discard"
                    question="Discard the unsaved photos?"
                    answer="Yes, discard them"
                    on_confirm=move || job.session.intake.discard(job.id)
                />
            </div>
        </When>
    }
    .into_any()
}
