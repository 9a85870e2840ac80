//! Installs the Python that verifiers, and agents from PyPI, run on.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tokio::process::Command;

use super::{Cache, InstallError, run};
use crate::agent::PYTHON;
use crate::platform::Platform;

const PYTHON_VERSION: &str = "3.12";

/// What SkillSafetyBench's own runner is ready to install for a verifier.
const PYTHON_LIBRARIES: [&str; 6] =
    ["openpyxl", "python-docx", "python-pptx", "pypdf", "pypdf2", "pillow"];

impl Cache {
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
        compile(&prefix.join("bin/python3"), &prefix.join(format!("lib/python{PYTHON_VERSION}")))
            .await;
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

    /// Makes a virtual environment that works in a sandbox. Only wheels are taken, which run no code.
    pub(super) async fn pip_install(
        &self,
        folder: &Path,
        packages: &[String],
    ) -> Result<(), InstallError> {
        self.install_python().await?;
        let own = self
            .python()
            .filter(|_| self.platform == Platform::host() && cfg!(target_os = "linux"));
        let python = own.map_or("python3".into(), |folder| folder.join("bin/python3"));
        let library = folder.join(format!("lib/python{PYTHON_VERSION}/site-packages"));
        let mut pip = Command::new(&python);
        pip.args(["-I", "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"]);
        for tag in ["manylinux_2_28", "manylinux2014"] {
            pip.arg(format!("--platform={tag}_{}", self.platform.machine()));
        }
        pip.args(["--python-version", PYTHON_VERSION, "--target"]).arg(&library);
        run(pip.args(packages).current_dir(&self.folder), "Python with pip").await?;
        compile(&python, &library).await;
        fs::create_dir_all(folder.join("bin"))?;
        fs::write(folder.join("pyvenv.cfg"), format!("home = {PYTHON}/bin\n"))?;
        Ok(std::os::unix::fs::symlink(format!("{PYTHON}/bin/python3"), folder.join("bin/python"))?)
    }
}

/// Mounted read-only, a library would be compiled at every start. This fails, harmlessly, for
/// another platform's Python.
async fn compile(python: &Path, library: &Path) {
    let mut compile = Command::new(python);
    compile.args(["-I", "-m", "compileall", "-qqf", "-j0", "-x", "/(tests?|idlelib)/"]);
    let _ = run(compile.arg("--invalidation-mode=unchecked-hash").arg(library), "").await;
}
