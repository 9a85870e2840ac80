//! Runs a command in a container, with its streams apart.

use std::time::Duration;

use bollard::Docker;
use bollard::container::LogOutput;
use bollard::exec::StartExecResults;
use bollard::models::ExecConfig;
use futures_util::{FutureExt, StreamExt};
use tokio::io::AsyncWriteExt;
use trapline_core::{Process, SandboxError};

use super::failed;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Runner {
    pub api: Docker,
    pub container: String,
}

impl Runner {
    /// An empty `user` is the container's own.
    pub async fn start(
        &self,
        argv: Vec<String>,
        user: &str,
        folder: Option<String>,
        variables: Vec<String>,
    ) -> Result<Process, SandboxError> {
        let config = ExecConfig {
            attach_stdin: Some(true),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            cmd: Some(argv),
            env: Some(variables),
            user: Some(user.into()),
            working_dir: folder,
            ..Default::default()
        };
        let (api, id) = (
            self.api.clone(),
            self.api.create_exec(&self.container, config).await.map_err(failed)?.id,
        );
        let StartExecResults::Attached { mut output, input } =
            api.start_exec(&id, None).await.map_err(failed)?
        else {
            return Err(SandboxError::Failed("Docker did not attach to the command".into()));
        };
        let [(stdout, mut to_stdout), (stderr, mut to_stderr)] =
            [(); 2].map(|()| tokio::io::duplex(BUFFER_BYTES));
        let exit = tokio::spawn(async move {
            while let Some(frame) = output.next().await {
                // If nobody reads any more, the output is still drained, so that the command can end.
                let _ = match frame.map_err(failed)? {
                    LogOutput::StdErr { message } => to_stderr.write_all(&message).await,
                    other => to_stdout.write_all(other.as_ref()).await,
                };
            }
            drop((to_stdout, to_stderr));
            loop {
                let state = api.inspect_exec(&id).await.map_err(failed)?;
                match state.exit_code.filter(|_| state.running != Some(true)) {
                    Some(code) => return Ok(code as i32),
                    None => tokio::time::sleep(Duration::from_millis(5)).await,
                }
            }
        });
        let exit = exit
            .map(|joined| joined.unwrap_or_else(|error| Err(std::io::Error::from(error).into())));
        Ok(Process::new(input, Box::pin(stdout), Box::pin(stderr), exit.boxed()))
    }

    /// Starts a script of our own, as root, and with none of the image's `PATH`.
    pub async fn start_script(
        &self,
        script: &str,
        arguments: &[&str],
    ) -> Result<Process, SandboxError> {
        self.start_script_as("0", script, arguments).await
    }

    pub async fn start_script_as(
        &self,
        user: &str,
        script: &str,
        arguments: &[&str],
    ) -> Result<Process, SandboxError> {
        let argv = ["/bin/sh", "-c", script, "sh"]
            .iter()
            .chain(arguments)
            .map(|word| word.to_string())
            .collect();
        self.start(
            argv,
            user,
            Some("/".into()),
            vec!["PATH=/usr/bin:/bin".into(), "LD_PRELOAD=".into()],
        )
        .await
    }
}
