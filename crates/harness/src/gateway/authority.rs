//! A certificate authority for one sandbox, through which the proxy reads what it blocks.
//!
//! Its key never leaves this process, and nothing but the agent's commands is told to trust it.

use std::io;
use std::sync::Arc;

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose,
};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::TlsAcceptor;
use trapline_core::{Command, Sandbox, SandboxError};

/// Where the sandbox holds the certificates that the agent trusts.
pub const TRUST_FILE: &str = "/etc/proxy-ca.crt";

/// The variables in which common clients look for that file.
pub const TRUST_VARIABLES: [&str; 8] = [
    "SSL_CERT_FILE",
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "GIT_SSL_CAINFO",
    "PIP_CERT",
    "AWS_CA_BUNDLE",
    "CARGO_HTTP_CAINFO",
];

/// Settings that name [`TRUST_FILE`] to wget, which has no variable for it.
pub const WGET_SETTINGS: &str = "/etc/proxy-ca.wgetrc";

/// Writes `$2` to `$1`, and wget's settings to `$4`. With `$3`, the system's own certificates follow.
const INSTALL: &str = r#"
printf %s "$2" > "$1" && echo "ca_certificate = $1" > "$4" || exit
[ -z "$3" ] || for file in "$SSL_CERT_FILE" "$REQUESTS_CA_BUNDLE" "$NODE_EXTRA_CA_CERTS" \
  /etc/ssl/certs/ca-certificates.crt /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem /etc/ssl/cert.pem
do [ ! -f "$file" ] || { cat "$file"; echo; } >> "$1"; done"#;

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> io::Result<Self> {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, "Network Proxy CA");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let issuer = KeyPair::generate().and_then(|key| CertifiedIssuer::self_signed(params, key));
        issuer.map(Self).map_err(io::Error::other)
    }

    /// Writes [`TRUST_FILE`], and says whether that worked. An image may have no room for it.
    pub async fn install(
        &self,
        sandbox: &dyn Sandbox,
        reaches_real_hosts: bool,
    ) -> Result<bool, SandboxError> {
        let (certificate, more) = (self.0.pem(), if reaches_real_hosts { "yes" } else { "" });
        let words = ["/bin/sh", "-c", INSTALL, "sh", TRUST_FILE, &certificate, more, WGET_SETTINGS];
        let command = Command::new(words);
        Ok(sandbox.exec(command.cwd("/").privileged()).await?.output(b"").await?.code == 0)
    }

    /// Takes a client's handshake in the name of `host`.
    pub fn acceptor(&self, host: &str) -> io::Result<TlsAcceptor> {
        let mut params = CertificateParams::new([host.to_owned()]).map_err(io::Error::other)?;
        params.distinguished_name.push(DnType::CommonName, "Network Proxy");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        // Python insists on this from 3.13.
        params.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate().map_err(io::Error::other)?;
        let certificate = params.signed_by(&key, &self.0).map_err(io::Error::other)?;
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        #[allow(deprecated, reason = "the other provider adds minutes of C to every build")]
        let provider = rustls::crypto::ring::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .and_then(|config| {
                config.with_no_client_auth().with_single_cert(vec![certificate.into()], key.into())
            });
        Ok(Arc::new(config.map_err(io::Error::other)?).into())
    }
}
