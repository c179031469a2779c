//! What code loads without an import statement: modules by a path or a glob, components and fragments by a name.

use base::pattern::{HOLE, HOLE_STR, has_hole};
use base::repo_path::extension;
use facts::symbols::{has_symbol, without_symbols};
use facts::{KEYED, MarkKind, Role, Use, provided_name};

use super::Summary;
use super::screens::loads_a_module;
use super::strings::Reading;
use crate::extract::graphql;
use crate::extract::lower::COMPILED_TYPE;
use crate::extract::markup::{DIRECTIVE, DYNAMIC_COMPONENT};
use crate::extract::style::{BORROW, LOAD};
use crate::extract::syntax::{Call, Expr, Line, NAMESPACE, Prop, is_a_variable, prop};

const COMPONENT_RESOLVERS: &[&str] = &["resolveComponent", "resolveDynamicComponent", DYNAMIC_COMPONENT];

/// What a table is called whose entries are opened by their keys. In any other, data may pick the key.
const DIALOG_WORDS: &[&str] = &["dialog", "modal", "drawer", "popup", "overlay"];

/// The entries of a table of dialogs that are loaded when they are opened, each with its key.
pub fn lazy_dialogs<'a>(name: &str, table: &'a Expr) -> Option<Vec<(&'a str, &'a Prop)>> {
    let (props, name) = (table.as_object()?, name.to_lowercase());
    if !DIALOG_WORDS.iter().any(|word| name.contains(word)) {
        return None;
    }
    let entry = |prop: &'a Prop| {
        let (key, value) = match (&prop.key, &prop.value) {
            (None, Expr::Array(pair)) => (pair.first()?.last_name(), pair.get(1)?),
            (key, value) => (key.as_deref()?, value),
        };
        (!key.is_empty() && loads_a_module(value)).then_some((key, prop))
    };
    props.iter().map(entry).collect()
}

impl<'a> Summary<'a> {
    /// Each dialog belongs to the code that names its key, as a page belongs to its route.
    pub fn register_dialogs(&mut self, entries: Vec<(&str, &'a Prop)>) {
        let table = self.current;
        for (key, prop) in entries {
            let entry = self.add_decl(&format!("{KEYED}{key}"), Role::Instance(table), prop.line, prop.span);
            self.carve(table, prop.span);
            self.inside(entry, |this| this.expr(&prop.value));
        }
    }

    /// Whether the call does nothing but load; if so it has been walked. `path` is its callee.
    pub fn loading_call(&mut self, path: &[&str], call: &'a Call) -> bool {
        let Some(first) = call.args.first() else { return false };
        match (path, first) {
            (["import" | "require"] | ["require", "main", "require"] | ["module", "require"], _) => {
                self.dynamic_import(first, call.line)
            }
            ([], _) if call.callee.as_call().is_some_and(|made| made.name() == "createRequire") => {
                self.dynamic_import(first, call.line)
            }
            ([name], _) if self.is_made_require(name) => self.dynamic_import(first, call.line),
            (["require" | "import.meta", "resolve"], Expr::Str(package, _)) if !package.starts_with(['.', '/']) => {
                self.dynamic_import(first, call.line)
            }
            (["require", "resolve"], Expr::Str(script, line)) if extension(script).is_empty() => {
                self.add_mark(MarkKind::Path, &format!("{script}.js"), *line)
            }
            (["import.meta", "glob" | "globEager"] | ["Astro", "glob"], _) => self.globs(first, call.args.get(1)),
            (["require", "context"] | ["import.meta", "webpackContext"], _) => self.glob("", first, "/**"),
            ([LOAD], Expr::Str(specifier, line)) => {
                if specifier.starts_with('/') {
                    let kind = if extension(specifier).is_empty() { MarkKind::Path } else { MarkKind::Load };
                    self.add_mark(kind, specifier, *line);
                }
                self.resource(specifier, *line)
            }
            ([BORROW], Expr::Str(class, line)) => self.add_mark(MarkKind::Classes, class, *line),
            ([DIRECTIVE], Expr::Str(name, _)) => self.use_provided(name),
            ([COMPILED_TYPE], Expr::Str(name, _)) => self.add_use(Use::Type(name.clone())),
            _ => {
                match path {
                    [resolver] if COMPONENT_RESOLVERS.contains(resolver) => self.components_named(first),
                    ["h" | "createElement"] if first.as_str().is_some_and(is_components_name) => {
                        self.components_named(first)
                    }
                    ["importScripts"] | ["self", "importScripts"] => {
                        for script in call
                            .args
                            .iter()
                            .filter_map(Expr::as_str)
                            .filter(|url| !url.starts_with('/') && !url.contains(':'))
                        {
                            self.resource(&format!("./{script}"), call.line);
                        }
                    }
                    ["document", "createElement"] if first.as_str() == Some("iframe") => {
                        self.add_mark(MarkKind::Redirect, HOLE_STR, call.line)
                    }
                    [.., starter] if starter.ends_with("Worker") || *starter == "addModule" => self.worker(first),
                    [.., "serviceWorker", "register"] => self.worker(first),
                    ["URL"] if first.as_str().is_some_and(|path| path.to_lowercase().ends_with("worker")) => {
                        self.script_at(call)
                    }
                    ["setPageLayout"] => self.layout_named(first),
                    ["resolveDirective"] => {
                        first.as_str().into_iter().for_each(|name| self.use_provided(&format!("v-{name}")))
                    }
                    [tag] if graphql::TAGS.contains(tag) => self.fragments(first, call.line),
                    _ => {}
                }
                return false;
            }
        }
        true
    }

    fn worker(&mut self, script: &Expr) {
        script.as_call().filter(|call| call.name() == "URL").into_iter().for_each(|url| self.script_at(url));
    }

    /// A bundler resolves a worker's `new URL(path, import.meta.url)` as it does an import.
    fn script_at(&mut self, url: &Call) {
        if let [Expr::Str(path, _), base] = &url.args[..]
            && base.dotted().is_some_and(|base| base == ["import.meta", "url"])
        {
            self.add_use(Use::Glob(path.clone()));
        }
    }

    fn is_made_require(&self, name: &str) -> bool {
        self.top_values.get(name).and_then(|value| value.as_call()).is_some_and(|made| made.name() == "createRequire")
    }

    fn dynamic_import(&mut self, specifier: &'a Expr, line: Line) {
        for value in self.fold(specifier) {
            if !has_hole(&value) && !has_symbol(&value) {
                let specifier = self.specifier(&value, line);
                self.add_use(Use::Import(specifier, NAMESPACE.into()));
                continue;
            }
            // `dayjs/locale/${name}` is a use of `dayjs`, whichever file it is.
            let plain = without_symbols(&value);
            let parts: Vec<_> = plain.split(HOLE).next().unwrap_or("").split('/').collect();
            let length = 1 + usize::from(plain.starts_with('@'));
            if parts.len() > length && plain.trim_start_matches('@').starts_with(char::is_alphanumeric) {
                let specifier = self.specifier(&parts[..length].join("/"), line);
                self.add_use(Use::Effect(specifier));
            }
            self.add_use(Use::Glob(value.into()));
        }
        self.reading(Reading::Skipped, |this| this.expr(specifier));
    }

    /// Patterns that exclude are left out, which only widens.
    fn globs(&mut self, globs: &'a Expr, options: Option<&Expr>) {
        let base = options.and_then(Expr::as_object).and_then(|options| prop(options, "base"));
        let globs = if let Expr::Array(globs) = globs { &globs[..] } else { std::slice::from_ref(globs) };
        for base in base.map_or(vec![String::new()], |base| self.fold(base)) {
            globs.iter().for_each(|glob| self.glob(&base, glob, ""));
        }
    }

    fn glob(&mut self, base: &str, glob: &'a Expr, suffix: &str) {
        for value in self.fold(glob).into_iter().filter(|value| !value.starts_with('!')) {
            let is_based = !base.is_empty() && value.starts_with('.');
            let glob = if is_based { format!("{base}/{value}{suffix}") } else { value + suffix };
            self.add_use(Use::Glob(glob.into()));
        }
    }

    pub fn resource(&mut self, specifier: &str, line: u32) {
        if (!specifier.contains(':') || specifier.starts_with("pkg:")) && !specifier.starts_with('#') {
            // A fragment picks one symbol or font from a picture.
            let file = specifier.split_once(".svg#").map_or(specifier, |(name, _)| &specifier[..name.len() + 4]);
            let specifier = self.specifier(file, line);
            self.add_use(Use::Resource(specifier));
        }
    }

    /// A Nuxt layout whose name is not known may be any.
    pub fn layout_named(&mut self, name: &Expr) {
        if self.fold_plain(name).iter().any(|name| has_hole(name)) && !matches!(name, Expr::Bool(_)) {
            self.add_use(Use::Glob("~/layouts/**".into()));
        }
    }

    /// Nuxt Content's Markdown may name any component of these folders.
    pub fn content_components(&mut self) {
        for folder in ["content", "global"] {
            self.add_use(Use::Glob(format!("~/components/{folder}/**").into()));
        }
    }

    fn components_named(&mut self, name: &Expr) {
        // An imported name is the component itself.
        for value in self.fold(name).iter().filter(|value| !has_symbol(value) || without_symbols(value).len() > 1) {
            let plain = without_symbols(value);
            let pieces: Vec<_> = plain.trim_start_matches("vue:").split(HOLE).map(provided_name).collect();
            self.add_use(Use::Provided(pieces.join("\0").into()));
        }
    }

    /// A code generator finds a fragment by its name, in whichever file it is.
    fn fragments(&mut self, document: &Expr, line: Line) {
        let texts = match document {
            Expr::Concat(parts, _) => parts.iter().filter_map(Expr::as_str).collect(),
            _ => Vec::from_iter(document.as_str()),
        };
        let named = |fragment: &str| format!("...{fragment}");
        for text in texts {
            let (defined, holder) = (graphql::defined_fragments(text), self.current);
            for fragment in &defined {
                self.add_provider(&named(fragment), Role::Provider, Use::Decl(holder), line);
            }
            for fragment in graphql::spread_fragments(text).filter(|fragment| !defined.contains(fragment)) {
                self.add_use(Use::Provided(named(fragment).into()));
            }
        }
    }
}

fn is_components_name(tag: &str) -> bool {
    tag.contains('-') || is_a_variable(tag)
}
