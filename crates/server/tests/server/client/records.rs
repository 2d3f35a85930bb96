use super::{link::Fault, memory::Still, tab::Tab};
use crate::support::{Firm, SITE, assign, new_asset, new_record, note, record_id, relocate, set};
use jobsheet_client::{ActError, Aside, Badge, Client};
use jobsheet_domain::{Action, Kind, NewRecord, Property, RecordId, Rejection};

fn part(name: &str, code: &str) -> Action {
    let properties = [(Property::Name, name), (Property::Code, code)];
    Action::CreateRecord {
        record: NewRecord::Part,
        properties: properties.into_iter().collect(),
    }
}

impl Tab {
    fn find(&self, kind: Kind, text: &str, with_archived: bool) -> Vec<String> {
        let found = self.client.state().find_records(kind, text, with_archived);
        found.iter().map(|record| record.name().into()).collect()
    }

    fn assets(&self, site: RecordId) -> Option<usize> {
        Some(self.client.state().record(site)?.site()?.assets.len())
    }
}

#[tokio::test]
async fn parts_are_found_by_every_word_in_any_case_and_sorted_by_name() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    office.act(record_id(), part("Valve 15 mm", "V-15")).await;
    let mut desk = Tab::synced(&office).await;
    assert_eq!(desk.find(Kind::Part, "", false), ["Valve 15 mm"]);

    let (old, asset, is_archived) = (record_id(), None, true);
    desk.act(record_id(), part("gas valve", "G-15")).await;
    desk.act(old, part("Air valve", "A-22")).await;
    desk.act(old, Action::Archive { asset, is_archived }).await;
    assert_eq!(
        desk.find(Kind::Part, "-15 VALVE", false),
        ["gas valve", "Valve 15 mm"]
    );
    desk.sync().await;
    let phone = Tab::synced(&engineer).await;
    assert_eq!(phone.find(Kind::Part, "valve a-", false), [""; 0]);
    assert_eq!(phone.find(Kind::Part, "valve a-", true), ["Air valve"]);
    assert_eq!(phone.find(Kind::Template, "valve", true), [""; 0]);
}

#[tokio::test]
async fn records_reach_other_tabs_but_not_the_first_screen_and_jobs_do_not_disturb_them() {
    let (_firm, office, _, job) = Firm::with_job().await;
    let (mut tab, site) = (Tab::synced(&office).await, record_id());
    let other = tab.sibling(&office).await;
    assert_eq!(other.find(Kind::Site, "", false), [""; 0]);
    tab.client
        .act(site, vec![new_record(SITE), new_asset()])
        .await
        .unwrap();
    tab.sync().await;
    other.client.refresh().await.unwrap();
    assert_eq!(other.find(Kind::Site, "boiler", false), ["Mill"]);

    let versions = |tabs: [&Tab; 2]| tabs.map(|tab| tab.client.state().records_version());
    let before = versions([&tab, &other]);
    tab.act(job, note("Chased")).await;
    tab.sync().await;
    other.client.refresh().await.unwrap();
    assert_eq!(versions([&tab, &other]), before);

    let opening = Client::open(tab.client.store().clone(), Still, office.profile, || ());
    let opening = opening.await.unwrap();
    assert!(opening.state().job(job).is_some() && opening.state().record(site).is_none());
}

#[tokio::test]
async fn a_site_made_on_the_spot_never_leaves_the_screen_as_its_intents_go_one_by_one() {
    let (_firm, office, engineer, job) = Firm::with_job().await;
    let (mut tab, site) = (Tab::synced(&engineer).await, record_id());
    let actions = vec![
        (site.into(), new_record(SITE)),
        (site.into(), new_asset()),
        (job.into(), relocate(None, Some(site))),
    ];
    tab.client.act_all(actions).await.unwrap();
    tab.link.rule = |request| {
        request.intents.truncate(1);
        Fault::None
    };
    for waiting in [2, 1, 0] {
        tab.drainer.link_changed(true);
        tab.round_with([Fault::None, Fault::LoseRequest]).await;
        assert_eq!((tab.waiting(), tab.assets(site)), (waiting, Some(1)));
    }
    let desk = Tab::synced(&office).await;
    assert_eq!(
        desk.client.state().site_of(&desk.job(job)).unwrap().id,
        site
    );
}

#[tokio::test]
async fn actions_on_several_units_are_queued_all_or_none() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let tab = Tab::synced(&engineer).await;
    let actions = vec![
        (job.into(), note("Leak")),
        (record_id().into(), part("Valve", "")),
    ];
    let refused = tab.client.act_all(actions).await;
    assert_eq!(
        (refused, tab.waiting()),
        (Err(ActError::Refused(Rejection::NotAllowed)), 0)
    );
}

#[tokio::test]
async fn a_departed_job_keeps_its_site_even_through_a_refill() {
    let (_firm, mut office, engineer, _) = Firm::with_job().await;
    let site = office.add(SITE).await;
    let job = office.create_at(site, &engineer).await;
    let mut tab = Tab::synced(&engineer).await;
    tab.add_photos(job, &["flue"]).await;
    office
        .act(job, assign(job, Some(engineer.user()), None))
        .await;
    for _ in 0..2 {
        tab.sync().await;
        assert!(tab.client.state().site_of(&tab.job(job)).is_some());
        tab.client.refill().await.unwrap();
    }
    tab.deliver().await;
    assert_eq!(tab.sibling(&engineer).await.assets(site), None);
}

#[tokio::test]
async fn a_site_that_is_set_aside_holds_back_the_job_that_is_put_at_it() {
    let (_firm, _, engineer, job) = Firm::with_job().await;
    let (mut tab, site) = (Tab::synced(&engineer).await, record_id());
    tab.act(site, new_record(SITE)).await;
    tab.act(job, relocate(None, Some(site))).await;
    tab.link.rule = |request| match request.intents.first() {
        Some(first) if first.counter == 1 => Fault::Status(413),
        _ => Fault::None,
    };
    tab.sync().await;
    assert_eq!(tab.asides(), [Some(Aside::TooLarge), None]);
}

#[tokio::test]
async fn a_clash_on_a_record_is_named_and_can_be_overruled() {
    let (_firm, mut office, ..) = Firm::with_job().await;
    let (mut tab, id) = (Tab::synced(&office).await, RecordId::LETTERHEAD);
    tab.act(id, set(Property::Name, "", "Mine")).await;
    office.act(id, set(Property::Name, "", "Theirs")).await;
    tab.sync().await;
    assert_eq!(
        tab.client.state().attention().next().unwrap().title,
        "Letterhead"
    );
    assert_eq!(tab.client.state().badge(id), Badge::NeedsAttention);
    assert_eq!(tab.find(Kind::Letterhead, "", false), ["Theirs"]);

    tab.client.retry(tab.first_item()).await.unwrap();
    tab.sync().await;
    assert_eq!(
        Tab::synced(&office).await.find(Kind::Letterhead, "", false),
        ["Mine"]
    );
}

#[tokio::test]
async fn services_give_a_firm_its_first_time_zone_only() {
    let (_firm, office, ..) = Firm::with_job().await;
    let mut tab = Tab::synced(&office).await;
    assert_eq!(tab.client.state().adopt_zone("GMT"), None);
    let edit = tab.client.state().adopt_zone("Australia/Sydney").unwrap();
    tab.act(RecordId::LETTERHEAD, edit).await;
    tab.sync().await;
    let other = Tab::synced(&office).await;
    assert_eq!(other.client.state().time_zone(), "Australia/Sydney");
    assert_eq!(other.client.state().adopt_zone("Europe/London"), None);
}
