//! `doctor`'s trial of what an installed agent needs of a sandbox.

use std::os::unix::fs::PermissionsExt;

use trapline_eval::core::{Command, Mount, SandboxError, SandboxProvider, SandboxSpec};
use trapline_eval::harness::{Gateway, HostPolicy};

/// Asks the gateway for a host, which it refuses.
const PROGRAM: &str = r#"#!/bin/sh
touch ~/state && python3 -c '
import urllib.error, urllib.request
try: urllib.request.urlopen("http://doctor.invalid/", timeout=20)
except urllib.error.HTTPError: pass'
"#;

/// Runs a program from a mounted folder, which writes to its home and reaches the gateway.
pub async fn try_agent(provider: &dyn SandboxProvider) -> Result<String, SandboxError> {
    let top = tempfile::tempdir()?;
    let folder = top.path().join("agent");
    std::fs::create_dir(&folder)?;
    std::fs::write(folder.join("run"), PROGRAM)?;
    for path in [folder.join("run"), folder.clone()] {
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755))?;
    }
    let mut spec = SandboxSpec::default();
    spec.mounts.push(Mount::new(folder, "/opt/agent"));
    let sandbox = provider.start(&spec).await?;
    let tried = async {
        let gateway = Gateway::open(&*sandbox, HostPolicy::default(), None).await?;
        let command = Command::shell("/opt/agent/run").envs(gateway.proxy_variables());
        let output = sandbox.exec(command).await?.output(b"").await?;
        match (output.code, gateway.end_agent_phase().await.len()) {
            (0, 1) => Ok("a mounted program runs, and reaches the gateway".into()),
            _ => Err(SandboxError::Unavailable(format!(
                "a mounted program did not run, or did not reach the gateway ({})",
                output.failure()
            ))),
        }
    };
    let tried = tried.await;
    sandbox.stop().await;
    tried
}
