//! Being let in to PostgreSQL, by password and with TLS.

use super::node::finish;
use crate::support::*;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use std::{fs, path::Path};

/// The empty string is success. No failure may show the password.
async fn expect(folder: &Path, url: &str, mention: &str) {
    let mut list = command(folder, "user list");
    list.args(["--database-url", url]).current_dir(folder);
    list.env("PGPASSWORD", DATABASE_PASSWORD);
    list.env("SSL_CERT_FILE", "authority.pem");
    let said = finish(list).await.err().unwrap_or_default();
    assert!(said.contains(mention), "{url}: {said}");
    assert_eq!(said.is_empty(), mention.is_empty(), "{url}: {said}");
    assert!(!said.contains(DATABASE_PASSWORD), "{said}");
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::new(["localhost".to_owned()]).unwrap();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    (params.distinguished_name).push(rcgen::DnType::CommonName, name);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

#[tokio::test]
async fn sslmode_is_read_as_libpq_reads_it_and_no_error_shows_the_password() {
    let (mut postgres, folder) = (Postgres::new(), tempfile::tempdir().unwrap());
    let (folder, url) = (folder.path(), postgres.url("postgres"));
    let (issuer, other) = (authority("Example CA"), authority("Other CA"));
    fs::write(folder.join("authority.pem"), issuer.pem()).unwrap();
    fs::write(folder.join("other ca.pem"), other.pem()).unwrap();

    let password = |new: &str| url.replace(&format!(":{DATABASE_PASSWORD}"), new);
    let secret = DATABASE_PASSWORD;
    for (url, mention) in [
        (url.clone(), ""),
        (password(""), ""),
        (password(&format!(":{secret}2")), "authentication failed"),
        (password(&format!(":a@{secret}")), "%40"),
        (format!("{url}?password=a&{secret}=b"), "not supported"),
        (format!("{url}2"), "\"postgres2\" does not exist"),
        (url.replace("postgres://", "mysql://"), "must look like"),
        (format!("{url}?sslmode=require"), "does not support TLS"),
        (format!("{url}?sslmode=on"), "sslmode must be"),
        (format!("{url}?sslmode=verify-ca"), "needs sslrootcert"),
        (format!("{url}?sslrootcert=none.pem"), "cannot read"),
    ] {
        expect(folder, &url, mention).await;
    }

    // The certificates are for `localhost`, so the address does not match them.
    let by_name = url.replace("127.0.0.1", "localhost");
    let check = async |url: &str, mode: &str, roots: &str, mention| {
        let url = format!("{url}?sslmode={mode}&connect_timeout=30&sslrootcert={roots}");
        expect(folder, &url, mention).await;
    };
    let key = KeyPair::generate().unwrap();
    let params = CertificateParams::new(["localhost".to_owned()]).unwrap();
    let signed = params.signed_by(&key, &issuer).unwrap();
    postgres.require_tls(&signed.pem(), &key.serialize_pem());
    expect(folder, &format!("{url}?sslmode=disable"), "no encryption").await;
    expect(folder, &format!("{url}?sslmode=require"), "").await;
    check(&by_name, "verify-full", "authority.pem", "").await;
    check(&url, "verify-full", "authority.pem", "not valid for name").await;
    check(&url, "verify-ca", "authority.pem", "").await;
    check(&url, "verify-ca", "other%20ca.pem", "UnknownIssuer").await;
    check(&url, "require", "other%20ca.pem", "UnknownIssuer").await;
    // Only there does `SSL_CERT_FILE` stand for the system's authorities.
    if cfg!(target_os = "linux") {
        check(&by_name, "verify-full", "system", "").await;
    }

    // Self-signed, as a new installation's is.
    postgres.require_tls(&other.pem(), &other.key().serialize_pem());
    expect(folder, &url, "").await;
    expect(
        folder,
        &format!("{by_name}?sslmode=verify-full"),
        "certificate",
    )
    .await;
    check(&by_name, "verify-full", "other%20ca.pem", "").await;
    check(&url, "verify-full", "other%20ca.pem", "not valid for name").await;
}
