//! Whose devices hold a job or a record.

use crate::{Content, Job, Life, Record, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Audience {
    /// Every dispatcher and admin.
    Office,
    Engineer(UserId),
}

impl Job {
    /// Whether it has been created and not deleted.
    pub fn exists(&self) -> bool {
        matches!(self.life, Life::Live | Life::Cancelled { .. })
    }

    pub fn is_for(&self, audience: Audience) -> bool {
        let exists = self.exists();
        match audience {
            Audience::Office => exists || self.stamps().any(|stamp| stamp.flag.is_some()),
            Audience::Engineer(user) => exists && self.has_engineer(user),
        }
    }

    /// Everyone whom the job [is for](Self::is_for), each once.
    pub fn audiences(&self) -> Vec<Audience> {
        let engineers = self.visits.iter().filter_map(|visit| visit.engineer);
        let mut audiences: Vec<_> = engineers.map(Audience::Engineer).collect();
        audiences.push(Audience::Office);
        audiences.retain(|audience| self.is_for(*audience));
        audiences.sort_unstable();
        audiences.dedup();
        audiences
    }

    /// Whether the job asks nothing more of anyone, and so may leave devices after a while.
    pub fn is_settled(&self) -> bool {
        !self.is_open() && !self.is_flagged()
    }
}

impl Record {
    /// The office holds every record. Of the rest, an engineer holds only their jobs' sites.
    pub fn is_for_everyone(&self) -> bool {
        !matches!(
            self.content,
            Content::Customer | Content::Site(_) | Content::Service(_)
        )
    }
}

impl Audience {
    pub fn of(user: UserId, role: crate::Role) -> Self {
        if role.is_office() {
            Self::Office
        } else {
            Self::Engineer(user)
        }
    }
}
