//! Backups, restores and failures of the server's machine, with the real binary and the real client.

mod access;
mod commands;
mod durability;
mod live;
mod other_firm;
mod photos;
mod resend;

use super::{link::Link, tab::Tab};
use crate::support::{Device, Firm, PASSWORD, jobsheet};
use jobsheet_client::SyncFailure;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The ways in which an operator may put an old database back.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Command,
    /// The folder is deleted, and an old one is copied to its place.
    NewFiles,
    /// As when a disk's snapshot is rolled back: the file is the same one, with its old content.
    SameFile,
}

impl Way {
    const ALL: [Self; 3] = [Self::Command, Self::NewFiles, Self::SameFile];
}

impl Firm {
    /// A path beside the data folder.
    fn beside(&self, name: &str) -> PathBuf {
        self.data().with_file_name(name)
    }

    async fn run_on(&self, command: &str, folder: &Path) -> Result<String, String> {
        jobsheet(&self.data(), &format!("{command} {}", folder.display()), "").await
    }

    async fn save(&mut self, way: Way) {
        let backup = self.beside("saved");
        if way == Way::Command {
            self.run_on("backup", &backup).await.unwrap();
        } else {
            self.server.close().await;
            copy_folder(&self.data(), &backup);
            self.restart().await;
        }
        self.advance(1);
    }

    /// Loses the photos since the backup too. Gives what the command printed.
    async fn go_back(&mut self, way: Way) -> String {
        let (data, backup) = (self.data(), self.beside("saved"));
        self.server.close().await;
        fs::remove_dir_all(data.join("photos")).unwrap();
        if way == Way::NewFiles {
            fs::remove_dir_all(&data).unwrap();
        }
        let mut report = String::new();
        match way {
            Way::Command => report = self.run_on("restore", &backup).await.unwrap(),
            _ => copy_folder(&backup, &data),
        }
        self.advance(1);
        self.restart().await;
        report
    }
}

impl Tab {
    /// Expects to be asked for the password, and gives it.
    async fn sign_in_again(&mut self, firm: &Firm, device: &mut Device) {
        self.round().await;
        assert_eq!(self.failure(), Some(SyncFailure::SignedOut));
        *device = firm.sign_in(&device.profile.email, PASSWORD).await;
        self.link = Link::new(device);
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match from.is_dir() {
            true => copy_folder(&from, &to),
            false => drop(fs::copy(from, to).unwrap()),
        }
    }
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in {text}");
    }
}
