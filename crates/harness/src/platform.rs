//! Processor architectures, and what each installer calls them.

/// The processor of the Linux machine on which sandboxes run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// x86-64.
    X64,
    /// 64-bit Arm.
    Arm64,
}

impl Platform {
    /// This machine's.
    pub fn host() -> Self {
        Self::named(std::env::consts::ARCH)
    }

    pub(crate) fn named(architecture: &str) -> Self {
        if matches!(architecture, "aarch64" | "arm64") { Self::Arm64 } else { Self::X64 }
    }

    pub(crate) fn npm_cpu(self) -> &'static str {
        if self == Self::Arm64 { "arm64" } else { "x64" }
    }

    pub(crate) fn machine(self) -> &'static str {
        if self == Self::Arm64 { "aarch64" } else { "x86_64" }
    }
}
