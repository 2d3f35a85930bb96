//! Reading a database's URL, and connecting to it. No error here quotes the URL.

use super::{
    describe,
    tls::{self, Check},
};
use crate::store::sql::{Error, Result};
use anyhow::{Context, bail, ensure};
use percent_encoding::percent_decode_str;
use std::{env, time::Duration};
use tokio_postgres::{
    Client, Config, Socket,
    config::{SslMode, TargetSessionAttrs},
    tls::MakeTlsConnect,
};
use tokio_postgres_rustls::MakeRustlsConnect;

/// How soon a host that does not answer is given up on.
const NETWORK_TIMEOUT: Duration = Duration::from_secs(10);

/// What must be polled for a [`Client`] to get anywhere.
pub(super) type Driver =
    tokio_postgres::Connection<Socket, <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream>;

/// Where a database is, and how to be let in.
#[derive(Clone)]
pub struct Address {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Address {
    pub fn parse(url: &str) -> anyhow::Result<Self> {
        ensure!(
            url.starts_with("postgres://") || url.starts_with("postgresql://"),
            "its URL must look like postgres://USER:PASSWORD@HOST/NAME"
        );
        // The rest of the password would be looked up as a host's name.
        ensure!(
            url.matches('@').count() <= 1,
            "its URL has more than one @; write the others as %40"
        );
        let mut url = url.to_owned();
        let mode = take_option(&mut url, "sslmode")?;
        let roots = take_option(&mut url, "sslrootcert")?;
        let (mode, check) = security(mode.as_deref(), roots.as_deref())?;
        let mut config = read(&url)?;
        config.ssl_mode(mode);
        add_defaults(&mut config);
        let roots = roots.as_deref().filter(|roots| *roots != "system");
        let tls = MakeRustlsConnect::new(tls::config(check, roots)?);
        Ok(Self { config, tls })
    }

    pub(super) async fn connect(&self) -> Result<(Client, Driver)> {
        // The driver's own limit ends once a host has accepted the connection.
        let each = *(self.config.get_connect_timeout()).unwrap_or(&NETWORK_TIMEOUT);
        let limit = each * (self.config.get_hosts().len() as u32 + 1);
        let connecting = tokio::time::timeout(limit, self.config.connect(self.tls.clone()));
        Ok(connecting.await.map_err(|_| Error::Silent)??)
    }
}

/// Removes an option that the driver knows only in part, and gives its last value.
fn take_option(url: &mut String, name: &str) -> anyhow::Result<Option<String>> {
    let host = url.find('@').unwrap_or(0);
    let Some(start) = url[host..].find('?').map(|at| host + at + 1) else {
        return Ok(None);
    };
    let (options, prefix) = (url.split_off(start), format!("{name}="));
    let (taken, kept): (Vec<_>, Vec<_>) =
        options.split('&').partition(|it| it.starts_with(&prefix));
    url.push_str(&kept.join("&"));
    let value = taken.last().map(|it| &it[prefix.len()..]);
    let value = value.map(|it| percent_decode_str(it).decode_utf8().map(String::from));
    (value.transpose()).with_context(|| format!("its {name} is not text"))
}

/// As libpq reads `sslmode` and `sslrootcert`.
fn security(mode: Option<&str>, roots: Option<&str>) -> anyhow::Result<(SslMode, Check)> {
    let if_named = roots.map_or(Check::Nothing, |_| Check::Issuer);
    Ok(match (mode, roots) {
        (Some("verify-full"), _) | (None, Some("system")) => (SslMode::Require, Check::Name),
        // Anybody can get a certificate from a public authority for some name.
        (_, Some("system")) => bail!("sslrootcert=system needs sslmode=verify-full"),
        (Some("verify-ca"), None) => bail!("sslmode=verify-ca needs sslrootcert=FILE"),
        (Some("verify-ca" | "require"), _) => (SslMode::Require, if_named),
        (Some("prefer" | "allow") | None, _) => (SslMode::Prefer, if_named),
        (Some("disable"), _) => (SslMode::Disable, Check::Nothing),
        _ => bail!("sslmode must be disable, prefer, require, verify-ca or verify-full"),
    })
}

fn read(url: &str) -> anyhow::Result<Config> {
    url.parse().map_err(|error| {
        let reason = describe(&error);
        // The driver quotes an unknown option, which may be the tail of a password.
        anyhow::anyhow!(match reason.contains("unknown option") {
            true => "its URL has an option that is not supported".to_owned(),
            false => reason,
        })
    })
}

fn add_defaults(config: &mut Config) {
    if config.get_password().is_none()
        && let Ok(password) = env::var("PGPASSWORD")
    {
        config.password(password);
    }
    // By which a restore sees that a server is running.
    config.application_name("jobsheet");
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(NETWORK_TIMEOUT);
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(NETWORK_TIMEOUT);
    }
    if config.get_keepalives_interval().is_none() {
        config.keepalives_interval(NETWORK_TIMEOUT / 2);
    }
    if config.get_keepalives_idle() == Config::new().get_keepalives_idle() {
        config.keepalives_idle(NETWORK_TIMEOUT);
    }
    // A standby that lags would not know the newest cursors, and devices would think it restored.
    config.target_session_attrs(TargetSessionAttrs::ReadWrite);
}
