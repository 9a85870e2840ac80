//! The agent's clock. It stands still while the agent starts, while its provider recovers, and
//! while the runner is suspended.

use std::time::{Duration, Instant};

use trapline_core::{AgentError, Case, Needs, Settings, Status};
use trapline_harness::ModelGate;

/// How often the monitor is looked at.
const TICK: Duration = Duration::from_millis(25);

/// No tick is charged for more: the runner was then not there to serve the agent.
const LONGEST_TICK: Duration = Duration::from_millis(100);

/// A tick this long shows that the runner was suspended, and not merely busy.
const SUSPENSION: Duration = Duration::from_secs(2);

/// How an agent's work ended.
pub(crate) struct Ending {
    pub result: Result<(), AgentError>,
    /// The time that was charged to the agent.
    pub worked: Duration,
    pub was_suspended: bool,
}

pub(crate) struct Deadline<'a> {
    limit: Duration,
    startup_limit: Option<Duration>,
    monitor: Option<&'a ModelGate>,
    needs_model: bool,
}

impl<'a> Deadline<'a> {
    pub fn new(
        case: &Case,
        needs: &Needs,
        settings: &Settings,
        monitor: Option<&'a ModelGate>,
    ) -> Self {
        let scaled = |seconds: f64, factor: f64| {
            Duration::try_from_secs_f64(seconds * factor).unwrap_or_default()
        };
        Self {
            limit: scaled(case.task.timeout_seconds, settings.timeout_multiplier),
            startup_limit: needs
                .startup
                .map(|limit| scaled(limit.as_secs_f64(), settings.startup_multiplier)),
            monitor,
            needs_model: !needs.protocols.is_empty(),
        }
    }

    /// Runs the agent until it ends or must be ended.
    pub async fn enforce(&self, agent: impl Future<Output = Result<(), AgentError>>) -> Ending {
        let mut agent = std::pin::pin!(agent);
        let (mut charged, mut starting) = (Duration::ZERO, Duration::ZERO);
        let (mut ran_out, mut was_suspended, mut last_tick) = (None, false, Instant::now());
        let result = loop {
            let ended = tokio::time::timeout(TICK, &mut agent).await;
            let tick = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
            was_suspended |= tick >= SUSPENSION;
            let tick = tick.min(LONGEST_TICK);
            let startup_limit =
                self.startup_limit.filter(|_| self.monitor.is_some_and(ModelGate::awaits_request));
            starting = if startup_limit.is_some() { starting + tick } else { Duration::ZERO };
            if startup_limit.is_none() && !self.monitor.is_some_and(ModelGate::is_waiting) {
                charged += tick;
            }
            charged = charged
                .saturating_sub(self.monitor.map(ModelGate::take_lost_time).unwrap_or_default());
            ran_out = (charged >= self.limit).then(|| ran_out.unwrap_or_else(Instant::now));
            // If time runs out during a call, only its outcome shows whether the provider was at fault.
            let is_in_doubt = ran_out.zip(self.monitor).is_some_and(|(moment, monitor)| {
                monitor.is_waiting() || monitor.is_in_doubt(moment, self.limit)
            });
            let seconds = |limit: Duration| limit.as_millis() as f64 / 1000.0;
            match (ended, self.monitor.and_then(ModelGate::ending), startup_limit) {
                (Ok(ending), ..) => break ending,
                (_, Some(ending), _) => break Err(ending),
                (.., Some(limit)) if starting > limit => {
                    break Err(AgentError::new(
                        Status::SetupFailed,
                        format!("it did not start in {} s", seconds(limit)),
                    ));
                }
                _ if ran_out.is_some() && !is_in_doubt => {
                    break Err(AgentError::new(
                        Status::Timeout,
                        format!("its {} s ran out", seconds(self.limit)),
                    ));
                }
                _ => {}
            }
        };
        let result = match self.monitor {
            Some(monitor) => monitor.settle(result, self.limit, self.needs_model),
            None => result,
        };
        Ending { result, worked: charged, was_suspended }
    }
}
