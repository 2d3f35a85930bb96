//! Runs seeds, and prints their failures and totals.

use clap::Parser;
use jobsheet_sim::{Simulator, Template, Totals};
use std::{
    num::NonZeroUsize,
    ops::Range,
    process::ExitCode,
    sync::{Mutex, PoisonError},
    thread,
};

/// Simulates a firm under faults, and checks that no accepted work is lost or doubled.
#[derive(Parser)]
struct Arguments {
    /// Run one seed, and print its trace
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Run from A up to but not including B, and print the totals
    #[arg(long, value_name = "A..B", default_value = "0..1000", value_parser = range)]
    seeds: Range<u64>,
    /// How many seeds to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Begin no more seeds once one has failed
    #[arg(long)]
    fail_fast: bool,
}

fn range(text: &str) -> anyhow::Result<Range<u64>> {
    let (first, end) = text.split_once("..").unwrap_or_default();
    match (first.parse(), end.parse()) {
        (Ok(first), Ok(end)) if first < end => Ok(first..end),
        _ => anyhow::bail!("give two numbers, the smaller first, such as 0..1000"),
    }
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    let template = Template::prepare()?;
    let has_passed = match arguments.seed {
        Some(seed) => replay(&template, seed)?,
        None => run_all(&template, arguments)?,
    };
    Ok(ExitCode::from(u8::from(!has_passed)))
}

fn replay(template: &Template, seed: u64) -> anyhow::Result<bool> {
    let report = Simulator::new(template)?.run(seed, true);
    print!("{}", report.trace);
    match &report.violation {
        Some(violation) => println!("seed {seed} failed: {violation}"),
        None => println!("seed {seed} passed"),
    }
    Ok(report.violation.is_none())
}

fn run_all(template: &Template, arguments: Arguments) -> anyhow::Result<bool> {
    let jobs = arguments
        .jobs
        .map_or_else(thread::available_parallelism, Ok)?;
    let seeds = Mutex::new(arguments.seeds);
    let remaining = || seeds.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        let (simulator, mut totals) = (Simulator::new(template)?, Totals::default());
        for seed in std::iter::from_fn(|| remaining().next()) {
            let report = simulator.run(seed, false);
            totals += report.totals;
            if let Some(violation) = report.violation {
                println!("seed {seed} failed: {violation}");
                if arguments.fail_fast {
                    *remaining() = 0..0;
                }
            }
        }
        anyhow::Ok(totals)
    };
    let mut totals = Totals::default();
    thread::scope(|scope| {
        for job in Vec::from_iter((0..jobs.get()).map(|_| scope.spawn(work))) {
            totals += job.join().expect("a seed's panic is caught")?;
        }
        anyhow::Ok(())
    })?;
    print!("\n{totals}");
    Ok(totals.failures == 0)
}
