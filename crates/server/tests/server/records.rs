//! Records take the jobs' path, and reach only those who need them.

use crate::support::*;
use jobsheet_domain::{Action, Item, NewRecord, Property, RecordId, Rejection, Role};

#[tokio::test]
async fn templates_parts_letterhead_and_registrations_reach_even_a_later_engineer() {
    let (firm, mut office, mut engineer, _) = Firm::with_job().await;
    let items = vec![Item::tick("Flue")];
    let mut expected = vec![
        office.add(NewRecord::Template { items }).await,
        office.add(NewRecord::Part).await,
    ];
    for id in [RecordId::LETTERHEAD, RecordId::registration(office.user())] {
        office.act(id, set(Property::Registration, "", "1")).await;
        expected.push(id);
    }
    expected.sort();
    assert_eq!(engineer.held().await, expected);
    let mut newcomer = firm.hire("newcomer", Role::Engineer).await;
    assert_eq!(newcomer.held().await, expected);
    assert_eq!(office.records, engineer.records);
    let rows = "feed JOIN records ON id = unit_id";
    assert_eq!(firm.count(rows).await, 4);
}

#[tokio::test]
async fn engineer_never_gets_a_customer_or_another_site() {
    let (_firm, mut office, mut engineer, job) = Firm::with_job().await;
    let owner = office.add(NewRecord::Customer).await;
    let customer = Some(owner);
    let own = office.add(NewRecord::Site { customer }).await;
    let other = office.add(SITE).await;
    office.create_at(own, &engineer).await;
    assert_eq!(office.act(job, relocate(None, customer)).await, APPLIED);

    let rename = set(Property::Name, "Mill", "Mine");
    let batch = [
        engineer.intent(owner, rename.clone()),
        engineer.intent(other, rename),
        engineer.intent(job, relocate(customer, Some(other))),
    ];
    let refusals = [
        Rejection::NotAllowed,
        Rejection::NotYours,
        Rejection::NotAllowed,
    ];
    assert_eq!(
        outcomes(&engineer.push(&batch).await),
        refusals.map(rejected)
    );
    assert_eq!(engineer.held().await, [own]);
    assert_eq!(engineer.another().held().await, [own]);
    assert_eq!(office.another().held().await.len(), 3);
}

#[tokio::test]
async fn two_dispatchers_edits_merge_unless_they_are_to_one_property() {
    let (firm, mut office, ..) = Firm::with_job().await;
    let mut colleague = firm.hire("colleague", Role::Dispatcher).await;
    let customer = office.add(NewRecord::Customer).await;
    office.act(customer, set(Property::Phone, "", "1")).await;

    let batch = [
        set(Property::Email, "", "a@b"),
        set(Property::Phone, "", "2"),
    ];
    let batch = batch.map(|edit| colleague.intent(customer, edit));
    let Action::Edit(retry) = set(Property::Phone, "1", "2") else {
        unreachable!()
    };
    let retry = Box::new(retry);
    let clash = rejected(Rejection::Clash { retry });
    assert_eq!(outcomes(&colleague.push(&batch).await), [APPLIED, clash]);
    office.pull().await;
    let properties = &office.records[&customer].properties;
    let texts = [Property::Phone, Property::Email].map(|one| properties.get(one));
    assert_eq!(texts, ["1", "a@b"]);
}

#[tokio::test]
async fn repeated_intent_for_a_record_applies_once_and_brings_the_record() {
    let (_firm, mut office, ..) = Firm::with_job().await;
    let part = office.add(NewRecord::Part).await;
    let batch = [office.intent(part, set(Property::Name, "Mill", "Valve"))];
    office.push(&batch).await;
    office.act(part, set(Property::Name, "Valve", "Mill")).await;
    let reply = office.push(&batch).await;
    assert_eq!(outcomes(&reply), [APPLIED]);
    assert_eq!(reply.changes.unwrap().records[0].name(), "Mill");
}

#[tokio::test]
async fn job_and_record_never_share_an_id() {
    let (firm, mut office, _, job) = Firm::with_job().await;
    let part = office.add(NewRecord::Part).await;
    let (fresh, create) = (record_id(), Action::Create(Box::new(new_job(None))));
    let batch = [
        office.intent(fresh, new_record(SITE)),
        office.intent(fresh, create.clone()),
        office.intent(part, create),
        office.intent(part, one_valve()),
        office.intent(job, new_record(SITE)),
    ];
    let answers = outcomes(&office.push(&batch).await);
    assert_eq!(answers[1..], vec![rejected(Rejection::IdReused); 4]);
    assert_eq!(
        (firm.count("jobs").await, firm.count("records").await),
        (1, 2)
    );
}
