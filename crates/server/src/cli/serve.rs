//! `jobsheet serve`.

use crate::{
    Config, Origin, Policy, Storage,
    http::{Tls, TlsFiles},
    policy::{DEFAULT_REQUESTS_PER_MINUTE, DEFAULT_RETAIN_DAYS},
    serve::{Listeners, serve},
};
use axum::Router;
use clap::Args;
use std::{io, net::SocketAddr, num::NonZeroU32, path::PathBuf};

/// Fewer would hold up a device in ordinary use.
const LEAST_REQUESTS_PER_MINUTE: u32 = 60;
const LEAST_RETAIN_DAYS: u32 = 30;

#[derive(Args)]
pub struct Serve {
    /// The IP address and port to listen on; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Serve a fictional firm with public passwords, to this machine only
    #[arg(long)]
    demo: bool,
    /// Trust the last address in X-Forwarded-For, as set by an HTTPS proxy in front
    #[arg(long, conflicts_with = "demo")]
    behind_proxy: bool,
    /// Serve HTTPS with this PEM certificate chain; a renewed file is picked up by itself
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The app's one address; at any other it delivers its queue, then sends the user here
    #[arg(long, value_name = "URL")]
    public_origin: Option<Origin>,
    /// Serve Prometheus metrics on this IP address and port, to anyone who can reach it
    #[arg(long, value_name = "ADDR")]
    metrics_listen: Option<SocketAddr>,
    /// Requests a minute for each device and each API token; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = DEFAULT_REQUESTS_PER_MINUTE)]
    #[arg(value_parser = off_or_at_least::<LEAST_REQUESTS_PER_MINUTE>)]
    rate_limit: u32,
    /// Days that a job keeps its audit trail after it has left devices; 0 is for ever
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RETAIN_DAYS)]
    #[arg(value_parser = off_or_at_least::<LEAST_RETAIN_DAYS>)]
    retain_days: u32,
    /// error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
}

impl Serve {
    pub async fn run(self, storage: Storage, app: Router) -> anyhow::Result<()> {
        tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_max_level(self.log_level)
            .with_writer(io::stderr)
            .init();
        let files = self.tls_cert.zip(self.tls_key);
        let tls = files.map(|(chain, key)| Tls::open(TlsFiles { chain, key }));
        let listeners = Listeners {
            app: self.listen,
            tls: tls.transpose()?,
            metrics: self.metrics_listen,
        };
        let config = Config {
            storage,
            is_demo: self.demo,
            is_behind_proxy: self.behind_proxy,
            policy: Policy {
                has_tls: listeners.tls.is_some(),
                public_origin: self.public_origin,
                requests_per_minute: NonZeroU32::new(self.rate_limit),
                retain_days: NonZeroU32::new(self.retain_days),
            },
        };
        serve(config, listeners, app).await
    }
}

fn off_or_at_least<const LEAST: u32>(text: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|&it| it == 0 || it >= LEAST);
    number.ok_or_else(|| format!("give {LEAST} or more, or 0 to turn it off"))
}
