//! Which code host a repository lives on.

use std::path::Path;

use crate::git::Git;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Provider {
    Github,
    Gitlab,
}

impl Provider {
    /// By the host of `origin` or another remote, and for a host of any other name by the CI files.
    pub fn detect(folder: &Path) -> Option<Self> {
        let remotes = Git { root: folder }.ask(&["remote", "-v"]).unwrap_or_default().to_lowercase();
        let mut remotes: Vec<(&str, &str)> = remotes.lines().filter_map(|line| line.split_once('\t')).collect();
        remotes.sort_by_key(|(name, _)| *name != "origin");
        let top = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(folder);
        let has = |name: &str| top.join(name).exists();
        if let Some(provider) = remotes.iter().find_map(|(_, address)| Self::of_address(address)) {
            Some(provider)
        } else if has(".gitlab-ci.yml") {
            Some(Self::Gitlab)
        } else {
            has(".github").then_some(Self::Github)
        }
    }

    fn of_address(address: &str) -> Option<Self> {
        let host = address.rsplit("://").next()?.split('/').next()?.rsplit('@').next()?.split(':').next()?;
        [("github", Self::Github), ("gitlab", Self::Gitlab)]
            .into_iter()
            .find_map(|(name, provider)| host.contains(name).then_some(provider))
    }
}
