//! A request's way to the server, and its reply's way back.

use super::{Cargo, LATENCY_MS};
use crate::{
    Check, Fault, Work,
    device::Device,
    names,
    office::{Request, Response},
    world::World,
};
use jobsheet_client::Answer;
use jobsheet_protocol::SyncRequest;
use std::{cell::Cell, ops::Range, rc::Rc};

/// Often longer than the time-out, so that the retry gets there first.
const DELAY_MS: Range<i64> = 500..40_000;

/// One copy of a request, on its way.
pub struct Flight {
    pub world: Rc<World>,
    pub device: Rc<Device>,
    /// Its place among the device's requests.
    pub number: u32,
    pub request: Request,
    pub cargo: Cargo,
    /// A restore closes every connection.
    pub restores: u32,
}

impl Flight {
    /// Also gives the server's count of changes when it answered.
    pub async fn fly(self) -> Option<(Response, u64)> {
        let (world, device) = (&self.world, &self.device);
        self.travel(Fault::DroppedRequest, Fault::DelayedRequest)
            .await?;
        self.finds_server().then_some(())?;
        self.arrive(&device.last_arrival, Fault::ReorderedRequest);
        let reply = (self.serve(), world.office.borrow().changes);
        self.travel(Fault::DroppedReply, Fault::DelayedReply)
            .await?;
        self.arrive(&device.last_reply, Fault::ReorderedReply);
        Some(reply)
    }

    fn finds_server(&self) -> bool {
        let office = self.world.office.borrow();
        office.restores == self.restores && office.down_until_ms <= self.world.time.elapsed_ms()
    }

    async fn travel(&self, drop: Fault, delay: Fault) -> Option<()> {
        let is_delayed = self.world.strikes(delay, &self.device.name);
        let time_ms = if is_delayed { DELAY_MS } else { LATENCY_MS };
        self.world.pause(time_ms).await;
        (!self.world.strikes(drop, &self.device.name)).then_some(())
    }

    fn arrive(&self, latest: &Cell<u32>, overtaken: Fault) {
        if latest.replace(latest.get().max(self.number)) > self.number {
            self.world.note(overtaken, &self.device.name);
        }
    }

    /// An outdated server finds some intents too new, unless it has decided them.
    fn as_received(&self) -> Request {
        let mut request = self.request.clone();
        if let Cargo::Sync(sync) = &self.cargo
            && self.device.suffers(Fault::OutdatedServer, &self.world)
        {
            let (mut sync, oracle) = (SyncRequest::clone(sync), self.world.oracle.borrow());
            for intent in &mut sync.intents {
                let is_new_kind = names::number(intent.id.0).is_multiple_of(3);
                intent.version += u16::from(is_new_kind && !oracle.is_decided(intent.id));
            }
            request.body = Request::post(&request.path, &sync).body;
        }
        request
    }

    fn serve(&self) -> Response {
        let request = self.as_received();
        let (world, journal) = (&self.world, &self.world.journal);
        let (mut office, mut oracle) = (world.office.borrow_mut(), world.oracle.borrow_mut());
        let response = office.answer(request);
        let Answer { status, body, .. } = &response.answer;
        journal.trace("server", || {
            let refusal = if *status == 200 { "" } else { body };
            let (device, number) = (&self.device.name, self.number);
            format!("answers {device}'s r{number} with {status} {refusal}")
        });
        journal.check(Check::Health, *status < 500, || format!("{status} {body}"));
        match &self.cargo {
            Cargo::Sync(sync) => {
                journal.count(Work::Exchanges);
                let decisions = match sync.intents.is_empty() && sync.withdrawals.is_empty() {
                    true => Vec::new(),
                    false => office.decisions_after(oracle.last_order()),
                };
                if !decisions.is_empty() {
                    office.changes += 1;
                    self.hint();
                }
                decisions.into_iter().for_each(|it| oracle.decided(it));
                let caller = self.request.cookies.as_ref().map(|it| it.user);
                oracle.answered(caller, sync, &response);
            }
            Cargo::Image(key) if *status == 200 && !self.request.body.is_empty() => {
                oracle.uploaded(key)
            }
            Cargo::Image(_) | Cargo::Other => {}
        }
        response
    }

    /// As the event stream would, when it works.
    fn hint(&self) {
        for other in self.world.devices() {
            if !Rc::ptr_eq(other, &self.device) && self.world.chance(self.world.mix.hint_chance) {
                other.wake();
            }
        }
    }
}
