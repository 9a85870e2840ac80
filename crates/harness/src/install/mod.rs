//! Puts agent programs and a Python into a cache, which sandboxes mount read-only.
//!
//! Packages are only unpacked. None of their install scripts runs on the host.

mod compile_cache;
mod python;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::Command;
use trapline_core::digest;
use trapline_core::text::shorten;

use crate::agent::{AgentFile, FileAgent, InstalledAgent, Program};
use crate::platform::Platform;

/// The Node.js that agents run on, from the package that holds its official build.
const NODE_VERSION: &str = "24.16.0";

/// An empty file at the top of each installation.
const INSTALLED_MARK: &str = ".installed";

/// Why something could not be installed or found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstallError {
    /// The version cannot be one.
    #[error("`{0}` is no version; write one such as 1.2.3, or latest")]
    BadVersion(String),
    /// It has not been installed.
    #[error("{0} is not installed; run `trapline install {0}`")]
    NotInstalled(String),
    /// The installer is missing, or it failed.
    #[error("{0}")]
    Installer(String),
    /// The cache cannot be written.
    #[error("cannot write the cache: {0}")]
    Cache(#[from] io::Error),
}

/// The folder of installed programs, for one platform.
#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
    platform: Platform,
}

impl Cache {
    /// The part of the cache under `root` that is for `platform`.
    pub fn new(root: impl AsRef<Path>, platform: Platform) -> Self {
        let root = std::path::absolute(&root).unwrap_or_else(|_| root.as_ref().into());
        Self { folder: root.join(format!("linux-{}", platform.npm_cpu())), platform }
    }

    /// An installed agent: this version, or else the one that was installed last.
    pub fn agent(
        &self,
        program: Program,
        version: Option<&str>,
    ) -> Result<InstalledAgent, InstallError> {
        let name = program.name();
        let missing = || {
            InstallError::NotInstalled(
                version.map_or(name.into(), |version| format!("{name}@{version}")),
            )
        };
        let last = || fs::read_to_string(self.folder.join(format!("{name}.version"))).ok();
        let version =
            checked(&version.map(str::to_owned).or_else(last).ok_or_else(missing)?)?.to_owned();
        let folder =
            Some(self.folder.join(format!("{name}-{version}"))).filter(|folder| folder.is_dir());
        Ok(InstalledAgent::new(program, version, folder.ok_or_else(missing)?, self.platform))
    }

    /// Installs an agent with npm: this version, or else the one that trapline is tested with.
    pub async fn install_agent(
        &self,
        program: Program,
        version: Option<&str>,
    ) -> Result<InstalledAgent, InstallError> {
        let adapter = program.adapter();
        let mut version = checked(version.unwrap_or(adapter.version))?.to_owned();
        if self.agent(program, Some(&version)).is_err() {
            let staging = self.staging()?;
            let wanted = [format!("{}@{version}", adapter.package)];
            self.npm_install(staging.path(), &wanted, program == Program::OpenClaw).await?;
            let package = staging.path().join("node_modules").join(adapter.package);
            // OpenClaw's install script only tidies up after an upgrade, and then removes this.
            let _ = fs::remove_file(package.join(".openclaw-lifecycle-pending"));
            let manifest: serde_json::Value =
                serde_json::from_slice(&fs::read(package.join("package.json"))?)
                    .map_err(io::Error::from)?;
            version = checked(manifest["version"].as_str().unwrap_or_default())?.to_owned();
            self.publish(staging.path(), &format!("{}-{version}", adapter.name)).await?;
        }
        fs::write(self.folder.join(format!("{}.version", adapter.name)), &version)?;
        let agent = self.agent(program, Some(&version))?;
        if program == Program::OpenClaw
            && agent.compile_cache.is_none()
            && self.platform == Platform::host()
        {
            // Without the cache it only starts more slowly.
            let built = self.build_compile_cache(agent).await;
            _ = built.inspect_err(|error| tracing::debug!(%error, "no compile cache"));
        }
        self.agent(program, Some(&version))
    }

    /// The agent of a file: in this version, or else in the file's own. `named` is what the user calls it.
    pub fn file_agent(
        &self,
        file: &AgentFile,
        version: Option<&str>,
        named: &str,
    ) -> Result<FileAgent, InstallError> {
        let (file, folder) = self.pinned(file, version)?;
        let python = self.python().filter(|_| !file.install.pip.is_empty());
        let installation = folder.map(|name| self.folder.join(name));
        if installation.as_ref().is_some_and(|folder| !folder.is_dir())
            || (python.is_none() && !file.install.pip.is_empty())
        {
            return Err(InstallError::NotInstalled(named.into()));
        }
        Ok(FileAgent::new(file, installation, python, self.platform))
    }

    /// Installs the packages that an agent's file names.
    pub async fn install_file_agent(
        &self,
        file: &AgentFile,
        version: Option<&str>,
    ) -> Result<FileAgent, InstallError> {
        let (pinned, name) = self.pinned(file, version)?;
        if let Some(name) = name.filter(|_| self.file_agent(file, version, "").is_err()) {
            let (staging, install) = (self.staging()?, &pinned.install);
            if !install.npm.is_empty() || install.node {
                self.npm_install(staging.path(), &install.npm, install.node).await?;
            }
            if !install.pip.is_empty() {
                self.pip_install(&staging.path().join("python"), &install.pip).await?;
            }
            self.publish(staging.path(), &name).await?;
        }
        self.file_agent(file, version, file.name())
    }

    /// The file with its version and processor filled in, and the name of its packages' folder.
    fn pinned(
        &self,
        file: &AgentFile,
        version: Option<&str>,
    ) -> Result<(AgentFile, Option<String>), InstallError> {
        let mut file = file.clone();
        file.version = version.map(String::from).or(file.version);
        let version = file.version.as_deref().map(checked).transpose()?.unwrap_or_default();
        let install = &mut file.install;
        for package in install.npm.iter_mut().chain(&mut install.pip) {
            if package.contains("{version}")
                && !version.starts_with(|first: char| first.is_ascii_digit())
            {
                return Err(InstallError::Installer(format!(
                    "results must name the version of {}; write its number",
                    file.name
                )));
            }
            *package =
                package.replace("{version}", version).replace("{cpu}", self.platform.npm_cpu());
        }
        let packages = format!("{:?} {} {:?}", install.npm, install.node, install.pip);
        let has_packages = install.node || install.npm.len() + install.pip.len() > 0;
        let name =
            has_packages.then(|| format!("{}-{}", file.name, &digest(packages.as_bytes())[..12]));
        Ok((file, name))
    }

    async fn npm_install(
        &self,
        folder: &Path,
        packages: &[String],
        with_node: bool,
    ) -> Result<(), InstallError> {
        let cpu = self.platform.npm_cpu();
        let mut npm = Command::new("npm");
        npm.args([
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--force",
            "--os=linux",
            "--libc=glibc",
        ]);
        npm.arg(format!("--cpu={cpu}"))
            .arg("--prefix")
            .arg(folder)
            .args(packages)
            .current_dir(folder);
        run(
            npm.args(with_node.then(|| format!("node-linux-{cpu}@{NODE_VERSION}"))),
            "Node.js and npm",
        )
        .await
    }

    fn staging(&self) -> io::Result<tempfile::TempDir> {
        fs::create_dir_all(&self.folder)?;
        tempfile::TempDir::with_prefix_in(".installing-", &self.folder)
    }

    /// Moves a finished installation into place, so that a broken one is never found.
    async fn publish(&self, finished: &Path, name: &str) -> Result<(), InstallError> {
        fs::write(finished.join(INSTALLED_MARK), "")?;
        // A sandbox's user need not be the one who installed it.
        run(Command::new("chmod").args(["-R", "a+rX"]).arg(finished), "coreutils").await?;
        let target = self.folder.join(name);
        Ok(fs::rename(finished, &target)
            .or_else(|error| if target.is_dir() { Ok(()) } else { Err(error) })?)
    }
}

/// Whether the folder is, or is directly in, an installation of ours, which never changes.
#[cfg(feature = "docker")]
pub(crate) fn is_installation(folder: &Path) -> bool {
    folder.ancestors().take(2).any(|folder| folder.join(INSTALLED_MARK).exists())
}

fn checked(version: &str) -> Result<&str, InstallError> {
    let is_plain =
        version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte));
    let is_version = is_plain && version.starts_with(|first: char| first.is_ascii_alphanumeric());
    is_version.then_some(version).ok_or_else(|| InstallError::BadVersion(version.into()))
}

async fn run(command: &mut Command, what_to_install: &str) -> Result<(), InstallError> {
    let program = command.as_std().get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).kill_on_drop(true).output().await;
    let output = output.map_err(|error| {
        InstallError::Installer(format!(
            "cannot run {program} ({error}); install {what_to_install}"
        ))
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let said: Vec<_> = said.lines().filter(|line| !line.contains(" warn ")).collect();
    Err(InstallError::Installer(format!(
        "{program} failed: {}",
        shorten(said.join("\n").trim(), 600)
    )))
}
