use super::tab::Tab;
use crate::{import::import, support::Firm};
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

/// The id that the row of `file` gets in any firm.
async fn id_of(file: &str) -> JobId {
    let firm = Firm::new().await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    import(&firm.data(), file, "").await.unwrap();
    office.catch_up().await;
    office.replica.values().next().unwrap().id
}

async fn queue(tab: &Tab, job: JobId, done_ms: i64, change: impl Fn(&mut NewJob)) {
    let mut intents = row(job).map(|it| Intent { done_ms, ..it });
    if let Action::Create(new) = &mut intents[0].action {
        change(new);
    }
    let plan = tab.client.import(|_| (intents.to_vec(), ()));
    plan.await.unwrap();
}

#[tokio::test]
async fn row_that_was_once_rejected_can_still_go_in() {
    let file = "Ref,Title,Status\n101,Boiler,cancelled";
    let job = id_of(file).await;
    for is_by_command in [false, true] {
        let firm = Firm::new().await;
        let engineer = firm.hire("engineer", Role::Engineer).await.user();
        let mut tab = Tab::synced(&firm.hire("importer", Role::Dispatcher).await).await;
        queue(&tab, job, 1, |new| new.engineer = Some(engineer)).await;
        let disable = format!("UPDATE users SET is_disabled = TRUE WHERE id = '{engineer}'");
        firm.execute(&disable).await;
        tab.sync().await;
        assert_eq!(tab.rejections()[0][0], Rejection::UnknownEngineer);
        tab.client.dismiss(tab.first_item()).await.unwrap();
        if is_by_command {
            let report = import(&firm.data(), file, "").await;
            assert_eq!(report.unwrap(), "Added 1 job; 0 already there");
        } else {
            queue(&tab, job, 2, |_| {}).await;
            tab.sync().await;
            let whole_row = [Rejection::RejectedBefore, Rejection::IdReused];
            assert_eq!(tab.rejections(), [whole_row]);
            tab.client.retry(tab.first_item()).await.unwrap();
        }
        tab.sync().await;
        assert!(tab.job(job).is_settled() && tab.rejections().is_empty());
    }
}

#[tokio::test]
async fn reference_with_another_title_comes_back_by_name() {
    let file = "Ref,Title\n1,Boiler";
    let job = id_of(file).await;
    let taken = Rejection::ReferenceTaken {
        title: "Boiler".into(),
    };
    for (title, rejections) in [("BOILER", vec![]), ("Lift", vec![vec![taken]])] {
        let (firm, mut tab, _) = behind().await;
        import(&firm.data(), file, "").await.unwrap();
        queue(&tab, job, 1, |new| {
            (new.details.reference, new.details.title) = ("1".into(), title.into());
        })
        .await;
        tab.sync().await;
        assert_eq!(tab.rejections(), rejections);
        assert_eq!(tab.job(job).life, Life::Live);
    }
}
