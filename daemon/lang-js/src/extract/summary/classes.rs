//! Classes, with what decorators and dependency injection make of them, and names provided without an import.

use facts::{CallRole, DeclId, PlainClass, Role, Use, provided_name};

use super::Summary;
use super::elements::HTML_TAGS;
use super::strings::Reading;
use crate::extract::Script;
use crate::extract::markup::inline_template;
use crate::extract::syntax::{Call, Class, ClassMember, Expr, Pattern, Prop, Span, Stmt, Visibility, prop};
use crate::frameworks::plays;

/// Lists that tell an injector what exists, and use none of it.
const REGISTRATION_KEYS: &[&str] = &["providers", "declarations", "exports", "controllers"];

impl<'a> Summary<'a> {
    pub fn class(&mut self, class: &'a Class) {
        let owner = self.current;
        let is_top_level = self.this.is_some_and(|(_, top)| top.is_some_and(|top| std::ptr::eq(top, class)));
        let outer = if is_top_level { self.this } else { self.this.replace((owner, None)) };
        class.parent.iter().for_each(|parent| self.expr(parent));
        class.decorators.iter().for_each(|decorator| self.class_decorator(decorator));
        for member in &class.members {
            let decl = self.decl_of(&member.prop);
            self.inside(decl, |this| this.class_member(class, member, is_top_level));
            if decl == owner || self.controller_route(class, member, owner) {
                continue;
            }
            // A parent class or a framework may call these, with no word of it in this repository.
            if !member.decorators.is_empty() || is_lifecycle(member.prop.name()) {
                self.add_use(Use::Decl(decl));
            } else if class.parent.is_some() {
                self.add_use(Use::Hook(decl));
            }
        }
        self.this = outer;
        if is_top_level {
            self.listeners(class, owner);
            self.inherited_routes(class, owner);
            self.registered_class(class, owner);
            self.decl(owner).class = self.plain_class(class, owner).map(Box::new);
        }
    }

    fn plain_class(&mut self, class: &Class, owner: DeclId) -> Option<PlainClass> {
        let mut expects = std::mem::take(&mut self.read_from_this);
        let parent = match &class.parent {
            Some(Expr::Name(parent)) => Some(self.top.get(&**parent)?.clone()),
            Some(_) => return None,
            None => None,
        };
        let is_own = |name: &str| self.facts.members(owner).any(|(_, own)| own.name.rsplit('.').next() == Some(name));
        expects.sort_unstable();
        expects.dedup();
        expects.retain(|name| !is_own(name));
        let hands_itself_on = expects.iter().any(|name| matches!(&**name, "" | "constructor"));
        (!hands_itself_on && class.decorators.is_empty()).then_some(PlainClass { parent, expects })
    }

    fn class_member(&mut self, class: &'a Class, member: &'a ClassMember, is_top_level: bool) {
        for decorator in &member.decorators {
            self.reading(Reading::Skipped, |this| this.expr(decorator));
        }
        if let Some(service) = injected_type(member) {
            self.use_injected(service, member.visibility == Visibility::Public || !is_top_level);
        }
        match &member.prop.value {
            Expr::Function(constructor) if member.prop.name() == "constructor" && !class.decorators.is_empty() => {
                for param in &constructor.params {
                    let is_open = param.field == Some(Visibility::Public) || !is_top_level;
                    param.type_name.iter().for_each(|service| self.use_injected(service, is_open));
                }
                self.named("constructor", &member.prop.value, |this| this.function(constructor, true));
            }
            value if member.visibility == Visibility::Private && is_top_level => {
                self.named(member.prop.name(), value, |this| this.instance_or_expr(value))
            }
            _ => self.property(&member.prop),
        }
    }

    /// A template or a subclass may call anything on a field that `is_open` to them.
    fn use_injected(&mut self, service: &str, is_open: bool) {
        self.add_use(Use::Name(if is_open { service.into() } else { format!("{service}.constructor").into() }));
    }

    /// The class in `new Service()` or `inject(Service)`.
    pub fn instantiated(&self, value: &'a Expr) -> Option<&'a str> {
        let call = value.as_call()?;
        let class = match call.name() {
            _ if call.is_new => &call.callee,
            "inject" => call.args.first()?,
            _ => return None,
        };
        let Expr::Name(name) = class else { return None };
        (self.top.contains_key(&**name) && self.local(name).is_none()).then_some(name)
    }

    /// Walks a value that is kept in a name whose every use is seen.
    pub fn instance_or_expr(&mut self, value: &'a Expr) {
        match (self.instantiated(value), value.as_call()) {
            (Some(class), Some(call)) => {
                self.add_use(Use::Name(format!("{class}.constructor").into()));
                self.exprs(if call.is_new { &call.args } else { &call.args[1..] });
            }
            _ => self.expr(value),
        }
    }

    /// Notes a use of `this.member`, or of all of `this`, and gives the classes that it is an instance of.
    pub fn use_this(&mut self, members: &[&str]) -> Vec<&'a str> {
        let Some((owner, class)) = self.this else { return Vec::new() };
        let is_wanted = |name: &str| members.first().is_none_or(|wanted| *wanted == name);
        self.use_members(|member| member.name.rsplit('.').next().is_some_and(is_wanted), owner);
        let Some(class) = class else {
            // An object's functions read its other keys.
            if self.current == owner || self.facts.decls[self.current].role == Role::Member(owner) {
                self.add_use(Use::Decl(owner));
            }
            return Vec::new();
        };
        self.read_from_this.push(members.first().copied().unwrap_or("").into());
        let fields = class.members.iter().filter(|member| is_wanted(member.prop.name()));
        let params = class.constructor().into_iter().flat_map(|constructor| &constructor.params);
        let injected = params.filter(|param| {
            !class.decorators.is_empty() && matches!(&param.pattern, Pattern::Name(name) if is_wanted(name))
        });
        let made = fields.filter_map(|member| self.instantiated(&member.prop.value).or(injected_type(member)));
        made.chain(injected.filter_map(|param| param.type_name.as_deref())).collect()
    }

    /// What `this.field` is set to, where it is declared and in the constructor.
    pub fn field_values(&self, field: &str) -> Vec<&'a Expr> {
        let Some((_, Some(class))) = self.this else { return Vec::new() };
        let declared =
            class.members.iter().filter(|member| member.prop.name() == field).map(|member| &member.prop.value);
        let assigned =
            class.constructor().into_iter().flat_map(|constructor| &constructor.body).filter_map(|stmt| match stmt {
                Stmt::Expr(Expr::Assign(sides)) if sides[0].dotted().is_some_and(|path| path == ["this", field]) => {
                    Some(&sides[1])
                }
                _ => None,
            });
        declared.chain(assigned).filter(|value| !matches!(value, Expr::Undefined)).collect()
    }

    fn class_decorator(&mut self, decorator: &'a Expr) {
        let source = self.import_source(decorator.as_call().map_or(decorator.last_name(), Call::name));
        self.facts.traits.has_a_tagged_class |= !source.is_some_and(is_an_injector);
        let Some(call) = decorator.as_call() else { return self.expr(decorator) };
        if let ("customElement", [Expr::Str(tag, line)]) = (call.name(), &call.args[..]) {
            let class = Use::Name(self.decl(self.current).name.clone());
            self.add_provider(&provided_name(tag), Role::Provider, class, *line);
        }
        let ("Component" | "Directive" | "Pipe", Some(options)) =
            (call.name(), call.args.first().and_then(Expr::as_object))
        else {
            let reading = if plays(CallRole::MarksController, call.name()) { Reading::Skipped } else { Reading::Plain };
            self.expr(&call.callee);
            return self.reading(reading, |this| this.exprs(&call.args));
        };
        let owner = self.current;
        let is_unscoped = prop(options, "encapsulation").is_some_and(|mode| mode.last_name() == "None");
        let styles =
            if is_unscoped { self.add_decl("<style>", Role::GlobalStyle, call.line, call.span) } else { owner };
        for option in options {
            match (option.name(), &option.value) {
                ("selector" | "name", Expr::Str(selectors, line)) => {
                    let class = Use::Name(self.decl(owner).name.clone());
                    for selector in selectors.split(',') {
                        let name = selected_name(selector);
                        // The uses of HTML's own tags, and of classes, are not looked up.
                        let is_anywhere = call.name() == "Directive"
                            && !selector.contains(&format!("[{name}"))
                            && HTML_TAGS.contains(&name);
                        let role = if is_anywhere { Role::Startup } else { Role::Provider };
                        self.add_provider(&provided_name(name), role, class.clone(), *line);
                    }
                }
                ("templateUrl", Expr::Str(url, line)) => self.resource(url, *line),
                ("styleUrl", Expr::Str(url, line)) => self.inside(styles, |this| this.resource(url, *line)),
                ("styleUrls", Expr::Array(urls)) => {
                    self.inside(styles, |this| {
                        urls.iter().filter_map(Expr::as_str).for_each(|url| this.resource(url, option.line))
                    });
                }
                ("template", Expr::Str(template, line)) => self.template(template, *line),
                _ if self.registrations(option) => {}
                _ => self.property(option),
            }
        }
    }

    /// The template's syntax tree lives shorter than the script, so it is summarised on its own.
    pub fn template(&mut self, template: &str, line: u32) {
        let script = Script { is_component: true, ..Default::default() };
        let markup = inline_template(template, line);
        let mut inner = Summary::new(&script);
        inner.expr(&markup);
        let found = inner.facts.decls.swap_remove(0);
        self.decl(self.current)
            .uses
            .extend(found.uses.into_iter().filter(|used| matches!(used, Use::Name(_) | Use::Provided(_))));
        self.decl(self.current).marks.extend(found.marks);
    }

    /// Whether the property is a list of providers; if so it has been walked.
    pub fn registrations(&mut self, list: &'a Prop) -> bool {
        let Expr::Array(items) = &list.value else { return false };
        if !REGISTRATION_KEYS.contains(&list.name()) || !self.facts.imports(is_an_injector) {
            return false;
        }
        for item in items {
            match item {
                Expr::Name(name) => self.add_use(Use::Registered(name.clone())),
                _ => self.expr(item),
            }
        }
        true
    }

    /// Whether the call is Vue's `app.component('Name', …)` or the like; if so it has been walked.
    pub fn global_registration(&mut self, call: &'a Call) -> bool {
        let (Some(app), [Expr::Str(name, line), value]) = (call.receiver(), &call.args[..]) else { return false };
        let provided = match call.name() {
            "component" => provided_name(name),
            "directive" => provided_name(&format!("v-{name}")),
            _ => return false,
        };
        let provider = self.add_decl(&provided, Role::Provider, *line, Span::default());
        self.inside(provider, |this| this.expr(value));
        self.register(name, Use::Decl(provider), *line);
        self.expr(app);
        true
    }
}

fn is_an_injector(specifier: &str) -> bool {
    specifier.starts_with("@angular/") || specifier.starts_with("@nestjs/")
}

/// `Mailer` in `@Inject() mailer: Mailer`.
fn injected_type(field: &ClassMember) -> Option<&str> {
    let mut decorators = field.decorators.iter().map(|it| it.as_call().map_or(it.last_name(), Call::name));
    field.type_name.as_deref().filter(|_| decorators.any(|name| name.to_ascii_lowercase().starts_with("inject")))
}

/// What a template must have for an Angular selector to fit: an attribute, or else a tag. Empty for a class.
fn selected_name(selector: &str) -> &str {
    let wanted = selector.split(":not(").next().unwrap_or(selector).trim();
    let name = wanted.split(['[', ']', '=']).take(2).last().unwrap_or(wanted);
    name.split('.').next().unwrap_or(name)
}

fn is_lifecycle(name: &str) -> bool {
    ["ng", "on", "before"]
        .iter()
        .any(|prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase)))
        || matches!(name, "toString" | "toJSON" | "then")
}
