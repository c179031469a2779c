//! Express and its kin, whose routes are calls on a server: Fastify, Hono, Koa, Elysia and Polka.

use facts::{CallRole, Framework};

pub struct Express;

impl Framework for Express {
    fn name(&self) -> &'static str {
        "express"
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[
            (
                CallRole::MakesServer,
                &["express", "Router", "Hono", "OpenAPIHono", "Elysia", "Koa", "fastify", "Fastify", "polka"],
            ),
            (CallRole::NamesServer, &["app", "router", "server", "fastify"]),
            (CallRole::Mounts, &["use", "route", "register", "mount", "group"]),
            (CallRole::HandlesAnyMethod, &["all", "head", "options"]),
            (CallRole::StartsApp, &["createServer", "serve"]),
        ]
    }
}
