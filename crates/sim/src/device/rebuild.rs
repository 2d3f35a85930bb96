//! The steps of downloading every job again.

use super::{
    App, Page,
    account::DATABASE,
    log::{Error, Owner, failed},
};
use jobsheet_client::ReplicaHealth;
use jobsheet_wal::{Kind, Outcome, RebuildCause, Step, Task, Trouble};
use std::rc::Rc;

impl App {
    pub fn is_whole(&self) -> bool {
        self.client.state().replica_health() == ReplicaHealth::Whole
    }

    /// The user's own request replaces any rebuild under way.
    pub async fn rebuild(&self, cause: RebuildCause) -> Result<(), Error> {
        if cause == RebuildCause::Asked {
            cancel(&self.page).await?;
        }
        let database = DATABASE.into();
        let task = Task::Rebuild { database, cause };
        let handle = self.page.log().begin(task, &|_| Ok(())).await?;
        advance(Owner::new(&self.page, handle), self).await
    }
}

pub async fn cancel(page: &Rc<Page>) -> Result<(), Error> {
    let log = page.log();
    let cancel = log.update(|log| {
        let found = log.records.find_unfinished(Kind::Rebuild, DATABASE);
        found.map_or(Ok(()), |mut it| {
            log.finish(&mut it, Outcome::Aborted(Trouble::Superseded))
        })
    });
    cancel.await
}

pub async fn advance(mut owner: Owner, app: &App) -> Result<(), Error> {
    let steps = async {
        if owner.handle.step() == Step::Begun {
            app.client.refill().await.map_err(failed)?;
            app.page.device.wake();
            owner.record(Step::Requested).await?;
        }
        app.client.refresh().await.map_err(failed)?;
        if app.is_whole() {
            owner.commit(&|_| ()).await?;
        }
        Ok(())
    };
    let outcome = steps.await;
    owner.handle.release(outcome).await
}
