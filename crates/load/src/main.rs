//! Starts a server on loopback, fills it, and has thousands of devices sync with it at a fixed
//! rate. Prints the results as JSON. `docs/performance.md` gives the method.

mod database;
mod device;
mod link;
mod server;
mod work;

use anyhow::{Result, ensure};
use clap::Parser;
use database::Database;
use device::Device;
use fastrand::Rng;
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use serde_json::{Value, json};
use server::Server;
use std::{path::PathBuf, time::Duration};
use tokio::time::{Instant, sleep_until};
use uuid::Uuid;

const BATCH_INTENTS: u32 = 10;
/// The devices take turns at this many, so that no engineer's jobs lie together on disk.
const SEEDING_JOBS: usize = 20;
const SEEDING_REQUESTS: usize = 32;

#[derive(Parser)]
struct Options {
    /// The jobsheet binary
    #[arg(long)]
    server: PathBuf,
    /// An empty PostgreSQL database on this machine, in place of SQLite
    #[arg(long)]
    database_url: Option<String>,
    #[arg(long, default_value_t = 5_000, value_parser = 1..=50_000)]
    devices: i64,
    #[arg(long, default_value_t = 1_000_000)]
    jobs: usize,
    /// Intents a second
    #[arg(long, default_value_t = 5_000, value_parser = clap::value_parser!(u32).range(10..))]
    rate: u32,
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=600))]
    seconds: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    let folder = tempfile::tempdir()?;
    let url = options.database_url.as_deref();
    let server = Server::start(&options.server, folder.path(), url)?;
    let database = Database::open(folder.path(), url).await?;
    let mut devices = Vec::new();
    let mut dice = Rng::with_seed(options.seed);
    for sign_in in database.hire(options.devices).await? {
        devices.push(Device::connect(server.address, sign_in, dice.fork()).await?);
    }
    Device::start_all(&mut devices).await?;
    fill(&mut devices, options.jobs, &mut dice).await?;
    let streams = try_join_all(devices.iter().map(Device::listen)).await?;

    eprintln!("Sending {} intents a second", options.rate);
    let before = database.applied_intents().await?;
    let (mut waits, took) = run(devices, &options).await?;
    let memory_mb = server.peak_memory_mb()?;
    let open = streams.iter().filter(|it| !it.is_finished()).count();
    ensure!(
        open == streams.len(),
        "only {open} event streams stayed open"
    );
    // Killed first, so that only what was committed is counted.
    drop(server);
    let applied = (database.applied_intents().await? - before) as f64;

    waits.sort_unstable();
    let percentile_ms = |of: usize| waits[(waits.len() * of).div_ceil(100) - 1].as_secs_f64() * 1e3;
    // The last reply may come as late as any other is allowed to.
    let seconds = (took.as_secs_f64() - 0.25).max(options.seconds.into());
    let kind = url.map_or("SQLite", |_| "PostgreSQL");
    let result = |name: &str, ours: f64, target: Option<f64>, met: Option<bool>| -> Value {
        let name = format!("Server on {kind}: {name}");
        json!({"name": name, "ours": ours, "reference": null, "target": target, "met": met})
    };
    let under = |name, ours, most| result(name, ours, Some(most), Some(ours < most));
    let (rate, wanted) = (applied / seconds, f64::from(options.rate));
    let results = [
        result("intents a second", rate, Some(wanted), Some(rate >= wanted)),
        result("median reply, ms", percentile_ms(50), None, None),
        under("p99 reply, ms", percentile_ms(99), 250.0),
        under("peak memory, MB", memory_mb, 500.0),
    ];
    println!("{}", json!(results));
    Ok(())
}

async fn fill(devices: &mut [Device], jobs: usize, dice: &mut Rng) -> Result<()> {
    let each = jobs.div_ceil(devices.len()).max(1);
    for done in (0..each).step_by(SEEDING_JOBS) {
        eprintln!("Creating jobs: {} so far", done * devices.len());
        let count = SEEDING_JOBS.min(each - done);
        let ids = nearly_sorted_ids(count * devices.len(), dice);
        dice.shuffle(devices);
        let turns = stream::iter(devices.iter_mut().zip(ids.chunks(count)));
        let creations = turns.map(|(device, ids)| device.create_jobs(ids));
        let creations = creations.buffer_unordered(SEEDING_REQUESTS);
        creations.try_collect::<()>().await?;
    }
    Ok(())
}

/// Random ids, in an order that has the server write each page of an index a few times in a round,
/// and not once for each id. It is loose enough that one request's ids fall on different pages.
fn nearly_sorted_ids(count: usize, dice: &mut Rng) -> Vec<Uuid> {
    let mut ids = Vec::from_iter((0..count).map(|_| Uuid::new_v4()));
    ids.sort_unstable();
    for window in ids.chunks_mut(SEEDING_JOBS * SEEDING_REQUESTS) {
        dice.shuffle(window);
    }
    ids
}

/// Gives each batch's wait, and the time that they all took. A wait counts from when the batch was
/// due, so a server that falls behind cannot slow the clock.
async fn run(devices: Vec<Device>, options: &Options) -> Result<(Vec<Duration>, Duration)> {
    let gap = Duration::from_secs(BATCH_INTENTS.into()) / options.rate;
    let batches = options.rate * options.seconds / BATCH_INTENTS;
    let (count, start) = (devices.len(), Instant::now());
    let turns = devices.into_iter().zip(0..).map(|(mut device, first)| {
        tokio::spawn(async move {
            let mut waits = Vec::new();
            for batch in (first..batches).step_by(count) {
                let due = start + gap * batch;
                sleep_until(due).await;
                device.record_work(BATCH_INTENTS).await?;
                waits.push(due.elapsed());
            }
            // It stays connected until the last has finished.
            anyhow::Ok((waits, device))
        })
    });
    let turns = try_join_all(turns).await?;
    let took = start.elapsed();
    let turns: Vec<_> = turns.into_iter().collect::<Result<_>>()?;
    let waits = turns.into_iter().flat_map(|(waits, _)| waits);
    Ok((waits.collect(), took))
}
