//! Code that is set off by an event or a queue, and so runs for more than the code that names it.

use facts::{DeclId, Role, Use};

use super::Summary;
use crate::extract::syntax::{Class, Expr, Span};

/// NestJS's decorators of methods and classes that an event, a message, a job, a clock or a GraphQL query sets off.
const LISTENING_DECORATORS: &[&str] = &[
    "Cron",
    "Interval",
    "Timeout",
    "OnEvent",
    "Process",
    "Processor",
    "EventPattern",
    "MessagePattern",
    "SubscribeMessage",
    "EventsHandler",
    "CommandHandler",
    "QueryHandler",
    "EventSubscriber",
    "Query",
    "Mutation",
    "Subscription",
    "ResolveField",
];

/// NestJS calls these when the server starts.
const STARTING_METHODS: &[&str] = &["onModuleInit", "onApplicationBootstrap"];

impl<'a> Summary<'a> {
    /// Who sends what a class listens to is not traced, so it may be any request.
    pub fn listeners(&mut self, class: &Class, owner: DeclId) {
        let listens = |decorators: &[Expr]| {
            decorators.iter().filter_map(Expr::as_call).any(|call| LISTENING_DECORATORS.contains(&call.name()))
        };
        let has_listening_methods = class.members.iter().any(|member| listens(&member.decorators));
        let is_listener = |decorators| listens(decorators) || !has_listening_methods && listens(&class.decorators);
        // Passport finds a strategy by its name, for any guard.
        let is_a_strategy =
            class.parent.as_ref().and_then(Expr::as_call).is_some_and(|it| it.name() == "PassportStrategy");
        let members = class.members.iter().filter(|member| {
            is_a_strategy || is_listener(&member.decorators) || STARTING_METHODS.contains(&member.prop.name())
        });
        let methods: Vec<_> = members.map(|member| Use::Decl(self.decl_of(&member.prop))).collect();
        if !methods.is_empty() {
            let (name, line) = (format!("{} listens", self.decl(owner).name), self.decl(owner).line);
            let listener = self.add_decl(&name, Role::Startup, line, Span::default());
            self.decl(listener).uses = methods;
        }
    }
}
