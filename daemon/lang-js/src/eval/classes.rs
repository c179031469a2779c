//! Classes: what runs when one is declared or made, and where its members are found.

use base::pattern::has_hole;

use super::exprs::merge;
use super::value::{ClassValue, Closure, Object};
use super::{Frame, Handed, Interpreter, Value};
use crate::extract::syntax::{Class, ClassMember, Expr, Prop};

impl<'a> Interpreter<'a> {
    pub(super) fn class(&mut self, class: &'a Class, outer: usize) -> Value {
        let parent = class.parent.as_ref().map_or(Value::Undefined, |parent| self.expr(parent, outer));
        let scope = self.heap.scope(outer);
        self.heap.scopes[scope].names.push(("super", parent.clone()));
        self.member_names.extend(class.members.iter().map(|member| member.prop.name()));
        self.heap.classes.push(ClassValue { class, scope, parent, instances: Vec::new() });
        let value = Value::Class(self.heap.classes.len() - 1);
        for decorator in class.decorators.iter().chain(class.members.iter().flat_map(|member| &member.decorators)) {
            let decorator = self.expr(decorator, outer);
            self.escape(&decorator);
        }
        let runs_at_once =
            |member: &&ClassMember| member.is_static && matches!(member.prop.value, Expr::Call(_) | Expr::Other(_));
        for member in class.members.iter().filter(runs_at_once).filter(|_| self.muted == 0).collect::<Vec<_>>() {
            self.field(scope, &member.prop, &value);
        }
        value
    }

    pub(super) fn construct(&mut self, class: usize, this: &Value, args: &[Value]) {
        let found = self.heap.classes[class].clone();
        match (found.class.constructor(), &found.parent) {
            (Some(function), _) => drop(
                self.invoke(Closure { function, scope: found.scope, this: Some(this.clone()), is_getter: false }, args),
            ),
            (None, Value::Class(parent)) => self.construct(*parent, this, args),
            (None, _) => args.iter().for_each(|arg| self.escape(arg)),
        }
        if !(self.is_test_code)(self.heap.scopes[found.scope].file) {
            return;
        }
        // Fields come last here, since they read what the constructor's parameters set.
        for ClassMember { prop, .. } in found.class.members.iter().filter(|member| is_field(member)) {
            let value = self.field(found.scope, prop, this);
            if let Some(method) = self.implicit_method(prop, &value) {
                self.run_implicitly(method, this);
            }
            match &prop.key {
                Some(key) => self.set(this, Some(key), value),
                None => self.set_computed(this, &value),
            }
        }
    }

    /// A computed key is lowered as `[key, value]`.
    fn set_computed(&mut self, this: &Value, pair: &Value) {
        match (self.get(pair, "0"), self.get(pair, "1")) {
            (Value::Text(key, _), member) if !has_hole(&key) => self.set(this, Some(&key), member),
            _ => self.escape(pair),
        }
    }

    /// A field that a constructor reads, and that is not set yet.
    pub(super) fn early_field(&mut self, class: usize, key: &str, this: &Value) -> Option<Value> {
        let (scope, member) = self.find_member(class, key, is_field)?;
        (self.is_test_code)(self.heap.scopes[scope].file).then(|| self.field(scope, &member.prop, this))
    }

    fn field(&mut self, class_scope: usize, field: &'a Prop, this: &Value) -> Value {
        let scope = self.heap.scope(class_scope);
        self.heap.scopes[scope].names.push(("this", this.clone()));
        self.guarded(Frame::Code(self.heap.scopes[scope].file, field.span.end), |it| it.expr(&field.value, scope))
    }

    /// A method or getter, or a static field, of a class or its ancestors.
    pub(super) fn class_member(&mut self, class: usize, key: &str, is_static: bool) -> Option<Value> {
        let is_wanted = |member: &ClassMember| {
            member.is_static == is_static
                && !member.is_setter
                && (is_static || matches!(member.prop.value, Expr::Function(_)))
        };
        let (outer, ClassMember { prop, .. }) = self.find_member(class, key, is_wanted)?;
        let Expr::Function(function) = &prop.value else { return Some(self.field(outer, prop, &Value::Class(class))) };
        let scope = self.heap.scope(outer);
        self.heap.scopes[scope].names.push(("this", Value::Class(class)));
        Some(self.heap.closure(Closure { function, scope, this: None, is_getter: prop.is_getter }))
    }

    pub(super) fn static_member(&mut self, class: usize, key: &str) -> Value {
        let declared = self.class_member(class, key, true);
        let declared = declared.map_or(Value::Unknown, |member| self.bound(member, &Value::Class(class)));
        let assigned = self.lineage(class).flat_map(|it| &it.instances).filter(|(name, _)| name == key);
        assigned.fold(declared, |all, (_, instance)| merge(all, instance.clone()))
    }

    /// False unless the value is an instance of that very class, and goes to a static field that no setter guards.
    pub(super) fn keep_instance(&mut self, class: usize, key: &str, value: &Value) -> bool {
        let is_kept =
            self.heap.class_of(value) == Some(class) && self.find_member(class, key, |it| it.is_setter).is_none();
        self.heap.classes[class].instances.extend(is_kept.then(|| (key.into(), value.clone())));
        is_kept
    }

    /// What `Shop.only = new Shop()` finds there already. Every branch is taken, so each use of a singleton would add one.
    pub(super) fn singleton(&mut self, [target, given]: &'a [Expr; 2], value: &Value, scope: usize) -> Option<Value> {
        let made = match given {
            Expr::Fallback(sides) if sides[0].dotted() == target.dotted() => &sides[1],
            _ => given,
        };
        made.as_call().filter(|call| call.is_new && call.args.is_empty())?;
        let [holder, key] = target.dotted()?[..] else { return None };
        let class = self.heap.class_of(value.options().last()?)?;
        let is_held = self.lookup(scope, holder) == Value::Class(class)
            && self.heap.classes[class].instances.iter().any(|(name, _)| name == key);
        is_held.then(|| self.static_member(class, key))
    }

    /// `super.key`.
    pub(super) fn inherited(&mut self, key: &str, scope: usize) -> Value {
        let (parent, this) = (self.lookup(scope, "super"), self.lookup(scope, "this"));
        let Value::Class(class) = parent else { return self.get(&parent, key) };
        let member = self.class_member(class, key, matches!(this, Value::Class(_)));
        self.bound(member.unwrap_or(Value::Unknown), &this)
    }

    /// False if the object's class has no such setter.
    pub(super) fn call_setter(&mut self, object: usize, key: &str, value: &Value) -> bool {
        let found = self.heap.objects[object].class.and_then(|class| self.find_member(class, key, |it| it.is_setter));
        let Some((scope, ClassMember { prop: Prop { value: Expr::Function(function), .. }, .. })) = found else {
            return false;
        };
        let setter = Closure { function, scope, this: Some(Value::Object(object)), is_getter: false };
        self.invoke(setter, std::slice::from_ref(value));
        true
    }

    /// A proxy stands for its instance, if its traps are written out. They may call any method by name, and make up
    /// the members that it lacks.
    pub(super) fn proxied(&mut self, instance: &Value, handler: &Value) -> Option<Value> {
        let (&Value::Object(id), &Value::Object(traps)) = (instance, handler) else { return None };
        let Object { class: None, rest: None, .. } = self.heap.objects[traps] else { return None };
        self.heap.class_of(instance)?;
        self.heap.objects[id].is_proxied = true;
        for (_, trap) in self.entries(handler) {
            let given = self.call_back_with(&trap, Value::Unknown);
            self.escape(&given);
        }
        Some(instance.clone())
    }

    /// Unknown code may call its methods, and a later call on something unknown may mean it.
    pub(super) fn escape_instance(&mut self, id: usize, class: usize) {
        // The app's own objects, such as its dates, drive no page.
        let (instance, file) = (Value::Object(id), self.heap.scopes[self.heap.classes[class].scope].file);
        if !(self.is_test_code)(file) || !self.escaped.insert(Handed::Object(id)) {
            return;
        }
        self.escaped_instances.push(instance.clone());
        // Where methods make more of their own kind, as `find` and `first` do, each would run below every other.
        if self.escaping_classes.iter().all(|&(other, first_new)| other != class || id < first_new) {
            self.escaping_classes.push((class, self.heap.objects.len()));
            self.methods(&instance).iter().for_each(|method| self.escape(method));
            self.escaping_classes.pop();
        }
    }

    /// Every method of an instance.
    pub(super) fn methods(&mut self, instance: &Value) -> Vec<Value> {
        let Value::Object(id) = instance else { return Vec::new() };
        let members = self.heap.objects[*id]
            .class
            .into_iter()
            .flat_map(|class| self.lineage(class))
            .flat_map(|it| &it.class.members);
        let names: Vec<_> = members.map(|member| member.prop.name()).filter(|name| *name != "constructor").collect();
        names.into_iter().map(|name| self.get(instance, name)).collect()
    }

    /// With the scope of the class that has it.
    fn find_member(
        &self,
        class: usize,
        key: &str,
        is_wanted: impl Fn(&ClassMember) -> bool,
    ) -> Option<(usize, &'a ClassMember)> {
        if !self.member_names.contains(key) {
            return None;
        }
        self.lineage(class).find_map(|found| {
            let member = found.class.members.iter().find(|member| member.prop.name() == key && is_wanted(member));
            Some((found.scope, member?))
        })
    }

    fn lineage(&self, class: usize) -> impl Iterator<Item = &ClassValue<'a>> {
        std::iter::successors(Some(&self.heap.classes[class]), |class| match class.parent {
            Value::Class(parent) => Some(&self.heap.classes[parent]),
            _ => None,
        })
    }
}

/// Whether each instance is given a value for it.
fn is_field(member: &ClassMember) -> bool {
    let is_method = matches!(&member.prop.value, Expr::Function(function) if !function.is_arrow);
    !member.is_static && !is_method && !matches!(member.prop.value, Expr::Undefined)
}
