//! Where tracing draws its lines.

use base::repo_path::parent;

const DESIGN_SYSTEM_FOLDERS: &[&str] = &["ui", "design-system", "primitives", "atoms"];
/// In a smaller app, "most screens" is still a selection.
const MIN_SCREENS: usize = 3;
/// A design system's part is global once more than this share of the screens use it, and any other part from this one.
const PRIMITIVE_PERCENT: usize = 50;
const SHARED_PERCENT: usize = 80;

/// A doubt that holds for every endpoint selects at most this many specs, or this share of the suite.
const AFFORDABLE_SPECS: usize = 8;
const AFFORDABLE_PERCENT: usize = 10;

/// Text that this many other files carry is generic.
pub const MAX_SPECIFIC_OWNERS: usize = 3;
/// Paths that client libraries call by themselves, from any page, with no URL in the app's code.
pub const LIBRARY_PATHS: &[&str] = &["auth", "trpc", "graphql", "rpc"];
/// The folders of a package, its top among them, in which a file that nothing imports may be where something starts.
pub const ENTRY_FOLDERS: &[&str] = &["", "src", "app", "server", "bin", "dist"];
/// The folder at the top of a package from which servers' frameworks load settings by their names.
pub const SETTINGS_FOLDER: &str = "config";
/// Folders whose files a framework or a platform may load by their place.
pub const LOADED_FOLDERS: &[&str] = &[
    "pages",
    "routes",
    "views",
    "layouts",
    "api",
    "functions",
    "plugins",
    "middleware",
    "middlewares",
    "migrations",
    "seeds",
    "seeders",
    "controllers",
    "commands",
    "jobs",
    "tasks",
    "workers",
    "initializers",
    "store",
    "public",
    "static",
];
/// Folders that a platform runs whole, whatever the app imports from them.
pub const PLATFORM_FOLDERS: &[&str] = &["convex", "amplify"];
/// Exports that are there for a framework to call.
pub const HOOK_NAMES: &[&str] = &[
    "main",
    "handler",
    "handle",
    "middleware",
    "config",
    "register",
    "setup",
    "activate",
    "up",
    "down",
    "seed",
    "load",
    "loader",
    "action",
    "Route",
    "GET",
    "POST",
    "PUT",
    "PATCH",
    "DELETE",
    "onRequest",
    "getServerSideProps",
    "getStaticProps",
];
/// Libraries that set classes which do not bear their name, each with the first words of those.
pub const UNPREFIXED_KITS: &[(&str, &str)] = &[
    (
        "strap",
        "btn form modal nav navbar dropdown card col alert badge table input list page tab toast tooltip popover",
    ),
    ("vuetify", "v"),
    ("quasar", "q"),
    ("element-", "el"),
    ("prime", "p"),
    ("@angular/material", "mat mdc cdk"),
    ("@kong/", "k"),
];

/// The calls by which a spec sees any wording.
pub const CAMERAS: &[&str] = &[
    "toHaveScreenshot",
    "toMatchSnapshot",
    "toMatchAriaSnapshot",
    "matchImageSnapshot",
    "toMatchImageSnapshot",
    "compareSnapshot",
    "percySnapshot",
    "argosScreenshot",
    "eyes.check",
    "eyesCheckWindow",
];

/// The words of commands that someone may start by hand, to have an app to test.
const STARTING_WORDS: &[&str] = &[
    "serve",
    "server",
    "runserver",
    "start",
    "run",
    "web",
    "api",
    "http",
    "dev",
    "daemon",
    "worker",
    "scheduler",
    "migrate",
    "up",
    "upgrade",
    "seed",
    "init",
    "install",
    "setup",
];

/// Labels that say little about which screen they are on.
pub const GENERIC_TEXT: &[&str] = &[
    "ok",
    "yes",
    "no",
    "save",
    "submit",
    "cancel",
    "close",
    "delete",
    "remove",
    "edit",
    "add",
    "create",
    "update",
    "next",
    "back",
    "continue",
    "confirm",
    "done",
    "open",
    "search",
    "name",
    "title",
    "email",
    "password",
    "description",
    "home",
    "menu",
    "more",
    "send",
    "apply",
    "loading",
    "error",
];

/// Whether so many of a package's modules are `loose`, beside those that are `used`, that something must load them.
pub fn is_too_much_to_be_unused(loose: usize, used: usize) -> bool {
    loose >= 10 && loose * 3 > used
}

/// Whether a file that `using` of an app's `screens` use counts as part of them all.
pub fn is_widespread(path: &str, using: usize, screens: usize) -> bool {
    if parent(path).split('/').any(|folder| DESIGN_SYSTEM_FOLDERS.contains(&folder)) {
        using >= MIN_SCREENS && using * 100 > screens * PRIMITIVE_PERCENT
    } else {
        using > MIN_SCREENS && using * 100 >= screens * SHARED_PERCENT
    }
}

/// Whether `specs` of the `suite` are few enough to run for every change to an endpoint.
pub fn is_affordable_doubt(specs: usize, suite: usize) -> bool {
    specs <= AFFORDABLE_SPECS || specs * 100 <= suite * AFFORDABLE_PERCENT
}

pub fn starts_an_app(command: &str) -> bool {
    command.split(['-', '_', ':']).any(|word| STARTING_WORDS.contains(&word))
}
