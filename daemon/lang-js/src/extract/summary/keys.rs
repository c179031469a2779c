//! Marks the strings in an object by the keys under which they stand.

use base::pattern::HOLE_STR;
use facts::symbols::{ROUTE_NAME, starts_with_symbol};
use facts::test_ids::{is_its_own_id, is_test_id};
use facts::{MarkKind, Method};
use heck::ToLowerCamelCase;

use super::Summary;
use super::strings::Reading;
use crate::extract::syntax::{self, Expr, Line, Prop, prop};

/// All that an object has which names a route.
const LOCATION_KEYS: &[&str] = &["name", "params", "query", "hash", "replace"];
const BASE_KEYS: &[&str] = &["basePath", "basepath", "basename", "base"];
const LOCALE_KEYS: &[&str] = &[
    "defaultLocale",
    "fallbackLocale",
    "baseLocale",
    "sourceLocale",
    "initialLocale",
    "fallbackLng",
    "lng",
    "defaultLanguage",
    "locale",
];

impl<'a> Summary<'a> {
    pub fn property(&mut self, prop: &'a Prop) {
        let (key, value, line) = (prop.name(), &prop.value, prop.line);
        self.route_setting(prop);
        self.registry_key(key, value);
        self.client_option("", key, value, line);
        if is_its_own_id(key) {
            self.add_mark(MarkKind::TestId, key, line);
        }
        match (key, value) {
            // Auth.js and Nuxt's Supabase send a visitor there from any page that they guard.
            ("pages" | "redirectOptions", Expr::Object(pages))
                if let Some(page) = syntax::prop(pages, "signIn").or(syntax::prop(pages, "login")) =>
            {
                self.mark_values(MarkKind::Redirect, self.fold_url(page), line);
                self.expr(value)
            }
            // A default query function may join the key's items.
            ("queryKey", Expr::Array(items))
                if items.len() > 1 && items[0].as_str().is_some_and(|first| first.starts_with('/')) =>
            {
                self.mark_values(MarkKind::Path, self.fold_url(value), line);
                self.expr(value)
            }
            (_, Expr::Function(_) | Expr::Object(_)) if key != "openapi" && key != "to" => {
                self.named(key, value, |this| this.expr(value))
            }
            _ if self.strings == Reading::Classes => {
                self.mark_values(MarkKind::Classes, vec![key.to_owned()], line);
                self.expr(value);
            }
            _ if is_test_id(key) => self.mark_as(MarkKind::TestId, value, line),
            ("redirect" | "redirectTo" | "callbackUrl" | "callbackURL", _) => {
                self.mark_as(MarkKind::Navigation, value, line)
            }
            // Passport's options.
            ("successRedirect" | "successReturnToOrRedirect" | "failureRedirect", _) => {
                self.mark_as(MarkKind::Redirect, value, line)
            }
            ("Location" | "destination", _) if self.fold_url(value).iter().any(|url| url.starts_with('/')) => {
                self.mark_as(MarkKind::Redirect, value, line)
            }
            ("action", _) if self.fold(value).iter().any(|url| url.starts_with('/')) => {
                self.mark_as(MarkKind::Request(Method::Any), value, line)
            }
            // `object_links` marks these, after the label.
            ("href" | "to" | "routerLink", _) => self.reading(Reading::Skipped, |this| this.expr(value)),
            // Vue's option.
            ("template", Expr::Str(..) | Expr::Concat(..)) => {
                let mut texts = self.fold_plain(value);
                texts.retain(|text| text.trim_start().starts_with('<'));
                texts.iter().for_each(|markup| self.template(&markup.replace(HOLE_STR, " "), line));
                self.expr(value)
            }
            ("openapi", Expr::Object(meta)) => self.openapi(meta, line),
            (_, Expr::Str(base, _)) if BASE_KEYS.contains(&key) && base.starts_with('/') => {
                self.add_mark(MarkKind::BasePath, base, line)
            }
            (_, Expr::Str(locale, _)) if LOCALE_KEYS.contains(&key) => {
                self.add_mark(MarkKind::DefaultLocale, locale, line)
            }
            (_, Expr::Name(_)) if LOCALE_KEYS.contains(&key) => {
                if let [locale] = &self.fold_plain(value)[..]
                    && !locale.contains(HOLE_STR)
                {
                    self.add_mark(MarkKind::DefaultLocale, locale, line);
                }
                self.expr(value)
            }
            _ => self.expr(value),
        }
    }

    /// For an app of one language, next-intl's settings call it `locale`.
    pub fn named_locale(&mut self, name: &str, value: &Expr) {
        let is_the_default = || match name {
            "locale" | "lng" => self.top.contains_key("getRequestConfig"),
            _ => LOCALE_KEYS.contains(&&*name.to_lower_camel_case()),
        };
        if let Expr::Str(locale, line) = value
            && is_the_default()
        {
            self.add_mark(MarkKind::DefaultLocale, locale, *line);
        }
    }

    fn openapi(&mut self, meta: &'a [Prop], line: Line) {
        let method = prop(meta, "method").and_then(Expr::as_str).and_then(Method::named).unwrap_or(Method::Any);
        for field in meta {
            match field.name() {
                "path" => self.mark_as(MarkKind::Serves(method), &field.value, line),
                _ => self.reading(Reading::Skipped, |this| this.expr(&field.value)),
            }
        }
    }

    /// `{ label: 'Users', href: '/users' }` is a link with a label, wherever it is rendered.
    pub fn object_links(&mut self, props: &[Prop], first_mark: usize) {
        if self.strings == Reading::Plain
            && props.iter().all(|prop| LOCATION_KEYS.contains(&prop.name()))
            && let Some(name) = props.iter().find(|prop| prop.name() == "name")
        {
            self.mark_route_name(name);
        }
        self.mark_paths_among_keys(props);
        let first_link = self.mark_count();
        for prop in
            props.iter().filter(|prop| matches!(prop.name(), "href" | "to" | "routerLink" | "url" | "link" | "path"))
        {
            let mut targets = self.fold_url(&prop.value);
            targets.retain(|target| {
                target.starts_with(['/', ROUTE_NAME])
                    || starts_with_symbol(target)
                    || matches!(prop.name(), "href" | "to" | "routerLink")
            });
            self.mark_values(MarkKind::Link, targets, prop.line);
        }
        self.label_links(first_mark.min(first_link), first_link);
    }

    /// `{ method: 'POST', url: '/orders' }`, as generated clients write. False if it names no verb and path.
    pub fn request_options(&mut self, props: &'a [Prop], usual: Method) -> bool {
        let method = match prop(props, "method") {
            Some(verb) => verb.as_str().and_then(Method::named).unwrap_or(Method::Any),
            None => usual,
        };
        let is_url = |url: &Expr| self.fold_url(url).iter().all(|value| value.contains('/'));
        if method == Method::Any || !prop(props, "url").is_some_and(is_url) {
            return false;
        }
        for prop in props {
            self.inside(self.decl_of(prop), |this| match prop.name() {
                "url" => this.mark_as(MarkKind::Request(method), &prop.value, prop.line),
                _ => this.property(prop),
            });
        }
        true
    }
}
