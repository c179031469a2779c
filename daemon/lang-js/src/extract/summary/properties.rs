//! Vue's global properties. `Vue.prototype.$api = api` offers a client to every component, and each of its members belongs
//! to the code that names it.

use facts::{Binding, INJECTED, Use};

use super::Summary;
use crate::extract::syntax::Expr;

impl<'a> Summary<'a> {
    /// Whether the assignment offers an imported client; if so its value has been walked.
    pub fn global_property(&mut self, target: &Expr, value: &'a Expr) -> bool {
        let (Expr::Member(holder, key), Expr::Name(name)) = (target, value) else { return false };
        let is_offered = matches!(holder.last_name(), "prototype" | "globalProperties") && is_client_key(key);
        let binding = self.top.get(&**name).filter(|_| is_offered && self.local(name).is_none()).cloned();
        let Some(Binding::Import { specifier, imported }) = binding else { return false };
        let line = self.facts.decls[self.current].line;
        self.declare_alias(&format!("{INJECTED}{key}"), specifier, &imported, line);
        self.add_use(Use::Effect(specifier));
        self.add_use(Use::Registered(name.clone()));
        true
    }

    /// Notes that a client's key among these names may be a global property's, with the members after it.
    pub fn use_global_properties(&mut self, names: &[&str]) {
        let key = self.local(names[0]).and_then(|local| local.key).unwrap_or(names[0]);
        for (at, key) in [key].into_iter().chain(names[1..].iter().copied()).enumerate() {
            if is_client_key(key) {
                let members = names[at + 1..].iter().take(2);
                let dotted = members.fold(format!("{INJECTED}{key}"), |dotted, member| dotted + "." + member);
                self.add_use(Use::Provided(dotted.into()));
            }
        }
    }
}

/// Other properties may be read where no code shows it: `$http` by a library, `$filters` in a server's template.
fn is_client_key(key: &str) -> bool {
    key.starts_with('$') && ["api", "Api", "API", "service", "Service"].iter().any(|word| key.contains(word))
}
