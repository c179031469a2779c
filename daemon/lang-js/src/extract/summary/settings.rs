//! What configs and page macros say of URLs: redirects, aliases, prefixes, and the paths that middleware guards.

use base::pattern::HOLE;
use facts::symbols::as_route_names;
use facts::{Binding, EntryKind, Mark, MarkKind, Role, Use, provided_name};

use super::Summary;
use crate::extract::syntax::{Call, Expr, Line, NAMESPACE, Prop, Span, prop};
use crate::extract::tokens::mix_text;

/// Modules that Nuxt makes up, for what it would also provide without an import.
const AUTO_IMPORTS: &str = "#imports";
const AUTO_COMPONENTS: &str = "#components";

impl<'a> Summary<'a> {
    /// Notes what a property says of routes. It has yet to be walked.
    pub fn route_setting(&mut self, setting: &Prop) {
        let by_path = setting.value.as_object().unwrap_or_default().iter().filter(|rule| rule.name().starts_with('/'));
        match setting.name() {
            // Nuxt's and Astro's.
            "routeRules" | "redirects" => {
                for rule in by_path {
                    let target = match rule.value.as_object() {
                        Some(options) => ["redirect", "proxy", "destination"].iter().find_map(|key| prop(options, key)),
                        None => Some(&rule.value),
                    };
                    if let Some(target) = target {
                        self.forward(vec![rule.name().to_owned()], self.fold_url(target), rule.line);
                    }
                }
            }
            // next-intl's: each route with its translations.
            "pathnames" => {
                for rule in by_path {
                    let mut translations = self.listed(&rule.value);
                    translations.retain(|path| path.starts_with('/') && path != rule.name());
                    if !translations.is_empty() {
                        self.forward(translations, vec![rule.name().to_owned()], rule.line);
                    }
                }
            }
            "matcher" if &*self.facts.decls[self.current].name == "config" => {
                for matcher in items(&setting.value) {
                    let source = matcher.as_object().and_then(|options| prop(options, "source")).unwrap_or(matcher);
                    self.fold_plain(source).iter().for_each(|path| self.add_mark(MarkKind::Guards, path, setting.line));
                }
            }
            "baseURL" if self.declares_nuxt_config() => {
                self.mark_values(MarkKind::BasePath, self.fold_plain(&setting.value), setting.line)
            }
            "extends" if self.declares_nuxt_config() => self.layers(&setting.value, setting.line),
            _ => {}
        }
    }

    /// Notes what a call says of routes or components. It has yet to be walked.
    pub fn route_macro(&mut self, call: &Call) {
        match (call.name(), call.args.first()) {
            ("definePageMeta" | "definePage" | "defineI18nRoute", Some(Expr::Object(meta))) => {
                for field in meta {
                    match field.name() {
                        "path" | "alias" | "paths" => self
                            .listed(&field.value)
                            .iter()
                            .for_each(|path| self.add_mark(MarkKind::RouteAlias, path, field.line)),
                        "name" => {
                            self.mark_values(MarkKind::RouteAlias, as_route_names(self.fold(&field.value)), field.line)
                        }
                        "redirect" => self.mark_values(MarkKind::Redirect, self.fold_url(&field.value), field.line),
                        _ => {}
                    }
                }
            }
            ("setGlobalPrefix" | "createWebHistory", Some(prefix)) => {
                let paths =
                    self.fold_plain(prefix).into_iter().map(|prefix| format!("/{}", prefix.trim_start_matches('/')));
                self.mark_values(MarkKind::BasePath, paths.collect(), call.line)
            }
            ("resolveComponent" | "resolveDynamicComponent", Some(name)) => {
                self.fold_plain(name).iter().for_each(|name| self.use_provided(name))
            }
            _ => {}
        }
    }

    /// SvelteKit's `reroute` hook may serve any path of its file in the place of another.
    pub fn add_reroutes(&mut self) {
        let Some(&Binding::Local(hook)) = self.top.get("reroute") else { return };
        let paths = self.facts.decls.iter().flat_map(|decl| &decl.marks).filter(|mark| mark.kind == MarkKind::Path);
        let rewrites: Vec<_> = paths.map(|path| Mark { kind: MarkKind::Rewrite, ..path.clone() }).collect();
        self.decl(hook).marks.extend(rewrites);
    }

    /// Whether an import is from one of Nuxt's virtual modules; if so its name now means what it would without it.
    pub fn virtual_import(&mut self, specifier: &str, local: &'a str, imported: &str, line: Line) -> bool {
        let used = match specifier {
            _ if imported == NAMESPACE => return false,
            AUTO_IMPORTS if local == imported => return true,
            AUTO_IMPORTS => Use::Name(imported.into()),
            AUTO_COMPONENTS => Use::Provided(provided_name(imported)),
            _ => return false,
        };
        let decl = self.add_decl(local, Role::Plain, line, Span::default());
        self.decl(decl).hash = mix_text(0, imported);
        self.decl(decl).uses.push(used);
        self.top.insert(local, Binding::Local(decl));
        true
    }

    /// A redirect or a rewrite that applies beside any route.
    pub fn forward(&mut self, sources: Vec<String>, targets: Vec<String>, line: Line) {
        let entry = self.add_entry(EntryKind::Forward, sources, self.current, line, Span::default());
        self.inside(entry, |this| this.mark_values(MarkKind::Redirect, targets, line));
    }

    fn declares_nuxt_config(&self) -> bool {
        self.top_values.values().filter_map(|value| value.as_call()).any(|call| call.name() == "defineNuxtConfig")
    }

    /// Extending a layer loads its config.
    fn layers(&mut self, layers: &Expr, line: Line) {
        for layer in items(layers).iter().filter_map(|layer| items(layer).first()) {
            for folder in self.fold_plain(layer).into_iter().filter(|folder| !folder.contains([':', HOLE])) {
                let specifier = self.specifier(&format!("{}/nuxt.config", folder.trim_end_matches('/')), line);
                self.add_use(Use::Import(specifier, NAMESPACE.into()));
            }
        }
    }

    /// A string, or those in a list or an object.
    fn listed(&self, value: &Expr) -> Vec<String> {
        match value {
            Expr::Object(props) => props.iter().flat_map(|prop| self.fold(&prop.value)).collect(),
            _ => items(value).iter().flat_map(|item| self.fold(item)).collect(),
        }
    }
}

/// The items of a list, or the one value that stands for it.
pub fn items(value: &Expr) -> &[Expr] {
    if let Expr::Array(items) = value { items } else { std::slice::from_ref(value) }
}
