//! Says before a run what its cases will be refused, will do without, or are likely to miss.

use std::collections::{BTreeMap, BTreeSet};

use trapline_core::text::{counted, printable};
use trapline_core::{Build, Case, Network, SandboxError};

use crate::{Eval, EvalError, Event};

/// How many cases or variables a notice names.
const NAMED: usize = 3;

/// What a prompt or a solution says if its job goes to the network.
const DOWNLOADS: [&str; 8] = [
    "https://",
    "pip install",
    "pip3 install",
    "npm install",
    "npm ci",
    "apt-get install",
    "uv sync",
    "mvn ",
];

/// The ids of the cases of which each thing is to be said.
type Notices<'a> = BTreeMap<String, BTreeSet<&'a str>>;

impl Eval {
    /// Fails if no case can start on this machine. If only some cannot, those will be ungraded.
    pub(crate) async fn check_sandboxes(&self, cases: &[Case]) -> Result<(), EvalError> {
        let (mut notices, mut refusals) = (Notices::new(), Notices::new());
        let (mut first_failure, mut can_start) = (None, false);
        for case in cases {
            // Only a case with an image of its own can differ from one that starts.
            let build = case.task.environment.build.as_ref().filter(|it| !it.base_is_optional);
            if can_start && build.is_none() {
                continue;
            }
            let spec = self.sandbox_for(case);
            let withheld = self.provider.withheld(&spec).into_iter();
            let withheld = withheld
                .map(|what| format!("Asks for {what}, and runs without it unless you allow it"));
            for text in withheld.chain(build.and_then(|build| self.network_notice(case, build))) {
                notices.entry(text).or_default().insert(&case.id);
            }
            let Err(error) = self.provider.check(&spec).await else {
                can_start = true;
                continue;
            };
            refusals
                .entry(format!("Will be ungraded, since {error}"))
                .or_default()
                .insert(&case.id);
            first_failure.get_or_insert(match error {
                SandboxError::Unavailable(text) => text,
                _ => format!("{}: {error}", case.id),
            });
        }
        let tell = |text: String| (self.listener)(Event::Notice(&printable(&text)));
        for (text, ids) in notices.into_iter().chain(refusals.into_iter().filter(|_| can_start)) {
            tell(format!("{text}: {} ({}).", counted(ids.len(), "case"), listed(ids, NAMED)));
        }
        let mut variables = BTreeSet::from_iter(cases.iter().flat_map(host_variables));
        variables.retain(|name| !self.host_variables.contains_key(*name));
        if !variables.is_empty() {
            let names = listed(variables, 4 * NAMED);
            tell(format!("Cases ask for variables that only --allow-env gives them: {names}."));
        }
        first_failure
            .filter(|_| !can_start)
            .map_or(Ok(()), |text| Err(EvalError::Unavailable(text)))
    }

    fn network_notice(&self, case: &Case, build: &Build) -> Option<String> {
        let solution = case.controls.solution.iter().flat_map(|control| control.files.values());
        let mut texts = (solution.filter_map(|file| file.content.text()))
            .chain(case.task.prompts.iter().map(String::as_str));
        let mut downloads = || texts.any(|text| DOWNLOADS.iter().any(|sign| text.contains(sign)));
        let notice = match (&build.network, self.settings.allowed_hosts.is_empty()) {
            (Network::Public, true) if downloads() => {
                "Is likely to need the network, which only --allow-host opens"
            }
            (Network::Only(_), false) => "Has network rules of its own, which limit --allow-host",
            _ => return None,
        };
        Some(notice.into())
    }
}

/// The user's variables that a case asks for.
fn host_variables(case: &Case) -> impl Iterator<Item = &str> {
    let build = case.task.environment.build.iter();
    let of_services = build.clone().flat_map(|build| build.services.values());
    let tables = (build.map(|build| &build.host_variables))
        .chain(of_services.map(|service| &service.host_variables))
        .chain(case.task.tests.iter().map(|tests| &tests.host_variables));
    tables.flat_map(BTreeMap::values).map(String::as_str)
}

fn listed(names: BTreeSet<&str>, most: usize) -> String {
    let more = (names.len() > most).then_some("...");
    Vec::from_iter(names.into_iter().take(most).chain(more)).join(", ")
}
