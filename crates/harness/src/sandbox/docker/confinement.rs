//! The settings with which a container is created: its limits, network, volumes and variables.

use std::collections::HashMap;

use bollard::models::{
    ContainerCreateBody, EndpointSettings, HostConfig, HostConfigLogConfig, NetworkingConfig,
    ResourcesUlimits,
};
use rustix::process::{Resource, getrlimit};
use trapline_core::Service;

use super::engine::Engine;
use super::images::Image;
use super::launch::Launch;
use super::services::MAIN;
use crate::sandbox::HOSTNAME;
use crate::sandbox::limits::bytes;

impl Launch<'_> {
    pub(super) fn body(&self, name: &str, service: &Service, image: &Image) -> ContainerCreateBody {
        let (engine, allowances) = (self.engine, &self.provider.allowances);
        let [limits_memory, limits_cpu, limits_processes] = engine.limits;
        let memory = (bytes(self.bounds.memory_mb) as i64).min(engine.memory_bytes);
        let network = match self.owned.containers.first() {
            _ if self.has_network() => self.name.clone(),
            Some(first) => format!("container:{first}"),
            None => "none".into(),
        };
        let mut host_config = HostConfig {
            network_mode: Some(network.clone()),
            memory: limits_memory.then_some(memory),
            // With no network, the engine does not list the container's own name.
            extra_hosts: (network == "none").then(|| vec![format!("{HOSTNAME}:127.0.1.1")]),
            // The sum of memory and swap.
            memory_swap: limits_memory.then_some(memory),
            // Otherwise whatever is written to process 1's output would fill the engine's disk.
            log_config: Some(HostConfigLogConfig {
                typ: Some("json-file".into()),
                config: Some(HashMap::from([("max-size".into(), "1m".into())])),
            }),
            nano_cpus: self
                .build
                .cpus
                .filter(|_| limits_cpu)
                .map(|cpus| (cpus.min(engine.cpus) * 1e9) as i64),
            pids_limit: limits_processes.then_some(self.bounds.processes.into()),
            ulimits: Some(ulimits(engine)),
            security_opt: Some(vec!["no-new-privileges".into()]),
            cap_drop: Some(vec!["MKNOD".into(), "NET_RAW".into()]),
            binds: Some(
                service
                    .volumes
                    .iter()
                    .map(|(target, volume)| {
                        let mode =
                            if service.read_only_volumes.contains(target) { "ro" } else { "rw" };
                        format!("{}-{volume}:{target}:{mode}", self.name)
                    })
                    .collect(),
            ),
            ..Default::default()
        };
        allowances.apply(service, &mut host_config);
        let mut all = service.variables.clone();
        all.extend(allowances.values(&service.host_variables));
        if name == MAIN {
            all.extend(self.spec.environment.variables.clone());
            all.extend(allowances.values(&self.build.host_variables));
        }
        let aliases = Some(service.aliases.iter().cloned().chain([name.to_owned()]).collect());
        let endpoints = self.has_network().then(|| {
            HashMap::from([(network, EndpointSettings { aliases, ..Default::default() })])
        });
        ContainerCreateBody {
            image: Some(image.name.clone()),
            hostname: Some(HOSTNAME.into()),
            entrypoint: service.entrypoint.clone(),
            cmd: service.command.clone(),
            working_dir: service.workdir.clone(),
            user: service.user.clone(),
            env: Some(all.iter().map(|(name, value)| format!("{name}={value}")).collect()),
            host_config: Some(host_config),
            networking_config: Some(NetworkingConfig { endpoints_config: endpoints }),
            ..Default::default()
        }
    }
}

/// Podman would raise two limits to their maximum, which a machine that is itself confined forbids.
fn ulimits(engine: &Engine) -> Vec<ResourcesUlimits> {
    let own = |resource, most| getrlimit(resource).maximum.unwrap_or(most).min(most) as i64;
    let mut limits = vec![("core", 0)];
    if engine.is_podman {
        limits.extend([
            ("nofile", own(Resource::Nofile, 1 << 20)),
            ("nproc", own(Resource::Nproc, 1 << 15)),
        ]);
    }
    let limit = |(name, most): (&str, i64)| ResourcesUlimits {
        name: Some(name.into()),
        soft: Some(most),
        hard: Some(most),
    };
    limits.into_iter().map(limit).collect()
}
