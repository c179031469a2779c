//! Queued tasks, in Celery, RQ, Dramatiq and Huey, and the commands of Click and Typer. A task is used where it is sent.

use super::{Decorator, Rules};

pub const RULES: Rules = Rules {
    packages: &[],
    apps: &[],
    routers: &[],
    calls: &[],
    decorators: &[
        (Decorator::Queues, &["task", "shared_task", "job", "actor", "db_task"]),
        (Decorator::Commands, &["command"]),
        (Decorator::RunsAlways, &["periodic_task", "db_periodic_task"]),
    ],
};
