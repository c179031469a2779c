//! Real Playwright, Chromium and the other Node tools inside a throwaway repository.

use std::fs;
use std::net::TcpListener;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::json;

use super::{Outcome, Repo};

pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// What a fixture starts from. Its own files of the same names replace these.
const PLAYWRIGHT_PROJECT: &str = r#"
//- .gitignore
node_modules
test-results/
//- package.json
{ "private": true, "type": "module", "devDependencies": { "@playwright/test": "*" } }
//- playwright.config.ts
export default { testDir: 'e2e', workers: 1, use: { launchOptions: $LAUNCH } };
"#;

impl Repo {
    /// A repository in which Playwright runs. In the fixture, `$LAUNCH` stands for the `launchOptions` that start
    /// the Chromium on `PATH`, and `$PORT` for a free port.
    pub fn with_playwright(fixture: &str) -> Self {
        let fixture = format!("{PLAYWRIGHT_PROJECT}{fixture}");
        let repo = Self::new(&fixture.replace("$LAUNCH", &launch_options()).replace("$PORT", &free_port()));
        repo.install_node_modules();
        repo
    }

    /// The example app of the docs, committed on `main` and ready to run.
    pub fn example() -> Self {
        let example = Path::new(CHECKOUT).join("docs/example");
        let mut files =
            ["package.json", "tsconfig.json", "index.html", "playwright.config.ts"].map(PathBuf::from).to_vec();
        files.extend(["src", "e2e"].into_iter().flat_map(|folder| files_below(&example, Path::new(folder))));
        let fixture: String = files
            .iter()
            .map(|file| format!("//- {}\n{}", file.display(), fs::read_to_string(example.join(file)).unwrap()))
            .collect();
        Self::with_playwright(
            &fixture.replace("{ executablePath: process.env.CHROMIUM_PATH }", "$LAUNCH").replace("5173", "$PORT"),
        )
    }

    /// Links each package on its own, so that what tools cache in `node_modules` stays in this repository.
    pub fn install_node_modules(&self) {
        let installed = Path::new(CHECKOUT).join("tests/node_modules");
        let packages = fs::read_dir(installed).expect("the npm packages are missing: tests/run.sh installs them");
        let folder = self.root.join("node_modules");
        fs::create_dir_all(&folder).unwrap();
        for package in packages.map(Result::unwrap) {
            symlink(package.path(), folder.join(package.file_name())).unwrap();
        }
    }

    pub fn write_program(&self, path: &str, text: &str) {
        self.write(path, text);
        #[cfg(unix)]
        fs::set_permissions(self.root.join(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// `playwright test`, at the root.
    pub fn playwright(&self, args: &[&str]) -> Outcome {
        Outcome::of(self.command(self.root.join("node_modules/.bin/playwright")).arg("test").args(args))
    }
}

/// Where a program that the tests need is on `PATH`.
pub fn program(name: &str) -> PathBuf {
    find_program(name).unwrap_or_else(|| panic!("{name} is not on PATH: tests/run.sh installs it, or says how to"))
}

fn find_program(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .map(|folder| folder.join(name))
        .find(|file| file.is_file())
}

/// The browser can resolve no name but this machine's.
fn launch_options() -> String {
    let local_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1";
    json!({ "executablePath": find_program("chromium").unwrap_or("chromium".into()), "args": [local_only] }).to_string()
}

/// From below the range that the system deals out, where any connection could take it before the server starts.
fn free_port() -> String {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next = || 20_000 + (std::process::id() % 100 * 100 + TRIED.fetch_add(1, Ordering::Relaxed)) % 10_000;
    let is_free = |port: &u32| TcpListener::bind(format!("127.0.0.1:{port}")).is_ok();
    std::iter::repeat_with(next).find(is_free).unwrap().to_string()
}

fn files_below(root: &Path, path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(root.join(path)) {
        Ok(entries) => entries.flat_map(|entry| files_below(root, &path.join(entry.unwrap().file_name()))).collect(),
        Err(_) => vec![path.to_owned()],
    }
}
