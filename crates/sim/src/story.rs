//! One seed from beginning to end: a calm start, scenes of work and mishap, and the healing.

use crate::{heal, mishap, user::Habit, world::World};
use std::rc::Rc;

pub async fn tell(world: Rc<World>) {
    world.journal.trace("story", || world.mix.describe());
    open_the_day(&world).await;
    world.is_calm.set(false);
    for _ in 0..world.mix.scenes {
        match world.chance(world.mix.mishap_chance) {
            true => mishap::befall(&world),
            false => visit(&world),
        }
        world.pause(1..world.mix.pause_ms).await;
    }
    heal::heal(&world).await;
    world.is_over.set(true);
}

/// The dispatcher raises some jobs, and then the phones are switched on.
async fn open_the_day(world: &Rc<World>) {
    let mut devices = world.devices();
    let desk = devices.next().expect("there is a desk");
    mishap::back_up_perhaps(world, 0.2);
    desk.switch_on(world);
    world.time.sleep(1_500).await;
    let app = desk.apps().next().expect("a tab opens when all is calm");
    app.client.refresh().await.expect("all is calm");
    app.follow(Habit::Record, None).await;
    for _ in 0..world.within(1..4) {
        app.follow(Habit::Create, None).await;
    }
    desk.wake();
    world.time.sleep(500).await;
    mishap::back_up_perhaps(world, 0.8);
    devices.for_each(|phone| phone.switch_on(world));
    world.pause(0..1_500).await;
}

fn visit(world: &World) {
    let apps = world.devices().flat_map(|device| device.apps());
    if let Some(app) = world.pick(apps.filter(|app| !app.page.is_frozen())) {
        Rc::clone(&app.page).spawn(async move { app.visit().await });
    }
}
