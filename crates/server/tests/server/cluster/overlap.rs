//! Two servers at work at the same moment.

use super::{BLOCKED, firm_with_job, through, until_connections};
use crate::{events::Events, support::*};
use futures::future::join_all;
use jobsheet_protocol::{Setup, paths};
use std::cell::Cell;

#[tokio::test]
async fn commit_that_is_held_up_is_not_overtaken_and_no_cursor_passes_it() {
    let (firm, mut office, mut engineer, job) = firm_with_job().await;
    let ((_second, second), (_third, third)) = (firm.twin().await, firm.twin().await);
    let mut colleague = through(&second, &office.another());
    colleague.catch_up().await;
    office.catch_up().await;
    let mut watcher = through(&third, &office);

    // The engineer's transaction has taken its version by the time that it reaches this row.
    let db = firm.sql().await;
    db.execute("BEGIN; SELECT FROM jobs FOR UPDATE").await;
    let (slow, quick, ()) = tokio::join!(
        engineer.act(job, one_valve()),
        async {
            until_connections(&firm, BLOCKED, 1).await;
            colleague.create(None).await
        },
        async {
            until_connections(&firm, BLOCKED, 2).await;
            assert_eq!(watcher.pull().await.jobs, []);
            db.execute("ROLLBACK").await;
        }
    );
    assert_eq!(slow, APPLIED);
    let changed = Vec::from_iter(watcher.pull().await.jobs.iter().map(|it| it.id));
    assert_eq!(changed, [job, quick]);
    assert!(watcher.has_valves(job, 1));
}

#[tokio::test]
async fn cursor_that_alternates_between_busy_servers_misses_nothing() {
    let (firm, office, _, job) = firm_with_job().await;
    let (_twin, link) = firm.twin().await;
    let links = [office.browser.link.clone(), link];
    let (mut watcher, is_done) = (office.another(), Cell::new(false));
    let writers = (0..6).map(async |n| {
        let mut device = through(&links[n % 2], &office.another());
        for _ in 0..10 {
            // Nothing changes a new job again, so if the cursor skips it, it stays missing.
            let batch = [
                device.creation(new_job(None)),
                device.intent(job, one_valve()),
            ];
            let reply = device.exchange(&batch, |r| r.push_only = true).await;
            assert_eq!(outcomes(&reply.unwrap()), [APPLIED; 2]);
        }
    });
    let writing = async {
        join_all(writers).await;
        is_done.set(true);
    };
    let watching = async {
        watcher.catch_up().await;
        for link in links.iter().cycle().take_while(|_| !is_done.get()) {
            watcher.browser.link = link.clone();
            assert!(!watcher.pull().await.reset);
        }
    };
    tokio::join!(writing, watching);
    watcher.catch_up().await;
    let mut fresh = office.another();
    fresh.catch_up().await;
    assert_eq!(
        (watcher.replica.len(), &watcher.replica),
        (61, &fresh.replica)
    );
    assert!(watcher.has_valves(job, 60));
}

#[tokio::test]
async fn pull_notes_what_its_device_holds_while_another_server_has_the_lock() {
    let (firm, mut office, mut engineer, job) = firm_with_job().await;
    office.act(job, one_valve()).await;
    engineer.pull().await;
    firm.execute("UPDATE devices SET held_version = NULL").await;
    let db = firm.sql().await;
    db.lock().await;
    engineer.pull().await;
    let holding = "devices WHERE held_version IS NOT NULL";
    assert_eq!(firm.count(holding).await, 1);
}

#[tokio::test]
async fn intent_sent_to_two_servers_at_once_is_applied_once() {
    let (firm, _, mut engineer, job) = firm_with_job().await;
    let (_twin, link) = firm.twin().await;
    let batch = [engineer.intent(job, one_valve())];
    let mut retry = through(&link, &engineer);
    let db = firm.sql().await;
    db.lock().await;
    let (first, second, ()) = tokio::join!(engineer.push(&batch), retry.push(&batch), async {
        until_connections(&firm, BLOCKED, 2).await;
        db.execute("ROLLBACK").await;
    });
    assert_eq!([outcomes(&first), outcomes(&second)].concat(), [APPLIED; 2]);
    assert!(engineer.has_valves(job, 1) && retry.has_valves(job, 1));
    assert_eq!(firm.count("audit WHERE kind = 'add_part'").await, 1);
}

#[tokio::test]
async fn batches_that_share_a_transaction_all_reach_their_jobs_and_their_site() {
    let (firm, mut office, mut engineer, shared) = firm_with_job().await;
    let site = office.add(SITE).await;
    let mut senders = Vec::new();
    for number in 0..5 {
        let (job, mut phone) = (office.create_at(site, &engineer).await, engineer.another());
        phone.catch_up().await;
        let mut batch = vec![phone.intent(job, complete(job))];
        batch.extend((number >= 3).then(|| phone.intent(shared, one_valve())));
        senders.push((phone, batch));
    }
    engineer.catch_up().await;
    let db = firm.sql().await;
    db.lock().await;
    let pushes = senders.iter_mut().map(async |(phone, batch)| {
        assert_eq!(
            outcomes(&phone.push(batch).await),
            vec![APPLIED; batch.len()]
        );
    });
    tokio::join!(join_all(pushes), async {
        until_connections(&firm, BLOCKED, 1).await;
        db.execute("ROLLBACK").await;
    });
    let mut fresh = engineer.another();
    fresh.catch_up().await;
    engineer.catch_up().await;
    assert_eq!(
        (&engineer.replica, &engineer.records),
        (&fresh.replica, &fresh.records)
    );
    assert!(engineer.has_valves(shared, 2));
    assert_eq!(engineer.site(site).history.len(), 5);
}

#[tokio::test]
async fn change_and_revocation_on_one_server_reach_streams_on_another() {
    let (firm, mut office, engineer, job) = firm_with_job().await;
    let (_twin, link) = firm.twin().await;
    let mut phone = Events::open(&through(&link, &engineer)).await;
    // The first may be found by the read at start-up. A poll would come after a keep-alive.
    for _ in 0..2 {
        office.act(job, one_valve()).await;
        phone.expect_from(&office).await;
    }
    firm.revoke(&engineer).await;
    assert_eq!(phone.next().await.unwrap(), "data: *");
    assert_eq!(phone.next().await, None);
}

#[tokio::test]
async fn sweeps_on_two_servers_retire_a_job_once() {
    let (firm, mut office, mut engineer, job) = firm_with_job().await;
    engineer.act(job, complete(job)).await;
    office.catch_up().await;
    let (twin, _) = firm.twin().await;
    let commits = firm.count("commits").await;
    firm.execute("UPDATE jobs SET retire_ms = 0").await;
    tokio::try_join!(firm.server.sweep(), twin.sweep()).unwrap();
    assert_eq!(firm.count("commits").await, commits + 1);
    assert_eq!(office.pull().await.removed, [job.into()]);
}

#[tokio::test]
async fn latest_setup_link_works_on_every_server() {
    let firm = Firm::on(true, |_| {}).await;
    let (twin, _) = firm.twin().await;
    let setup = Setup {
        token: twin.setup_token().unwrap().into(),
        firm_name: "Example".into(),
        name: "Owner".into(),
        email: "owner@example.com".into(),
        password: PASSWORD.into(),
    };
    let answer = firm.browser().post(paths::SETUP, &setup).await;
    assert_eq!(answer.refusal(), None);
}
