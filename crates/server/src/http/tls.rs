//! HTTPS from two PEM files. They are looked at for each new connection, so a renewal needs no
//! signal or restart.

use crate::crypto;
use anyhow::{Context, anyhow, ensure};
use rustls::{
    InconsistentKeys, ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use std::{
    fs, io,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};
use tokio::net::TcpStream;
use tokio_rustls::{TlsAcceptor, server::TlsStream};

/// Enough for three round trips on the worst link that can carry a sync.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Tls(Arc<Mutex<Loaded>>);

pub struct TlsFiles {
    pub chain: PathBuf,
    pub key: PathBuf,
}

/// The bytes of the chain and of the key.
type Contents = [Vec<u8>; 2];

struct Loaded {
    files: TlsFiles,
    /// As last read, whether or not they were usable, so that each fault is logged once.
    seen: Option<Contents>,
    acceptor: TlsAcceptor,
}

impl Tls {
    pub fn open(files: TlsFiles) -> anyhow::Result<Self> {
        let contents = files.read()?;
        Ok(Self(Arc::new(Mutex::new(Loaded {
            acceptor: files.parse(&contents)?,
            seen: Some(contents),
            files,
        }))))
    }

    pub(super) async fn accept(self, socket: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let current = move || {
            let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            loaded.refresh();
            loaded.acceptor.clone()
        };
        let acceptor = tokio::task::spawn_blocking(current).await?;
        tokio::time::timeout(HANDSHAKE_TIMEOUT, acceptor.accept(socket)).await?
    }
}

impl Loaded {
    /// The last good pair stays in use while the files are bad, as they are halfway through a
    /// renewal.
    fn refresh(&mut self) {
        let contents = self.files.read();
        if contents.as_ref().ok() == self.seen.as_ref() {
            return;
        }
        self.seen = contents.as_ref().ok().cloned();
        match contents.and_then(|contents| self.files.parse(&contents)) {
            Ok(acceptor) => {
                self.acceptor = acceptor;
                tracing::info!("loaded a new certificate");
            }
            Err(error) => tracing::error!(error = format!("{error:#}"), "kept the old certificate"),
        }
    }
}

impl TlsFiles {
    fn read(&self) -> anyhow::Result<Contents> {
        let read = |path: &PathBuf| {
            fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        Ok([read(&self.chain)?, read(&self.key)?])
    }

    /// The decoder's own errors are left out, as they may quote the key.
    fn parse(&self, [chain, key]: &Contents) -> anyhow::Result<TlsAcceptor> {
        let (chain_path, key_path) = (self.chain.display(), self.key.display());
        let chain = Result::<Vec<_>, _>::from_iter(CertificateDer::pem_slice_iter(chain));
        let chain = chain.map_err(|_| anyhow!("{chain_path} is cut short, or is not valid PEM"))?;
        ensure!(!chain.is_empty(), "{chain_path} holds no PEM certificate");
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| {
            anyhow!("{key_path} holds no PEM private key, or only an encrypted one")
        })?;
        let builder = ServerConfig::builder_with_provider(crypto::provider());
        let builder = builder.with_safe_default_protocol_versions()?;
        let config = builder.with_no_client_auth().with_single_cert(chain, key);
        let mut config = config.map_err(|error| match error {
            rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => {
                anyhow!("{key_path} is not the key of the first certificate in {chain_path}")
            }
            error => anyhow!("cannot use {chain_path} with {key_path}: {error}"),
        })?;
        config.alpn_protocols = vec![b"http/1.1".into()];
        Ok(Arc::new(config).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::{net::TcpListener, time::Instant};

    #[tokio::test(start_paused = true)]
    async fn handshake_that_never_begins_is_given_up_on() {
        let folder = tempfile::tempdir().unwrap();
        let [chain, key] = ["chain", "key"].map(|name| folder.path().join(name));
        let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        fs::write(&chain, made.cert.pem()).unwrap();
        fs::write(&key, made.signing_key.serialize_pem()).unwrap();
        let tls = Tls::open(TlsFiles { chain, key }).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _silent = TcpStream::connect(listener.local_addr().unwrap()).await;
        let (socket, _) = listener.accept().await.unwrap();
        let began = Instant::now();
        let error = tls.accept(socket).await.unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
        assert!(began.elapsed() >= HANDSHAKE_TIMEOUT);
    }
}
