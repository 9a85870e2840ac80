//! Which hosts a sandbox may reach.

use std::net::{IpAddr, Ipv4Addr};

use globset::{GlobBuilder, GlobSet};

/// The hosts that the user lets through. The default is none.
#[derive(Debug, Clone, Default)]
pub struct HostPolicy {
    globs: GlobSet,
    names: Vec<String>,
}

/// Why an entry in a list of allowed hosts is refused.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// It is empty, or more than a host.
    #[error("`{0}` is no host; give one name, without scheme, port or path")]
    NotAHost(String),
    /// It is a malformed glob; this holds the glob parser's message.
    #[error("{0}")]
    BadGlob(String),
}

impl HostPolicy {
    /// Allows names, addresses and globs such as `*.example.org` or `*`.
    ///
    /// A glob reaches only public addresses; a loopback or private one must be named in full.
    pub fn parse(hosts: &[String]) -> Result<Self, HostError> {
        let bad_glob = |error: globset::Error| HostError::BadGlob(error.to_string());
        let mut globs = GlobSet::builder();
        let names: Vec<_> = hosts.iter().map(|host| plain_host(host)).collect();
        for name in &names {
            let is_address = name.parse::<IpAddr>().is_ok();
            if name.is_empty() || (!is_address && name.contains(['/', ':', ' ', ','])) {
                return Err(HostError::NotAHost(name.clone()));
            }
            globs.add(GlobBuilder::new(name).build().map_err(bad_glob)?);
        }
        Ok(Self { globs: globs.build().map_err(bad_glob)?, names })
    }

    /// Like [`HostPolicy::parse`], with the error as text.
    #[deprecated(note = "use `HostPolicy::parse`, which has a typed error")]
    pub fn allowing(hosts: &[String]) -> Result<Self, String> {
        Self::parse(hosts).map_err(|error| error.to_string())
    }

    pub(super) fn allows_any(&self) -> bool {
        !self.names.is_empty()
    }

    pub(super) fn allows(&self, host: &str) -> bool {
        self.globs.is_match(host)
    }

    /// Whether a host that is allowed may be reached at this address.
    pub(super) fn allows_address(&self, host: &str, address: IpAddr) -> bool {
        is_public(address) || self.names.iter().any(|name| name == host)
    }
}

/// A host in the one spelling that is recorded and compared.
pub fn plain_host(host: &str) -> String {
    host.trim().trim_matches(['[', ']']).trim_end_matches('.').to_lowercase()
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let shared_or_reserved = matches!(
                v4.octets(),
                [0 | 224.., ..]
                    | [100, 64..128, ..]
                    | [192, 0, 0, _]
                    | [198, 18 | 19, ..]
                    | [168, 63, 129, 16]
            );
            !(shared_or_reserved || v4.is_loopback() || v4.is_private() || v4.is_link_local())
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_reaches_only_public_addresses() {
        let policy = HostPolicy::parse(&["*".into(), "Cache.Test.".into()]).unwrap();
        for inner in [
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.1",
            "192.168.1.1",
            "169.254.0.9",
            "100.64.0.1",
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "::ffff:127.0.0.1",
            "64:ff9b::a00:1",
        ] {
            assert!(!policy.allows_address("a.test", inner.parse().unwrap()), "{inner}");
            assert!(policy.allows_address("cache.test", inner.parse().unwrap()), "{inner}");
        }
        for public in ["203.0.113.7", "2001:db8::1"] {
            assert!(policy.allows_address("a.test", public.parse().unwrap()), "{public}");
        }
    }
}
