//! The app's one folder in the origin's private file system.

use crate::runtime::{self, wait};
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{
    DomException, File, FileSystemDirectoryHandle, FileSystemFileHandle,
    FileSystemGetDirectoryOptions, FileSystemGetFileOptions, FileSystemSyncAccessHandle,
};

const FOLDER: &str = "files";

#[wasm_bindgen]
extern "C" {
    /// `web-sys` would throw past Rust in a browser that has no such file system.
    type Storage;

    #[wasm_bindgen(method, catch, js_name = getDirectory)]
    fn root(this: &Storage) -> Result<Promise, JsValue>;

    /// `web-sys` has no `move`.
    type MovableHandle;

    /// WebKit refuses a name without a folder.
    #[wasm_bindgen(method, catch, js_name = move)]
    fn rename(
        this: &MovableHandle,
        folder: &FileSystemDirectoryHandle,
        name: &str,
    ) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = Array, js_name = fromAsync)]
    fn collect(items: &JsValue) -> Result<Promise, JsValue>;
}

pub(super) struct Folder(FileSystemDirectoryHandle);

/// A file that is open for writing, in a worker.
pub(super) struct Writer(FileSystemSyncAccessHandle);

impl Folder {
    pub async fn open() -> Result<Self, JsValue> {
        let root = root().await?;
        let options = FileSystemGetDirectoryOptions::new();
        options.set_create(true);
        let folder = root.get_directory_handle_with_options(FOLDER, &options);
        Ok(Self(wait(folder).await?))
    }

    pub async fn names(&self) -> Result<Vec<String>, JsValue> {
        let names: Array = wait(collect(&self.0.keys())?).await?;
        Ok(names.iter().filter_map(|name| name.as_string()).collect())
    }

    pub async fn read(&self, name: &str) -> Result<Option<File>, JsValue> {
        let handle = wait::<FileSystemFileHandle>(self.0.get_file_handle(name)).await;
        match if_found(handle)? {
            Some(handle) => if_found(wait(handle.get_file()).await),
            None => Ok(None),
        }
    }

    pub async fn create(&self, name: &str) -> Result<Writer, JsValue> {
        let options = FileSystemGetFileOptions::new();
        options.set_create(true);
        let handle = self.0.get_file_handle_with_options(name, &options);
        let handle: FileSystemFileHandle = wait(handle).await?;
        Ok(Writer(wait(handle.create_sync_access_handle()).await?))
    }

    /// Does nothing if there is no file `from`.
    pub async fn rename(&self, from: &str, to: &str) -> Result<(), JsValue> {
        if let Some(handle) = if_found(wait::<MovableHandle>(self.0.get_file_handle(from)).await)? {
            wait::<JsValue>(handle.rename(&self.0, to)?).await?;
        }
        Ok(())
    }

    pub async fn remove(&self, name: &str) -> Result<(), JsValue> {
        if_found(wait::<JsValue>(self.0.remove_entry(name)).await).map(drop)
    }
}

impl Writer {
    /// A short write goes unreported here, and is caught by the checksum.
    pub fn append(&self, bytes: &[u8]) -> Result<(), JsValue> {
        self.0.write_with_u8_array(bytes).map(drop)
    }

    pub fn flush(&self) -> Result<(), JsValue> {
        self.0.flush()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.0.close();
    }
}

pub(super) async fn root() -> Result<FileSystemDirectoryHandle, JsValue> {
    let storage: Storage = runtime::navigator("storage").ok_or("no file storage")?;
    wait(storage.root()?).await
}

fn if_found<T>(outcome: Result<T, JsValue>) -> Result<Option<T>, JsValue> {
    let is_absent = |error: &DomException| error.name() == "NotFoundError";
    match outcome {
        Err(error) if error.dyn_ref().is_some_and(is_absent) => Ok(None),
        outcome => outcome.map(Some),
    }
}
