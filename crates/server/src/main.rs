use clap::Parser;
use jobsheet::cli::Cli;
use std::process::ExitCode;

fn main() -> ExitCode {
    match Cli::parse().run(jobsheet_assets::router()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("jobsheet: {error:#}");
            ExitCode::FAILURE
        }
    }
}
