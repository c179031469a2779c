//! FastAPI and Starlette: a decorator's path, after its router's prefix and that of each `include_router`.

use super::{Call, Decorator, Rules};

pub const RULES: Rules = Rules {
    packages: &["fastapi", "starlette"],
    apps: &["FastAPI", "Starlette"],
    routers: &["APIRouter"],
    calls: &[
        (Call::Adds, &["add_api_route", "add_route", "add_websocket_route", "add_api_websocket_route"]),
        (Call::Includes, &["include_router"]),
        (Call::Mounts, &["mount"]),
    ],
    decorators: &[
        (Decorator::Routes, &["get", "post", "put", "patch", "delete", "head", "options", "api_route", "websocket"]),
        (Decorator::RunsAlways, &["middleware", "exception_handler", "on_event"]),
    ],
};
