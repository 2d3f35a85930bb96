//! What reading and writing need to know of the firm: its people and its time zone.

use crate::{Zone, text};
use jobsheet_domain::{People, UserId};
use std::collections::{BTreeSet, HashMap};

pub struct Firm {
    pub(crate) people: People,
    pub(crate) zone: Zone,
    emails: HashMap<UserId, String>,
    /// Those who can be given work, by folded name and by folded email.
    known_as: HashMap<String, BTreeSet<UserId>>,
}

pub(crate) enum Unmatched<'a> {
    Unknown(&'a str),
    Shared(&'a str),
}

impl Firm {
    pub fn new(people: People, emails: HashMap<UserId, String>, zone: impl Into<Zone>) -> Self {
        let mut known_as: HashMap<_, BTreeSet<_>> = HashMap::new();
        for person in people.iter().filter(|person| !person.is_disabled) {
            for name in emails.get(&person.id).into_iter().chain([&person.name]) {
                known_as
                    .entry(text::fold(name))
                    .or_default()
                    .insert(person.id);
            }
        }
        Self {
            people,
            zone: zone.into(),
            emails,
            known_as,
        }
    }

    pub(crate) fn name(&self, user: UserId) -> &str {
        self.people.get(user).map_or("", |person| &person.name)
    }

    /// Their name, if their email is not known.
    pub(crate) fn email(&self, user: UserId) -> &str {
        self.emails
            .get(&user)
            .map_or(self.name(user), String::as_str)
    }

    /// The one person that `cell` names, or else each of those that it lists.
    pub(crate) fn find_all<'a>(&self, cell: &'a str) -> Result<Vec<UserId>, Unmatched<'a>> {
        if let Ok(one) = self.find(cell) {
            return Ok(vec![one]);
        }
        let names = cell
            .split([',', ';', '&', '\n'])
            .flat_map(|part| part.split(" and "));
        let mut found = Vec::new();
        for name in names.map(str::trim).filter(|name| !name.is_empty()) {
            let user = self.find(name)?;
            found.extend((!found.contains(&user)).then_some(user));
        }
        Ok(found)
    }

    fn find<'a>(&self, name: &'a str) -> Result<UserId, Unmatched<'a>> {
        let mut users = self.known_as.get(&text::fold(name)).into_iter().flatten();
        match (users.next(), users.next()) {
            (Some(user), None) => Ok(*user),
            (Some(_), Some(_)) => Err(Unmatched::Shared(name)),
            (None, _) => Err(Unmatched::Unknown(name)),
        }
    }
}
