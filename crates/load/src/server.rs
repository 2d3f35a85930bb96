//! The server's process.

use anyhow::{Context, Result};
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Child, Command, Stdio},
};

/// Killed when dropped.
pub struct Server {
    pub address: SocketAddr,
    process: Child,
}

impl Server {
    /// With its default settings, so it logs every request, to a file in `folder`.
    pub fn start(binary: &Path, folder: &Path, database_url: Option<&str>) -> Result<Self> {
        let log = folder.join("log");
        let mut command = Command::new(binary);
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]);
        command.arg(folder).stdout(Stdio::piped());
        if let Some(url) = database_url {
            let photos = format!("file://{}", folder.display());
            command.args(["--database-url", url, "--photos-url", &photos]);
        }
        let mut process = command.stderr(File::create(&log)?).spawn()?;
        let output = BufReader::new(process.stdout.take().context("no output")?);
        let mut lines = output.lines().map_while(Result::ok);
        let address = lines.find_map(|it| it.strip_prefix("Listening on http://")?.parse().ok());
        let address = address.with_context(|| fs::read_to_string(log).unwrap_or_default())?;
        Ok(Self { address, process })
    }

    /// The most that it has had resident. Only Linux says.
    pub fn peak_memory_mb(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kib = line.context("no peak")?.trim_end_matches("kB").trim();
        Ok(kib.parse::<f64>()? * 1_024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
