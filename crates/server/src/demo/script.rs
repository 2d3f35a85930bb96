//! The intents that fill the demo.

use super::{
    DISPATCHER, ENGINEERS,
    batch::Batch,
    derived_id, records,
    stationery::PARTS,
    tasks::{self, Finished, Task},
};
use anyhow::Context;
use jiff::{ToSpan, ZonedDateTime};
use jobsheet_domain::{
    Action, Activity, Details, ItemKind, ItemRef, JobId, NewJob, Part, Quantity, Schedule, Step,
    UserId, Value, Verdict,
};

const FIRST_VISIT_HOUR: i8 = 8;
const VISIT_MINUTES: u32 = 45;
const TRAVEL_MS: i64 = 25 * 60 * 1_000;
/// Between one thing and the next on a finished visit.
const PACE_MS: i64 = 5 * 60 * 1_000;

/// Each person's batch, in the order in which to commit them.
pub fn write(now: &ZonedDateTime) -> anyhow::Result<Vec<Batch>> {
    let at = |days: i64, hour: i8| {
        let time = now.date().checked_add(days.days())?.at(hour, 0, 0, 0);
        let zoned = time.to_zoned_datetime(now.time_zone().clone())?;
        Ok::<_, jiff::Error>(zoned.timestamp().as_millisecond())
    };
    let mut office = Batch::new(DISPATCHER.id());
    let mut engineers = ENGINEERS.map(|engineer| Batch::new(engineer.id()));

    // These ids do not depend on the date, so only the first start adds these records and jobs.
    records::write(&mut office, at(-60, 9)?);
    for finished in &tasks::FINISHED {
        let (engineer, day) = (&mut engineers[finished.engineer], -finished.days_ago);
        let start_ms = at(day, 10)?;
        let visit = Some((engineer.user, start_ms));
        let job = office.raise("once", &finished.task, visit, at(day - 3, 9)?);
        engineer.finish(job, finished, start_ms)?;
    }
    for (n, task) in tasks::UPCOMING.iter().enumerate() {
        let engineer = engineers[n % ENGINEERS.len()].user;
        let visit = Some((engineer, at(2 + n as i64, 9)?));
        office.raise("once", task, visit, at(-2, 14)?);
    }
    for task in &tasks::UNASSIGNED {
        office.raise("once", task, None, at(-1, 15)?);
    }

    let today = now.date().to_string();
    for (engineer, day) in engineers.iter().zip(&tasks::DAILY) {
        for (hour, task) in (FIRST_VISIT_HOUR..).zip(day) {
            let start_ms = at(0, hour)?;
            office.raise(&today, task, Some((engineer.user, start_ms)), at(-1, 16)?);
        }
    }
    Ok([office].into_iter().chain(engineers).collect())
}

impl Batch {
    /// The job's id comes from `occasion` and the title.
    fn raise(
        &mut self,
        occasion: &str,
        task: &Task,
        visit: Option<(UserId, i64)>,
        done_ms: i64,
    ) -> JobId {
        let job = JobId(derived_id(&format!("{occasion} {}", task.title)));
        let new = NewJob {
            details: Details {
                title: task.title.to_owned(),
                customer: task.site.name.to_owned(),
                phone: task.site.phone.to_owned(),
                address: task.site.address.to_owned(),
                access_notes: task.site.access_notes.to_owned(),
                description: task.description.to_owned(),
                reference: format!("WO-{:05}", job.0.as_u128() % 100_000),
            },
            place: Some(records::place(task.site, task.asset)),
            engineer: visit.map(|(engineer, _)| engineer),
            schedule: visit.map(|(_, start_ms)| Schedule {
                start_ms,
                minutes: VISIT_MINUTES,
            }),
            checklist: Some(task.checks.form()),
            is_urgent: task.title == tasks::UNASSIGNED[1].title,
            extras: Vec::new(),
        };
        self.create(job, done_ms, Action::Create(Box::new(new)));
        job
    }

    fn finish(&mut self, job: JobId, finished: &Finished, start_ms: i64) -> anyhow::Result<()> {
        let mut work = answers(job, finished)?;
        let text = finished.note.to_owned();
        work.extend([part_used(finished)?, Action::AddNote { text }]);

        let (set_off_ms, mut done_ms) = (start_ms - TRAVEL_MS, start_ms);
        self.press(job, Step::StartTravel, Some(Activity::Travel), set_off_ms);
        self.press(job, Step::StartWork, Some(Activity::Work), start_ms);
        for (n, action) in work.into_iter().enumerate() {
            done_ms += PACE_MS;
            self.change(job, &n.to_string(), done_ms, action);
        }
        self.press(job, Step::Complete, None, done_ms + PACE_MS);
        Ok(())
    }

    /// A status button, which also sets the timer.
    fn press(&mut self, job: JobId, step: Step, activity: Option<Activity>, done_ms: i64) {
        let visit = job.first_visit();
        for action in [Action::Clock { activity }, Action::Step { visit, step }] {
            self.change(job, &format!("{step:?} {}", action.kind()), done_ms, action);
        }
    }
}

/// Everything passes, apart from what the readings show.
fn answers(job: JobId, finished: &Finished) -> anyhow::Result<Vec<Action>> {
    let (checklist, mut readings) = (job.first_checklist(), finished.readings.iter());
    let mut answers = Vec::new();
    for (item, question) in (0..).zip(finished.task.checks.form().items) {
        let value = Some(match question.kind {
            ItemKind::Tick => Value::Done,
            ItemKind::Verdict => Value::Verdict(Verdict::Pass),
            ItemKind::Choice(mut choices) => Value::Text(choices.remove(0)),
            ItemKind::Number(scale) => {
                Value::Number(scale.read(readings.next().context("too few readings")?)?)
            }
            ItemKind::Text | ItemKind::Photo => continue,
        });
        let at = ItemRef { checklist, item };
        answers.push(Action::Answer { at, value });
    }
    Ok(answers)
}

fn part_used(finished: &Finished) -> anyhow::Result<Action> {
    let listed = PARTS.into_iter().find(|(_, name)| *name == finished.part);
    let (code, name) = listed.context("a part that is not in the catalogue")?;
    let (code, name) = (code.to_owned(), name.to_owned());
    Ok(Action::AddPart {
        part: Part { name, code },
        quantity: Quantity::units(finished.units),
    })
}
