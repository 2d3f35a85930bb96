//! The files that make one version of the app, and which paths they answer.
//!
//! The build writes a [`Manifest`] into the service worker, which checks every download against
//! it. The worker and the server both follow [`Route`], so a path means the same online and off.

mod manifest;
mod route;
mod versions;

pub use manifest::{Entry, Manifest, Version};
pub use route::Route;
pub use versions::{BOOT_MS, TabId, Versions};

/// The file that answers every [`Route::Page`].
pub const PAGE_PATH: &str = "/index.html";

/// The service worker's script. It carries the manifest, so the manifest does not list it.
pub const WORKER_PATH: &str = "/sw.js";

/// The module with the office's screens, which a device holds only once it has asked for it.
pub const OFFICE_SCRIPT: &str = "/jobsheet-office.js";
pub const OFFICE_WASM: &str = "/jobsheet-office_bg.wasm";

/// Ends an address to ask for that module, where an engineer could open the same path.
pub const OFFICE_FRAGMENT: &str = "#office";

/// What a page posts to its worker to have that module kept for use with no signal.
pub const KEEP_OFFICE_MESSAGE: &str = "keep-office";

/// What a page posts to a waiting worker once the user has accepted the update.
pub const ACTIVATE_MESSAGE: &str = "activate";

/// What a page posts to its worker if it cannot start, followed by its version.
pub const BOOT_FAILED_MESSAGE: &str = "boot-failed ";

/// The name of the `<meta>` that tells a page which version it is.
pub const VERSION_META: &str = "jobsheet-version";

/// The tag under which a page asks for Background Sync.
pub const SYNC_TAG: &str = "outbox";

/// The global in which the page's glue keeps a `beforeinstallprompt` event. The browser may fire
/// it before the wasm has arrived, and does not fire it again.
pub const INSTALL_OFFER_GLOBAL: &str = "jobsheetInstallOffer";
