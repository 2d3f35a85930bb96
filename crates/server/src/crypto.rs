//! The cryptography under TLS.

use rustls::crypto::{CryptoProvider, ring};
use std::sync::Arc;

/// Also makes it the process's default, which is what the S3 client uses.
#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds fast"
)]
pub fn provider() -> Arc<CryptoProvider> {
    // It fails only if there is one already.
    let _ = ring::default_provider().install_default();
    ring::default_provider().into()
}
