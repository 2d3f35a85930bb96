//! The firm's staff.

use crate::UserId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Engineer,
    Dispatcher,
    Admin,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Engineer, Self::Dispatcher, Self::Admin];

    /// Office roles see and plan every job.
    pub fn is_office(self) -> bool {
        self != Self::Engineer
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Engineer => "engineer",
            Self::Dispatcher => "dispatcher",
            Self::Admin => "admin",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Person {
    pub id: UserId,
    pub name: String,
    pub role: Role,
    /// They keep their name on past work, but cannot sign in or be given any more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disabled: bool,
}

/// Everyone in the firm, sorted by id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Person>")]
pub struct People(Vec<Person>);

impl People {
    pub fn get(&self, id: UserId) -> Option<&Person> {
        let at = self.0.binary_search_by_key(&id, |person| person.id).ok()?;
        self.0.get(at)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Person> {
        self.0.iter()
    }
}

impl From<Vec<Person>> for People {
    fn from(mut people: Vec<Person>) -> Self {
        people.sort_unstable_by_key(|person| person.id);
        Self(people)
    }
}
