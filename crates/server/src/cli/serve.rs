//! `jobsheet serve`.

use crate::{Config, Storage, serve::serve};
use axum::Router;
use clap::Args;
use std::{io, net::SocketAddr};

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
        let config = Config {
            storage,
            is_demo: self.demo,
            is_behind_proxy: self.behind_proxy,
        };
        serve(config, self.listen, app).await
    }
}
