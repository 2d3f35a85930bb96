//! The faults that are events in the story.

use crate::{
    Fault, Work,
    device::Device,
    names::{self, ADMIN},
    office::Request,
    time::DAY_MS,
    world::World,
};
use jobsheet_domain::Role;
use jobsheet_protocol::{AccessChange, paths};
use std::{ops::Range, rc::Rc};

const SPELL_MS: Range<i64> = 1_000..90_000;
const HOUR_MS: i64 = DAY_MS / 24;

pub fn befall(world: &Rc<World>) {
    let Some(fault) = world.pick_weighted(&world.mix.mishaps) else {
        return;
    };
    let device = world.pick(world.devices()).expect("there are devices");
    let who = match fault {
        Fault::HugeJob | Fault::Restart | Fault::Restore | Fault::LongWait => "server",
        _ => &device.name,
    };
    if inflict(world, device, fault).is_some() {
        world.note(fault, who);
    }
}

/// Gives `None` if there was nothing for the fault to strike.
fn inflict(world: &Rc<World>, device: &Rc<Device>, fault: Fault) -> Option<()> {
    match fault {
        Fault::DamagedPack => {
            let mut disk = device.store.0.borrow_mut();
            world.pick(disk.packs.values_mut())?.1.truncate(3);
            // A tab reads a pack only once, so it takes a restart to notice.
            device.pages().for_each(|page| page.close());
        }
        Fault::WrongClock => {
            let size_ms = world.pick([HOUR_MS, 40 * DAY_MS, 365 * DAY_MS, 20_000 * DAY_MS])?;
            device.clock_error_ms.set(world.within(-size_ms..size_ms));
        }
        Fault::ExpiredSignIn => {
            let end = Request::new("DELETE", paths::SESSION, Vec::new());
            let cookies = device.cookies.borrow().clone()?;
            world.office.borrow().answer(end.with(Some(cookies)));
        }
        Fault::OtherUser => {
            let others = world.devices().filter(|it| it.owner.id != device.owner.id);
            let cookies = world.office.borrow().cookies_of(world.pick(others)?.owner);
            device.cookies.replace(Some(cookies));
        }
        Fault::Revocation => {
            let device = device.apps().next()?.client.state().device();
            change_access(world, &AccessChange::RevokeDevice { device })?;
        }
        Fault::RoleChange => {
            let user = device.owner.id;
            let role = match world.oracle.borrow().is_office(user) {
                true => Role::Engineer,
                false => Role::Dispatcher,
            };
            change_access(world, &AccessChange::SetRole { user, role })?;
            world.oracle.borrow_mut().role_changed(user, role);
        }
        Fault::Unstorable => refuse_an_intent(world)?,
        Fault::HugeJob => {
            let job = world.pick(world.office.borrow().jobs())?.id;
            world.office.borrow().inflate(job);
            // Between the pages of a rebuild, a device has only some of its jobs.
            world.oracle.borrow_mut().is_shaken = true;
        }
        Fault::Restart => {
            world.office.borrow_mut().restart();
            go_down(world);
        }
        Fault::Restore => restore(world)?,
        Fault::LongWait => wait(world, world.pick([1, 12, 26, 31, 100, 400, 800])?),
        _ => cast_spell(world, device, fault),
    }
    Some(())
}

/// Puts the device under a fault for a while, and wakes it afterwards.
fn cast_spell(world: &Rc<World>, device: &Rc<Device>, fault: Fault) {
    let (length_ms, time) = (world.within(SPELL_MS), Rc::clone(&world.time));
    let until_ms = time.elapsed_ms() + length_ms;
    device.spells.borrow_mut().insert(fault, until_ms);
    let device = Rc::clone(device);
    world.spawn(async move {
        time.sleep(length_ms).await;
        device.wake();
    });
}

fn change_access(world: &World, change: &AccessChange) -> Option<()> {
    let mut office = world.office.borrow_mut();
    let request = Request::post(paths::ACCESS, change).with(Some(office.cookies_of(ADMIN)));
    office.changes += 1;
    (office.answer(request).answer.status == 200).then_some(())
}

/// Until the world is healed or restored.
fn refuse_an_intent(world: &World) -> Option<()> {
    let intent = world.pick(world.oracle.borrow().undecided())?;
    let name = names::id(intent.0);
    world
        .journal
        .trace("server", || format!("will not store {name}"));
    world.office.borrow().refuse_to_store(intent);
    Some(())
}

/// Retention counts the days on which the server has swept, so it sweeps on each of the last few.
fn wait(world: &World, days: i64) {
    world
        .journal
        .trace("server", || format!("waits {days} days"));
    let (mut office, sweeps) = (world.office.borrow_mut(), days.min(3));
    let before = office.pruned_receipts();
    world.time.skip((days - sweeps) * DAY_MS);
    for _ in 0..sweeps {
        world.time.skip(DAY_MS);
        office.sweep();
    }
    (before..office.pruned_receipts()).for_each(|_| world.journal.count(Work::Pruned));
    world.oracle.borrow_mut().is_shaken = true;
}

fn go_down(world: &World) {
    let until_ms = world.time.elapsed_ms() + world.within(0..5_000);
    world.office.borrow_mut().down_until_ms = until_ms;
}

pub fn back_up_perhaps(world: &World, chance: f64) {
    let may_restore = world.mix.mishaps.iter().any(|it| it.0 == Fault::Restore);
    if may_restore && world.chance(chance) {
        let number = world.oracle.borrow_mut().backed_up();
        world
            .journal
            .trace("server", || format!("takes backup {number}"));
        world.office.borrow().back_up(number);
    }
}

/// Or takes a backup, for a later restore.
fn restore(world: &World) -> Option<()> {
    let backup = world.pick(0..world.oracle.borrow().backups());
    let Some(number) = backup.filter(|_| world.chance(0.7)) else {
        back_up_perhaps(world, 1.0);
        return None;
    };
    let (mut oracle, in_place) = (world.oracle.borrow_mut(), world.chance(0.5));
    oracle.check_jobs(&world.office.borrow().jobs());
    world.journal.trace("server", || {
        format!("goes back to backup {number}, in place: {in_place}")
    });
    oracle.restored(number);
    world.office.borrow_mut().restore(number, in_place);
    go_down(world);
    Some(())
}
