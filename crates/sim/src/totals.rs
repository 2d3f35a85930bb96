//! Everything that a run counts.

use std::{
    collections::BTreeMap,
    fmt,
    ops::{AddAssign, Index},
};

macro_rules! counted {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident: $text:literal,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
            pub enum $name { $($variant,)* }

            impl $name {
                pub const ALL: &[Self] = &[$(Self::$variant,)*];

                pub fn name(self) -> &'static str {
                    match self { $(Self::$variant => $text,)* }
                }
            }

            impl From<$name> for Counted {
                fn from(one: $name) -> Self {
                    Self::$name(one)
                }
            }
        )*

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Counted { $($name($name),)* }

        impl fmt::Display for Totals {
            /// As a Markdown table.
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                writeln!(f, "| Kind | What | Count |\n| --- | --- | ---: |")?;
                writeln!(f, "| Seeds | run | {} |", self.seeds)?;
                writeln!(f, "| Seeds | failed | {} |", self.failures)?;
                $(for &one in $name::ALL {
                    writeln!(f, "| {} | {} | {} |", stringify!($name), one.name(), self[one])?;
                })*
                Ok(())
            }
        }
    };
}

counted! {
    /// What was done.
    Work {
        Accepted: "intents accepted",
        Resent: "intents queued again from the history",
        SetAside: "intents set aside or held back",
        NotStored: "actions refused, as they could not be stored",
        Exchanges: "exchanges answered by the server",
        Pages: "replies with another page to come",
        Uploads: "images uploaded",
        Pruned: "receipts pruned",
        SignOuts: "sign-outs committed in the log",
        Rebuilds: "rebuilds committed in the log",
        FileWrites: "file writes committed in the log",
        Recovered: "operations taken over by recovery",
    }

    /// What became of an accepted intent.
    Ending {
        Applied: "applied once",
        Rejected: "visibly rejected",
        Coalesced: "coalesced by a rule",
        Discarded: "discarded by its author at sign-out",
        Expired: "lost to a restore that went back over 30 days",
    }

    Fault {
        DroppedRequest: "request dropped",
        DroppedReply: "reply dropped",
        DelayedRequest: "request delayed",
        DelayedReply: "reply delayed",
        Duplicate: "request and reply duplicated",
        ReorderedRequest: "request overtaken",
        ReorderedReply: "reply overtaken",
        Impostor: "a proxy or portal answers",
        SmallProxy: "a proxy refuses large bodies",
        Offline: "no signal",
        Crash: "crash at a port call",
        Freeze: "tab frozen at a port call",
        FrozenLeader: "frozen leader replaced",
        SecondDrainer: "second drainer",
        LostBroadcast: "broadcast between tabs lost",
        FailedStorage: "storage call fails",
        FullQuota: "quota full",
        TightQuota: "quota has room for one photo",
        DamagedPack: "replica damaged",
        WrongClock: "device clock wrong",
        ExpiredSignIn: "sign-in expired",
        OtherUser: "cookie is another user's",
        Revocation: "device revoked",
        Reassignment: "job reassigned",
        RoleChange: "role changed",
        OldSpelling: "intent in an older build's JSON",
        OutdatedApp: "app older than the server",
        OutdatedServer: "server older than the intents",
        Unstorable: "server cannot store an intent",
        HugeJob: "a job fills a whole page",
        Restart: "server restarted",
        Restore: "server restored",
        LongWait: "days pass, and the server sweeps",
    }

    /// A rule of the oracle's.
    Check {
        Stored: "stored",
        Kept: "kept",
        Sealed: "sealed",
        Coalescing: "coalescing",
        Once: "once",
        Verdict: "verdict",
        Order: "order",
        Overlay: "overlay",
        Replica: "replica",
        Scope: "scope",
        Photos: "photos",
        Log: "log",
        Convergence: "convergence",
        Health: "health",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub seeds: u64,
    pub failures: u64,
    counts: BTreeMap<Counted, u64>,
}

impl Totals {
    pub(crate) fn count(&mut self, one: impl Into<Counted>) {
        *self.counts.entry(one.into()).or_default() += 1;
    }
}

impl<T: Into<Counted>> Index<T> for Totals {
    type Output = u64;

    fn index(&self, one: T) -> &u64 {
        self.counts.get(&one.into()).unwrap_or(&0)
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.seeds += other.seeds;
        self.failures += other.failures;
        for (one, count) in other.counts {
            *self.counts.entry(one).or_default() += count;
        }
    }
}
