//! Who may open the database in a data folder: nobody while it is being replaced, or once it has
//! moved.

use anyhow::{Context, bail, ensure};
use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

const LOCK: &str = "jobsheet.lock";
const MOVED: &str = "jobsheet.moved";
const MOVED_TEXT: &str = "`jobsheet move` has moved this folder's database elsewhere.\n\
                          To serve both would split the firm's work between them.\n";

/// The operating system lets go of it when its process ends, however that happens.
pub struct Lock(File);

impl Lock {
    /// For a server or a command, of which there may be many.
    pub fn shared(folder: &Path) -> anyhow::Result<Self> {
        let file = create(folder).with_context(|| cannot_lock(folder))?;
        let locked = file.try_lock_shared();
        let lock = Self::of(file, locked, folder, "is being restored, moved or copied")?;
        refuse_if_incomplete(folder)?;
        refuse_if_moved(folder)?;
        Ok(lock)
    }

    pub fn sole(folder: &Path) -> anyhow::Result<Self> {
        Self::sole_on(create(folder), folder)
    }

    /// A backup may be read-only, and then nothing can be serving it unless it has a lock file.
    pub fn sole_if_writable(folder: &Path) -> anyhow::Result<Option<Self>> {
        use ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        match File::open(folder.join(LOCK)).or_else(|_| create(folder)) {
            Err(error) if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) => Ok(None),
            file => Self::sole_on(file, folder).map(Some),
        }
    }

    pub fn release(&self) {
        // Ending the process releases it too.
        let _ = self.0.unlock();
    }

    fn sole_on(file: io::Result<File>, folder: &Path) -> anyhow::Result<Self> {
        let file = file.with_context(|| cannot_lock(folder))?;
        let locked = file.try_lock();
        let busy = "is in use by a server or another command; stop that first";
        Self::of(file, locked, folder, busy)
    }

    fn of(
        file: File,
        locked: Result<(), TryLockError>,
        folder: &Path,
        busy: &str,
    ) -> anyhow::Result<Self> {
        match locked {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => bail!("{} {busy}", folder.display()),
            Err(TryLockError::Error(error)) => Err(error).context(cannot_lock(folder)),
        }
    }
}

fn create(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(folder.join(LOCK))
}

fn cannot_lock(folder: &Path) -> String {
    format!("cannot lock {}", folder.join(LOCK).display())
}

/// Where a database is written before it takes its place in `folder`.
pub fn stage(folder: &Path) -> PathBuf {
    folder.join("jobsheet.incomplete")
}

pub fn refuse_if_incomplete(folder: &Path) -> anyhow::Result<()> {
    ensure!(
        !stage(folder).exists(),
        "a backup, restore or move into {} has not finished; if it was cut short, run it again",
        folder.display()
    );
    Ok(())
}

pub fn refuse_if_moved(folder: &Path) -> anyhow::Result<()> {
    ensure!(
        !folder.join(MOVED).exists(),
        "the database in {} has been moved, as {MOVED} there records; name its new place with \
         --database-url or --data",
        folder.display()
    );
    Ok(())
}

/// Gives the file that records it.
pub fn mark_moved(folder: &Path) -> anyhow::Result<PathBuf> {
    let marker = folder.join(MOVED);
    let written = fs::write(&marker, MOVED_TEXT).and_then(|()| flush(folder));
    written.with_context(|| format!("cannot write {}", marker.display()))?;
    Ok(marker)
}

/// Makes the names in a folder durable.
pub fn flush(folder: &Path) -> io::Result<()> {
    match cfg!(unix) {
        true => File::open(folder)?.sync_all(),
        false => Ok(()),
    }
}
