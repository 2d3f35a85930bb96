//! The real sync client against the real server, over a link that misbehaves on cue.

mod absence;
mod attention;
mod backup;
mod convergence;
mod draining;
mod echo;
mod eviction;
mod import;
mod import_unsent;
mod link;
mod memory;
mod pages;
mod photos;
mod purge;
mod rate;
mod records;
mod recovery;
mod refill;
mod roles;
mod set_aside;
mod superseded;
mod tab;
mod tabs;
mod timesheet;
mod unsent_faults;
mod upload_faults;
mod uploads;
mod visits;

pub use {memory::Still, tab::Tab};
