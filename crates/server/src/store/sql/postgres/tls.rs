//! How far a database's certificate is trusted.

use anyhow::{Context, ensure};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The connection is encrypted, to whoever answers.
    Nothing,
    Issuer,
    /// The issuer, and that the certificate is for this host.
    Name,
}

/// `roots` is a PEM file of the certificates to trust, in place of the system's.
pub fn config(check: Check, roots: Option<&str>) -> anyhow::Result<ClientConfig> {
    let provider = crate::crypto::provider();
    let mut pinned = Vec::new();
    let issuers: Option<Arc<dyn ServerCertVerifier>> = match (check, roots) {
        (Check::Nothing, _) => None,
        (_, None) => Some(Arc::new(rustls_platform_verifier::Verifier::new(
            provider.clone(),
        )?)),
        (_, Some(path)) => {
            pinned = read(path).with_context(|| format!("cannot read sslrootcert {path}"))?;
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(pinned.iter().cloned());
            let roots = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone());
            Some(roots.build()?)
        }
    };
    let verifier = Verifier {
        check,
        issuers,
        pinned,
        algorithms: provider.signature_verification_algorithms,
    };
    let mut config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    // `sslnegotiation=direct` needs it.
    config.alpn_protocols = vec![b"postgresql".into()];
    Ok(config)
}

fn read(path: &str) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let certificates: Vec<_> = CertificateDer::pem_file_iter(path)?.collect::<Result<_, _>>()?;
    ensure!(!certificates.is_empty(), "it holds no certificate");
    Ok(certificates)
}

#[derive(Debug)]
struct Verifier {
    check: Check,
    issuers: Option<Arc<dyn ServerCertVerifier>>,
    /// Trusted as they stand. `openssl req -x509` marks a self-signed certificate as an
    /// authority's, which `issuers` would not take as a server's own.
    pinned: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let verdict = match &self.issuers {
            None => Ok(()),
            Some(_) if self.pinned.contains(own) => {
                verify_server_name(&ParsedCertificate::try_from(own)?, name)
            }
            Some(issuers) => (issuers.verify_server_cert(own, chain, name, ocsp, now)).map(drop),
        };
        match verdict {
            // The name is looked at last, so all else was in order.
            Err(Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if self.check != Check::Name => {}
            verdict => verdict?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, own, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, own, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
