//! The intents that fill the demo.

use super::{
    DISPATCHER, ENGINEERS, derived_id,
    sites::SITES,
    tasks::{self, Finished, Task},
};
use crate::commit::Submission;
use jiff::{ToSpan, ZonedDateTime};
use jobsheet_domain::{
    Action, Details, Intent, IntentId, JobId, NewJob, Quantity, Schedule, Step, UserId,
};
use jobsheet_protocol::{Counter, Envelope};

const FIRST_VISIT_HOUR: i8 = 8;
const VISIT_MINUTES: u32 = 45;
/// Between one thing and the next on a finished visit.
const PACE_MS: i64 = 5 * 60 * 1_000;

/// Each person's batch, in the order in which to commit them.
pub fn write(now: &ZonedDateTime) -> Result<Vec<(UserId, Vec<Submission>)>, jiff::Error> {
    let at = |days: i64, hour: i8| {
        let time = now.date().checked_add(days.days())?.at(hour, 0, 0, 0);
        let zoned = time.to_zoned_datetime(now.time_zone().clone())?;
        Ok::<_, jiff::Error>(zoned.timestamp().as_millisecond())
    };
    let mut office = Batch::new(DISPATCHER.id());
    let mut engineers = ENGINEERS.map(|engineer| Batch::new(engineer.id()));

    // These ids do not depend on the date, so only the first start adds these jobs.
    for (n, finished) in tasks::FINISHED.iter().enumerate() {
        let engineer = &mut engineers[n % ENGINEERS.len()];
        let start_ms = at(-1 - n as i64, 10)?;
        let visit = Some((engineer.user, start_ms));
        let job = office.create("once", &finished.task, visit, at(-7, 9)?);
        engineer.finish(job, finished, start_ms);
    }
    for (n, task) in tasks::UPCOMING.iter().enumerate() {
        let engineer = engineers[n % ENGINEERS.len()].user;
        let visit = Some((engineer, at(2 + n as i64, 9)?));
        office.create("once", task, visit, at(-2, 14)?);
    }
    for task in &tasks::UNASSIGNED {
        office.create("once", task, None, at(-1, 15)?);
    }

    let today = now.date().to_string();
    for (engineer, day) in engineers.iter().zip(&tasks::DAILY) {
        for (hour, task) in (FIRST_VISIT_HOUR..).zip(day) {
            let start_ms = at(0, hour)?;
            office.create(&today, task, Some((engineer.user, start_ms)), at(-1, 16)?);
        }
    }
    let batches = [office].into_iter().chain(engineers);
    Ok(batches.map(|batch| (batch.user, batch.intents)).collect())
}

struct Batch {
    user: UserId,
    intents: Vec<Submission>,
}

impl Batch {
    fn new(user: UserId) -> Self {
        let intents = Vec::new();
        Self { user, intents }
    }

    /// The job's id comes from `occasion` and the title.
    fn create(
        &mut self,
        occasion: &str,
        task: &Task,
        visit: Option<(UserId, i64)>,
        done_ms: i64,
    ) -> JobId {
        let id = IntentId(derived_id(&format!("{occasion} {}", task.title)));
        let n = self.intents.len() % SITES.len();
        let new = NewJob {
            details: Details {
                title: task.title.to_owned(),
                customer: SITES[n].customer.to_owned(),
                phone: format!("07700 900{}", 100 + n),
                address: SITES[n].address.to_owned(),
                access_notes: SITES[n].access_notes.to_owned(),
                description: task.description.to_owned(),
            },
            engineer: visit.map(|(engineer, _)| engineer),
            schedule: visit.map(|(_, start_ms)| Schedule {
                start_ms,
                minutes: VISIT_MINUTES,
            }),
            checklist: task.checklist.iter().map(|&item| item.into()).collect(),
        };
        self.push(id, id.into(), done_ms, Action::Create(Box::new(new)));
        id.into()
    }

    fn finish(&mut self, job: JobId, finished: &Finished, start_ms: i64) {
        let visit = job.first_visit();
        let step = |step| Action::Step { visit, step };
        let ticks = (0..).zip(finished.task.checklist).map(|(item, _)| {
            let done = true;
            Action::Tick { visit, item, done }
        });
        let part = Action::AddPart {
            name: finished.part.to_owned(),
            quantity: Quantity::units(finished.units),
        };
        let text = finished.note.to_owned();
        let actions = [step(Step::StartTravel), step(Step::StartWork)]
            .into_iter()
            .chain(ticks)
            .chain([part, Action::AddNote { text }, step(Step::Complete)]);
        for (n, action) in (0..).zip(actions) {
            let id = IntentId(derived_id(&format!("{job} {n}")));
            self.push(id, job, start_ms + n * PACE_MS, action);
        }
    }

    fn push(&mut self, id: IntentId, job: JobId, done_ms: i64, action: Action) {
        let intent = Intent {
            id,
            job,
            done_ms,
            action,
        };
        let counter = self.intents.len() as Counter + 1;
        let envelope = Envelope::new(counter, &intent);
        self.intents.push(Submission::Intent(envelope));
    }
}
