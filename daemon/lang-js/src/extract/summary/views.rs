//! What a Node.js server gives to its templates: their names, their helpers, and the paths of its routes.

use facts::symbols::symbol;
use facts::views::{helper_name, is_named_as_paths};
use facts::{Binding, MarkKind, Name, Role, Use};

use super::Summary;
use super::strings::Reading;
use crate::extract::syntax::{Call, Expr, Prop};

/// The objects on which Express, Koa, Fastify and hapi render a view.
const RESPONSES: &[&str] = &["res", "resp", "response", "ctx", "reply", "h"];

impl<'a> Summary<'a> {
    /// Marks the template that a call renders, if it renders one.
    pub fn rendered_view(&mut self, call: &Call) {
        let Some(name) = call.args.first().filter(|_| matches!(call.name(), "render" | "view" | "Render")) else {
            return;
        };
        let is_a_response = |object: &Expr| RESPONSES.contains(&&*object.last_name().to_ascii_lowercase());
        let answers = call.receiver().is_some_and(|receiver| is_a_response(receiver) || is_a_response(receiver.root()));
        let is_a_name = |text: &str| !text.is_empty() && !text.contains([' ', '<', '{', '#']);
        if answers || name.as_str().is_some_and(is_a_name) || self.facts.imports(|source| source == "nunjucks") {
            self.fold(name).iter().for_each(|name| self.add_mark(MarkKind::View, name, call.line));
        }
    }

    /// Whether the call gives Nunjucks a global or a filter; if so it has been walked. Each belongs to the templates that
    /// name it. Plain data stays with the code that sets it, since a library's templates read some.
    pub fn view_helper(&mut self, call: &'a Call) -> bool {
        let ("addGlobal" | "addFilter", [Expr::Str(key, line), value, ..]) = (call.name(), &call.args[..]) else {
            return false;
        };
        if !self.facts.imports(|source| source == "nunjucks") {
            return false;
        }
        let spread = |prop: &'a Prop| if let Expr::Spread(part) = &prop.value { self.imported(part) } else { None };
        let imports = match value {
            Expr::Object(props) => props.iter().map(spread).collect(),
            _ => self.imported(value).map(|import| vec![import]),
        };
        match (imports, value) {
            (Some(imports), _) => {
                for (local, specifier, imported) in imports {
                    self.declare_alias(&helper_name(key), specifier, &imported, *line);
                    self.add_use(Use::Registered(local));
                }
            }
            (None, Expr::Function(_)) => {
                let helper = self.add_decl(&helper_name(key), Role::Instance(self.current), *line, call.span);
                self.carve(self.current, call.span);
                self.inside(helper, |this| this.expr(value));
            }
            _ => return false,
        }
        self.expr(&call.callee);
        true
    }

    /// Marks a constant from a table of paths, where the code does not show what becomes of it.
    pub fn handed_path(&mut self, path: &[&str]) {
        let holds_paths = || match self.import_source(path[0]) {
            Some(source) => is_named_as_paths(path[0]) || source.contains('/') && is_named_as_paths(source),
            None => path.len() > 1 && is_named_as_paths(path[0]),
        };
        if self.strings == Reading::Plain
            && self.top.contains_key(path[0])
            && holds_paths()
            && self.local(path[0]).is_none()
        {
            let line = self.facts.decls[self.current].line;
            self.add_mark(MarkKind::Handed, &symbol(&path.join(".")), line);
        }
    }

    /// The local name, the specifier and the export of a value that is only an import.
    pub fn imported(&self, value: &Expr) -> Option<(Name, u32, Name)> {
        let Expr::Name(name) = value else { return None };
        match self.top.get(&**name).filter(|_| self.local(name).is_none())? {
            Binding::Import { specifier, imported } => Some((name.clone(), *specifier, imported.clone())),
            Binding::Local(_) => None,
        }
    }
}
