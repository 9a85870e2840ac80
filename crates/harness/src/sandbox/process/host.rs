//! What the process sandbox takes from the host, and what to say when that is missing.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use trapline_core::SandboxError;

/// Where system packages put programs. The user's `PATH` plays no part.
const PROGRAM_FOLDERS: [&str; 3] = ["/usr/bin", "/usr/local/bin", "/bin"];

const SYSTEM_FOLDERS: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];

/// The little of `/etc` that programs need in order to start. The rest may hold host secrets.
const SYSTEM_SETTINGS: [&str; 4] =
    ["/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs", "/etc/pki/ca-trust"];

#[derive(Debug)]
pub struct Host {
    pub bubblewrap: PathBuf,
    pub python: String,
    /// Found when we are root, which must not be who the sandbox is on the host.
    pub setpriv: Option<PathBuf>,
    /// Whether bubblewrap has `--size`, which came with 0.7.
    pub limits_disk: bool,
    /// Paths to show read-only.
    pub folders: Vec<&'static str>,
    /// System folders that are links on this host, with their targets.
    pub links: BTreeMap<String, String>,
}

impl Host {
    pub async fn inspect() -> Result<Self, SandboxError> {
        let bubblewrap = program("bwrap", "bubblewrap")?;
        let help = tokio::process::Command::new(&bubblewrap).arg("--help").output().await?;
        let is_root = rustix::process::geteuid().is_root();
        let link =
            |path: &&str| Some((path.to_string(), fs::read_link(path).ok()?.to_str()?.into()));
        let links: BTreeMap<String, String> = SYSTEM_FOLDERS.iter().filter_map(link).collect();
        let folders = SYSTEM_FOLDERS.into_iter().chain(SYSTEM_SETTINGS);
        Ok(Self {
            bubblewrap,
            python: program("python3", "python3")?.to_string_lossy().into_owned(),
            setpriv: is_root.then(|| program("setpriv", "util-linux")).transpose()?,
            limits_disk: String::from_utf8_lossy(&help.stdout).contains("--size"),
            folders: folders.filter(|p| !links.contains_key(*p) && Path::new(p).exists()).collect(),
            links,
        })
    }
}

fn program(name: &str, package: &str) -> Result<PathBuf, SandboxError> {
    let mut paths = PROGRAM_FOLDERS.iter().map(|folder| Path::new(folder).join(name));
    paths.find(|path| path.is_file()).ok_or_else(|| {
        SandboxError::Unavailable(format!(
            "{name} is not in /usr/bin; install the system's {package} package \
             (`sudo apt-get install {package}` or `sudo dnf install {package}`)"
        ))
    })
}

/// Explains why bubblewrap did not start, from what it said and the kernel's settings.
pub fn diagnose(said: &str) -> SandboxError {
    let setting = |name: &str| fs::read_to_string(Path::new("/proc/sys").join(name)).ok();
    match remedy(said, &setting) {
        Some(remedy) => {
            SandboxError::Unavailable(format!("bubblewrap cannot start ({said}). {remedy}"))
        }
        None => SandboxError::Failed(format!("the sandbox did not start: {said}")),
    }
}

fn remedy(said: &str, setting: &dyn Fn(&str) -> Option<String>) -> Option<&'static str> {
    let is = |name, value| setting(name).is_some_and(|text| text.trim() == value);
    let refused = ["namespace", "not permitted", "uid map", "RTM_NEWADDR", "propagation"];
    if !refused.iter().any(|sign| said.contains(sign)) {
        None
    } else if is("kernel/apparmor_restrict_unprivileged_userns", "1") {
        Some(
            "Ubuntu's AppArmor limits user namespaces. Allow them for bubblewrap alone: \
             `echo 'profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | \
             sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`; or, \
             on a throwaway machine, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`",
        )
    } else if is("kernel/unprivileged_userns_clone", "0") {
        Some("User namespaces are off: `sudo sysctl kernel.unprivileged_userns_clone=1`")
    } else if is("user/max_user_namespaces", "0") {
        Some("User namespaces are off: `sudo sysctl user.max_user_namespaces=15000`")
    } else {
        Some(
            "This machine forbids namespaces, as a container does unless started with --privileged",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::remedy;

    #[test]
    fn ubuntus_limit_on_user_namespaces_gets_its_own_remedy() {
        let ubuntu = |name: &str| name.contains("apparmor_restrict").then(|| "1\n".to_owned());
        for said in [
            "bwrap: setting up uid map: Permission denied",
            "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted",
        ] {
            assert!(remedy(said, &ubuntu).unwrap().contains("apparmor_parser"));
            assert!(remedy(said, &|_| None).unwrap().contains("container"));
        }
        assert_eq!(remedy("bwrap: Can't find source path /x", &ubuntu), None);
    }
}
