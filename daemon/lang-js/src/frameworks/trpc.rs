//! tRPC, whose endpoints are the keys of its routers.

use facts::{CallRole, Framework};

pub struct Trpc;

impl Framework for Trpc {
    fn name(&self) -> &'static str {
        "trpc"
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[(CallRole::MakesProcedures, &["router", "createRouter", "createTRPCRouter", "createTrpcRouter"])]
    }
}
