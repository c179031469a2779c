//! Where a project's packages are installed, and by which package manager.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::runner::paths::slashed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Manager {
    Npm,
    /// With no lockfile, which `npm ci` needs.
    NpmUnlocked,
    Pnpm,
    YarnClassic,
    Yarn,
    Bun,
}

/// The first that a folder has decides.
const LOCKFILES: [(&str, Manager); 6] = [
    ("pnpm-lock.yaml", Manager::Pnpm),
    ("yarn.lock", Manager::YarnClassic),
    ("bun.lock", Manager::Bun),
    ("bun.lockb", Manager::Bun),
    ("package-lock.json", Manager::Npm),
    ("npm-shrinkwrap.json", Manager::Npm),
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Installation {
    /// From the repository root.
    pub folder: String,
    pub manager: Manager,
}

impl Installation {
    /// The one that serves `folder`: at the nearest lockfile, else at the nearest package.json.
    pub fn serving(root: &Path, folder: &str) -> Self {
        let has = |above: &Path, name: &str| root.join(above).join(name).is_file();
        for above in Path::new(folder).ancestors() {
            if let Some((lockfile, manager)) = LOCKFILES.into_iter().find(|(lockfile, _)| has(above, lockfile)) {
                let is_modern_yarn = || {
                    let text = fs::read_to_string(root.join(above).join(lockfile)).unwrap_or_default();
                    has(above, ".yarnrc.yml") || text.contains("__metadata:")
                };
                let manager = if manager == Manager::YarnClassic && is_modern_yarn() { Manager::Yarn } else { manager };
                return Self { folder: slashed(above), manager };
            }
        }
        let package = Path::new(folder).ancestors().find(|above| has(above, "package.json"));
        Self { folder: package.map(slashed).unwrap_or_default(), manager: Manager::NpmUnlocked }
    }

    pub fn depends_on(&self, root: &Path, package: &str) -> bool {
        let bytes = fs::read(root.join(&self.folder).join("package.json")).unwrap_or_default();
        let manifest: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).unwrap_or_default();
        ["dependencies", "devDependencies"].iter().any(|key| manifest[key].get(package).is_some())
    }
}

impl Manager {
    pub fn install(self) -> &'static str {
        match self {
            Self::Npm => "npm ci",
            Self::NpmUnlocked => "npm install --no-package-lock",
            Self::Pnpm => "corepack enable && pnpm install --frozen-lockfile",
            Self::YarnClassic => "corepack enable && yarn install --frozen-lockfile",
            Self::Yarn => "corepack enable && yarn install --immutable",
            Self::Bun => "npm install --global bun && bun install --frozen-lockfile",
        }
    }

    /// What starts an installed package's program. Yarn may keep no `node_modules`.
    pub fn exec(self) -> &'static str {
        if self == Self::Yarn { "yarn" } else { "npx --no --" }
    }
}
