//! A query made with no pause after a change equals a fresh process's, and sees what git sees.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::shop::{CHECKOUT_SPEC, PAY, SEARCH, SEARCH_SPEC, SMOKE_SPEC, changes};
use crate::support::{Repo, column, strings};

/// Runs each script under one daemon, and checks the answer after each: once with the watcher off, and once with it on.
fn check(steps: &[&str]) -> Repo {
    check_with_watcher("0", steps);
    check_with_watcher("1", steps)
}

fn check_with_watcher(switch: &str, steps: &[&str]) -> Repo {
    let repo = Repo::shop();
    let started = repo.run_with(&[("E2E_IMPACT_WATCH", switch)], &["daemon", "start", "--format", "json"]).json();
    repo.fresh_answer();
    for step in steps {
        println!("with E2E_IMPACT_WATCH={switch}, after: {step}");
        repo.shell(&step.replace("PAY", PAY).replace("SEARCH", SEARCH));
        repo.fresh_answer();
    }
    let status = repo.daemon();
    assert_eq!(status["pid"], started["pid"]);
    assert_eq!(status["watch_problem"].is_null(), switch == "1", "{status}");
    repo
}

#[test]
fn saves() {
    let repo = check(&[
        "sed s/primary/second/ PAY > PAY.tmp; mv PAY.tmp PAY",
        "git checkout -q PAY",
        "mv SEARCH ~/old; cp ~/old SEARCH; echo 'export const more = 1;' >> SEARCH",
        "cp ~/old SEARCH",
        "touch -r PAY ~/time; sed s/primary/warning/ PAY > ~/new; cat ~/new > PAY; touch -r ~/time PAY",
    ]);
    repo.assert_selects_checkout();
}

#[test]
fn a_bare_list_follows_a_branch_into_the_shell_and_out_again() {
    let repo = Repo::shop();
    let layout = "src/app/layout.tsx";
    repo.write(layout, "import { Pay } from '@/Pay';\nexport default function Layout() { return <Pay />; }");
    repo.commit("Pay anywhere");
    let list = |expected: &[&str]| {
        let listed = repo.run(&["query", "--base", "HEAD", "--format", "paths"]).stdout;
        assert_eq!(Vec::from_iter(listed.lines()), expected);
    };
    repo.restyle(PAY);
    list(&[CHECKOUT_SPEC, SEARCH_SPEC, SMOKE_SPEC]);
    repo.write("e2e/tea.spec.ts", repo.read(SMOKE_SPEC));
    list(&[CHECKOUT_SPEC, SEARCH_SPEC, SMOKE_SPEC, "e2e/tea.spec.ts"]);
    repo.restyle(SEARCH);
    list(&[CHECKOUT_SPEC, SEARCH_SPEC, SMOKE_SPEC, "e2e/tea.spec.ts"]);
    assert_eq!(repo.json(&["query", "--base", "HEAD"]), repo.json(&["query", "--base", "HEAD", "--no-daemon"]));
    repo.git(&["checkout", "-q", PAY]);
    list(&[SEARCH_SPEC, SMOKE_SPEC, "e2e/tea.spec.ts"]);
}

#[test]
fn new_moved_and_deleted_folders() {
    check(&[
        "mkdir -p src/app/a/b/c; echo 'export default () => <p />;' > src/app/a/b/c/page.tsx",
        "mv src/app/a src/app/z",
        "echo 'export const late = 1;' > src/app/z/b/c/late.ts",
        "mv src/components ~/away",
        "mv ~/away src/components",
        "sed -i s/primary/warning/ PAY",
        "mv src/app/search src/app/swap; mv src/app/checkout src/app/search; mv src/app/swap src/app/checkout",
        "echo 'export const extra = 1;' >> src/app/search/page.tsx",
        "rm -r src/app/z; mkdir -p src/app/z/b",
        "echo 'export const again = 1;' > src/app/z/b/again.ts",
        "rm -r src/app/z; echo text > src/app/z",
        "rm src/app/z; ln -s search src/app/z",
        "mv SEARCH src/components/search.tsx",
    ]);
}

#[test]
fn ignore_rules() {
    check(&[
        "mkdir -p dist/deep scratch; echo 1 > dist/deep/out.js; echo 1 > scratch/a.ts; echo 1 > src/b.log",
        "echo scratch/ >> .gitignore",
        "sed -i /dist/d .gitignore",
        "echo 2 > dist/deep/more.js",
        "echo '*.log' > src/.gitignore",
        "echo '!b.log' >> src/.gitignore",
        "echo dist >> .git/info/exclude",
        "git add -f dist/deep/out.js",
        "git commit -qm Built; echo 3 >> dist/deep/out.js",
        "git rm -qf --cached dist/deep/out.js",
        "echo 1 > notes.txt; mkdir -p ~/.config/git; echo notes.txt > ~/.config/git/ignore",
        "touch ~/ignores; git config core.excludesFile ~/ignores",
    ]);
}

#[test]
fn history() {
    check(&[
        "sed -i s/primary/warning/ PAY; git commit -qam Pay",
        "git checkout -q main -- PAY; sed -i s/primary/warning/ SEARCH; git commit -qam Search --amend",
        "sed -i s/primary/warning/ PAY; echo 1 > new.ts; git stash -qu",
        "git stash pop -q",
        "git reset -q --hard main",
        "git reset -q --hard ORIG_HEAD",
        "git checkout -q main; echo 'export const x = 1;' >> PAY; git commit -qam Ahead",
        "git checkout -q work",
        "git rebase -q main",
        "git gc -q --prune=now",
        "git branch -f main work",
        "git checkout -q --detach main~1",
    ]);
}

#[test]
fn a_base_whose_files_and_folders_change_places() {
    let step = |script: &str| format!("{script}; git add -A; git commit -qm Step; git branch -f main");
    let steps = [
        "mkdir -p a/b; echo 1 > a/b/c; echo 2 > a.txt; echo 3 > a/d",
        "rm -r a/b; echo 1 > a/b; chmod +x a/d",
        "rm a/b; mkdir a/b; echo 4 > a/b/e",
        "rm -r a",
    ];
    check(&steps.map(step).each_ref().map(String::as_str));
}

#[test]
fn modes() {
    let repo = check(&[
        "chmod +x PAY",
        "chmod -x PAY",
        "chmod +x PAY; git config core.fileMode false",
        "git update-index --chmod=+x SEARCH",
        "git reset -q; git config core.fileMode true",
    ]);
    repo.assert_selects_checkout();
    assert!(changes(&repo.json(&["query", "--staged"])).is_empty());
    repo.git(&["add", "-A"]);
    assert_eq!(changes(&repo.json(&["query", "--staged"])), [format!("modified {PAY}")]);
    repo.commit("Executable");
    repo.assert_selects_checkout();
}

#[test]
fn retargeted_links() {
    let repo = check(&[
        "ln -s Search.tsx src/components/Link.tsx; ln -s search src/app/find; git add -A; git commit -qm Links",
        "git branch -f main; ln -sfn checkout src/app/find",
        "ln -sfn search src/app/find; rm src/components/Link.tsx; printf Search.tsx > src/components/Link.tsx",
        "git checkout -q .; echo notes.txt > ~/rules; ln -s ~/rules src/.gitignore; echo 1 > src/notes.txt",
        "rm src/.gitignore src/notes.txt",
    ]);
    repo.shell("$E2E daemon stop; mv .git ~/one; cp -a ~/one ~/two; ln -s ~/one .git");
    repo.restyle(PAY);
    repo.assert_selects_checkout();
    repo.shell("ln -sfn ~/two .git; git commit -qam Pay; git branch -f main");
    assert!(changes(&repo.fresh_answer()).is_empty());
}

#[test]
fn a_replaced_root_or_parent_folder() {
    let repo = Repo::shop();
    repo.shell("git worktree add -q ~/trees/linked -b linked");
    let changed =
        |script: &str| changes(&repo.shell(&format!("{script}; cd ~/trees/linked; $E2E query --format json")).json());
    assert!(changed("true").is_empty());
    for (folder, expected) in [("trees", 1), ("trees/linked", 2)] {
        let replace = format!("cd; mv {folder} old{expected}; cp -a old{expected} {folder}");
        assert_eq!(changed(&format!("{replace}; echo 1 > trees/linked/src/new{expected}.ts")).len(), expected);
    }
    repo.shell("cd ~/trees/linked; $E2E daemon stop");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8() {
    let repo = check(&[]);
    let changed = |script: &str| {
        repo.shell(script);
        let answer = repo.json(&["query"]);
        assert_eq!(answer, repo.json(&["query", "--no-daemon"]));
        changes(&answer)
    };
    let added = changed("mkdir $'d\\xff'; echo 1 > $'d\\xff/caf\\xe8.css'; echo 2 > $'d\\xff/caf\\xe9.css'");
    assert_eq!(added.len(), 2);
    assert_eq!(changed("git add -A"), added);
    assert!(changed("git commit -qm Latin; git branch -f main").is_empty());
    assert_eq!(changed("echo 3 > $'d\\xff/caf\\xe8.css'"), ["modified d\u{fffd}FF/caf\u{fffd}E8.css"]);
}

#[test]
fn an_attributes_file_that_git_ignores() {
    for folder in [".", "src"] {
        let repo = check(&["echo .gitattributes >> .git/info/exclude; sed -i 's/$/\\r/' PAY; sleep 0.1"]);
        repo.write(&format!("{folder}/.gitattributes"), "* text=auto");
        assert!(changes(&repo.fresh_answer()).is_empty());
        repo.shell(&format!("rm {folder}/.gitattributes"));
        assert_eq!(changes(&repo.fresh_answer()), [format!("modified {PAY}")]);
    }
}

#[test]
fn the_index_is_no_change_in_a_folder_that_holds_other_files() {
    let repo = Repo::shop();
    repo.shell("mkdir .cache; echo Caches > .cache/README.md; git add -A; git commit -qm Cache; git branch -f main");
    for daemon in ["0", "0", "1", "1"] {
        let variables = [("E2E_IMPACT_CACHE_DIR", "src/../.cache"), ("E2E_IMPACT_DAEMON", daemon)];
        assert!(changes(&repo.run_with(&variables, &["query", "--format", "json"]).json()).is_empty());
        assert!(repo.root.join(".cache/index.redb").exists());
    }
}

#[test]
fn a_shared_repository_stays_open_to_its_group() {
    for start in ["daemon start", "--no-daemon query"] {
        let repo = Repo::shop();
        repo.shell(&format!("git init -q --shared=group; rm -rf .git/e2e-impactd; umask 077; $E2E {start}"));
        let group = |path: &str| fs::metadata(repo.root.join(path)).unwrap().permissions().mode() & 0o070;
        assert_eq!([group(".git/e2e-impactd"), group(".git/e2e-impactd/index.redb")], [0o070, 0o060]);
    }
}

#[test]
fn a_fetch_moves_the_base() {
    let origin = Repo::shop();
    origin.restyle(PAY);
    origin.commit("Pay");
    origin.git(&["checkout", "-q", "main"]);
    let clone = origin.cloned(&["--branch", "work"]);
    clone.assert_selects_checkout();
    origin.git(&["merge", "-q", "work"]);
    clone.git(&["fetch", "-q"]);
    assert!(changes(&clone.fresh_answer()).is_empty());
}

#[test]
fn an_alias_and_a_test_folder() {
    let repo = check(&[
        "mkdir src/next; cp PAY SEARCH src/next; cp -r e2e checks; git add -A; git commit -qm Next; git branch -f main",
        "sed -i s,src/components,src/next, tsconfig.json; git commit -qam Alias; git branch -f main",
    ]);
    repo.restyle("src/next/Search.tsx");
    assert_eq!(strings(&repo.fresh_answer()["run"]), [SEARCH_SPEC, SMOKE_SPEC]);
    assert_eq!(column(&repo.json(&["specs"])["specs"], "path")[0], CHECKOUT_SPEC);
    repo.edit("playwright.config.ts", "e2e", "checks");
    assert_eq!(strings(&repo.fresh_answer()["run"])[0], "checks/checkout.spec.ts");
}

#[test]
fn a_configuration_that_git_ignores() {
    let repo = check(&["echo e2e-impact.toml >> .git/info/exclude; sed -i s/primary/warning/ PAY"]);
    repo.write("e2e-impact.toml", "global = ['src/components/**']");
    assert_eq!(repo.fresh_answer()["run_all"], true);
}

fn watches(repo: &Repo) -> usize {
    let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", repo.daemon()["pid"])).unwrap();
    let details = descriptors.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    details.map(|text| text.matches("inotify wd:").count()).sum::<usize>()
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_folders_get_no_watches() {
    let repo = check(&[]);
    let before = watches(&repo);
    repo.shell("mkdir -p {node_modules,dist}/package{1..20}/lib src/one-more");
    repo.fresh_answer();
    assert_eq!(watches(&repo), before + 1);
}

/// More than one batch of them, some deleted and some still alive elsewhere.
#[cfg(target_os = "linux")]
#[test]
fn folders_that_are_gone_lose_their_watches() {
    let repo = check(&[]);
    let before = watches(&repo);
    repo.shell("mkdir -p out/{deleted,moved}/{1..200}");
    repo.fresh_answer();
    assert_eq!(watches(&repo), before + 403);
    repo.shell("mv out/moved ~; rm -r out");
    repo.fresh_answer();
    assert_eq!(watches(&repo), before);
}

#[cfg(target_os = "linux")]
#[test]
fn more_events_than_the_kernel_can_queue() {
    let repo = check(&[]);
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let pid = repo.signal_daemon(libc::SIGSTOP);
    for number in 0..queue / 2 {
        fs::write(repo.root.join(format!("noise{}", number % 2)), "x").unwrap();
    }
    repo.restyle(PAY);
    repo.shell(&format!("rm noise*; mkdir src/unheard; kill -CONT {pid}"));
    repo.assert_selects_checkout();
    repo.write("src/unheard/new.ts", "export const heard = true;");
    assert!(changes(&repo.fresh_answer()).contains(&"added src/unheard/new.ts".to_owned()));
}

/// A user namespace has a limit of its own, so the machine's is left alone.
#[cfg(target_os = "linux")]
#[test]
fn the_watch_limit_falls_back_to_sweeping() {
    let repo = Repo::shop();
    if repo.command("unshare").args(["-c", "--keep-caps", "true"]).status().is_ok_and(|status| !status.success()) {
        return eprintln!("skipped: this machine allows no user namespaces");
    }
    repo.shell("unshare -c --keep-caps sh -ec 'echo 3 > /proc/sys/user/max_inotify_watches; $E2E daemon start'");
    assert!(repo.daemon()["watch_problem"].as_str().unwrap().contains("max_user_watches"));
    repo.restyle(PAY);
    repo.assert_selects_checkout();
    assert_eq!(column(&repo.json(&["doctor"])["problems"], "kind"), ["watcher"]);
}

#[test]
fn writes_that_race_with_queries_leave_nothing_stale() {
    let repo = check(&[]);
    let churn = format!(
        "for n in $(seq 60); do
           mkdir -p src/new$n/deep; echo 1 > src/new$n/deep/a.ts; rm -rf src/moved; mv src/new$n src/moved
           sed -i s/primary/warning/ {SEARCH}; git checkout -q {SEARCH}
         done; rm -r src/moved"
    );
    repo.restyle(PAY);
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| repo.shell(&churn));
        while !writer.is_finished() {
            assert!(strings(&repo.json(&["query"])["run"]).contains(&CHECKOUT_SPEC));
        }
    });
    repo.assert_selects_checkout();
    repo.fresh_answer();
    assert!(repo.daemon()["watch_problem"].is_null());
}

#[test]
fn random_edits() {
    const STEPS: [&str; 18] = [
        "sed -i 's/className=\"[a-z0-9]*\"/className=\"c$N\"/' PAY",
        "sed -i 's/className=\"[a-z0-9]*\"/className=\"c$N\"/' SEARCH",
        "sed -i 's/testid=\"[a-z0-9-]*\"/testid=\"id$A\"/' PAY",
        "echo \"import './d$A/f$B';\" >> SEARCH",
        "mkdir -p src/components/d$A; echo 'console.log($N);' > src/components/d$A/f$B.ts",
        "mv src/components/d$A src/components/d$B",
        "rm -r src/components/d$A",
        "mkdir -p src/app/p$A; cp src/app/search/page.tsx src/app/p$A",
        "mv src/app/p$A src/app/p$B",
        "sed \"s,/search,/p$A,\" e2e/search.spec.ts > e2e/s$B.spec.ts",
        "rm e2e/s$A.spec.ts",
        "echo d$A/ > src/.gitignore",
        "git add -A",
        "git add -A; git commit -qm $N",
        "git branch -f main",
        "git stash -qu",
        "git stash pop -q || git reset -q --hard",
        "git reset -q --hard main",
    ];
    for seed in 0..2 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut step = || {
            let step = random.choice(STEPS).unwrap().replace("$N", &random.u16(..).to_string());
            // A step whose files are not there at that point simply fails.
            format!(
                "({}) || true",
                step.replace("$A", &random.u8(..3).to_string()).replace("$B", &random.u8(..3).to_string())
            )
        };
        let bursts: Vec<_> = (0..25).map(|_| [step(), step(), step()].join("\n")).collect();
        check(&bursts.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn a_bare_list_is_everything_only_while_some_file_still_runs_everything() {
    let repo = Repo::shop();
    let listed = || repo.run(&["query", "--format", "paths"]).stdout.lines().count();
    repo.edit("src/app/layout.tsx", "main>", "section>");
    assert_eq!(listed(), 3);
    repo.restyle(PAY);
    assert_eq!(listed(), 3);
    assert_eq!(repo.fresh_answer()["impacted"][0]["spec"], "e2e/checkout.spec.ts");
    repo.git(&["checkout", "src/app/layout.tsx"]);
    assert_eq!(listed(), 2);
}
