//! NestJS's controllers, whose decorated methods are routes.

use base::pattern::product;
use facts::{CallRole, DeclId, EntryKind, Method, Use};

use super::Summary;
use crate::extract::syntax::{Call, Class, ClassMember, Expr, Span};
use crate::frameworks::plays;

impl Summary<'_> {
    /// Whether the method is a route; if so it has become an entry.
    pub fn controller_route(&mut self, class: &Class, member: &ClassMember, owner: DeclId) -> bool {
        let verb = |name| Method::named(name).or(plays(CallRole::HandlesAnyMethod, name).then_some(Method::Any));
        let route =
            member.decorators.iter().filter_map(Expr::as_call).find_map(|call| Some((call, verb(call.name())?)));
        let (Some(controller), Some((route, method))) = (controller(class), route) else { return false };
        let paths = product(&self.controller_prefixes(controller), &self.decorated_paths(route));
        let entry = self.add_entry(EntryKind::Handler(method), paths, owner, member.prop.line, Span::default());
        let handler = self.decl_of(&member.prop);
        self.decl(entry).uses.extend([Use::Decl(owner), Use::Decl(handler)]);
        true
    }

    /// A controller's parent may answer any path below its own.
    pub fn inherited_routes(&mut self, class: &Class, owner: DeclId) {
        let Some(controller) = controller(class).filter(|_| class.parent.is_some()) else { return };
        let paths = product(&self.controller_prefixes(controller), &[String::new(), "*".to_owned()]);
        let entry = self.add_entry(EntryKind::Handler(Method::Any), paths, owner, controller.line, Span::default());
        self.decl(entry).uses.push(Use::Decl(owner));
    }

    fn controller_prefixes(&self, controller: &Call) -> Vec<String> {
        self.decorated_paths(controller).iter().map(|prefix| format!("/{prefix}/")).collect()
    }

    fn decorated_paths(&self, decorator: &Call) -> Vec<String> {
        match decorator.args.first() {
            None => vec![String::new()],
            Some(Expr::Array(paths)) => paths.iter().flat_map(|path| self.fold(path)).collect(),
            Some(path) => self.fold_url(path),
        }
    }
}

fn controller(class: &Class) -> Option<&Call> {
    class.decorators.iter().filter_map(Expr::as_call).find(|call| plays(CallRole::MarksController, call.name()))
}
