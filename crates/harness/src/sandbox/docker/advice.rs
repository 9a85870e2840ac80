//! What to do about the faults that rootless engines have.

pub const DELEGATE: &str = "a rootless engine needs cgroup v2 with its controllers delegated: put \
    `[Service]` and `Delegate=cpu cpuset io memory pids` in \
    /etc/systemd/system/user@.service.d/delegate.conf, run `sudo systemctl daemon-reload`, and log in again";

/// How to get an engine, where none answers.
pub fn for_absence() -> String {
    let limit = std::fs::read_to_string("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
    absence(limit.is_ok_and(|value| value.trim() == "1"))
}

fn absence(limits_user_namespaces: bool) -> String {
    let start = "start one, or set DOCKER_HOST. A rootless one starts with `systemctl --user start \
        docker` or `systemctl --user start podman.socket`";
    let ubuntu = ". Ubuntu's AppArmor lets only programs with a profile make user namespaces, so \
        install it from a package, such as docker-ce-rootless-extras or podman";
    format!("{start}{}", if limits_user_namespaces { ubuntu } else { "" })
}

/// The remedy for an engine's error, if it is one of the machine's set-up.
pub fn for_failure(said: &str) -> Option<&'static str> {
    let says = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    if says(&["insufficient UIDs", "/etc/subuid", "subordinate ID"]) {
        Some(
            "A rootless engine needs more user ids: `sudo usermod --add-subuids 100000-165535 \
             --add-subgids 100000-165535 $USER`, and then restart it (`podman system migrate`)",
        )
    } else if says(&["cgroup"]) && says(&["ermission denied", "is not available"]) {
        Some(DELEGATE)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_of_a_rootless_engine_has_its_remedy() {
        let ids = "potentially insufficient UIDs or GIDs available in user namespace";
        assert!(for_failure(ids).unwrap().contains("--add-subuids"));
        let cgroup = "OCI runtime error: the requested cgroup controller `cpu` is not available";
        assert_eq!(for_failure(cgroup), Some(DELEGATE));
        assert_eq!(for_failure("No such container: a"), None);
        assert!(absence(true).contains("AppArmor") && !absence(false).contains("AppArmor"));
    }
}
