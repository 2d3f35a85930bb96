use super::tab::Tab;
use crate::support::Firm;
use jobsheet_domain::{Action, Field, Intent, IntentId, JobId, Life, NewJob, Rejection, Role};
use jobsheet_protocol::limits::BATCH_INTENTS;
use uuid::Uuid;

/// The intents of an imported row whose status is "cancelled".
fn row(job: JobId) -> [Intent; 2] {
    let mut new = NewJob::default();
    new.details.title = "From the file".into();
    let intent = |n, action| Intent {
        id: IntentId(job.0).offshoot(n),
        unit: job.into(),
        done_ms: 1,
        action,
    };
    let reason = String::new();
    [
        intent(0, Action::Create(Box::new(new))),
        intent(1, Action::Cancel { reason }),
    ]
}

/// The tab has yet to hear of the job.
async fn behind() -> (Firm, Tab, JobId) {
    let firm = Firm::new().await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    let tab = Tab::synced(&firm.hire("importer", Role::Dispatcher).await).await;
    let job = office.create(None).await;
    (firm, tab, job)
}

#[tokio::test]
async fn repeated_row_changes_nothing_even_when_two_batches_share_it() {
    for earlier in [0, BATCH_INTENTS - 1] {
        let (_firm, mut tab, job) = behind().await;
        let others = (0..earlier).flat_map(|_| row(JobId(Uuid::new_v4())).into_iter().take(1));
        let intents = Vec::from_iter(others.chain(row(job)));
        tab.client.import(|_| (intents.clone(), ())).await.unwrap();
        tab.sync().await;
        assert_eq!(tab.job(job).life, Life::Live);
        assert_eq!((tab.waiting(), tab.rejections()), (0, vec![]));
    }
}

#[tokio::test]
async fn edit_folded_into_a_repeated_row_comes_back_to_its_author() {
    let (_firm, mut tab, job) = behind().await;
    tab.client
        .import(|_| (row(job)[..1].to_vec(), ()))
        .await
        .unwrap();
    tab.edit(job, Field::Title, "Typed by hand").await;
    tab.sync().await;
    assert_eq!(tab.rejections(), [[Rejection::IdReused]]);
}
