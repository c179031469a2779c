//! Flask and Quart, with blueprints, class views, and the resources of Flask-RESTful, RESTX and smorest.

use super::{Call, Decorator, Rules};

pub const RULES: Rules = Rules {
    packages: &["flask", "quart", "apiflask"],
    apps: &["Flask", "Quart", "APIFlask"],
    routers: &["Blueprint", "APIBlueprint", "Api", "Namespace"],
    calls: &[
        (Call::Adds, &["add_url_rule"]),
        (Call::AddsResource, &["add_resource"]),
        (Call::Registers, &["register_blueprint", "add_namespace"]),
    ],
    decorators: &[
        (Decorator::Routes, &["route"]),
        (
            Decorator::Wraps,
            &[
                "before_request",
                "after_request",
                "teardown_request",
                "errorhandler",
                "context_processor",
                "url_value_preprocessor",
                "url_defaults",
            ],
        ),
        (
            Decorator::RunsAlways,
            &[
                "before_app_request",
                "after_app_request",
                "teardown_app_request",
                "app_errorhandler",
                "app_context_processor",
                "teardown_appcontext",
                "before_first_request",
                "user_loader",
                "request_loader",
                "unauthorized_handler",
                "user_lookup_loader",
                "representation",
                "localeselector",
            ],
        ),
        (
            Decorator::HelpsTemplates,
            &["template_filter", "template_global", "template_test", "app_template_filter", "app_template_global"],
        ),
        (Decorator::Listens, &["listens_for"]),
    ],
};
