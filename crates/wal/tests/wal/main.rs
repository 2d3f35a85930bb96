#![cfg(test)]

mod compaction;
mod device;
mod leases;
mod recovery;
mod transitions;
