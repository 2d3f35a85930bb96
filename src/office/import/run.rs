//! One file's way from being chosen to being in the outbox.

use super::{
    parser::{Obstacle, Parser, Request},
    queue::{queue, until_room},
    saved::{Progress, Saved, Shelf, Staged},
};
use crate::{state::Session, words};
use futures::future::{AbortHandle, abortable};
use jobsheet_browser::files;
use jobsheet_domain::UserId;
use jobsheet_import::{Error, Options, Preview, limits};
use leptos::{prelude::*, task::spawn_local};
use std::{cell::OnceCell, collections::HashMap, iter};
use web_sys::{Blob, File};

const NAMED_DOUBTS: usize = 100;

thread_local! {
    static CURRENT: OnceCell<Import> = const { OnceCell::new() };
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    /// Waiting for the user.
    #[default]
    Idle,
    Reading,
    Importing,
    /// The batch in hand is the last.
    Stopping,
    Ended(Progress),
}

/// Lives as long as the page, so an import carries on behind other screens.
#[derive(Clone, Copy)]
pub struct Import {
    session: Session,
    shelf: Shelf,
    saved: RwSignal<Saved>,
    reading: StoredValue<Option<AbortHandle>>,
    /// The user's own file, where the browser can store no copy. A reload loses it.
    original: StoredValue<Option<Blob>, LocalStorage>,
    pub phase: RwSignal<Phase>,
    /// The last that could be made of this file.
    pub preview: RwSignal<Option<Preview>>,
    pub bad_rows: StoredValue<Option<Blob>, LocalStorage>,
    pub obstacle: RwSignal<Option<Obstacle>>,
}

impl Import {
    /// The first call takes up whatever a reload interrupted.
    pub fn current() -> Self {
        let session = Session::current();
        let root = || iter::successors(Owner::current(), Owner::parent).last();
        let open = || {
            root()
                .unwrap_or_default()
                .with(|| untrack(|| Self::open(session)))
        };
        CURRENT.with(|current| *current.get_or_init(open))
    }

    fn open(session: Session) -> Self {
        let shelf = Shelf::new(session);
        let import = Self {
            session,
            shelf,
            saved: RwSignal::new(shelf.load()),
            reading: StoredValue::new(None),
            original: StoredValue::new_local(None),
            phase: RwSignal::default(),
            preview: RwSignal::default(),
            bad_rows: StoredValue::new_local(None),
            obstacle: RwSignal::default(),
        };
        import.read();
        import
    }

    pub fn file(self) -> Option<Staged> {
        self.saved.read().file.clone()
    }

    pub fn doubts(self) -> Vec<String> {
        self.saved.read().doubts.clone()
    }

    pub fn choose(self, file: File) {
        self.clear();
        if file.size() as u64 > limits::FILE_BYTES {
            return self.obstacle.set(Some(Error::TooLarge.into()));
        }
        self.phase.set(Phase::Reading);
        spawn_local(async move {
            let stored = if files::can_store().await {
                files::store(&self.session.tab().sign_in.database(), &file).await
            } else {
                self.original.set_value(Some(file.clone().into()));
                Ok(String::new())
            };
            match stored {
                Ok(id) => {
                    let staged = Staged {
                        id,
                        name: file.name(),
                        options: Options::default(),
                        progress: None,
                    };
                    self.save(|saved| (saved.file, saved.doubts) = (Some(staged), Vec::new()));
                    self.read();
                }
                Err(error) => self.halt(Obstacle::plain(words::storage(&error.into()))),
            }
        });
    }

    pub fn correct(self, change: impl FnOnce(&mut Options)) {
        self.edit(|file| change(&mut file.options));
        self.read();
    }

    pub fn learn_emails(self, emails: &HashMap<UserId, String>) {
        if self.saved.read_untracked().emails != *emails {
            self.save(|saved| saved.emails.clone_from(emails));
            self.read();
        }
    }

    /// Previews the file afresh, and carries on importing it if that had begun.
    pub fn read(self) {
        let is_busy = matches!(
            self.phase.get_untracked(),
            Phase::Importing | Phase::Stopping
        );
        let Some(file) = untrack(|| self.file()).filter(|_| !is_busy) else {
            return;
        };
        self.phase.set(Phase::Reading);
        let (reading, handle) =
            abortable(async move { self.parser(&file, None).await?.preview().await });
        self.replace_reading(Some(handle));
        spawn_local(async move {
            match reading.await {
                Ok(Ok(read)) => self.show(read),
                Ok(Err(obstacle)) => self.halt(obstacle),
                Err(_aborted) => {}
            }
        });
    }

    pub fn start(self) {
        if self.phase.get_untracked() != Phase::Idle {
            return;
        }
        self.phase.set(Phase::Importing);
        self.edit(|file| file.progress = Some(file.progress.unwrap_or_default()));
        spawn_local(async move {
            match self.import().await {
                Ok(progress) => {
                    self.unstage();
                    self.phase.set(Phase::Ended(progress));
                }
                Err(obstacle) => self.halt(obstacle),
            }
        });
    }

    /// Forgets the file. Jobs that it has added stay.
    pub fn clear(self) {
        self.replace_reading(None);
        self.unstage();
        self.phase.set(Phase::Idle);
        self.preview.set(None);
        self.obstacle.set(None);
        self.bad_rows.set_value(None);
    }

    fn show(self, (preview, bad_rows): (Preview, Blob)) {
        self.preview.set(Some(preview));
        self.bad_rows.set_value(Some(bad_rows));
        self.obstacle.set(None);
        self.phase.set(Phase::Idle);
        if untrack(|| self.file()).is_some_and(|file| file.progress.is_some()) {
            self.start();
        }
    }

    async fn import(self) -> Result<Progress, Obstacle> {
        let Some(file) = untrack(|| self.file()) else {
            return Ok(Progress::default());
        };
        let mut progress = file.progress.unwrap_or_default();
        let mut parser = self.parser(&file, Some(progress.line)).await?;
        while self.phase.get_untracked() == Phase::Importing {
            let rows = parser.batch().await?;
            let Some(last) = rows.last() else { break };
            let queued = queue(self.session, &rows).await;
            let (added, doubts) =
                queued.map_err(|it| Obstacle::plain(self.session.explain(&it)))?;
            progress.added += added;
            progress.doubted += doubts.len();
            if !doubts.is_empty() {
                self.save(|saved| {
                    saved.doubts.extend(doubts);
                    saved.doubts.truncate(NAMED_DOUBTS);
                });
            }
            progress.rows += rows.len();
            progress.line = last.line;
            // Not in the batch's own commit: after a crash between the two, its rows are skipped.
            self.edit(|file| file.progress = Some(progress));
            until_room(self.session).await;
        }
        Ok(progress)
    }

    async fn parser(self, file: &Staged, after_line: Option<u64>) -> Result<Parser, Obstacle> {
        // Start-up reads only today's jobs, and not the firm's time zone.
        let loaded = self.session.tab().client.refresh().await;
        loaded.map_err(|error| Obstacle::plain(words::storage(&error)))?;
        let request = self.session.peek(|state| Request {
            file: file.id.clone(),
            options: file.options.clone(),
            people: state.people().clone(),
            emails: self.saved.read_untracked().emails.clone(),
            zone: state.time_zone().to_owned(),
            after_line,
        });
        Parser::start(&request, self.original.get_value().as_ref()).await
    }

    fn halt(self, obstacle: Obstacle) {
        self.obstacle.set(Some(obstacle));
        self.phase.set(Phase::Idle);
    }

    fn replace_reading(self, next: Option<AbortHandle>) {
        let last = std::mem::replace(&mut *self.reading.write_value(), next);
        last.iter().for_each(AbortHandle::abort);
    }

    fn unstage(self) {
        self.original.set_value(None);
        if let Some(file) = untrack(|| self.file()) {
            self.save(|saved| saved.file = None);
            // A copy that cannot be removed costs only its space.
            spawn_local(async move { drop(files::remove(&file.id).await) });
        }
    }

    fn edit(self, change: impl FnOnce(&mut Staged)) {
        self.save(|saved| saved.file.as_mut().map_or((), change));
    }

    fn save(self, change: impl FnOnce(&mut Saved)) {
        self.saved.update(change);
        self.shelf.store(&self.saved.read_untracked());
    }
}
