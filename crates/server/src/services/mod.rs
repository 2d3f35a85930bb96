//! Raising the jobs of recurring services.
//!
//! A service acts as a device does: it numbers its jobs, and their ids come from those numbers.
//! Two servers that both think the next one is due therefore submit one id, and one of them wins.

mod calendar;

use crate::{
    Clock,
    clock::HOUR_MS,
    commit::{Author, Entry, Submission, commit},
    store::{self, Connection, Store, records, services, users},
    transfer,
};
use anyhow::bail;
use calendar::Past;
use jiff::tz::TimeZone;
use jobsheet_domain::{
    Action, DeviceId, Field, Intent, IntentId, NewJob, Record, RecordId, Rejection, Schedule,
    Service,
};
use jobsheet_protocol::{Counter, Envelope, Outcome};
use std::time::Duration;
use uuid::Uuid;

/// How soon a change to a service is acted on.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

/// Raises what is due at start-up, every hour, and whenever a service changes.
pub async fn keep_raising(store: &Store, clock: &Clock) {
    let mut done = None;
    loop {
        let round = async {
            let version = services::version(&mut *store.reader().await?).await?;
            let now_ms = clock.now_ms();
            let state = Some((version, now_ms / HOUR_MS));
            if version.is_some() && std::mem::replace(&mut done, state) != state {
                raise(store, now_ms).await?;
            }
            anyhow::Ok(())
        };
        if let Err(error) = round.await {
            tracing::error!(%error, "cannot raise recurring services");
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

pub async fn raise(store: &Store, now_ms: i64) -> anyhow::Result<()> {
    let zone = transfer::zone(Some(store)).await?;
    let ids = services::ids(&mut *store.reader().await?).await?;
    for service in ids {
        if let Err(error) = catch_up(store, service, &zone, now_ms).await {
            tracing::error!(%error, %service, "cannot raise a service's job");
        }
    }
    Ok(())
}

/// One job at a time, so that each is worked out from the one that really came before it.
async fn catch_up(store: &Store, id: RecordId, zone: &TimeZone, now_ms: i64) -> anyhow::Result<()> {
    let author = Author {
        device: DeviceId(id.0),
        ..Author::SERVER
    };
    let mut tried = 0;
    loop {
        let next = next(&mut *store.snapshot().await?, id, tried, zone, now_ms).await?;
        let Some(next) = next else { return Ok(()) };
        tried = next.counter;
        let batch = [Submission::from(next)];
        match commit(store, author, &batch, now_ms).await.pop() {
            Some(Outcome::Applied | Outcome::Rejected(Rejection::IdReused)) => {}
            Some(Outcome::Rejected(_)) => bail!("{} was rejected", batch[0].id()),
            None => bail!("the database is busy or the disk is full"),
        }
    }
}

/// Its number is past `tried`, in case something other than the service holds that id.
async fn next(
    db: &mut Connection,
    id: RecordId,
    tried: Counter,
    zone: &TimeZone,
    now_ms: i64,
) -> store::Result<Option<Envelope>> {
    let (record, mut changed_ms) = services::get(db, id).await?;
    let Some(service) = record.service().filter(|_| !record.is_archived) else {
        return Ok(None);
    };
    let site = load(db, service.place.map(|place| place.site)).await?;
    if let Some((place, site)) = service.place.zip(site.as_ref()) {
        if site.is_archived_for(place.asset) {
            return Ok(None);
        }
        let restored_ms = services::place_changed_ms(db, place).await?;
        changed_ms = changed_ms.max(restored_ms.unwrap_or(i64::MIN));
    }
    let past = Past {
        changed_ms,
        last_start_ms: services::last_raised(db, id).await?.and_then(start_ms),
    };
    let Some(start_ms) = calendar::due_ms(service, &past, zone, now_ms) else {
        return Ok(None);
    };
    let number = services::attempts(db, id).await?.max(tried) + 1;
    let id = IntentId(Uuid::new_v5(&id.0, number.to_string().as_bytes()));
    let job = new_job(db, record.name(), service, site, start_ms).await?;
    let intent = Intent {
        id,
        unit: id.into(),
        done_ms: now_ms,
        action: Action::Create(Box::new(job)),
    };
    Ok(Some(Envelope::new(number, &intent)))
}

fn start_ms(entry: Entry) -> Option<i64> {
    match entry.submission.envelope()?.open().ok()?.action {
        Action::Create(job) => Some(job.schedule?.start_ms),
        _ => None,
    }
}

/// From the site, the template and the engineer as they are now.
async fn new_job(
    db: &mut Connection,
    title: &str,
    service: &Service,
    site: Option<Record>,
    start_ms: i64,
) -> store::Result<NewJob> {
    let people = users::people(db).await?;
    let is_active = |id: &_| people.get(*id).is_some_and(|person| !person.is_disabled);
    let mut job = NewJob {
        place: service.place,
        engineer: service.engineer.filter(is_active),
        schedule: Some(Schedule::moved(Some(service.first), start_ms)),
        checklist: load(db, service.template).await?.and_then(|it| it.form()),
        ..NewJob::default()
    };
    if let Some(site) = site {
        let customer = load(db, site.site().and_then(|site| site.customer)).await?;
        for field in Field::ALL {
            let text = site.detail(customer.as_ref(), field);
            *job.details.get_mut(field) = text.unwrap_or_default().into();
        }
    }
    job.details.title = title.into();
    Ok(job)
}

async fn load(db: &mut Connection, id: Option<RecordId>) -> store::Result<Option<Record>> {
    let found = records::load(db, id.map(Into::into).as_slice()).await?;
    Ok(found.into_values().next())
}
