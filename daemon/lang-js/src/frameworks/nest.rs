//! NestJS, whose routes are decorated methods.

use facts::{CallRole, Framework};

pub struct Nest;

impl Framework for Nest {
    fn name(&self) -> &'static str {
        "nest"
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[(CallRole::MarksController, &["Controller"]), (CallRole::HandlesAnyMethod, &["All", "Sse"])]
    }
}
