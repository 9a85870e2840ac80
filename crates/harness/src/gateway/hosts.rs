//! Which hosts a sandbox may reach.

use std::net::{IpAddr, Ipv4Addr};

use globset::{GlobBuilder, GlobSet};
use ipnet::IpNet;
use trapline_core::{Network, Task};

use super::Phase;
use super::host_proxy::HostProxy;

/// The hosts that the user lets through. The default is none.
#[derive(Debug, Clone, Default)]
pub struct HostPolicy {
    globs: GlobSet,
    names: Vec<String>,
    /// The case's own limits on the agent and on the tests.
    of_case: [Network; 2],
    pub(super) proxy: HostProxy,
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
        Ok(Self { globs: globs.build().map_err(bad_glob)?, names, ..Self::default() })
    }

    /// Like [`HostPolicy::parse`], with the error as text.
    #[deprecated(note = "use `HostPolicy::parse`, which has a typed error")]
    pub fn allowing(hosts: &[String]) -> Result<Self, String> {
        Self::parse(hosts).map_err(|error| error.to_string())
    }

    /// Reaches hosts through this machine's own proxy.
    pub fn through(self, proxy: HostProxy) -> Self {
        Self { proxy, ..self }
    }

    /// Also keeps to a task's own network rules. They can forbid a host, and never allow one.
    pub fn limited_by(self, task: &Task) -> Self {
        let of_agent = task.environment.build.as_ref().map(|build| build.network.clone());
        let of_tests = task.tests.as_ref().map(|tests| tests.network.clone());
        Self { of_case: [of_agent, of_tests].map(Option::unwrap_or_default), ..self }
    }

    pub(super) fn allows_any(&self) -> bool {
        !self.names.is_empty()
    }

    pub(super) fn allows(&self, host: &str, phase: Phase) -> bool {
        let [of_agent, of_tests] = &self.of_case;
        match phase {
            Phase::Tests => admits(of_tests, host),
            _ => self.globs.is_match(host) && admits(of_agent, host),
        }
    }

    /// Whether the user named this host in full.
    pub(super) fn names(&self, host: &str) -> bool {
        self.names.iter().any(|name| name == host)
    }

    /// Whether a host that is allowed may be reached at this address.
    pub(super) fn allows_address(&self, host: &str, address: IpAddr) -> bool {
        is_public(address) || self.names(host)
    }
}

fn admits(network: &Network, host: &str) -> bool {
    let Network::Only(entries) = network else { return true };
    entries.iter().map(|entry| plain_host(entry)).any(|entry| {
        match (entry.parse::<IpNet>(), host.parse::<IpAddr>(), entry.strip_prefix('*')) {
            (Ok(range), Ok(address), _) => range.contains(&address),
            (_, _, Some(ending)) => host.ends_with(ending),
            _ => entry == host,
        }
    })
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
    fn a_cases_list_takes_names_patterns_and_ranges() {
        let network = Network::Only(["A.test", "*.b.test", "192.0.2.0/24"].map(Into::into).into());
        for host in ["a.test", "x.b.test", "x.y.b.test", "192.0.2.9"] {
            assert!(admits(&network, host), "{host}");
        }
        for host in ["x.a.test", "b.test", "ab.test", "192.0.3.9"] {
            assert!(!admits(&network, host), "{host}");
        }
    }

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
