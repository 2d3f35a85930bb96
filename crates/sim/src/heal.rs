//! The end of a story: every fault stops, and the firm must come to rest by itself.

use crate::{
    Check,
    device::{App, Device},
    names,
    office::{FIRM, Request},
    world::World,
};
use jobsheet_client::{Client, Entry, State, ports::Environment};
use jobsheet_protocol::{Changes, SyncReply, SyncRequest, paths};
use std::rc::Rc;

const PATIENCE_MS: i64 = 20 * 60_000;
const GLANCE_MS: i64 = 3_000;

pub async fn heal(world: &Rc<World>) {
    world.journal.trace("story", || "every fault stops".into());
    world.is_calm.set(true);
    world.office.borrow().store_everything();
    world
        .devices()
        .for_each(|it| it.spells.borrow_mut().clear());
    if !come_to_rest(world).await {
        return;
    }
    world.journal.trace("story", || "all is at rest".into());
    world.office.borrow().deflate();
    world.oracle.borrow().check_endings(&world.office.borrow());
    for device in world.devices() {
        inspect(world, device).await;
    }
}

async fn come_to_rest(world: &World) -> bool {
    let deadline_ms = world.time.elapsed_ms() + PATIENCE_MS;
    loop {
        world.time.sleep(GLANCE_MS).await;
        let mut unrest = None;
        for device in world.devices() {
            unrest = unrest.or(self::unrest(world, device).await);
        }
        if unrest.is_none() || world.time.elapsed_ms() > deadline_ms {
            let is_at_rest = unrest.is_none();
            world.journal.check(Check::Convergence, is_at_rest, || {
                unrest.unwrap_or_default()
            });
            return is_at_rest;
        }
    }
}

/// Why the device is not yet at rest. Nothing here helps an outbox to drain.
async fn unrest(world: &World, device: &Device) -> Option<String> {
    let (name, apps) = (&device.name, Vec::from_iter(device.apps()));
    if apps.len() < 2 || apps.iter().any(|app| app.page.is_frozen()) {
        return Some(format!("{name} has a tab that is not running"));
    }
    if Rc::strong_count(&device.in_use) > 1 {
        return Some(format!("{name} is still in use"));
    }
    for app in &apps {
        if let Err(error) = app.client.refresh().await {
            app.heed(&error);
            return Some(format!("{name} cannot read its database: {error}"));
        }
    }
    let waiting = world.oracle.borrow().waiting(device.number);
    if !waiting.is_empty() {
        withdraw_hopeless(world, &apps[0]).await;
        return Some(format!(
            "{name} still holds {}",
            names::ids(waiting.iter().map(|it| it.0))
        ));
    }
    let unfinished = device.records.records().unfinished();
    let why = match unfinished.first() {
        Some(operation) => format!("has not finished {}", operation.key),
        None if !apps.iter().all(|app| app.is_whole()) => "has no whole replica".into(),
        None if device.synced.get() != Some(world.office.borrow().changes) => "is behind".into(),
        None => return None,
    };
    device.wake();
    Some(format!("{name} {why}"))
}

/// An upload that can never work stays set aside until the user withdraws it.
async fn withdraw_hopeless(world: &World, app: &App) {
    let is_hopeless = |entry: &&Entry| {
        let (oracle, office) = (world.oracle.borrow(), world.office.borrow());
        let is_stuck = entry.aside.is_some() && !entry.is_withdrawing;
        is_stuck && oracle.is_hopeless(entry.intent.id, app.page.device.owner.id, &office)
    };
    let hopeless = app.client.state().entries().find(is_hopeless).cloned();
    if let Some(entry) = hopeless {
        app.page
            .trace(|| format!("withdraws {}", names::id(entry.intent.id.0)));
        let _ = app.client.withdraw(entry.counter()).await;
    }
}

/// A rejection keeps its job on the device, so the user first dismisses them all.
async fn inspect(world: &World, device: &Device) {
    let apps = Vec::from_iter(device.apps());
    let Some(first) = apps.first() else {
        return world
            .journal
            .check(Check::Convergence, false, || "a tab closed".into());
    };
    let items = Vec::from_iter(first.client.state().attention().map(|it| it.key()));
    world
        .oracle
        .borrow()
        .check_attention(device.number, &first.client.state());
    for item in items {
        first.dismiss(item).await;
    }
    let fresh = snapshot(world, device, &first.client.state());
    let compare = |who: &str, state: &State| {
        let oracle = world.oracle.borrow();
        oracle.check_replica(who, device.owner.id, state, &fresh);
    };
    for app in &apps {
        app.client.refresh().await.expect("all is calm");
        compare(&app.page.name, &app.client.state());
    }
    let profile = first.client.state().profile().clone();
    let cold = Client::open(device.store.clone(), Still, profile, || ()).await;
    let cold = cold.expect("all is calm");
    cold.refresh().await.expect("all is calm");
    compare(&format!("{}'s disk", device.name), &cold.state());
    let oracle = world.oracle.borrow();
    device.check_files(&oracle.operations.files_of(device.number), &world.journal);
}

/// What the server would give the same user on a new device.
fn snapshot(world: &World, device: &Device, state: &State) -> Changes {
    let request = serde_json::json!({
        "wire": jobsheet_protocol::WIRE_VERSION,
        "firm": FIRM,
        "user": device.owner.id,
        "device": state.device(),
    });
    let sync: SyncRequest = serde_json::from_value(request).expect("the rest is optional");
    let office = world.office.borrow();
    let request = Request::post(paths::SYNC, &sync).with(device.cookies.borrow().clone());
    let mut response = office.answer(request.clone());
    if response.answer.status != 200 {
        let cookies = office.cookies_of(device.owner);
        response = office.answer(request.with(Some(cookies)));
    }
    world
        .oracle
        .borrow_mut()
        .answered(Some(device.owner.id), &sync, &response);
    let reply: SyncReply =
        serde_json::from_str(&response.answer.body).expect("a first sync is answered");
    reply.changes.expect("a first sync has changes")
}

/// For a client that only reads.
struct Still;

impl Environment for Still {
    fn now_ms(&self) -> i64 {
        0
    }

    fn random_id(&self) -> uuid::Uuid {
        uuid::Uuid::nil()
    }

    fn random_fraction(&self) -> f64 {
        0.0
    }

    fn claims_offline(&self) -> bool {
        false
    }
}
