//! What the screens share. State comes down through signals, and commands go up through
//! [`Session`].

pub mod changes;
mod draft;
mod installation;
mod intake;
mod lasting;
mod session;
mod upkeep;

pub use draft::Draft;
pub use installation::Installation;
pub use lasting::lasting;
pub use session::Session;
pub use upkeep::Upkeep;
