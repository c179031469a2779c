//! Calls: of the repository's own functions and classes, and of code that is not known.

use facts::{At, Node, Role};

use super::value::{Closure, Object};
use super::{Frame, Handed, Interpreter, Value};
use crate::extract::syntax::{Call, DEFAULT, Expr, NAMESPACE, Pattern};

/// How far, and for how many expressions, app code is followed to learn a value.
const MAX_MUTED_DEPTH: u32 = 3;
const MUTED_FUEL: u32 = 400;
/// The hooks in which a plugin changes the bundler's settings.
const SETTINGS_HOOKS: &[&str] = &["config", "configEnvironment", "configureWebpack"];

impl<'a> Interpreter<'a> {
    pub(super) fn call_expr(&mut self, call: &'a Call, scope: usize) -> Value {
        let file = self.heap.scopes[scope].file;
        let find_target = |this: &mut Self| this.expr(call.receiver().unwrap_or(&call.callee), scope);
        let target = if call.name() == "catch" { self.perhaps(find_target) } else { find_target(self) };
        if call.receiver().is_some() && matches!(&target, Value::External(name) if &**name == "console") {
            call.args.iter().for_each(|arg| self.log(arg, scope));
            return Value::Undefined;
        }
        // What the app hands to a client, as in `db.user.create({ … })`, does not come back.
        if self.muted > 0
            && matches!((call.receiver(), &call.args[..]), (Some(Expr::Member(..)), [Expr::Object(_)]))
            && !target.options().iter().any(Value::is_known)
        {
            return Value::external();
        }
        let args = self.arguments(&call.args, scope);
        self.at = At { file, line: call.line };
        if file == self.origin.file {
            self.origin = self.at;
        }
        let is_super = matches!(call.receiver().unwrap_or(&call.callee), Expr::Name(name) if &**name == "super");
        match (call.receiver(), &target) {
            (None, Value::Class(parent)) if is_super => {
                let this = self.lookup(scope, "this");
                self.construct(*parent, &this, &args);
                this
            }
            (Some(_), Value::Class(_)) if is_super => {
                let method = self.inherited(call.name(), scope);
                self.call(&method, &args)
            }
            (receiver, Value::External(name))
                if matches!(
                    (receiver.map(|_| call.name()), &**name),
                    (None, "require" | "import") | (Some("require"), "Cypress")
                ) && !args.is_empty() =>
            {
                let specifiers = args[0].texts();
                let modules = specifiers
                    .iter()
                    .map(|specifier| self.import_target(&self.project.resolve(file, specifier), specifier, NAMESPACE));
                Value::any(modules.collect())
            }
            (None, _) => {
                let result = self.call(&target, &args);
                self.by_its_name(call, &args, result)
            }
            (Some(_), _) => {
                let result = self.call_method(&target, call.name(), &args);
                self.by_its_name(call, &args, result)
            }
        }
    }

    /// What is logged goes nowhere, and to spell it out in every way can take all of a spec's fuel.
    fn log(&mut self, expr: &'a Expr, scope: usize) {
        match expr {
            Expr::Concat(parts, _) => parts.iter().for_each(|part| self.log(part, scope)),
            _ => drop(self.expr(expr, scope)),
        }
    }

    pub(super) fn call(&mut self, callee: &Value, args: &[Value]) -> Value {
        match callee {
            Value::Any(options) => self.each_option(options, |this, option| this.call(option, args)),
            Value::Function(id) => self.invoke(self.heap.closures[*id].clone(), args),
            Value::Class(class) => {
                let instance = self.heap.object(Object { class: Some(*class), ..Object::default() });
                self.construct(*class, &instance, args);
                instance
            }
            Value::Module(file) if self.project.outline(*file).export(DEFAULT).is_some() => {
                let function = self.import(*file, DEFAULT);
                self.call(&function, args)
            }
            Value::Yield(list) => {
                self.heap.lists[*list].extend(args.first().cloned());
                Value::Undefined
            }
            Value::Test(test) => self.declare_test(Some(*test), "", args),
            // A typed path is called to fill in its parameters, which a URL may keep as they are written.
            Value::Text(path, _) if path.starts_with('/') => callee.clone(),
            Value::External(path) => {
                let (receiver, name) = path.rsplit_once('.').unwrap_or(("", path));
                self.call_foreign(&Value::External(receiver.into()), name, args)
            }
            _ => {
                self.call_unknown(args);
                // Only a branch that no run takes calls a locator or a page object.
                let is_no_function = matches!(callee, Value::Locator(_)) || self.heap.class_of(callee).is_some();
                if is_no_function { Value::Undefined } else { Value::Unknown }
            }
        }
    }

    fn each_option(&mut self, options: &[Value], mut work: impl FnMut(&mut Self, &Value) -> Value) -> Value {
        let at = self.at;
        let defined = options.iter().filter(|option| **option != Value::Undefined);
        let results = defined.map(|option| {
            self.at = at;
            work(self, option)
        });
        Value::any(results.collect())
    }

    pub(super) fn call_method(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Value {
        match receiver {
            Value::Any(options) => {
                return self.each_option(options, |this, option| this.call_method(option, name, args));
            }
            Value::Object(_) | Value::Class(_) | Value::Module(_) => {
                let at = self.at;
                let method = self.get(receiver, name);
                self.at = at;
                if method.options().iter().any(|option| option.is_known()) || matches!(method, Value::External(_)) {
                    return self.call(&method, args);
                }
            }
            Value::Test(test) => return self.test_method(Some(*test), name, args),
            _ => {}
        }
        if let Some(value) = self.builtin_method(receiver, name, args) {
            return value;
        }
        let at = self.at;
        let mut results: Vec<_> = self.namesakes(receiver, name).iter().map(|method| self.call(method, args)).collect();
        self.at = at;
        results.push(self.call_foreign(receiver, name, args));
        if *receiver == Value::Unknown && results.last().is_some_and(|result| !result.is_known()) {
            results.push(Value::Unknown);
        }
        Value::any(results)
    }

    /// Where the receiver is not known, any method of that name in the loaded test code may be meant.
    fn namesakes(&mut self, receiver: &Value, name: &str) -> Vec<Value> {
        if self.muted > 0 || self.runner.is_none() {
            return Vec::new();
        }
        let is_the_runners = |path: &str| {
            matches!(
                path.split('.').next(),
                Some("page" | "cy" | "request" | "test" | "expect" | "context" | "browser")
            )
        };
        let mut owners = match receiver {
            Value::External(path) if is_the_runners(path) => return Vec::new(),
            Value::External(_) | Value::Unknown | Value::Undefined => self.escaped_instances.clone(),
            _ => return Vec::new(),
        };
        let project = self.project;
        let mut modules = Vec::new();
        if !matches!(receiver, Value::External(_)) {
            modules.extend(
                self.modules.iter().map(|(&file, &scope)| (file, scope)).filter(|&(file, _)| (self.is_test_code)(file)),
            );
            modules.sort_unstable();
        }
        for (file, scope) in modules {
            for decl in project.facts(file).decls.iter().filter(|decl| matches!(decl.role, Role::Member(_))) {
                let Some(owner) = decl.name.strip_suffix(name).and_then(|owner| owner.strip_suffix('.')) else {
                    continue;
                };
                owners.push(match self.top_level(scope, owner) {
                    class @ Value::Class(_) => self.guarded(Frame::Code(file, decl.span.end), |this| {
                        this.call(&class, &[Value::External("page".into())])
                    }),
                    object => object,
                });
            }
        }
        owners.retain(|owner| matches!(owner, Value::Object(_)));
        if !self.spend(owners.len()) {
            return Vec::new();
        }
        let methods = owners.iter().map(|owner| self.get(owner, name));
        methods.filter(Value::is_known).collect()
    }

    /// A property of something unknown may be any getter of that name.
    pub(super) fn getters_named(&mut self, name: &str) -> Value {
        let mut options =
            self.guarded(Frame::Getters, |this| Value::any(this.namesakes(&Value::Unknown, name))).options().to_vec();
        options.retain(Value::is_known);
        options.push(Value::Unknown);
        Value::any(options)
    }

    fn call_foreign(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Value {
        let path = if let Value::External(path) = receiver { &**path } else { "?" };
        self.note_tasks(name, args);
        // A config has promises, and no chains of commands.
        if let ("then", [callback @ Value::Function(_)], None) = (name, args, self.runner) {
            return self.call_back(callback);
        }
        let known = self.builtin_function(path, name, args).or_else(|| self.drive(receiver, path, name, args));
        if known.is_none() && self.muted == 0 && name != "expect" && args.iter().any(|arg| self.holds_page(arg)) {
            self.trace.hands_page_at.get_or_insert(self.at);
        }
        known.unwrap_or_else(|| self.call_unknown(args))
    }

    /// Unknown code may call every function that it is given, and hand back what those return.
    pub(super) fn call_unknown(&mut self, args: &[Value]) -> Value {
        let mut results = vec![Value::external()];
        for arg in args {
            match arg {
                Value::Function(_) => results.push(self.call_back(arg)),
                _ => self.escape(arg),
            }
        }
        results.retain(|result| {
            matches!(
                result,
                Value::External(_) | Value::Object(_) | Value::Function(_) | Value::Locator(_) | Value::Unknown
            )
        });
        Value::any(results)
    }

    pub(super) fn call_back(&mut self, function: &Value) -> Value {
        self.call_back_with(function, Value::external())
    }

    pub(super) fn call_back_with(&mut self, function: &Value, first: Value) -> Value {
        let at = self.at;
        self.steps.is_calling_back = true;
        let result = self.call(function, &[first, Value::external(), Value::external()]);
        self.at = at;
        result
    }

    /// Hands a value to code that is not known.
    pub fn escape(&mut self, value: &Value) {
        match *value {
            // What a test gives to the app has escaped on its way in.
            _ if self.muted > 0 => {}
            Value::Text(ref text, origin) => self.mention(text, origin),
            Value::Any(ref options) => options.iter().for_each(|option| self.escape(option)),
            Value::Locator(locator) => self.use_locator(locator, false, false),
            Value::Function(id) if self.escaped.insert(Handed::Function(id)) => {
                self.guarded(Frame::Callback(self.heap.closures[id].function.start), |this| {
                    let result = this.call_back(value);
                    this.escape(&result);
                    result
                });
            }
            Value::List(id) if self.escaped.insert(Handed::List(id)) => {
                self.items(value).iter().for_each(|item| self.escape(item))
            }
            Value::Object(id) if self.skips_hooks && self.is_plugin(id) => {
                let hooks = SETTINGS_HOOKS.iter().filter_map(|hook| self.heap.objects[id].own(hook)).cloned();
                hooks
                    .collect::<Vec<_>>()
                    .iter()
                    .filter(|hook| matches!(hook, Value::Function(_)))
                    .for_each(|hook| self.escape(hook));
            }
            Value::Object(id) if let Some(class) = self.heap.objects[id].class => self.escape_instance(id, class),
            Value::Object(id) if self.escaped.insert(Handed::Object(id)) => {
                self.entries(value).iter().for_each(|(_, part)| self.escape(part))
            }
            Value::Module(file) if (self.is_test_code)(file) && self.escaped.insert(Handed::Module(file)) => {
                self.entries(value).iter().for_each(|(_, part)| self.escape(part));
            }
            Value::Class(id) if self.escaped.insert(Handed::Class(id)) => {
                let instance = self.call_back(value);
                self.escape(&instance);
                self.heap.classes[id].instances.clone().iter().for_each(|(_, kept)| self.escape(kept));
            }
            _ => {}
        }
    }

    /// webpack's plugins are instances, and the other bundlers' are named objects of functions.
    fn is_plugin(&self, object: usize) -> bool {
        let object = &self.heap.objects[object];
        let has_hook = || object.props.iter().any(|(_, value)| matches!(value, Value::Function(_)));
        object.class.is_some() || object.own("name").is_some() && object.own("resolve").is_none() && has_hook()
    }

    pub(super) fn invoke(&mut self, closure: Closure<'a>, args: &[Value]) -> Value {
        let file = self.heap.scopes[closure.scope].file;
        let frame = Frame::Code(file, closure.function.start);
        if (self.is_test_code)(file) {
            self.touch(Node { file, decl: self.project.facts(file).decl_at(closure.function.start) });
            return self.guarded(frame, |this| this.run_function(&closure, args));
        }
        if self.muted == 0 {
            self.call_unknown(args);
        }
        let plain_call =
            (self.muted == 0 && args.is_empty() && closure.this.is_none()).then_some((frame, closure.scope));
        if let Some(value) = plain_call.and_then(|call| self.answers.get(&call)) {
            return value.clone();
        }
        // The first call may spend its fuel on constants, which are then kept.
        if self.muted >= MAX_MUTED_DEPTH || self.fruitless.get(&frame) > Some(&1) {
            return Value::external();
        }
        let outer_fuel = self.fuel;
        self.fuel = self.fuel.min(MUTED_FUEL);
        let granted = self.fuel;
        self.muted += 1;
        let value = self.guarded(frame, |this| this.run_function(&closure, args));
        self.muted -= 1;
        if granted == MUTED_FUEL && self.fuel == 0 && !value.options().iter().any(Value::is_known) {
            *self.fruitless.entry(frame).or_default() += 1;
        }
        let is_whole = self.fuel > 0;
        self.fuel = outer_fuel - (granted - self.fuel);
        // App code makes no page objects.
        let outside = |option: &Value| if *option == Value::Unknown { Value::external() } else { option.clone() };
        let value = Value::any(value.options().iter().map(outside).collect());
        self.answers.extend(plain_call.filter(|_| is_whole).map(|call| (call, value.clone())));
        value
    }

    fn run_function(&mut self, closure: &Closure<'a>, args: &[Value]) -> Value {
        let (called_at, is_callback) = (self.at, std::mem::take(&mut self.steps.is_calling_back));
        let scope = self.heap.scope(closure.scope);
        self.heap.scopes[scope].names.extend(closure.this.clone().map(|this| ("this", this)));
        let args: Vec<_> = args.iter().map(|arg| arg.passed_at(self.at)).collect();
        for (index, param) in closure.function.params.iter().enumerate() {
            let value = match param.pattern {
                Pattern::Rest(_) => self.heap.list(args.get(index..).unwrap_or_default().to_vec()),
                _ => args.get(index).cloned().unwrap_or(Value::Undefined),
            };
            self.bind(&param.pattern, value, scope);
            let mut names = Vec::new();
            param.pattern.names(&mut names);
            if let (Some(this), Some(_), [name]) = (&closure.this, param.field, &names[..]) {
                let value = self.lookup(scope, name);
                self.set(this, Some(name), value);
            }
        }
        let mut returned = Vec::new();
        let is_given_unknown = !is_callback && args.iter().any(|arg| self.holds_unknown(arg));
        self.steps.unknown_arguments.push(is_given_unknown.then_some(called_at));
        self.body(&closure.function.body, scope, &mut returned);
        self.steps.unknown_arguments.pop();
        Value::any(returned)
    }
}
