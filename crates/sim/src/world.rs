//! What every part of one seed's run shares.

use crate::{
    Fault, Simulator, device::Device, journal::Journal, mix::Mix, names, office::Office,
    oracle::Oracle, time::Time,
};
use fastrand::Rng;
use futures::task::LocalSpawnExt;
use futures_executor::LocalSpawner;
use std::{
    cell::{Cell, RefCell},
    ops::Range,
    rc::Rc,
};
use uuid::Uuid;

pub struct World {
    pub time: Rc<Time>,
    pub journal: Rc<Journal>,
    pub mix: Mix,
    pub office: RefCell<Office>,
    pub oracle: RefCell<Oracle>,
    /// No fault strikes while this is set.
    pub is_calm: Cell<bool>,
    pub is_over: Cell<bool>,
    devices: Vec<Rc<Device>>,
    dice: RefCell<Rng>,
    ids: Cell<u32>,
    spawner: LocalSpawner,
}

impl World {
    pub fn new(
        seed: u64,
        simulator: &Simulator,
        journal: &Rc<Journal>,
        spawner: LocalSpawner,
    ) -> Rc<Self> {
        let mut dice = Rng::with_seed(seed);
        let mix = Mix::draw(&mut dice);
        let devices = (0..=mix.phones).map(|number| {
            // Now and then, someone has two devices.
            let owner = match number > 1 && dice.u32(..4) == 0 {
                true => dice.u32(..2) as usize,
                false => number,
            };
            Rc::new(Device::new(number, names::STAFF[owner]))
        });
        let devices = Vec::from_iter(devices);
        let (runtime, time) = (Rc::clone(&simulator.runtime), Rc::clone(&journal.time));
        Rc::new(Self {
            office: RefCell::new(Office::open(&simulator.template, runtime, Rc::clone(&time))),
            oracle: RefCell::new(Oracle::new(Rc::clone(journal), devices.len())),
            journal: Rc::clone(journal),
            time,
            mix,
            is_calm: Cell::new(true),
            is_over: Cell::new(false),
            devices,
            dice: RefCell::new(dice),
            ids: Cell::new(0),
            spawner,
        })
    }

    /// The dispatcher's comes first.
    pub fn devices(&self) -> impl Iterator<Item = &Rc<Device>> {
        self.devices.iter()
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        let spawned = self.spawner.spawn_local(task);
        spawned.expect("tasks run only while there is a pool");
    }

    pub fn fraction(&self) -> f64 {
        self.dice.borrow_mut().f64()
    }

    pub fn chance(&self, chance: f64) -> bool {
        self.fraction() < chance
    }

    pub fn within(&self, range: Range<i64>) -> i64 {
        self.dice.borrow_mut().i64(range)
    }

    pub fn pick<T>(&self, from: impl IntoIterator<Item = T>) -> Option<T> {
        let mut all = Vec::from_iter(from);
        let count = all.len() as i64;
        (count > 0).then(|| all.swap_remove(self.within(0..count) as usize))
    }

    pub fn pick_weighted<T: Copy>(&self, from: &[(T, u32)]) -> Option<T> {
        let copies = |&(one, weight): &(T, u32)| std::iter::repeat_n(one, weight as usize);
        self.pick(from.iter().flat_map(copies))
    }

    pub fn new_id(&self) -> Uuid {
        self.ids.update(|last| last + 1);
        names::numbered(self.dice.borrow_mut().u64(..), self.ids.get())
    }

    pub async fn pause(&self, range_ms: Range<i64>) {
        self.time.sleep(self.within(range_ms)).await;
    }

    /// Rolls for a fault that strikes at a call.
    pub fn strikes(&self, fault: Fault, who: &str) -> bool {
        let chance = self.mix.chance_of(fault).filter(|_| !self.is_calm.get());
        let strikes = chance.is_some_and(|chance| self.chance(chance));
        if strikes {
            self.note(fault, who);
        }
        strikes
    }

    pub fn note(&self, fault: Fault, who: &str) {
        self.journal.count(fault);
        self.journal.trace(who, || format!("! {}", fault.name()));
    }
}
