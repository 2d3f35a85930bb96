use clap::Parser;
use jobsheet::cli::Cli;
use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    match Cli::parse().run(jobsheet_assets::router()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("jobsheet: {error:#}");
            ExitCode::FAILURE
        }
    }
}
