//! The actions that habits come to. Each text is unique, so that any two edits can clash.

use super::{Habit, PART};
use crate::{
    device::App,
    names::{self, STAFF},
    time::DAY_MS,
};
use jobsheet_client::NewPhoto;
use jobsheet_domain::{
    Action, Digest, Edit, Event, Field, Images, Job, Kind, NewJob, NewRecord, Part, Photo, Place,
    Property, Quantity, Schedule, Step, Swap,
};
use uuid::Uuid;

impl App {
    pub(super) fn action(&self, habit: Habit, job: &Job, id: Uuid) -> Option<Action> {
        let (world, me) = (&self.page.world, self.page.device.owner.id);
        let (text, visit) = (format!("text {}", names::id(id)), job.visits.first()?);
        let own = job.timeline.iter().filter(|it| it.stamp.by == me);
        let swap = |from: &str| Swap {
            from: from.into(),
            to: text.clone(),
        };
        Some(match habit {
            Habit::Note => Action::AddNote { text },
            Habit::EditNote => world.pick(own.filter_map(|it| match &it.event {
                Event::Note { text, .. } => Some(Action::Edit(Edit::Note {
                    note: it.id,
                    swap: swap(text),
                })),
                _ => None,
            }))?,
            Habit::Remove => {
                let own =
                    own.filter(|it| matches!(it.event, Event::Note { .. } | Event::Photo { .. }));
                let evidence = world.pick(own)?.id;
                Action::Remove { evidence }
            }
            Habit::Photo => Action::AddPhoto(Box::new(describe(&photograph(id)))),
            Habit::Edit => {
                let field = world.pick([Field::Title, Field::Description])?;
                let swap = swap(job.details.get(field));
                Action::Edit(Edit::Detail { field, swap })
            }
            Habit::Step => {
                use Step::{Complete, Pause, Reopen, StartTravel, StartWork};
                let steps = [StartTravel, StartWork, Pause, Complete, Reopen].into_iter();
                let step = world.pick(steps.filter(|it| it.after(visit.status).is_some()))?;
                let visit = visit.id;
                Action::Step { visit, step }
            }
            Habit::Reassign => {
                let owners = world.devices().map(|it| Some(it.owner.id)).chain([None]);
                let to = world.pick(owners.filter(|it| *it != visit.engineer))?;
                visit.replan(to, visit.schedule).pop()?
            }
            Habit::Cancel => Action::Cancel { reason: text },
            Habit::Delete => Action::Delete,
            _ => Action::AddPart {
                part: Part::named(PART),
                quantity: Quantity::units(world.within(1..10)),
            },
        })
    }

    pub(super) fn new_job(&self, id: Uuid) -> NewJob {
        let (world, state) = (&self.page.world, self.client.state());
        let engineers = world.devices().map(|it| it.owner.id);
        let site = world.pick(state.find_records(Kind::Site, "", false));
        let start_ms = world.time.now_ms() + world.within(-3..4) * DAY_MS;
        let mut new = NewJob {
            engineer: match state.me().role.is_office() {
                true => world.pick(engineers.filter(|it| *it != STAFF[0].id)),
                false => Some(state.me().id),
            },
            schedule: Some(Schedule::moved(None, start_ms)),
            place: site.map(|it| Place {
                site: it.id,
                asset: None,
            }),
            ..NewJob::default()
        };
        new.details.title = format!("job {}", names::id(id));
        new
    }

    pub(super) fn new_record(&self, id: Uuid) -> Action {
        Action::CreateRecord {
            record: match self.page.world.chance(0.7) {
                true => NewRecord::Site { customer: None },
                false => NewRecord::Customer,
            },
            properties: [(Property::Name, names::id(id))].into_iter().collect(),
        }
    }
}

/// Files that begin as a JPEG does. A small proxy refuses some of the full ones.
pub fn photograph(id: Uuid) -> NewPhoto {
    let file = |copies| [&[0xff, 0xd8, 0xff], &*id.as_bytes().repeat(copies)].concat();
    NewPhoto {
        full: file(2 + names::number(id) as usize % 30),
        thumbnail: file(1),
        width: 4,
        height: 3,
    }
}

fn describe(photo: &NewPhoto) -> Photo {
    Photo {
        images: Images {
            full: Digest::of(&photo.full),
            thumbnail: Digest::of(&photo.thumbnail),
        },
        width: photo.width,
        height: photo.height,
        caption: String::new(),
        item: None,
    }
}
