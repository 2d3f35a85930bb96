//! Sending the user to the firm's public address, once this one holds nothing of anyone's.

use super::{Session, draft};
use gloo_events::EventListener;
use jobsheet_browser::{
    origin,
    store::{Holding, holdings},
};
use jobsheet_client::{State, SyncFailure};
use leptos::{prelude::*, task::spawn_local};

/// What stays behind if the user goes now.
#[derive(Clone, Default, PartialEq)]
pub struct Remains {
    pub waiting: usize,
    pub attention: usize,
    /// The names of the user's unfinished forms.
    pub drafts: Vec<String>,
    /// The changes and forms of users who are not signed in.
    pub others: usize,
    /// The storage could not be read, so there may be more.
    pub is_unsure: bool,
    pub hold: Option<Hold>,
}

/// Why the user must not go yet, even with nothing in the outbox.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// Some are only in memory.
    Photos,
    /// A restore ends sign-ins, and only this address has the work to resend.
    SignIn,
    /// No exchange has shown that the server wants nothing resent.
    Sync,
}

#[derive(Clone, Copy)]
pub struct Moving {
    /// Set again by each reply, which is what notices another tab's or user's work going.
    elsewhere: RwSignal<Option<String>>,
    /// Whether the user has touched this screen. If so, they may have the camera open or be
    /// halfway through a password, and are moved only on their way to another screen.
    is_in_use: StoredValue<bool>,
}

impl Moving {
    pub fn watch() -> Self {
        let (elsewhere, is_in_use) = (RwSignal::new(None), StoredValue::new(false));
        origin::watch(move |origin| elsewhere.set(origin));
        for event in ["pointerdown", "keydown", "input"] {
            EventListener::new(&document(), event, move |_| is_in_use.set_value(true)).forget();
        }
        Self {
            elsewhere,
            is_in_use,
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// For an origin where the app has never been able to store anything.
    pub fn leave_at_once(self) {
        Effect::new(move || {
            if let Some(to) = self.elsewhere.get() {
                origin::leave_for(&to);
            }
        });
    }

    /// Leaves when nothing remains. Until then, gives the public origin and what does.
    pub fn follow(
        self,
        session: Option<Session>,
        path: Memo<String>,
    ) -> Memo<Option<(String, Remains)>> {
        let (found, latest) = (RwSignal::new(None), StoredValue::new(0_u32));
        Effect::new(move |last_path: Option<String>| {
            let path = path.get();
            if last_path.is_some_and(|last| last != path) {
                self.is_in_use.set_value(false);
            }
            let turn = latest.get_value() + 1;
            latest.set_value(turn);
            let Some(to) = self.elsewhere.get() else {
                found.set(None);
                return path;
            };
            // The device's health is looked at where its trouble is.
            let may_leave = session.is_none_or(is_at_rest) && path != "/health";
            let hold = session.and_then(Hold::of);
            let typed = session.map(|it| it.drafts.unfinished()).unwrap_or_default();
            spawn_local(async move {
                let own = session.map(|it| it.tab().sign_in.database());
                let mut remains = Remains::among(holdings().await, own);
                remains.hold = hold;
                // One that could not be stored is only in memory.
                for name in typed {
                    if !remains.drafts.contains(&name) {
                        remains.drafts.push(name);
                    }
                }
                // Anything that changed meanwhile has begun a look of its own.
                if latest.try_get_value() != Some(turn) {
                    return;
                }
                match may_leave && remains == Remains::default() && !self.is_in_use.get_value() {
                    true => origin::leave_for(&to),
                    false => found.set(Some((to, remains))),
                }
            });
            path
        });
        Memo::new(move |_| found.get())
    }
}

/// The caller runs again whenever the user's work changes.
fn is_at_rest(session: Session) -> bool {
    session.read(State::unsent_count) == 0 && !session.status.read().is_syncing
}

impl Hold {
    fn of(session: Session) -> Option<Self> {
        let status = session.status.read();
        match &status.failure {
            _ if !session.intake.is_empty() => Some(Self::Photos),
            Some(SyncFailure::SignedOut) => Some(Self::SignIn),
            None if status.has_connected => None,
            _ => Some(Self::Sync),
        }
    }
}

impl Remains {
    fn among(holdings: Option<Vec<Holding>>, own: Option<String>) -> Self {
        let mut remains = Self {
            is_unsure: holdings.is_none(),
            ..Self::default()
        };
        for holding in holdings.into_iter().flatten() {
            let drafts = holding.drafts.into_iter();
            let drafts = drafts.filter(|(name, json)| draft::holds_work(name, json));
            let drafts = Vec::from_iter(drafts.map(|(name, _)| name));
            if own.as_ref() == Some(&holding.database) {
                (remains.waiting, remains.attention) = (holding.waiting, holding.attention);
                remains.drafts = drafts;
            } else {
                remains.others += holding.waiting + holding.attention + drafts.len();
            }
        }
        remains
    }
}
