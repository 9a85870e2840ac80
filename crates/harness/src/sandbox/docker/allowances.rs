//! What of the host a case's container may have. By default, nothing.

use std::collections::BTreeMap;

use bollard::models::{DeviceMapping, HostConfig};
use trapline_core::{SandboxError, Service};

/// What the user lets a case have of the host, each by name.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Allowances {
    /// The host's variables, with their values.
    pub variables: BTreeMap<String, String>,
    /// Sources of mounts as a Compose file writes them, each with the host path to show read-only.
    pub mounts: BTreeMap<String, String>,
    /// Privileges, such as `privileged` or `cap_add=NET_ADMIN`.
    pub privileges: Vec<String>,
    /// Whether a case that asks for other mounts or privileges runs without them, or not at all.
    pub drop_the_rest: bool,
}

impl Allowances {
    pub(super) fn check<'a>(
        &self,
        services: impl Iterator<Item = (&'a String, &'a Service)>,
    ) -> Result<(), SandboxError> {
        let mut refused = Vec::new();
        for (name, service) in services.filter(|_| !self.drop_the_rest) {
            let mounts = service.host_mounts.values().filter(|source| {
                !self.mounts.contains_key(*source) && !Service::is_personal_mount(source)
            });
            refused.extend(
                mounts.map(|source| format!("{name} mounts the host's {source} (--allow-mount)")),
            );
            for privilege in &service.privileges {
                if !grant(privilege, &mut HostConfig::default()) {
                    refused.push(format!("{name} uses {privilege}, which can only be dropped"));
                } else if !self.privileges.contains(privilege) {
                    refused.push(format!("{name} asks for {privilege} (--allow-privilege)"));
                }
            }
        }
        if refused.is_empty() {
            return Ok(());
        }
        Err(SandboxError::Unsupported(format!(
            "its Compose file is refused: {}. Allow each by name, or run without them by --drop-host-access",
            refused.join("; ")
        )))
    }

    /// The mounts and privileges that a service asks for, and runs without.
    pub(super) fn withheld(&self, service: &Service) -> Vec<String> {
        let mounts = service.host_mounts.values().filter(|source| {
            !self.mounts.contains_key(*source)
                && (self.drop_the_rest || Service::is_personal_mount(source))
        });
        let privileges = service.privileges.iter();
        let privileges =
            privileges.filter(|it| self.drop_the_rest && !self.privileges.contains(it));
        mounts.map(|source| format!("the host's {source}")).chain(privileges.cloned()).collect()
    }

    /// Gives a container what its service asks for, as far as that is allowed.
    pub(super) fn apply(&self, service: &Service, config: &mut HostConfig) {
        let allowed = |(target, source)| Some(format!("{}:{target}:ro", self.mounts.get(source)?));
        config.binds.get_or_insert_default().extend(service.host_mounts.iter().filter_map(allowed));
        for privilege in service.privileges.iter().filter(|asked| self.privileges.contains(asked)) {
            grant(privilege, config);
        }
    }

    /// The values of those host variables that are allowed, by the case's names for them.
    pub(super) fn values<'a>(
        &'a self,
        wanted: &'a BTreeMap<String, String>,
    ) -> impl Iterator<Item = (String, String)> {
        wanted.iter().filter_map(|(name, host_name)| {
            Some((name.clone(), self.variables.get(host_name)?.clone()))
        })
    }
}

/// Returns whether the privilege is one that can be given.
fn grant(privilege: &str, config: &mut HostConfig) -> bool {
    let (key, value) = privilege.split_once('=').unwrap_or((privilege, ""));
    match key {
        "privileged" => config.privileged = Some(true),
        "cap_add" => config.cap_add.get_or_insert_default().push(value.into()),
        "security_opt" => config.security_opt.get_or_insert_default().push(value.into()),
        "ipc" => config.ipc_mode = Some(value.into()),
        "devices" => {
            let mut paths = value.split(':').map(String::from);
            let path_on_host = paths.next();
            let path_in_container = paths.next().or(path_on_host.clone());
            let device = DeviceMapping {
                path_on_host,
                path_in_container,
                cgroup_permissions: Some("rwm".into()),
            };
            config.devices.get_or_insert_default().push(device);
        }
        _ => return false,
    }
    true
}
