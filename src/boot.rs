//! From an empty page to the first screen, with no wait on the network.

use crate::{
    OfficeScreens,
    components::{DeviceNews, InFirmZone, Moved, Shell},
    pages::{
        AccountPage, EditJobPage, HealthPage, JobPage, JobsPage, Migrating, NeedsHttps, NewJobPage,
        NotFound, RecordPage, ReportPage, SignInPage, Stopped, SyncPage,
    },
    state::{Installation, Moving, Session, Upkeep},
};
use jobsheet_browser::{
    account::{self, Remembered, SignIn},
    boot_check,
    migration::{self, Progress},
    notice, page, recovery, shell,
};
use jobsheet_client::StorageError;
use leptos::{
    prelude::*,
    task::{spawn_local, tick},
};
use leptos_router::{
    components::{FlatRoutes, Route, Router},
    hooks::use_location,
    path,
};
use std::time::Duration;

/// Keeps compaction out of the way of start-up.
const TIDY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone)]
enum Stage {
    Opening,
    SignedOut,
    SignedIn(Session),
    /// With the session, if it had opened before its database went.
    Stopped(StorageError, Option<Session>),
}

#[derive(Clone, Copy)]
struct Boot {
    stage: RwSignal<Stage>,
    upkeep: Upkeep,
    on_ended: Callback<StorageError>,
    /// A session runs recovery for itself.
    watch: StoredValue<Option<recovery::Watch>, LocalStorage>,
}

#[component]
pub fn App(office: OfficeScreens) -> impl IntoView {
    let moving = Moving::watch();
    provide_context(moving);
    if !shell::is_secure() {
        // Any reply names the public origin, if there is one.
        spawn_local(async { drop(account::welcome().await) });
        moving.leave_at_once();
        return view! { <NeedsHttps /> }.into_any();
    }
    let (stage, upkeep) = (RwSignal::new(Stage::Opening), Upkeep::watch());
    provide_context(Installation::watch());
    provide_context(upkeep);
    let migration = RwSignal::new(Progress::Done);
    migration::on_progress(move |progress| migration.set(progress));
    let on_ended = Callback::new(move |why| match (why, stage.get_untracked()) {
        (StorageError::SignedOut, _) => page::reload(),
        (why, Stage::SignedIn(session)) => stage.set(Stage::Stopped(why, Some(session))),
        _ => {}
    });
    let boot = Boot {
        stage,
        upkeep,
        on_ended,
        watch: StoredValue::new_local(None),
    };
    spawn_local(boot.start());
    account::on_change(move |epoch| match stage.get_untracked() {
        // This tab may be holding the only copy of some work.
        Stage::Stopped(StorageError::Cleared, Some(_)) => {}
        Stage::SignedIn(session) => session.follow_account(epoch.as_deref()),
        _ if epoch.is_some() => page::reload(),
        _ => {}
    });
    let on_signed_in = Callback::new(move |sign_in| spawn_local(boot.enter(sign_in)));

    let screen = move || match stage.get() {
        Stage::Opening => ().into_any(),
        Stage::SignedIn(session) => view! { <Screens session office /> }.into_any(),
        Stage::SignedOut => outside(true, move || {
            view! { <SignInPage on_signed_in /> }.into_any()
        }),
        Stage::Stopped(why, session) => outside(false, move || {
            view! { <Stopped why=why.clone() session /> }.into_any()
        }),
    };
    view! { <Router>{screen} <Migrating progress=migration /></Router> }.into_any()
}

impl Boot {
    async fn start(self) {
        let records = match recovery::at_start().await {
            Ok(records) => records,
            Err(error) => return self.show(Stage::Stopped(error.into(), None)).await,
        };
        match account::remembered(&records).await {
            Remembered::SignedIn(sign_in) => self.enter(sign_in).await,
            Remembered::SignedOut => self.show(Stage::SignedOut).await,
            Remembered::Nothing => {
                self.show(Stage::SignedOut).await;
                if let Some(sign_in) = account::resume().await {
                    self.enter(sign_in).await;
                }
            }
        }
    }

    async fn enter(self, sign_in: SignIn) {
        let mut opened = Session::open(sign_in.clone(), self.on_ended).await;
        // One slip of the storage must not count against a version on trial.
        if let Err(StorageError::Failed(_)) = opened {
            opened = Session::open(sign_in, self.on_ended).await;
        }
        let stage = match opened {
            Ok(session) => Stage::SignedIn(session),
            Err(StorageError::SignedOut) => Stage::SignedOut,
            Err(error) => Stage::Stopped(error, None),
        };
        self.show(stage).await;
    }

    /// A version has started when it has drawn its first screen. Only then does it sync.
    async fn show(self, stage: Stage) {
        if let Stage::SignedIn(session) = stage {
            session.read_ahead();
        }
        self.stage.set(stage.clone());
        tick().await;
        match stage {
            // No version could do better.
            Stage::Stopped(StorageError::Full, _) => return boot_check::pass_when_possible().await,
            Stage::Stopped(..) => return boot_check::fail(),
            _ => boot_check::pass_when_possible().await,
        }
        self.watch.set_value(match stage {
            Stage::SignedIn(session) => {
                session.start();
                None
            }
            _ => Some(recovery::Watch::start()),
        });
        self.upkeep.notice.set(notice::pending().await);
        set_timeout(|| spawn_local(recovery::tidy()), TIDY_AFTER);
    }
}

#[component]
fn Screens(session: Session, office: OfficeScreens) -> impl IntoView {
    provide_context(session);
    provide_context(office);
    session.watch();
    view! {
        <Shell>
            <InFirmZone>
                <FlatRoutes fallback=NotFound>
                    <Route path=path!("/") view=JobsPage />
                    <Route path=path!("/jobs/new") view=NewJobPage />
                    <Route path=path!("/jobs/:id") view=JobPage />
                    <Route path=path!("/jobs/:id/edit") view=EditJobPage />
                    <Route path=path!("/jobs/:id/report") view=ReportPage />
                    <Route path=path!("/board") view=office.desk />
                    <Route path=path!("/inbox") view=office.desk />
                    <Route path=path!("/office/:screen") view=office.desk />
                    <Route path=path!("/records") view=office.records />
                    <Route path=path!("/records/new/:kind") view=office.new_record />
                    <Route path=path!("/records/:id") view=RecordPage />
                    <Route path=path!("/sync") view=SyncPage />
                    <Route path=path!("/health") view=HealthPage />
                    <Route path=path!("/account") view=AccountPage />
                </FlatRoutes>
            </InFirmZone>
        </Shell>
    }
}

/// With no user's jobs to show there is one screen, but `/health` must still open. A tab that
/// has stopped may hold the only copy of some work, so it never moves to another origin.
fn outside(may_move: bool, screen: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let path = use_location().pathname;
    let is_health = Memo::new(move |_| *path.read() == "/health");
    let page = move || match is_health.get() {
        true => view! {
            <main>
                <HealthPage />
            </main>
        }
        .into_any(),
        false => untrack(&screen),
    };
    view! {
        <div class="toasts outside">
            <DeviceNews />
            {may_move.then(|| view! { <Moved session=None /> })}
        </div>
        {page}
    }
    .into_any()
}
