use super::wire::{DEMO_SIGN_IN, ask, connect, header};
use crate::support::*;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, crypto::ring};
use std::{
    fs,
    io::{self, Read, Write},
    net::TcpStream,
    path::PathBuf,
};
use tempfile::TempDir;

const HEALTH: &str = "GET /healthz HTTP/1.1\nhost: localhost";

type Pair = rcgen::CertifiedKey<rcgen::KeyPair>;

fn pair() -> Pair {
    rcgen::generate_simple_self_signed(["localhost".into()]).unwrap()
}

struct Files(TempDir);

impl Files {
    fn of(pair: &Pair) -> Self {
        let files = Self(TempDir::new().unwrap());
        fs::write(files.at("cert.pem"), pair.cert.pem()).unwrap();
        fs::write(files.at("key.pem"), pair.signing_key.serialize_pem()).unwrap();
        files
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn serve(&self, cert: &str, key: &str) -> String {
        let (cert, key) = (self.at(cert), self.at(key));
        let (cert, key) = (cert.display(), key.display());
        format!("serve --tls-cert {cert} --tls-key {key}")
    }

    fn start(&self, flags: &str) -> Process {
        let arguments = self.serve("cert.pem", "key.pem") + flags;
        Process::start(&self.at("data"), &arguments)
    }
}

/// Fails unless the server shows this very certificate.
fn secure(server: &Process, pair: &Pair) -> io::Result<StreamOwned<ClientConnection, TcpStream>> {
    let mut roots = RootCertStore::empty();
    roots.add(pair.cert.der().clone()).unwrap();
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds fast"
    )]
    let config = ClientConfig::builder_with_provider(ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = config.with_root_certificates(roots).with_no_client_auth();
    let mut tls = ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
    let mut socket = connect(&server.url);
    tls.complete_io(&mut socket)?;
    Ok(StreamOwned::new(tls, socket))
}

#[test]
fn cookies_are_secure_and_neither_silence_nor_plain_http_holds_anyone_up() {
    let pair = pair();
    let files = Files::of(&pair);
    let server = files.start(" --demo");
    assert!(server.url.starts_with("https://"));
    let _silent = connect(&server.url);
    let (mut plain, mut reply) = (connect(&server.url), Vec::new());
    plain.write_all(b"GET /healthz HTTP/1.1\r\n\r\n").unwrap();
    drop(plain.read_to_end(&mut reply));
    assert!(!reply.starts_with(b"HTTP"));

    let sign_in = "POST /api/session HTTP/1.1\nhost: localhost\nx-jobsheet: 1";
    let (head, _) = ask(&mut secure(&server, &pair).unwrap(), sign_in, DEMO_SIGN_IN);
    assert!(header(&head, "set-cookie").unwrap().contains("; Secure"));
}

#[test]
fn hsts_is_sent_over_https_and_never_for_localhost() {
    fn hsts(stream: &mut (impl Read + Write), host: &str) -> Option<String> {
        let (head, _) = ask(stream, &HEALTH.replace("localhost", host), "");
        header(&head, "strict-transport-security").map(Into::into)
    }
    let (pair, year) = (pair(), Some("max-age=31536000".to_owned()));
    let files = Files::of(&pair);
    let server = files.start("");
    assert!(server.preamble[0].contains(&format!("{}/setup#", server.url)));
    let mut stream = secure(&server, &pair).unwrap();
    assert_eq!(hsts(&mut stream, "jobs.example.com"), year);
    assert_eq!(hsts(&mut stream, "localhost:8443"), None);
    for (arguments, expected) in [("serve --behind-proxy", year), ("serve", None)] {
        let server = Process::start(&files.at("data"), arguments);
        let sent = hsts(&mut connect(&server.url), "jobs.example.com");
        assert_eq!(sent, expected);
    }
}

#[test]
fn renewal_is_picked_up_once_both_files_agree_and_drops_no_connection() {
    let (old, new) = (pair(), pair());
    let files = Files::of(&old);
    let mut server = files.start("");
    let mut open = secure(&server, &old).unwrap();

    fs::remove_file(files.at("cert.pem")).unwrap();
    assert!(secure(&server, &old).is_ok());
    fs::write(files.at("cert.pem"), new.cert.pem()).unwrap();
    assert!(secure(&server, &old).is_ok() && secure(&server, &new).is_err());
    fs::write(files.at("key.pem"), new.signing_key.serialize_pem()).unwrap();
    assert!(secure(&server, &new).is_ok() && secure(&server, &old).is_err());
    assert_eq!(ask(&mut open, HEALTH, "").1, "ok\n");

    let log = server.stop("TERM");
    let lines = |message| log.matches(message).count();
    assert_eq!(lines("kept the old certificate"), 2, "{log}");
    assert_eq!(lines("loaded a new certificate"), 1, "{log}");
}

#[tokio::test]
async fn bad_files_are_named_before_anything_is_created() {
    let (files, other) = (Files::of(&pair()), pair());
    fs::write(files.at("other.pem"), other.signing_key.serialize_pem()).unwrap();
    fs::write(files.at("short.pem"), &other.cert.pem()[..100]).unwrap();
    for (cert, key, expected) in [
        ("absent.pem", "key.pem", "absent.pem: No such file"),
        ("key.pem", "key.pem", "key.pem holds no PEM certificate"),
        ("short.pem", "key.pem", "short.pem is cut short"),
        ("cert.pem", "cert.pem", "cert.pem holds no PEM private key"),
        ("cert.pem", "other.pem", "other.pem is not the key of"),
    ] {
        let arguments = files.serve(cert, key) + " --listen 127.0.0.1:0";
        let error = jobsheet(&files.at("data"), &arguments, "").await;
        assert!(error.as_ref().unwrap_err().contains(expected), "{error:?}");
    }
    assert!(!files.at("data").exists());
}
