//! The steps of a staged write: temporary file, check, promotion, metadata.

use super::{
    Device, Page,
    log::{Error, Owner},
};
use crate::{Check, journal::Journal};
use jobsheet_wal::{Records, Step, Task, Trouble};
use std::rc::Rc;

const WHOLE: &str = "file/";
const CHUNKS: usize = 2;

fn contents(file: &str) -> Vec<u8> {
    file.repeat(CHUNKS).into()
}

fn temporary(file: &str) -> String {
    format!("{file}.part")
}

impl Page {
    pub async fn write_file(self: &Rc<Self>, file: String) -> Result<(), Error> {
        let task = Task::FileWrite { file: file.clone() };
        let mut owner = Owner::new(self, self.log().resume_or_begin(task).await?);
        for _ in 0..CHUNKS {
            self.port("before writing a chunk").await;
            let mut files = self.device.files.borrow_mut();
            files
                .entry(temporary(&file))
                .or_default()
                .extend(file.bytes());
        }
        owner.record(Step::Written).await?;
        recover(owner).await
    }
}

pub async fn recover(mut owner: Owner) -> Result<(), Error> {
    if owner.handle.step() == Step::Begun {
        return owner.handle.abort(Trouble::Interrupted).await;
    }
    let outcome = promote(&mut owner).await;
    owner.handle.release(outcome).await
}

async fn promote(owner: &mut Owner) -> Result<(), Error> {
    let (page, file) = (
        Rc::clone(&owner.page),
        owner.handle.task().payload().to_owned(),
    );
    let operations = || page.world.oracle.borrow_mut();
    operations()
        .operations
        .written
        .insert((page.device.number, file.clone()));
    if owner.handle.step() == Step::Written {
        owner.record(Step::Verified).await?;
    }
    page.port("before a rename").await;
    let staged = page.device.files.borrow_mut().remove(&temporary(&file));
    let moved = staged.map(|bytes| (file.clone(), bytes));
    page.device.files.borrow_mut().extend(moved);
    if owner.handle.step() == Step::Verified {
        owner.record(Step::Moved).await?;
    }
    let publish = |records: &mut Records| records.put_at(&[WHOLE, &file].concat(), &());
    owner.commit(&publish).await
}

impl Device {
    /// Exactly the files whose bytes were logged as `written` must be listed, and be whole.
    pub fn check_files(&self, written: &[&str], journal: &Journal) {
        let (records, files) = (self.records.records(), self.files.borrow());
        let listed = Vec::from_iter(records.under(WHOLE).map(|(file, _)| file));
        let is_whole = |file: &&str| files.get(*file) == Some(&contents(file));
        let holds = listed == written && listed.iter().all(is_whole);
        journal.check(Check::Log, holds, || {
            format!("{} wrote {written:?} and lists {listed:?}", self.name)
        });
    }
}
