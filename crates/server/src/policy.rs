//! The choices of whoever runs the server. Each has a default that is safe.

use anyhow::{Context, ensure};
use std::{fmt, net::IpAddr, num::NonZeroU32, str::FromStr};
use url::Url;

pub const DEFAULT_REQUESTS_PER_MINUTE: u32 = 6_000;
/// Six years, and a little.
pub const DEFAULT_RETAIN_DAYS: u32 = 2_200;

#[derive(Clone, Debug)]
pub struct Policy {
    /// Whether the server's own listener speaks TLS.
    pub has_tls: bool,
    pub public_origin: Option<Origin>,
    /// For each sign-in and each token. `None` is no limit.
    pub requests_per_minute: Option<NonZeroU32>,
    /// How long a job that has left devices keeps its audit trail. `None` is for ever.
    pub retain_days: Option<NonZeroU32>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            has_tls: false,
            public_origin: None,
            requests_per_minute: NonZeroU32::new(DEFAULT_REQUESTS_PER_MINUTE),
            retain_days: NonZeroU32::new(DEFAULT_RETAIN_DAYS),
        }
    }
}

/// A scheme, host and port at which the app can run, spelt as a browser spells them.
#[derive(Clone, Debug)]
pub struct Origin {
    text: String,
    pub(crate) is_loopback: bool,
}

impl FromStr for Origin {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        const HINT: &str = "give an address such as https://jobs.example.com";
        let url = Url::parse(text).context(HINT)?;
        let is_loopback = is_loopback_host(url.host_str().context(HINT)?);
        ensure!(
            url.scheme() == "https" || (url.scheme() == "http" && is_loopback),
            "browsers run the app only over HTTPS or from localhost; {HINT}"
        );
        let text = url.origin().ascii_serialization();
        ensure!(
            url.as_str() == format!("{text}/"),
            "an origin has no user name, path or query; give {text}"
        );
        Ok(Self { text, is_loopback })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) fn is_loopback_host(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).to_lowercase();
    match host.parse::<IpAddr>() {
        Ok(address) => address.is_loopback(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}
