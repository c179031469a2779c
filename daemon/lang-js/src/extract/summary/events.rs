//! A store's actions and a bus's events, which join code that sends one to code that hears it by a name alone.

use facts::{Event, provided_name};

use super::Summary;
use super::fold::returned;
use crate::extract::syntax::{Call, Expr, Function, Pattern, prop};

/// Calls whose first argument is an action or an event.
const SENDING: &[&str] = &["dispatch", "put", "emit", "$emit", "dispatchEvent", "publish", "trigger"];
/// Calls that give a component its actions as methods or properties.
const MAPPING: &[&str] = &["mapActions", "connect", "bindActionCreators"];
/// Calls that wait for the one in their first argument, or for a list of them.
const HEARING: &[&str] =
    &["on", "$on", "once", "subscribe", "addEventListener", "take", "takeEvery", "takeLatest", "takeLeading", "Action"];
/// Operators that let any of their arguments through.
const FILTERS: &[&str] = &["ofType", "ofAction", "ofActionDispatched", "ofActionSuccessful", "isAnyOf"];
/// What follows an action's name, in `save.fulfilled.type`.
const ASPECTS: &[&str] = &["type", "match", "toString", "pending", "fulfilled", "rejected"];
/// What a Vuex action takes from its first argument.
const STORE_CONTEXT: &[&str] = &["commit", "dispatch"];

impl Summary<'_> {
    pub fn event_call(&mut self, call: &Call) {
        match call.name() {
            name if SENDING.contains(&name) => self.note_events(call.args.iter().take(1), true),
            name if MAPPING.contains(&name) => call.args.iter().for_each(|actions| self.mapped_actions(actions)),
            name if HEARING.contains(&name) => self.note_events(call.args.iter().take(1), false),
            name if FILTERS.contains(&name) => self.note_events(&call.args, false),
            "startListening" | "startAppListening" => {
                let options = call.args.iter().filter_map(Expr::as_object);
                self.note_events(options.filter_map(|options| prop(options, "actionCreator")), false)
            }
            // An effect answers one action with another.
            "map" | "of" | "switchMap" | "mergeMap" | "concatMap" if self.hears() => self.note_events(&call.args, true),
            _ => {}
        }
    }

    /// A value that is declared, or stands in an object, as `name`.
    pub fn named_events(&mut self, name: &str, value: &Expr) {
        match (name, value) {
            ("actions", Expr::Object(actions)) => {
                actions.iter().for_each(|action| self.note_event(action.name(), false))
            }
            ("mapDispatchToProps" | "mapDispatch", _) => self.mapped_actions(value),
            (_, Expr::Function(function)) if takes_a_store(function) => self.note_event(name, false),
            _ => {}
        }
    }

    fn mapped_actions(&mut self, actions: &Expr) {
        match actions {
            Expr::Object(props) => self.note_events(props.iter().map(|prop| &prop.value), true),
            Expr::Array(names) => self.note_events(names, true),
            _ => {}
        }
    }

    fn hears(&self) -> bool {
        self.facts.events.iter().rev().take_while(|event| event.decl == self.current).any(|event| !event.is_sent)
    }

    fn note_events<'e>(&mut self, events: impl IntoIterator<Item = &'e Expr>, is_sent: bool) {
        let mut names = Vec::new();
        events.into_iter().for_each(|event| add_names(event, &mut names));
        names.into_iter().for_each(|name| self.note_event(name, is_sent));
    }

    /// `auth/logIn`, `LOG_IN` and `logIn()` are one.
    fn note_event(&mut self, name: &str, is_sent: bool) {
        let name = provided_name(name.rsplit('/').next().unwrap_or(name));
        self.facts.events.extend((!name.is_empty()).then_some(Event { decl: self.current, is_sent, name }));
    }
}

fn add_names<'e>(event: &'e Expr, names: &mut Vec<&'e str>) {
    match event {
        Expr::Str(name, _) | Expr::Name(name) => names.push(name),
        Expr::Member(action, aspect) if ASPECTS.contains(&&**aspect) => add_names(action, names),
        Expr::Member(_, name) => names.push(name),
        Expr::Call(made)
            if made.is_new
                && made.name().ends_with("Event")
                && let Some(name) = made.args.first() =>
        {
            add_names(name, names)
        }
        Expr::Call(made) => add_names(&made.callee, names),
        Expr::Object(props) => prop(props, "type").into_iter().for_each(|name| add_names(name, names)),
        Expr::Array(events) => events.iter().for_each(|event| add_names(event, names)),
        Expr::Choice(options) => options[1..].iter().for_each(|event| add_names(event, names)),
        Expr::Function(function) => returned(&function.body).into_iter().for_each(|event| add_names(event, names)),
        _ => {}
    }
}

fn takes_a_store(function: &Function) -> bool {
    let is_the_stores = |(key, _): &(Option<_>, Pattern)| STORE_CONTEXT.iter().any(|name| key == &Some((*name).into()));
    matches!(function.params.first().map(|param| &param.pattern), Some(Pattern::Object(fields)) if fields.iter().any(is_the_stores))
}
