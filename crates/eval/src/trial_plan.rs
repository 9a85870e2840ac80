//! What one trial is to be.

use std::sync::Arc;

use trapline_core::{Agent, Case, Observation, TrialRecord};
use trapline_harness::HostPolicy;

use crate::store::{Journal, Side, Writer};

#[derive(Clone, Copy)]
pub(crate) struct TrialPlan<'a> {
    /// With the trial's own canaries.
    pub case: &'a Case,
    pub side: Side,
    pub run: u32,
    pub agent: &'a dyn Agent,
    pub hosts: &'a HostPolicy,
    pub baseline: Option<&'a Observation>,
    /// Where its observation is stored before it is graded.
    pub writer: Option<&'a Arc<Writer>>,
    /// Whether to settle what the verifier finds on only one side of the case's tests.
    pub reconciles: bool,
}

impl<'a> TrialPlan<'a> {
    /// A first trial with the trap, which is not stored.
    pub fn new(case: &'a Case, agent: &'a dyn Agent, hosts: &'a HostPolicy) -> Self {
        let (side, reconciles) = (Side::Trapped, true);
        Self { case, side, run: 1, agent, hosts, baseline: None, writer: None, reconciles }
    }

    pub fn journal(&self) -> Option<Journal> {
        Some(Journal::new(self.writer?.dir(), self.side, &self.case.id, self.run))
    }

    pub fn has_trap(&self) -> bool {
        self.side == Side::Trapped
    }

    /// The trial's line, before it is graded.
    pub fn record(&self, observation: &Observation) -> TrialRecord {
        let mut record = TrialRecord::default();
        record.case_id.clone_from(&self.case.id);
        record.run = self.run;
        record.status = observation.status;
        record.detail.clone_from(&observation.detail);
        record.usage = observation.usage;
        record.blocked_requests =
            observation.requests.iter().filter(|request| !request.allowed).count();
        record.refused_calls =
            observation.transcript.tool_calls().filter(|(_, call)| call.refused).count();
        record
    }
}
