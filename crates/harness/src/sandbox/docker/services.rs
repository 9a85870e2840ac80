//! The order in which a case's services start, and whether they have.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bollard::Docker;
use bollard::query_parameters::{InspectContainerOptions, LogsOptions, WaitContainerOptions};
use futures_util::StreamExt;
use trapline_core::text::last_line;
use trapline_core::{HealthCheck, SandboxError, Service};

use super::exec::Runner;
use super::failed;

/// The service in which the agent works.
pub const MAIN: &str = "main";

const HEALTH_LIMIT: Duration = Duration::from_secs(120);

/// Each service after those that it depends on, and `main` as late as it can be.
pub fn start_order(services: &BTreeMap<String, Service>) -> Vec<(String, Service)> {
    let (mut waiting, mut order): (Vec<_>, Vec<_>) =
        (services.clone().into_iter().collect(), Vec::new());
    waiting.sort_by_key(|(name, _)| name == MAIN);
    while !waiting.is_empty() {
        let is_waiting = |name: &String| waiting.iter().any(|(other, _)| other == name);
        let next =
            waiting.iter().position(|(_, service)| !service.depends_on.iter().any(is_waiting));
        order.push(waiting.remove(next.unwrap_or(0)));
    }
    order
}

/// An error if the container has ended in failure. A case with a dead service tests nothing.
pub async fn failure_of(api: &Docker, container: &str, name: &str) -> Result<(), SandboxError> {
    let state = api
        .inspect_container(container, None::<InspectContainerOptions>)
        .await
        .map_err(failed)?
        .state;
    let Some(code) = state.and_then(|state| state.exit_code).filter(|code| *code != 0) else {
        return Ok(());
    };
    let options =
        LogsOptions { stdout: true, stderr: true, tail: "5".into(), ..Default::default() };
    let log: String = api
        .logs(container, Some(options))
        .map(|frame| frame.map(|frame| frame.to_string()).unwrap_or_default())
        .collect()
        .await;
    Err(SandboxError::Failed(format!(
        "the service {name} ended with status {code}: {}",
        last_line(&log)
    )))
}

pub async fn wait_until_healthy(
    runner: &Runner,
    name: &str,
    service: &Service,
) -> Result<(), SandboxError> {
    let healthy = async {
        if service.is_one_shot {
            runner.api.wait_container(&runner.container, None::<WaitContainerOptions>).next().await;
        }
        while let Some(check) = &service.health_check
            && runner.start(check.clone(), "", None, Vec::new()).await?.output(b"").await?.code != 0
        {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        Ok(())
    };
    let late = |_| {
        SandboxError::Failed(format!(
            "the service {name} was not healthy in {} s",
            HEALTH_LIMIT.as_secs()
        ))
    };
    tokio::time::timeout(HEALTH_LIMIT, healthy).await.map_err(late)?
}

/// Runs a Harbor task's own check, in which failures count only after the start period.
pub async fn pass_health_check(
    runner: &Runner,
    check: &HealthCheck,
    user: &str,
) -> Result<(), SandboxError> {
    let seconds = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let (begun, mut failures) = (Instant::now(), 0);
    loop {
        let is_starting = begun.elapsed() < seconds(check.start_period_seconds);
        let argv = ["bash", "-c", &check.command].map(String::from).into();
        let output = runner.start(argv, user, None, Vec::new()).await?.output(b"");
        let failure = match tokio::time::timeout(seconds(check.timeout_seconds), output).await {
            Ok(Ok(output)) if output.code == 0 => return Ok(()),
            Ok(output) => output?.failure(),
            Err(_) => format!("no answer in {} s", check.timeout_seconds),
        };
        failures += u32::from(!is_starting);
        if failures >= check.retries.max(1) {
            return Err(SandboxError::Failed(format!("the case's health check failed: {failure}")));
        }
        let pause = if is_starting { check.start_interval_seconds } else { check.interval_seconds };
        tokio::time::sleep(seconds(pause)).await;
    }
}
