//! Names to commits. Refs are read afresh on every call.

use base::lock;
use e2e_impactd_proto::{Error, Result};

use super::{CommitId, Git, unreadable};

const USUAL_DEFAULT_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

/// A commit, with the name that it was found by.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Revision {
    pub name: String,
    pub commit: CommitId,
}

impl Git {
    /// None before the first commit.
    pub fn head(&self) -> Result<Option<CommitId>> {
        if self.opened.reftable {
            return self.resolve("HEAD");
        }
        self.with_repo(|repo| Ok(repo.head().map_err(|error| unreadable("HEAD", error))?.id().map(gix::Id::detach)))
    }

    /// The commit that a revision names, in git's own syntax.
    pub fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        if revision.is_empty() {
            return Ok(None);
        }
        let peeled = format!("{revision}^{{commit}}");
        if self.opened.reftable {
            return self.commit_printed_by(&["rev-parse", "--verify", "--quiet", "--end-of-options", &peeled]);
        }
        Ok(self.with_repo(|repo| repo.rev_parse_single(peeled.as_str()).ok().map(gix::Id::detach)))
    }

    /// Like [`Git::resolve`], but a branch that exists only on a remote is found there.
    pub fn find(&self, revision: &str) -> Result<Option<Revision>> {
        match self.resolve(revision)? {
            Some(commit) => Ok(Some(Revision { name: revision.to_owned(), commit })),
            None => self.on_a_remote(revision),
        }
    }

    /// A branch as a remote has it, or else the local one.
    pub fn find_branch(&self, branch: &str) -> Result<Option<Revision>> {
        match self.on_a_remote(branch)? {
            None => self.reference("refs/heads/", branch),
            found => Ok(found),
        }
    }

    /// `origin/HEAD`, or else the first of the usual names that exists.
    pub fn default_branch(&self) -> Result<Option<Revision>> {
        if let Some(target) = self.symbolic_target("refs/remotes/origin/HEAD")?
            && let Some(name) = target.strip_prefix("refs/remotes/")
            && let Some(found) = self.reference("refs/remotes/", name)?
        {
            return Ok(Some(found));
        }
        USUAL_DEFAULT_BRANCHES.iter().find_map(|branch| self.find_branch(branch).transpose()).transpose()
    }

    pub fn merge_base(&self, one: CommitId, other: CommitId) -> Result<Option<CommitId>> {
        if one == other {
            return Ok(Some(one));
        }
        if let Some((pair, base)) = *lock(&self.last_merge_base)
            && pair == [one, other]
        {
            return Ok(Some(base));
        }
        let found = match self.with_repo(|repo| repo.merge_base(one, other).map(|base| base.map(gix::Id::detach))) {
            Ok(found) => found,
            Err(_) => self.commit_printed_by(&["merge-base", &one.to_string(), &other.to_string()])?,
        };
        *lock(&self.last_merge_base) = found.map(|base| ([one, other], base));
        Ok(found)
    }

    pub fn is_shallow(&self) -> bool {
        self.with_repo(|repo| repo.is_shallow().unwrap_or(false))
    }

    /// The error for a revision that [`Git::find`] did not find.
    pub fn unknown_revision(&self, revision: &str) -> Error {
        if self.is_shallow() {
            return Error::input(
                format!("this shallow clone has no branch, tag or commit `{revision}`"),
                "fetch it, or clone with full history (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)",
            );
        }
        Error::input(
            format!("unknown ref `{revision}`: no branch, tag or commit has that name"),
            "check its spelling with `git branch --all`, or `git fetch` it",
        )
    }

    fn on_a_remote(&self, branch: &str) -> Result<Option<Revision>> {
        let mut remotes: Vec<String> =
            self.with_repo(|repo| repo.remote_names().iter().map(ToString::to_string).collect());
        remotes.retain(|remote| remote != "origin");
        remotes.insert(0, "origin".to_owned());
        remotes
            .iter()
            .find_map(|remote| self.reference("refs/remotes/", &format!("{remote}/{branch}")).transpose())
            .transpose()
    }

    fn reference(&self, namespace: &str, name: &str) -> Result<Option<Revision>> {
        let full = format!("{namespace}{name}");
        let commit = if self.opened.reftable {
            self.resolve(&full)?
        } else {
            self.with_repo(|repo| {
                let mut reference = repo.try_find_reference(full.as_str()).ok()??;
                reference.try_id().or_else(|| reference.peel_to_id().ok()).map(gix::Id::detach)
            })
        };
        Ok(commit.map(|commit| Revision { name: name.to_owned(), commit }))
    }

    fn symbolic_target(&self, name: &str) -> Result<Option<String>> {
        if self.opened.reftable {
            let printed = self.run(&["symbolic-ref", "--quiet", name])?;
            return Ok(printed.map(|bytes| String::from_utf8_lossy(bytes.trim_ascii()).into_owned()));
        }
        Ok(self.with_repo(|repo| Some(repo.try_find_reference(name).ok()??.target().try_name()?.as_bstr().to_string())))
    }

    fn commit_printed_by(&self, arguments: &[&str]) -> Result<Option<CommitId>> {
        Ok(self.run(arguments)?.and_then(|printed| CommitId::from_hex(printed.trim_ascii()).ok()))
    }
}
