//! What the screens share. State comes down through signals, and commands go up through
//! [`Session`].

pub mod changes;
mod draft;
mod installation;
mod intake;
mod lasting;
mod moving;
mod session;
mod upkeep;

pub use draft::{Draft, IMPORT_FIELD, IMPORT_FORM};
pub use installation::Installation;
pub use lasting::lasting;
pub use moving::{Hold, Moving, Remains};
pub use session::Session;
pub use upkeep::Upkeep;
