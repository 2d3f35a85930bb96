//! The judge of a run. It uses the product's types, but not its reducer, its coalescing or its
//! rules of scope: it keeps its own account of what users did and what the server decided.

mod coalescing;
mod commits;
mod disk;
mod ending;
mod model;
mod operations;
mod screen;
mod wire;

pub use disk::Cause;
pub use screen::Screen;
pub use wire::Decision;

use crate::{Check, Work, journal::Journal, names, time::DAY_MS};
use disk::Disk;
use jobsheet_domain::{Action, Images, Intent, IntentId, Role, UserId};
use model::Model;
use operations::Operations;
use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

/// How long a device promises to keep an applied intent, for a restored server.
const HISTORY_MS: i64 = 30 * DAY_MS;

pub struct Oracle {
    pub operations: Operations,
    /// Whether a restore, a change of role, a sweep or paging may have taken jobs off devices.
    pub is_shaken: bool,
    journal: Rc<Journal>,
    ledger: BTreeMap<IntentId, Accepted>,
    /// Rejected intents whose retries were coalesced before they were stored.
    left_out: Vec<IntentId>,
    disks: Vec<Disk>,
    /// The server as it should be now.
    model: Model,
    /// And as it was at each backup.
    backups: Vec<Model>,
    /// The digests that the server has confirmed, even if a restore has since lost them.
    confirmed: BTreeSet<String>,
    evicted: BTreeSet<String>,
}

/// An intent that a device has stored.
struct Accepted {
    device: usize,
    /// Its place among all that were accepted.
    turn: usize,
    /// With whatever has been folded into it.
    intent: Intent,
    /// Its own id, or that of the rejected intent that it redoes.
    origin: IntentId,
    fate: Fate,
    was_sent: bool,
    /// When the server first gave a receipt for applying it.
    applied_ms: Option<i64>,
    was_rejected: bool,
    /// A restore has undone its decision.
    was_undone: bool,
    /// And by then its device need no longer have kept it.
    is_beyond_recall: bool,
    /// It has been set aside or held back, so other jobs' work may pass it.
    was_held: bool,
    /// It left the outbox with no receipt and came back, so any work may have passed it.
    has_returned: bool,
}

/// Where an intent is, as its device has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Queued,
    Settled,
    /// In an attention item.
    Refused,
    /// The user has retried or dismissed that item.
    DealtWith,
    /// `by` is a queued deletion, whose rejection must bring it back.
    Coalesced {
        by: Option<IntentId>,
    },
    /// An upload, whose photo was rejected.
    Orphaned,
    Discarded,
}

impl Oracle {
    pub fn new(journal: Rc<Journal>, devices: usize) -> Self {
        Self {
            operations: Operations::new(Rc::clone(&journal)),
            is_shaken: false,
            journal,
            ledger: BTreeMap::new(),
            left_out: Vec::new(),
            disks: vec![Disk::default(); devices],
            model: Model::new(),
            backups: Vec::new(),
            confirmed: BTreeSet::new(),
            evicted: BTreeSet::new(),
        }
    }

    pub fn has_accepted(&self, intent: IntentId) -> bool {
        self.ledger.contains_key(&intent)
    }

    /// What is in a device's outbox.
    pub fn waiting(&self, device: usize) -> Vec<IntentId> {
        Vec::from_iter(self.disks[device].queued())
    }

    pub fn undecided(&self) -> Vec<IntentId> {
        let queued = self.disks.iter().flat_map(Disk::queued);
        Vec::from_iter(queued.filter(|id| !self.is_decided(*id)))
    }

    pub fn is_decided(&self, intent: IntentId) -> bool {
        self.model.decided.contains_key(&intent)
    }

    pub fn is_office(&self, user: UserId) -> bool {
        self.model.is_office(user)
    }

    pub fn last_order(&self) -> i64 {
        self.model.last_order
    }

    pub fn role_changed(&mut self, user: UserId, role: Role) {
        self.model.roles.insert(user, role);
        self.is_shaken = true;
    }

    pub fn backups(&self) -> usize {
        self.backups.len()
    }

    /// Gives the backup's number.
    pub fn backed_up(&mut self) -> usize {
        self.backups.push(self.model.clone());
        self.backups.len() - 1
    }

    /// Later backups are forgotten, as they are of a history that has been given up.
    pub fn restored(&mut self, number: usize) {
        self.backups.truncate(number + 1);
        let lost = std::mem::replace(&mut self.model, self.backups[number].clone());
        let now_ms = self.journal.time.now_ms();
        for (id, accepted) in &mut self.ledger {
            if lost.decided.contains_key(id) && !self.model.decided.contains_key(id) {
                accepted.was_undone = true;
                // Judged now, so that a long wait afterwards cannot excuse a missed resend.
                let age_ms = accepted.applied_ms.map(|at_ms| now_ms - at_ms);
                accepted.is_beyond_recall |= age_ms > Some(HISTORY_MS);
            }
        }
        self.is_shaken = true;
    }

    fn accept(&mut self, device: usize, intent: Intent, origin: IntentId, fate: Fate) {
        self.journal.count(Work::Accepted);
        let accepted = Accepted {
            device,
            turn: self.ledger.len(),
            intent,
            origin,
            fate,
            was_sent: false,
            applied_ms: None,
            was_rejected: false,
            was_undone: false,
            is_beyond_recall: false,
            was_held: false,
            has_returned: false,
        };
        self.ledger.insert(accepted.intent.id, accepted);
    }

    fn rule(&self, check: Check, holds: bool, id: IntentId, complaint: &str) {
        self.journal
            .check(check, holds, || match self.ledger.get(&id) {
                Some(accepted) => format!("{} {complaint}", names::intent(&accepted.intent)),
                None => format!("{} {complaint}", names::id(id.0)),
            });
    }

    fn entry(&mut self, id: IntentId) -> &mut Accepted {
        self.ledger.get_mut(&id).expect("it was accepted")
    }
}

impl Accepted {
    fn is_upload(&self) -> bool {
        matches!(self.intent.action, Action::PhotoStored(_))
    }

    fn images(&self) -> Option<&Images> {
        match &self.intent.action {
            Action::AddPhoto(photo) => Some(&photo.images),
            Action::PhotoStored(images) => Some(images),
            _ => None,
        }
    }
}
