//! Where a firm's database and photos are.

use crate::store::database_path;
use clap::Args;
use std::{fmt, path::PathBuf};

#[derive(Args, Clone)]
pub struct Storage {
    /// The folder that holds the firm's database and photos
    #[arg(long, global = true, value_name = "DIR", default_value = "data")]
    pub data: PathBuf,
    /// A PostgreSQL database to use in place of the folder's: postgres://USER@HOST/NAME
    #[arg(long, global = true, value_name = "URL")]
    #[arg(env = "JOBSHEET_DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,
    /// Where to keep photos in place of the folder: s3://BUCKET/PREFIX or file:///FOLDER
    #[arg(long, global = true, value_name = "URL", env = "JOBSHEET_PHOTOS_URL")]
    pub photos_url: Option<String>,
}

impl Storage {
    /// Everything in one folder.
    pub fn folder(data: impl Into<PathBuf>) -> Self {
        Self {
            data: data.into(),
            database_url: None,
            photos_url: None,
        }
    }

    /// Whether opening the database would create it. A PostgreSQL one is never created.
    pub(crate) fn lacks_database(&self) -> bool {
        self.database_url.is_none() && !database_path(&self.data).exists()
    }
}

/// Names where the database is, without the URL, which may hold a password.
impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.database_url {
            Some(_) => f.write_str("the PostgreSQL database"),
            None => self.data.display().fmt(f),
        }
    }
}
