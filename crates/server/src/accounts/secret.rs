//! Random tokens, and the digests that are kept in their place.

use sha2::{Digest, Sha256};

const TOKEN_BYTES: usize = 32;

pub fn new_token() -> String {
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    hex::encode(bytes)
}

pub fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

/// Compares digests, so that the time taken says nothing about the secret.
pub fn matches(offered: &str, secret: &str) -> bool {
    Sha256::digest(offered) == Sha256::digest(secret)
}
