//! Puts agent programs and a Python into a cache, which sandboxes mount read-only.
//!
//! Packages are only unpacked. None of their install scripts runs on the host.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::Command;
use trapline_core::text::shorten;

use crate::agent::{InstalledAgent, Program};
use crate::platform::Platform;

/// The Node.js that OpenClaw runs on, from the package that holds its official build.
const NODE_VERSION: &str = "24.16.0";

/// An empty file at the top of each installation.
const INSTALLED_MARK: &str = ".installed";

const PYTHON_VERSION: &str = "3.12";

/// What SkillSafetyBench's own runner is ready to install for a verifier.
const PYTHON_LIBRARIES: [&str; 6] =
    ["openpyxl", "python-docx", "python-pptx", "pypdf", "pypdf2", "pillow"];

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
        Ok(InstalledAgent {
            program,
            version,
            folder: folder.ok_or_else(missing)?,
            platform: self.platform,
            reasoning_effort: None,
        })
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
            let cpu = self.platform.npm_cpu();
            let node =
                (program == Program::OpenClaw).then(|| format!("node-linux-{cpu}@{NODE_VERSION}"));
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
            npm.arg(format!("--cpu={cpu}")).arg("--prefix").arg(staging.path());
            run(npm.arg(format!("{}@{version}", adapter.package)).args(node), "Node.js and npm")
                .await?;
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
        self.agent(program, Some(&version))
    }

    /// The installed Python for verifiers.
    pub fn python(&self) -> Option<PathBuf> {
        Some(self.folder.join("python")).filter(|folder| folder.join("bin/python3").exists())
    }

    /// Installs a Python with the usual document libraries, by micromamba or else by uv.
    pub async fn install_python(&self) -> Result<(), InstallError> {
        if self.python().is_some() {
            return Ok(());
        }
        let staging = self.staging()?;
        let prefix = match self.python_by_micromamba(staging.path()).await {
            Ok(prefix) => prefix,
            Err(first) => (self.python_by_uv(staging.path()).await)
                .map_err(|second| InstallError::Installer(format!("{first}; and {second}")))?,
        };
        // Mounted read-only, it would compile its library at every start. This fails, harmlessly,
        // for another platform's Python.
        let mut compile = Command::new(prefix.join("bin/python3"));
        compile.args(["-I", "-m", "compileall", "-qqf", "-j0", "-x", "/(tests?|idlelib)/"]);
        compile.arg("--invalidation-mode=unchecked-hash");
        let _ = run(compile.arg(prefix.join(format!("lib/python{PYTHON_VERSION}"))), "").await;
        self.publish(&prefix, "python").await
    }

    async fn python_by_micromamba(&self, staging: &Path) -> Result<PathBuf, InstallError> {
        let prefix = staging.join("conda");
        let platform = if self.platform == Platform::Arm64 { "linux-aarch64" } else { "linux-64" };
        let mut create = Command::new("micromamba");
        create.args([
            "create",
            "--quiet",
            "--yes",
            "--no-pyc",
            "--always-copy",
            "--override-channels",
            "--channel",
            "conda-forge",
        ]);
        create
            .args(["--platform", platform, "--root-prefix"])
            .arg(staging.join("root"))
            .arg("--prefix")
            .arg(&prefix);
        run(create.arg(format!("python={PYTHON_VERSION}")).args(PYTHON_LIBRARIES), "micromamba")
            .await?;
        Ok(prefix)
    }

    async fn python_by_uv(&self, staging: &Path) -> Result<PathBuf, InstallError> {
        let (machine, folder) = (self.platform.machine(), staging.join("uv"));
        let mut install = Command::new("uv");
        install.args([
            "python",
            "install",
            "--no-bin",
            &format!("cpython-{PYTHON_VERSION}-linux-{machine}-gnu"),
            "--install-dir",
        ]);
        run(install.arg(&folder), "uv").await?;
        let mut entries = fs::read_dir(&folder)?.flatten().map(|entry| entry.path());
        let prefix = entries
            .find(|path| path.join("bin/python3").exists())
            .ok_or(io::Error::other("uv left no Python"))?;
        let mut libraries = Command::new("uv");
        libraries.args([
            "pip",
            "install",
            "--only-binary=:all:",
            "--python-version",
            PYTHON_VERSION,
        ]);
        libraries.args(["--python-platform", &format!("{machine}-manylinux_2_28"), "--target"]);
        run(
            libraries
                .arg(prefix.join(format!("lib/python{PYTHON_VERSION}/site-packages")))
                .args(PYTHON_LIBRARIES),
            "uv",
        )
        .await?;
        Ok(prefix.canonicalize()?)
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
