//! The pieces that several pages share.

mod attention;
mod badge;
mod banner;
mod confirm;
mod file_picker;
mod flow;
mod form;
mod frame;
mod icon;
mod moved;
mod number;
mod picture;
mod record_search;
mod shell;
mod timers;
mod toasts;
mod window;
mod zone;

pub use attention::AttentionList;
pub use badge::{
    SyncBadge, defect_line, flag_line, job_chip, marked, overlap_chip, status_chip, urgent_chip,
};
pub use confirm::Confirm;
pub use file_picker::FilePicker;
pub use flow::{Each, Reveal, When};
pub use form::{Choices, DraftField, FormError, Kind, Picker, SelfSaving, TextField, on_submit};
pub use frame::{BackLink, Card, EmptyState, Gate, Notice, PageTitle};
pub use icon::Icon;
pub use moved::Moved;
pub use number::{Doubt, NumberQuery};
pub use picture::{Picture, Pictures};
pub use record_search::RecordSearch;
pub use shell::Shell;
pub use timers::{DayTotal, TimerWarning};
pub use toasts::DeviceNews;
pub use window::rows_near_screen;
pub use zone::InFirmZone;
