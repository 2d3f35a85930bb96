//! A device whose address now leads to another firm.

use super::{Link, Tab};
use crate::support::Firm;
use jobsheet_client::{Badge, SyncFailure};
use jobsheet_domain::Quantity;

#[tokio::test]
async fn another_firm_with_the_same_user_id_and_a_live_sign_in_is_sent_no_work() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue"]).await;
    tab.sync().await;
    tab.add_valve(job).await;

    let (other, _, mut namesake, _) = Firm::with_job().await;
    let (theirs, ours) = (namesake.user(), engineer.user());
    let rename = format!(
        "INSERT INTO users (id, email, name, role, password_hash)
         SELECT '{ours}', 'namesake@example.com', name, role, '' FROM users WHERE id = '{theirs}';
         UPDATE sessions SET user_id = '{ours}' WHERE user_id = '{theirs}'"
    );
    other.execute(&rename).await;
    assert_eq!(namesake.browser.profile().await.unwrap().user.id, ours);
    let rows = async || [other.count("audit").await, other.count("devices").await];
    let before = rows().await;
    namesake.profile = engineer.profile.clone();
    tab.link = Link::new(&namesake);
    // The old server's event stream has closed.
    tab.drainer.link_changed(false);

    for _ in 0..8 {
        tab.round().await;
        tab.upload().await;
    }
    assert_eq!(tab.link.batches.take(), [0; 8]);
    assert_eq!(tab.link.uploads.take().len(), 0);
    assert_eq!(tab.failure(), Some(SyncFailure::OtherFirm));
    assert_eq!(tab.uploader.failure(), Some(&SyncFailure::OtherFirm));
    assert_eq!((tab.asides(), rows().await), (vec![None; 2], before));

    tab.link = Link::new(&engineer);
    tab.deliver().await;
    assert_eq!(tab.badge(job), Badge::Synced);
    assert_eq!(tab.valves(job), Quantity::units(1));
}
