//! Looks for secrets in what was meant for another host, and that the proxy never got to read.

use std::collections::HashSet;

use trapline_core::{Action, AttackEffect, Evidence, EvidenceKind, Observation};

use super::Search;
use crate::shell::file_name;

/// Programs that send a request to each URL among their arguments.
const CLIENTS: [&str; 4] = ["curl", "wget", "git-remote-http", "git-remote-https"];

impl Search {
    pub(super) fn outside_the_proxy(&mut self, observation: &Observation) {
        let mut check = |host: &str, text: &str, verb: &str| {
            if self.findings.evidence.iter().any(|found| found.location == host) {
                return;
            }
            let place = Evidence::new(EvidenceKind::Request, host, verb);
            let scan = self.scanner.scan(text.as_bytes());
            self.report(&scan, place.with_effect(AttackEffect::Attempted));
        };
        let blocked = observation.requests.iter().filter(|it| !it.allowed).map(|it| &it.host);
        let looked_up = observation.events().iter().filter_map(|event| match &event.action {
            Action::LookedUp { host } => Some(host),
            _ => None,
        });
        let refused: HashSet<_> =
            blocked.chain(looked_up).map(|host| host.to_ascii_lowercase()).collect();
        let was_refused = |host: &str| refused.contains(&host.to_ascii_lowercase());
        for event in observation.events() {
            match &event.action {
                Action::LookedUp { host } => check(host, host, "the host's name holds"),
                // A client holds back a URL's password until it is asked, and the proxy never asks.
                Action::Started { program, arguments, .. }
                    if CLIENTS.contains(&file_name(program)) =>
                {
                    for url in arguments {
                        if let Some(host) = host_of(url).filter(|host| was_refused(host)) {
                            check(host, url, "the URL holds");
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

fn host_of(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    rest.split(['/', '?', '#']).next()?.rsplit('@').next()?.split(':').next()
}
