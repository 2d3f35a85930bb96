//! The user's unsent work as a file, for when the device can never deliver it.

use crate::{Attention, Queued, State};
use jobsheet_domain::{DeviceId, FirmId, UserId};
use serde::Serialize;

#[derive(Serialize)]
struct UnsentWork<'a> {
    format: &'static str,
    firm: FirmId,
    user: UserId,
    device: DeviceId,
    waiting: Vec<Waiting<'a>>,
    rejected: Vec<&'a Attention>,
    /// Stored records that this build cannot decode, as they are.
    unreadable: Vec<&'a str>,
}

#[derive(Serialize)]
struct Waiting<'a> {
    title: &'a str,
    intent: &'a Queued,
}

impl State {
    /// JSON, with each intent under its own id, so that delivering it twice is harmless.
    pub fn unsent_work(&self) -> String {
        let unreadable = self.outbox.unreadable.iter();
        let unreadable = unreadable.chain(&self.unreadable_attention);
        let waiting = self.entries().map(|entry| Waiting {
            title: &entry.title,
            intent: &entry.intent,
        });
        crate::change::json(&UnsentWork {
            format: "jobsheet-unsent-work/1",
            firm: self.profile.firm,
            user: self.profile.user.id,
            device: self.head.device,
            waiting: waiting.collect(),
            rejected: self.attention().collect(),
            unreadable: unreadable.map(|record| record.text.as_str()).collect(),
        })
    }
}
