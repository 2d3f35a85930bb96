//! Pulls too large for one reply.

use crate::support::*;
use jobsheet_domain::{
    Action, Edit, Item, JobId, NewJob, NewRecord, Role, Schedule, Swap, limits::PROSE_CHARS,
};
use jobsheet_protocol::{
    Changes,
    limits::{BATCH_INTENTS, PAGE_BYTES, PAGE_UNITS},
};

/// So many bulky jobs fill a page and a half.
const BULKY_JOBS: usize = PAGE_BYTES / PROSE_CHARS * 3 / 2;

fn starting_in(days: i64) -> NewJob {
    let start_ms = START_MS + days * DAY_MS;
    let schedule = Some(Schedule {
        start_ms,
        minutes: 60,
    });
    NewJob {
        schedule,
        ..new_job(None)
    }
}

fn bulky(days: i64) -> NewJob {
    let mut new = starting_in(days);
    new.details.description = "x".repeat(PROSE_CHARS);
    new
}

async fn create_many(office: &mut Device, count: usize, new: NewJob) -> Vec<JobId> {
    let batch: Vec<_> = (0..count).map(|_| office.creation(new.clone())).collect();
    for part in batch.chunks(count.div_ceil(2)) {
        office.push(part).await;
    }
    batch.iter().map(|intent| intent.unit.job()).collect()
}

async fn office() -> (Firm, Device) {
    let firm = Firm::new().await;
    let office = firm.hire("office", Role::Dispatcher).await;
    (firm, office)
}

fn sizes(pages: &[Changes]) -> Vec<usize> {
    pages.iter().map(|page| page.jobs.len()).collect()
}

#[tokio::test]
async fn first_sync_that_fits_takes_one_page() {
    let (_firm, mut office) = office().await;
    create_many(&mut office, PAGE_UNITS, starting_in(9)).await;
    assert_eq!(sizes(&office.another().catch_up().await), [PAGE_UNITS]);
}

#[tokio::test]
async fn large_first_sync_sends_todays_jobs_first_and_each_job_once() {
    let (_firm, mut office) = office().await;
    create_many(&mut office, PAGE_UNITS + 1, starting_in(-2)).await;
    let today = create_many(&mut office, 3, starting_in(0)).await;
    let mut laptop = office.another();
    let pages = laptop.catch_up().await;
    assert_eq!(sizes(&pages), [3, PAGE_UNITS, 1]);
    assert!(pages[0].jobs.iter().all(|job| today.contains(&job.id)));
    assert!(pages[0].reset && !pages[1].reset);
    assert!(laptop.replica == office.replica);
}

#[tokio::test]
async fn first_page_goes_by_where_a_job_has_been_moved_to() {
    let (_firm, mut office) = office().await;
    let later = create_many(&mut office, BULKY_JOBS, bulky(9)).await;
    let today = create_many(&mut office, 1, starting_in(0)).await;
    for (job, from, to) in [(later[0], 9, 0), (today[0], 0, 9)] {
        let [from, to] = [from, to].map(|days| starting_in(days).schedule);
        let (visit, swap) = (job.first_visit(), Swap { from, to });
        let moving = Action::Edit(Edit::Reschedule { visit, swap });
        assert_eq!(office.act(job, moving).await, APPLIED);
    }
    let pages = office.another().catch_up().await;
    assert!(pages[0].jobs.iter().map(|job| job.id).eq([later[0]]));
}

#[tokio::test]
async fn day_too_large_for_one_page_still_comes_before_other_days() {
    let (_firm, mut office) = office().await;
    create_many(&mut office, 2, starting_in(9)).await;
    create_many(&mut office, BULKY_JOBS, bulky(0)).await;
    let sizes = sizes(&office.another().catch_up().await);
    assert_eq!(sizes[..], [sizes[0], BULKY_JOBS - sizes[0], 2]);
}

#[tokio::test]
async fn page_of_changes_ends_with_the_job_that_passes_the_byte_limit() {
    let (_firm, mut office) = office().await;
    let mut laptop = office.another();
    laptop.pull().await;
    create_many(&mut office, BULKY_JOBS, bulky(0)).await;
    let pages = laptop.catch_up().await;
    let job_bytes = serde_json::to_vec(&pages[0].jobs[0]).unwrap().len();
    let first = PAGE_BYTES / job_bytes + 1;
    assert_eq!(sizes(&pages), [first, BULKY_JOBS - first]);
}

#[tokio::test]
async fn changes_made_between_the_pages_of_a_first_sync_all_arrive() {
    let (firm, mut office) = office().await;
    let later = create_many(&mut office, BULKY_JOBS, bulky(9)).await;
    let today = create_many(&mut office, 3, starting_in(0)).await;
    office.act(today[2], Action::Delete).await;
    let mut laptop = office.another();
    laptop.pull().await;

    office.act(today[0], Action::Delete).await;
    office.act(today[1], one_valve()).await;
    office.act(later[BULKY_JOBS - 1], one_valve()).await;
    office.create(None).await;
    firm.age(9 * DAY_MS).await;

    let pages = laptop.catch_up().await;
    assert!(laptop.replica == office.replica);
    let removed: Vec<_> = pages.into_iter().flat_map(|page| page.removed).collect();
    assert_eq!(removed, [today[0].into()]);
}

#[tokio::test]
async fn job_named_by_a_receipt_comes_whatever_the_page() {
    let (_firm, mut office) = office().await;
    let later = create_many(&mut office, BULKY_JOBS, bulky(9)).await;
    let mut laptop = office.another();
    assert_eq!(laptop.act(later[0], one_valve()).await, APPLIED);
    assert_eq!(laptop.replica.len(), 1);
    assert!(laptop.has_valves(later[0], 1));
}

async fn add_many(office: &mut Device, count: usize, record: NewRecord) {
    let creations = (0..count).map(|_| office.intent(record_id(), new_record(record.clone())));
    for batch in Vec::from_iter(creations).chunks(BATCH_INTENTS) {
        office.push(batch).await;
    }
}

fn record_counts(pages: &[Changes]) -> Vec<usize> {
    pages.iter().map(|page| page.records.len()).collect()
}

#[tokio::test]
async fn first_sync_sends_todays_sites_and_the_templates_first_and_the_catalogue_last() {
    let (firm, mut office) = office().await;
    let engineer = firm.hire("engineer", Role::Engineer).await;
    add_many(&mut office, PAGE_UNITS + 1, NewRecord::Part).await;
    let items = vec![Item::tick("Flue")];
    let template = office.add(NewRecord::Template { items }).await;
    let (todays, later) = (office.add(SITE).await, office.add(SITE).await);
    office.create_at(todays, &engineer).await;
    let mut new = new_job_at(later, Some(engineer.user()));
    new.schedule = starting_in(9).schedule;
    create_many(&mut office, 1, new).await;

    for device in [&office, &engineer] {
        let mut phone = device.another();
        let pages = phone.catch_up().await;
        assert_eq!(sizes(&pages), [1, 1, 0, 0]);
        assert_eq!(record_counts(&pages), [2, 1, PAGE_UNITS, 1]);
        let first = pages[0].records.iter().map(|record| record.id);
        assert!(first.eq([template, todays]));
        assert!(phone.records == office.records);
    }
}

#[tokio::test]
async fn site_whose_job_moves_to_today_between_pages_still_arrives() {
    let (_firm, mut office) = office().await;
    create_many(&mut office, BULKY_JOBS, bulky(9)).await;
    let (job, site) = (office.create(None).await, office.add(SITE).await);
    let mut laptop = office.another();
    assert_eq!(laptop.pull().await.records, []);
    office.act(job, relocate(None, Some(site))).await;
    assert_eq!(laptop.held().await, [site]);
}

#[tokio::test]
async fn changes_to_every_kind_of_unit_are_paged_together_each_once() {
    let (_firm, mut office) = office().await;
    let mut laptop = office.another();
    laptop.pull().await;
    create_many(&mut office, 2, starting_in(0)).await;
    add_many(&mut office, PAGE_UNITS - 5, NewRecord::Part).await;
    add_many(&mut office, 9, SITE).await;
    add_many(&mut office, 4, NewRecord::Customer).await;
    let pages = laptop.catch_up().await;
    assert_eq!(sizes(&pages), [2, 0]);
    assert_eq!(record_counts(&pages), [PAGE_UNITS - 2, 10]);
    assert!(laptop.records == office.records);
}
