//! The real sync client against the real server, over a link that misbehaves on cue.

mod attention;
mod convergence;
mod draining;
mod memory;
mod purge;
mod recovery;
mod refill;
mod set_aside;
mod tab;
mod tabs;
