//! The firm's accounts, and short names for the trace.

use jobsheet_domain::{Action, Edit, Intent, Role, UserId};
use uuid::Uuid;

#[derive(Clone, Copy, Debug)]
pub struct Account {
    pub id: UserId,
    pub name: &'static str,
    /// At the start.
    pub role: Role,
}

pub const PASSWORD: &str = "simulated password";
/// Has no device.
pub const ADMIN: Account = account(1, "admin", Role::Admin);
/// The dispatcher comes first.
pub const STAFF: [Account; 4] = [
    account(2, "dispatcher", Role::Dispatcher),
    account(3, "engineer1", Role::Engineer),
    account(4, "engineer2", Role::Engineer),
    account(5, "engineer3", Role::Engineer),
];

const fn account(number: u128, name: &'static str, role: Role) -> Account {
    let id = UserId(Uuid::from_u128(number << 120));
    Account { id, name, role }
}

impl Account {
    pub fn email(&self) -> String {
        format!("{}@example.com", self.name)
    }
}

/// An id that sorts at random, and yet has a number to be called by.
pub fn numbered(random: u64, number: u32) -> Uuid {
    Uuid::from_u64_pair(random, u64::from(number) << 32)
}

pub fn number(id: Uuid) -> u64 {
    id.as_u64_pair().1 >> 32
}

/// `#7`, or `#7+1` for its first offshoot.
pub fn id(id: Uuid) -> String {
    match id.as_u128() as u16 {
        0 => format!("#{}", number(id)),
        offshoot => format!("#{}+{offshoot}", number(id)),
    }
}

pub fn ids(ids: impl Iterator<Item = Uuid>) -> String {
    format!("[{}]", Vec::from_iter(ids.map(id)).join(" "))
}

pub fn user(user: Option<UserId>) -> &'static str {
    let account = STAFF.iter().chain([&ADMIN]).find(|it| Some(it.id) == user);
    account.map_or("nobody", |it| it.name)
}

pub fn intent(intent: &Intent) -> String {
    let arguments = match &intent.action {
        Action::Create(new) => format!(" for {}", user(new.engineer)),
        Action::AddPart { quantity, .. } => format!(" {quantity}"),
        Action::AddNote { text } => format!(" {text:?}"),
        Action::Remove { evidence } => format!(" {}", id(evidence.0)),
        Action::Edit(Edit::Detail { swap, .. } | Edit::Note { swap, .. }) => {
            format!(" {:?} to {:?}", swap.from, swap.to)
        }
        Action::Edit(Edit::Assign { swap, .. }) => {
            format!(" {} to {}", user(swap.from), user(swap.to))
        }
        _ => String::new(),
    };
    let (name, unit) = (id(intent.id.0), id(intent.unit.0));
    format!("{name} {}{arguments} on {unit}", intent.action.kind())
}
