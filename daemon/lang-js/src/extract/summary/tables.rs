//! Top-level objects and enums, hashed key by key, so that an edit reaches only the code that reads what differs.

use facts::{Binding, Name, Use};
use rustc_hash::FxHashSet;

use super::{Summary, runs_on_load};
use crate::extract::syntax::{Expr, Prop};
use crate::extract::tokens::{Tokens, mix};

/// A use keeps no more members than this.
const MAX_DEPTH: usize = 2;
/// A larger object is data that code indexes, and counts as one.
const MAX_KEYS: usize = 2_000;

impl Summary<'_> {
    /// Call it once the declarations have their uses, and before their tokens are mixed into their hashes.
    pub fn hash_keys(&mut self, tokens: &Tokens) {
        for (name, value) in self.top_values.iter().filter(|_| !self.script.is_component) {
            let (Some(props), Some(&Binding::Local(table))) = (literal(value), self.top.get(name)) else { continue };
            let decl = &self.facts.decls[table.index()];
            let reads_this = |name: &str| match self.top.get(name) {
                Some(&Binding::Local(own)) => self.facts.decls[own].uses.contains(&Use::Decl(own)),
                _ => false,
            };
            // One value may be made from another: through the table's name, through `this`, or in an enum by a bare name.
            let keys = FxHashSet::from_iter(props.iter().map(Prop::name));
            let is_own = |used: &Use| match used.root() {
                Some(root) => {
                    root == *name
                        || reads_this(root)
                        || keys.contains(root) && !props.iter().any(|prop| is_shorthand(prop, root))
                }
                None => *used == Use::Decl(table),
            };
            if props.len() > MAX_KEYS || decl.uses.iter().any(is_own) {
                continue;
            }
            // What is worked out on loading may fail for any user, so it counts for every key.
            let holes: Vec<_> = props.iter().filter(|prop| !runs_on_load(&prop.value)).map(|prop| prop.span).collect();
            let spans = self.extents[table.index()].0.iter();
            let around = spans.fold(decl.hash, |hash, &span| mix(hash, tokens.hash(span, &holes)));
            let mut keys = Vec::new();
            add_keys(&mut keys, tokens, "", props, around, 1);
            keys.sort();
            self.facts.decls[table.index()].keys = keys.into();
        }
    }
}

fn is_shorthand(prop: &Prop, name: &str) -> bool {
    prop.name() == name && matches!(prop.value.root(), Expr::Name(own) if &**own == name)
}

fn literal(value: &Expr) -> Option<&[Prop]> {
    match value {
        Expr::Call(call) if call.name() == "freeze" => call.args.first()?.as_object(),
        _ => value.as_object(),
    }
}

/// `around` is the hash of whatever else may decide these values.
fn add_keys(keys: &mut Vec<(Name, u64)>, tokens: &Tokens, prefix: &str, props: &[Prop], mut around: u64, depth: usize) {
    // An enum counts on from the member before, and so does `next++`.
    let is_counted = |prop: &Prop| matches!(&prop.value, Expr::Other(parts) if parts.len() < 2);
    let own_hashes = props.iter().scan(0, |before, prop| {
        *before = mix(if is_counted(prop) { *before } else { 0 }, tokens.hash(prop.span, &[]));
        Some(*before)
    });
    for (prop, own) in Vec::from_iter(props.iter().zip(own_hashes)).into_iter().rev() {
        // A later spread or computed key may replace any value.
        let Some(key) = &prop.key else {
            around = mix(around, own);
            continue;
        };
        let path = format!("{prefix}{key}");
        if let Some(inner) = prop.value.as_object().filter(|_| depth < MAX_DEPTH)
            && inner.len() <= MAX_KEYS
        {
            add_keys(keys, tokens, &format!("{path}."), inner, around, depth + 1);
        }
        keys.push((path.into(), mix(around, own)));
    }
}
