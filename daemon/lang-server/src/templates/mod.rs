//! Jinja, Django and Go templates. The tags are read here, and what is left is read as any HTML page is.

mod branches;
mod go;
mod html;
mod jinja;
mod scan;

use std::sync::Arc;

use base::library::Recipe;
use base::pattern::{HOLE, fits, has_hole, letter_count};
use base::repo_path::{extension, stem};
use facts::nature::is_in;
use facts::program::{Bound, Interface, Program, Reference, Root, Unnamed};
use facts::{
    DEFAULT, DeclId, Facts, FileId, Form, Line, MODULE, Mark, MarkKind, Method, Node, Project, Syntax, Target,
};

pub use self::jinja::route_link;
use self::scan::Dialect;
use crate::syntax::mix;

const EXTENSIONS: &[&str] = &["html", "htm", "tmpl", "gohtml", "gotmpl", "tpl", "j2", "jinja", "jinja2", "djhtml"];
/// Text that is a template only in a folder of templates, as a mail's is.
const TEXT_EXTENSIONS: &[&str] = &["txt", "xml"];
const STATIC_FOLDERS: &[&str] = &["static", "public", "assets", "staticfiles"];
/// Every template is published under this key.
const ANY_TEMPLATE: &str = "template";
const DEFINED: &str = "defined ";

/// What a template's tags say.
#[derive(Default)]
struct Tags {
    references: Vec<Reference>,
    /// The names under which other templates can call parts of it.
    defined: Vec<String>,
    /// Routes by their names, as marks spell them.
    links: Vec<(String, Line)>,
    /// Strings that may be such names, and paths that a script's string may be.
    guesses: Vec<(MarkKind, String, Line)>,
    /// The strings in its tags, which may be shown or be URLs.
    strings: Vec<(String, Line)>,
}

pub(crate) fn claim(path: &str) -> Option<Syntax> {
    const PAGE: Recipe<Facts> = Recipe {
        name: "page or template",
        is_first_reading: true,
        extract: |bytes| (facts(&base::decode(bytes), None), None),
        unreadable: Facts::unreadable,
    };
    // Where templates are kept, `{{ name }}` alone is the server's, and not a script's.
    const TEMPLATE: Recipe<Facts> = Recipe {
        name: "template",
        is_first_reading: true,
        extract: |bytes| (facts(&base::decode(bytes), Some(Dialect::Jinja)), None),
        unreadable: Facts::unreadable,
    };
    let facts = if is_in(path, &["templates"]) || !extension(path).starts_with("htm") { &TEMPLATE } else { &PAGE };
    let is_template = EXTENSIONS.contains(&extension(path))
        || TEXT_EXTENSIONS.contains(&extension(path)) && is_in(path, &["templates"]);
    (is_template && !path.contains("node_modules/")).then_some(Syntax { form: Form::Page, facts })
}

pub fn is_file_name(text: &str) -> bool {
    let extension = extension(text);
    (EXTENSIONS.contains(&extension) || TEXT_EXTENSIONS.contains(&extension)) && !text.contains([' ', '\n', '*', ':'])
}

/// A script or a stylesheet that a server's code may put on a page, as a Django form's `Media` does.
pub fn is_static_name(text: &str) -> bool {
    matches!(extension(text), "js" | "mjs" | "css") && !text.contains([' ', '\n', '*', ':', HOLE])
}

/// The key of what a template can name without an import, such as a filter or a tag.
pub fn helper_key(name: &str) -> String {
    format!("helper {name}")
}

/// The key of the methods and relations with a name, which a Jinja or Django template may read from any object.
pub fn member_key(name: &str) -> String {
    format!("py .{name}")
}

/// The key of the part that a Go template defines under this name.
pub fn defined_key(name: &str) -> String {
    format!("{DEFINED}{name}")
}

fn facts(text: &str, presumed: Option<Dialect>) -> Facts {
    let Some(dialect) = Dialect::of(text).or(presumed.filter(|_| text.contains("{{"))) else {
        return lang_js::page_facts(text);
    };
    let mut tags = Tags::default();
    let scanned = scan::scan(text, dialect, &mut tags);
    let mut facts = lang_js::page_facts(&scanned.html);
    let page = facts.export(DEFAULT).unwrap_or(MODULE);
    let decl = &mut facts.decls[page.index()];
    decl.hash = scanned.significant.split_whitespace().fold(decl.hash, mix);
    let mut extra = Vec::new();
    for (link, line) in tags.links {
        // Outside a link, a route's URL is there for a script or a frame to load.
        if decl.marks.iter().all(|mark| !mark.kind.is_url() || *mark.value != link) {
            extra.extend([MarkKind::Link, MarkKind::Request(Method::Any)].map(|kind| (kind, link.clone(), line)));
        }
    }
    extra.extend(tags.guesses);
    for (string, line) in tags.strings.into_iter().filter(|(string, _)| letter_count(string) > 0) {
        extra.push((if string.starts_with('/') { MarkKind::Link } else { MarkKind::String }, string, line));
    }
    decl.marks.extend(extra.into_iter().map(|(kind, value, line)| Mark {
        kind,
        value: value.into(),
        line,
        label_marks: 0,
    }));
    let keys = tags.defined.iter().map(|name| defined_key(name)).chain([ANY_TEMPLATE.to_owned()]);
    let interface = Interface { published: keys.map(|key| (key.into(), page)).collect(), ..Interface::default() };
    tags.references.sort_unstable();
    tags.references.dedup();
    let references = tags.references.into_iter().map(|reference| (reference, [page].into())).collect();
    facts.program = Some(Box::new(Program { interface: Arc::new(interface), references, ..Program::default() }));
    facts
}

/// The templates that a name may mean, in whichever folder they are searched for, each as all its declarations.
pub fn named(project: &Project, name: &str) -> Vec<Node> {
    let name = name.trim_start_matches(['.', '/']);
    let is_page = |file: &FileId| project.nature(*file).form == Some(Form::Page);
    let mut files: Vec<_> = if !has_hole(name) {
        let is_meant = |file: &FileId| {
            let path =
                if extension(name).is_empty() { file.rsplit_once('.').map_or("", |(path, _)| path) } else { file };
            path.strip_suffix(name).is_some_and(|before| before.is_empty() || before.ends_with('/'))
        };
        project.namesakes(stem(name)).filter(is_meant).filter(is_page).collect()
    } else if letter_count(name) > 0 {
        let pattern = format!("{HOLE}/{name}");
        // A partial may be plain HTML.
        let all = project.published(ANY_TEMPLATE).into_iter().map(|node| node.file).chain(project.assets("html"));
        let mut fitting: Vec<_> = all.filter(|file| fits(&pattern, &format!("/{file}"))).filter(is_page).collect();
        // A folder at the top of the templates is not its namesake further down.
        let is_at_top = |file: &FileId| fits(&format!("{HOLE}/templates/{name}"), &format!("/{file}"));
        if name.ends_with(HOLE) && fitting.iter().any(is_at_top) {
            fitting.retain(is_at_top);
        }
        fitting
    } else {
        Vec::new()
    };
    files.extend(definer(project, &defined_key(name)));
    files.into_iter().flat_map(|file| project.nodes(file)).collect()
}

/// django-cotton shows `cotton/shop/price_tag.html` for `<c-shop.price-tag>`.
fn cotton_component(project: &Project, tag: &str) -> Vec<Node> {
    let Some(path) = tag.strip_prefix("c-").map(|name| name.replace('.', "/")) else { return Vec::new() };
    let paths = [format!("{}/index", path.replace('-', "_")), path.replace('-', "_"), path];
    paths.iter().flat_map(|path| named(project, &format!("cotton/{path}.html"))).collect()
}

/// What several files define is a slot, which each page fills for itself.
fn definer(project: &Project, key: &str) -> Option<FileId> {
    if let [only] = project.published(key)[..] { Some(only.file) } else { None }
}

/// Whether a name of several parts has no fixed word but its extension, as `{kind}/{state}.html` has none.
pub fn is_wholly_computed(name: &str) -> bool {
    name.contains('/') && has_no_word(name)
}

fn has_no_word(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(path, _)| letter_count(path) == 0)
}

/// Notes what a reference leads to. `{name}.html` fits every template and may be a download's name, so it is a guess: a
/// template with no other user stays unmapped, since a framework may take it by default.
pub fn add_uses(bound: &mut Bound, reference: &Reference, users: &[DeclId], used: &[Node]) {
    match &reference.root {
        Root::Files(name) if has_hole(name) && has_no_word(name) => bound.add_guesses(users, used),
        _ => bound.add_uses(users, used),
    }
}

/// Such a name means the templates that it fits with one folder for each part, unless its file puts a folder before
/// computed names. Any other that it fits counts only if nothing else names it.
pub fn guess(project: &Project, user: DeclId, name: &str, adds_a_folder: bool, bound: &mut Bound) {
    for node in named(project, name) {
        let inside = format!("/{}", node.file);
        let depth = inside.rsplit_once("/templates/").map(|(_, inside)| inside.matches('/').count());
        let fits = !adds_a_folder && depth.is_none_or(|depth| depth == name.matches('/').count());
        if fits { &mut bound.uses } else { &mut bound.fallbacks }.push((user, node));
    }
}

/// The files that a server's folder of static files holds under a URL's path.
pub fn served(project: &Project, url: &str) -> Vec<FileId> {
    let path = url.split(['?', '#']).next().unwrap_or(url).trim_start_matches(['/', HOLE]);
    if has_hole(path) || extension(path).is_empty() {
        return Vec::new();
    }
    // The URL may start with the prefix at which the folder is served.
    let tails = [path].into_iter().chain(path.split_once('/').map(|(_, tail)| tail));
    let holding = |tail: &str| project.ending_in(tail).filter(|file| is_in(file, STATIC_FOLDERS)).collect::<Vec<_>>();
    tails.map(holding).find(|files| !files.is_empty()).unwrap_or_default()
}

/// What a reference means in any language: templates, and whatever is published under a key.
pub fn shared_targets(project: &Project, reference: &Reference) -> Vec<Node> {
    match &reference.root {
        Root::Files(name) if is_static_name(name) => {
            served(project, name).into_iter().flat_map(|file| project.nodes(file)).collect()
        }
        Root::Files(name) => named(project, name),
        Root::Published(key) if key.starts_with(DEFINED) => {
            definer(project, key).into_iter().flat_map(|file| project.nodes(file)).collect()
        }
        Root::Published(key) => project.published(key),
        _ => Vec::new(),
    }
}

pub(crate) fn bind(project: &Project, file: FileId, bound: &mut Bound) {
    let facts = project.facts(file);
    let is_page = project.nature(file).form == Some(Form::Page);
    let page = facts.export(DEFAULT).filter(|_| is_page).unwrap_or(MODULE);
    let template = facts.program.as_deref().filter(|_| is_page);
    bound.unnamed.extend((is_page && is_in(&file, &["templates"])).then_some((page, Unnamed::Unmapped)));
    let tags = facts.decls[page].marks.iter().filter(|mark| is_page && mark.kind == MarkKind::Tag);
    tags.for_each(|tag| bound.add_guesses(&[page], &cotton_component(project, &tag.value)));
    let mut loaded = Vec::new();
    for (reference, _) in template.iter().flat_map(|program| &program.references) {
        add_uses(bound, reference, &[page], &shared_targets(project, reference));
        if let Root::Module(url) = &reference.root {
            loaded.extend(served(project, url));
        }
    }
    for (place, (specifier, _)) in facts.specifiers.iter().enumerate() {
        if template.is_none() && !specifier.starts_with('/') {
            continue;
        }
        match &project.targets(file)[place] {
            Target::Files(files) if template.is_some() => loaded.extend(files),
            Target::Files(_) => {}
            Target::Missing | Target::External(_) => loaded.extend(served(project, specifier)),
        }
    }
    // A classic script's functions are global, so a page may call any of them.
    bound.uses.extend(loaded.into_iter().flat_map(|script| project.nodes(script)).map(|used| (page, used)));
}
