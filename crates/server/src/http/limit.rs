//! Refusing a caller who is over their rate, before any of the body is read.

use crate::Server;
use jobsheet_domain::UserId;

/// `user` is a sign-in's, and `None` for a token. Gives the seconds to wait, if the caller must.
pub fn charge(server: &Server, secret_hash: &String, user: Option<UserId>) -> Result<(), u32> {
    let kind = user.map_or("token", |_| "device");
    let charged = server
        .rate
        .as_ref()
        .map(|rate| rate.charge(secret_hash, user));
    let charged = charged.unwrap_or(Ok(()));
    charged.inspect_err(|_| server.metrics.count_limited(kind))
}
