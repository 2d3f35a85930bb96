//! The pieces that several pages share.

mod attention;
mod badge;
mod banner;
mod confirm;
mod flow;
mod form;
mod frame;
mod icon;
mod shell;
mod toasts;

pub use attention::AttentionList;
pub use badge::{SyncBadge, flag_line, status_chip};
pub use confirm::Confirm;
pub use flow::{Each, When};
pub use form::{DraftField, FormError, Kind, Picker, TextField, on_submit};
pub use frame::{BackLink, Card, EmptyState, Gate, Notice, PageTitle};
pub use icon::Icon;
pub use shell::Shell;
pub use toasts::DeviceNews;
