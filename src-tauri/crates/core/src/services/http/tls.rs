//! TLS settings that trust the system's certificates, and those in an optional PEM file.

use crate::error::{Error, Result};
use crate::message::msg;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, SignatureScheme};
use rustls_platform_verifier::Verifier;
use std::path::Path;
use std::sync::Arc;

pub fn trusting(ca_file: &Path) -> Result<ClientConfig> {
    let pem = std::fs::read(ca_file).map_err(|cause| Error::io(msg!("action-read", name = ca_file), cause))?;
    let unusable = || Error::invalid(msg!("pem-file-invalid", file = ca_file), msg!("pem-file-invalid-hint"));
    let listed = CertificateDer::pem_slice_iter(&pem)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|cause| unusable().with_cause(cause))?;
    if listed.is_empty() {
        return Err(unusable());
    }
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let chains = Verifier::new_with_extra_roots(listed.clone(), provider.clone())
        .map_err(|cause| unusable().with_cause(cause))?;
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let verifier = Arc::new(ListedOrChained { listed, chains });
    Ok(builder.map_err(Error::internal)?.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
}

/// The TLS error behind a failed request, if there is one.
pub fn error_behind<'a>(cause: &'a (dyn std::error::Error + 'static)) -> Option<&'a rustls::Error> {
    // An I/O error's `source` skips the error that it wraps.
    let inner = match cause.downcast_ref::<std::io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as _),
        None => cause.source(),
    };
    cause.downcast_ref().or_else(|| error_behind(inner?))
}

/// Accepts a certificate that has a valid chain, or that is itself listed in the PEM file. The second case is for
/// self-signed certificates: they are usually marked as an authority, and a chain may not end in one.
#[derive(Debug)]
struct ListedOrChained {
    listed: Vec<CertificateDer<'static>>,
    chains: Verifier,
}

impl ServerCertVerifier for ListedOrChained {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.listed.iter().any(|listed| listed == own) {
            return Ok(ServerCertVerified::assertion());
        }
        self.chains.verify_server_cert(own, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
