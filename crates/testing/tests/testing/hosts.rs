use crate::{assert_caught, assert_conforms};
use futures::executor::block_on;
use jobsheet_testing::{
    conformance::{Breach, Rig, Verdict, check_host},
    device::{Device, Error, Tab},
    give_way,
};
use jobsheet_wal::{Host, Records, Refusal};
use std::{cell::Cell, mem, rc::Rc};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    NeverDeletes,
    KeepsRefusedChanges,
    HidesAFullDisk,
    ReadsThenWaits,
    SortsAsUtf16,
    ChangesItsName,
    SharesLocks,
    NeverLetsGo,
    StealsAtOnce,
}
use Flaw::*;

#[test]
fn the_device_in_memory_conforms() {
    assert_conforms(block_on(check_host(&Memory::new(|tab| tab))));
}

#[test]
fn each_wrong_host_fails_its_case() {
    let flaws: &[(Flaw, &[&str])] = &[
        (NeverDeletes, &["an_update_reaches", "random"]),
        (KeepsRefusedChanges, &["a_refused_update", "random"]),
        (HidesAFullDisk, &["a_full_disk"]),
        (ReadsThenWaits, &["racing_updates"]),
        (SortsAsUtf16, &["odd_keys", "random"]),
        (ChangesItsName, &["an_owner"]),
        (SharesLocks, &["a_lock_has_one_holder"]),
        (NeverLetsGo, &["a_lock_has_one_holder"]),
        (StealsAtOnce, &["a_lock_waits"]),
    ];
    assert_caught(flaws, |flaw| {
        let rig = Memory::new(move |tab| Wrong(tab, flaw, Rc::default()));
        rig.device.holders_run.set(flaw != StealsAtOnce);
        block_on(check_host(&rig))
    });
}

/// Tabs of one device in memory, each behind a wrapper.
struct Memory<W> {
    wrap: W,
    device: Rc<Device>,
}

impl<H, W: Fn(Tab) -> H> Memory<W> {
    fn new(wrap: W) -> Self {
        let device = Device::new();
        device.holders_run.set(true);
        Self { wrap, device }
    }
}

impl<H, W: Fn(Tab) -> H> Rig for Memory<W> {
    type Handle = H;

    async fn fresh(&self) -> Result<[H; 2], Breach> {
        self.device.stored.take();
        Ok(["first", "second"].map(|name| (self.wrap)(self.device.tab(name).0)))
    }

    async fn set_full(&self, is_full: bool) -> Verdict {
        self.device.is_full.set(is_full);
        Ok(())
    }
}

/// The number counts the calls for its name.
#[derive(Clone)]
struct Wrong(Tab, Flaw, Rc<Cell<u32>>);

impl Host for Wrong {
    type Error = Error;
    type Lock = Rc<()>;

    fn owner(&self) -> String {
        match self.1 {
            ChangesItsName => self.2.replace(self.2.get() + 1).to_string(),
            _ => self.0.owner(),
        }
    }

    fn now_ms(&self) -> i64 {
        self.0.now_ms()
    }

    async fn read(&self) -> Result<Records, Error> {
        let records = self.0.read().await?;
        let mut all = Vec::from_iter(records.under("").map(|it| (it.0.to_owned(), it.1.into())));
        if self.1 == SortsAsUtf16 {
            all.sort_by_key(|it| Vec::from_iter(it.0.encode_utf16()));
        }
        Ok(Records::new(all))
    }

    async fn update(
        &self,
        change: &dyn Fn(&mut Records) -> Result<(), Refusal>,
    ) -> Result<(), Error> {
        let (early, verdict) = (self.0.read().await?, Cell::new(Ok(())));
        give_way().await;
        let wrongly = |records: &mut Records| {
            if self.1 == ReadsThenWaits {
                records.clone_from(&early);
            }
            verdict.set(change(records));
            for (key, _) in early.under("").filter(|_| self.1 == NeverDeletes) {
                let text: Option<String> = records.get_at(key).or(early.get_at(key));
                records.put_at(key, &text);
            }
            match self.1 {
                KeepsRefusedChanges => Ok(()),
                _ => verdict.get(),
            }
        };
        match self.0.update(&wrongly).await {
            Err(Error::Failed(_)) if self.1 == HidesAFullDisk => Ok(()),
            outcome => outcome.and(verdict.get().map_err(Error::from)),
        }
    }

    async fn lock(&self, name: &str) -> Rc<()> {
        self.0.lock(name).await
    }

    async fn try_lock(&self, name: &str) -> Option<Rc<()>> {
        let lock = self.0.try_lock(name).await;
        match self.1 {
            SharesLocks => Some(lock.unwrap_or_default()),
            NeverLetsGo => lock.inspect(|lock| mem::forget(Rc::clone(lock))),
            _ => lock,
        }
    }
}
