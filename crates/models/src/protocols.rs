//! Which protocol to use with a server, as its answers show.

use trapline_core::{ModelError, ModelErrorKind as Kind, Protocol};

pub struct Protocols {
    spoken: Vec<Protocol>,
    /// The one that the model is known to need.
    pub preferred: Option<Protocol>,
    refused: Vec<(Protocol, ModelError)>,
    /// Those in which a call was answered, with whether it had tools.
    proven: Vec<(Protocol, bool)>,
}

impl Protocols {
    pub fn new(spoken: Vec<Protocol>) -> Self {
        Self { spoken, preferred: None, refused: Vec::new(), proven: Vec::new() }
    }

    /// If all were refused it is the last that was, whose error then stands.
    pub fn choose(&self, wanted: &[Protocol]) -> Option<Protocol> {
        let wanted = if wanted.is_empty() { &self.spoken } else { wanted };
        let is_shared =
            |protocol: &Protocol| wanted.contains(protocol) && self.spoken.contains(protocol);
        let ranked = self.preferred.iter().chain(wanted).copied();
        let open = ranked.filter(is_shared).find(|protocol| self.refusal_of(*protocol).is_none());
        open.or_else(|| self.refused.iter().map(|(protocol, _)| *protocol).rfind(is_shared))
    }

    pub fn refusal_of(&self, protocol: Protocol) -> Option<&ModelError> {
        self.refused.iter().find(|(refused, _)| *refused == protocol).map(|(_, error)| error)
    }

    /// Takes in how a call began: with an answer, or with this error.
    pub fn note(&mut self, protocol: Protocol, has_tools: bool, error: Option<&ModelError>) {
        let is_proven = self.proven.contains(&(protocol, has_tools));
        let Some(error) = error else {
            return self.proven.extend((!is_proven).then_some((protocol, has_tools)));
        };
        if is_proven || error.kind != Kind::Rejected || self.refusal_of(protocol).is_some() {
            return;
        }
        let said = error.message.to_lowercase();
        let points_to_responses = protocol == Protocol::ChatCompletions
            && ["/responses", "responses api", "responses endpoint"]
                .iter()
                .any(|sign| said.contains(sign));
        let names_path = said.contains(protocol.path()) || said.contains("endpoint");
        let is_absent = matches!(error.status, Some(404 | 405 | 501))
            && (names_path || !said.contains("model"));
        if points_to_responses {
            self.preferred = Some(Protocol::Responses);
        }
        if points_to_responses || is_absent {
            self.refused.push((protocol, error.clone()));
        }
    }
}
