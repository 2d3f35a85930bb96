//! What someone does in a tab, going only by what it shows.

mod choices;

use crate::{Check, Work, device::App, names, oracle::Cause};
use choices::photograph;
use jobsheet_client::ActError;
use jobsheet_domain::{Action, Intent, IntentId, JobId, UnitId};
use jobsheet_wal::RebuildCause;
use std::rc::Rc;
use uuid::Uuid;

pub const PART: &str = "Valve";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    Part,
    Note,
    EditNote,
    Remove,
    Photo,
    Edit,
    Step,
    Reassign,
    Cancel,
    Delete,
    Create,
    Record,
    SignOut,
    Rebuild,
    WriteFile,
}

impl Habit {
    /// The highest that a seed may give each.
    pub const WEIGHTS: [(Self, u32); 15] = [
        (Self::Part, 24),
        (Self::Note, 10),
        (Self::EditNote, 8),
        (Self::Remove, 6),
        (Self::Photo, 6),
        (Self::Edit, 16),
        (Self::Step, 10),
        (Self::Reassign, 16),
        (Self::Cancel, 2),
        (Self::Delete, 3),
        (Self::Create, 5),
        (Self::Record, 3),
        (Self::SignOut, 2),
        (Self::Rebuild, 2),
        (Self::WriteFile, 2),
    ];
}

impl App {
    /// A few things in a row on one job, so that some of them can coalesce.
    pub async fn visit(&self) {
        let world = &self.page.world;
        let _in_use = Rc::clone(&self.page.device.in_use);
        self.mind_attention().await;
        let mut jobs = Vec::from_iter(self.client.state().jobs().map(|row| row.job.id));
        jobs.sort_unstable();
        let mut job = world.pick(jobs);
        for _ in 0..world.within(1..6) {
            let habit = job.map_or(Some(Habit::Create), |_| {
                world.pick_weighted(&world.mix.habits)
            });
            job = self.follow(habit.unwrap_or(Habit::Part), job).await.or(job);
        }
        self.page.device.wake();
    }

    /// Gives the job that it has raised, if any.
    pub async fn follow(&self, habit: Habit, job: Option<JobId>) -> Option<JobId> {
        let (page, world) = (&self.page, &self.page.world);
        let id = world.new_id();
        match habit {
            Habit::Create => {
                let create = Action::Create(Box::new(self.new_job(id)));
                return self.act(id, UnitId(id), create).await.then_some(JobId(id));
            }
            Habit::Record => drop(self.act(id, UnitId(id), self.new_record(id)).await),
            Habit::SignOut => self.sign_out(world.chance(0.3)).await,
            Habit::Rebuild => drop(self.rebuild(RebuildCause::Asked).await),
            Habit::WriteFile => drop(page.write_file(names::id(id)).await),
            _ => {
                let row = self.client.state().job(job?)?.clone();
                let action = self.action(habit, &row.job, id)?;
                self.act(id, row.job.id.into(), action).await;
            }
        }
        None
    }

    /// Says whether the app accepted it.
    async fn act(&self, id: Uuid, unit: UnitId, action: Action) -> bool {
        let (page, client) = (&self.page, &self.client);
        let intent = Intent {
            id: IntentId(id),
            unit,
            done_ms: page.now_ms(),
            action: action.clone(),
        };
        page.next_id.set(Some(id));
        let outcome = page.because(Cause::Act(intent.clone()), async {
            match action {
                Action::AddPhoto(_) => {
                    let photo = photograph(id);
                    client
                        .add_photo(unit.job(), photo, String::new(), None)
                        .await
                }
                Action::Create(new) => client.create(*new).await.map(drop),
                action => client.act(unit, vec![action]).await,
            }
        });
        let outcome = outcome.await;
        let is_stored = page.world.oracle.borrow().has_accepted(intent.id);
        page.world
            .journal
            .check(Check::Stored, is_stored == outcome.is_ok(), || {
                format!(
                    "{} gave {outcome:?}, and stored is {is_stored}",
                    names::intent(&intent)
                )
            });
        match &outcome {
            Ok(()) => self.screen.borrow_mut().expect(&intent),
            Err(ActError::NotStored(error)) => {
                page.trace(|| format!("cannot store {}: {error}", names::intent(&intent)));
                page.world.journal.count(Work::NotStored);
                self.heed(error);
            }
            Err(ActError::Refused(_)) => {}
        }
        outcome.is_ok()
    }

    /// Perhaps retries or dismisses a rejection, and withdraws something that is set aside.
    async fn mind_attention(&self) {
        let (page, world, client) = (&self.page, &self.page.world, &self.client);
        let item = world.pick(client.state().attention().map(|it| it.key()));
        match (item, world.within(0..4)) {
            (Some(item), 0 | 1) => drop(page.because(Cause::Retry(item), client.retry(item)).await),
            (Some(item), 2) => drop(self.dismiss(item).await),
            _ => {}
        }
        let aside = world.pick(
            client
                .state()
                .entries()
                .filter(|it| it.aside.is_some())
                .cloned(),
        );
        if let Some(entry) = aside.filter(|_| world.chance(0.4)) {
            page.trace(|| format!("withdraws {}", names::id(entry.intent.id.0)));
            let _ = client.withdraw(entry.counter()).await;
        }
    }

    pub async fn dismiss(&self, item: u32) -> bool {
        let dismissal = self.client.dismiss(item);
        self.page
            .because(Cause::Dismiss(item), dismissal)
            .await
            .is_ok()
    }
}
