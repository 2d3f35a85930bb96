//! What a device has stored. Whatever has become of it, the app must open and take new work.

use super::{examples, fuzz, round_trip};
use crate::{
    client::{Still, Tab},
    support::*,
};
use jobsheet_client::{Client, Query, ReplicaHealth};
use jobsheet_domain::{Action, Field, Kind, NewRecord};
use jobsheet_manifest::{Entry, Manifest, TabId, Versions};
use jobsheet_protocol::Profile;
use jobsheet_testing::{Disk, MemoryStore, device::Device as Browser};
use jobsheet_wal::{RebuildCause, Task};
use serde_json::json;

/// A device with a replica, an attention item and an outbox.
async fn used_device() -> (Profile, MemoryStore) {
    let (_firm, mut office, engineer, job) = Firm::with_job().await;
    let site = office.add(SITE).await;
    office.act(site, new_asset()).await;
    office.add(NewRecord::Part).await;
    let other = office.create_at(site, &engineer).await;
    for action in examples("Action") {
        let action: Action = serde_json::from_str(&action).unwrap();
        if action.is_evidence() && !matches!(action, Action::PhotoStored(_)) {
            office.act(job, action).await;
        }
    }
    let mut tab = Tab::synced(&engineer).await;
    tab.act(other, complete(other)).await;
    office
        .act(other, assign(other, Some(engineer.user()), None))
        .await;
    tab.sync().await;
    tab.add_valve(job).await;
    tab.edit(job, Field::Title, "Leak").await;
    tab.client
        .create(new_job(Some(engineer.user())))
        .await
        .unwrap();
    (engineer.profile, tab.client.store().clone())
}

/// Opens a copy of `sound` that `damage` has been at, and does what the first screens do.
async fn open(
    (profile, sound): &(Profile, MemoryStore),
    damage: impl FnOnce(&mut Disk),
) -> Client<MemoryStore, Still> {
    let store = MemoryStore::default();
    let stored = {
        let (mut disk, sound) = (store.0.borrow_mut(), sound.0.borrow());
        (disk.head, disk.people) = (sound.head.clone(), sound.people.clone());
        (disk.outbox, disk.attention) = (sound.outbox.clone(), sound.attention.clone());
        disk.packs = sound.packs.clone();
        damage(&mut disk);
        disk.outbox.len() + disk.attention.len()
    };
    let client = Client::open(store, Still, profile.clone(), || {})
        .await
        .unwrap();
    client.refresh().await.unwrap();
    {
        let (state, today) = (client.state(), START_MS..START_MS + DAY_MS);
        state.list(&Query::default(), &today);
        state.timesheet(&today, START_MS);
        state.oldest_age_ms(START_MS);
        state.find_records(Kind::Site, "mill", true);
        let read = state.entries().len() + state.attention().len();
        assert_eq!(read + state.unreadable_count(), stored, "work has vanished");
    }
    let mut new = new_job(Some(profile.user.id));
    new.details.title = "Still here".into();
    client.create(new).await.unwrap();
    assert!(client.export().await.contains("Still here"));
    client
}

#[tokio::test]
async fn damaged_outbox_entry_or_attention_item_is_kept_and_costs_no_other() {
    let device = used_device().await;
    let stored = {
        let disk = device.1.0.borrow();
        [disk.outbox.clone(), disk.attention.clone()]
    };
    for (name, records) in ["outbox entries", "attention items"]
        .into_iter()
        .zip(stored)
    {
        let samples = Vec::from_iter(records.values());
        fuzz(name, 400, &samples, async |bytes| {
            let text = String::from_utf8_lossy(bytes).into_owned();
            // In the place of the record that it is most like.
            let alike = |it: &String| it.bytes().zip(bytes).filter(|(a, b)| a == *b).count();
            let key = *records.iter().max_by_key(|(_, it)| alike(it)).unwrap().0;
            let client = open(&device, |disk| match name {
                "outbox entries" => drop(disk.outbox.insert(key, text)),
                _ => drop(disk.attention.insert(key, text)),
            });
            let unreadable = client.await.state().unreadable_count();
            assert!(unreadable <= 1);
            unreadable == 0
        })
        .await;
    }
}

#[tokio::test]
async fn damaged_pack_costs_no_unsent_work() {
    let device = used_device().await;
    let packs = device.1.0.borrow().packs.clone();
    let samples = Vec::from_iter(packs.values().map(|(_, bytes)| bytes));
    fuzz("packs", 800, &samples, async |bytes| {
        let client = open(&device, |disk| {
            // Read last, so that it replaces the pack whose key it bears.
            disk.packs.insert(i64::MAX, (0, bytes.into()));
        });
        let client = client.await;
        let state = client.state();
        assert_eq!(state.unreadable_count(), 0);
        state.replica_health() != ReplicaHealth::Damaged
    })
    .await;
}

#[tokio::test]
async fn damaged_log_record_stops_neither_recovery_nor_new_work() {
    let text = String::from("one");
    let mut samples = Vec::new();
    for task in [
        Task::Promotion {
            version: text.clone(),
        },
        Task::FileWrite { file: text.clone() },
        Task::Rebuild {
            database: text.clone(),
            cause: RebuildCause::Asked,
        },
        Task::SignOut {
            database: text.clone(),
            epoch: text,
            discard_through: Some(3),
        },
    ] {
        let browser = Browser::new();
        browser.tab("first").begin(task, &|_| Ok(())).await.unwrap();
        // The log's own head is a line of it too.
        samples.push(Vec::from_iter(browser.stored.take().into_values()).join("\n"));
    }
    fuzz("log records", 2_000, &samples, async |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let browser = Browser::new();
        let (head, record) = text.split_once('\n').unwrap_or(("", &text));
        let stored = [("wal/head", head), ("wal/open/0000000001", record)];
        browser
            .stored
            .replace(stored.map(|(key, it)| (key.into(), it.into())).into());
        let (wal, records) = (browser.tab("second"), browser.records());
        assert_eq!(records.unfinished().len(), 1);
        let is_whole = records.unfinished()[0].task().is_some();
        wal.recover(&records, &|_, _| true).await.unwrap();
        let new = Task::FileWrite { file: "new".into() };
        wal.begin(new, &|_| Ok(())).await.unwrap();
        let records = browser.records();
        assert_eq!(records.unfinished().len() + records.finished().len(), 2);
        is_whole
    })
    .await;
}

#[tokio::test]
async fn damaged_list_of_versions_still_takes_a_new_manifest() {
    let manifest = |text: &[u8]| Manifest::new(vec![Entry::new("/app.wasm", text)]);
    let (mut versions, tabs) = (Versions::default(), [TabId("tab".into())]);
    let samples = [b"1", b"2", b"3"].map(|text| {
        versions.promote(&manifest(text), &tabs);
        json!(versions).to_string()
    });
    let new = manifest(b"4");
    fuzz("manifests", 2_000, &samples, async |json| {
        let Some(mut versions) = round_trip::<Versions>(json) else {
            return false;
        };
        let before = versions.active().cloned();
        versions.start(START_MS);
        versions.promote(&new, &tabs);
        versions.release(&[]);
        assert!(versions.resolve("/app.wasm", None).unwrap().1.matches(b"4"));
        let has_rolled_back = versions.roll_back(&new.version, true).is_some();
        assert!(has_rolled_back || before.is_none());
        true
    })
    .await;
}
