//! Django, with the routers of REST framework and Ninja.

use super::{Call, Decorator, Rules};

pub const RULES: Rules = Rules {
    packages: &["django", "configurations", "rest_framework", "ninja"],
    apps: &["get_wsgi_application", "get_asgi_application"],
    routers: &["DefaultRouter", "SimpleRouter", "NinjaAPI", "Router"],
    calls: &[(Call::AddsViewSet, &["register"]), (Call::Mounts, &["add_router"])],
    decorators: &[
        (
            Decorator::HelpsTemplates,
            &["register.filter", "register.tag", "simple_tag", "inclusion_tag", "simple_block_tag"],
        ),
        (Decorator::Listens, &["receiver"]),
        (Decorator::Administers, &["admin.register"]),
    ],
};

/// A module that sets one of these is the settings.
pub const SETTINGS: &[&str] = &["INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE"];
pub const URL_TABLE: &str = "urlpatterns";
pub const URL_MODULES: &[&str] = &["django.urls", "django.conf.urls"];
/// Variables of a URL table that Django reads for any request.
pub const ERROR_HANDLERS: &[&str] = &["handler400", "handler403", "handler404", "handler500"];
/// Calls whose first string names a model.
pub const RELATIONS: &[&str] = &["ForeignKey", "OneToOneField", "ManyToManyField", "relationship", "get_model"];
/// Arguments and attributes whose string is a URL or a route's name, to which a view sends its visitor.
pub const REDIRECT_NAMES: &[&str] = &["pattern_name", "next_page", "success_url", "login_url"];
/// What Django calls on a view, so that a mixin's method of this name is no other object's.
pub const VIEW_METHODS: &[&str] = &[
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "dispatch",
    "setup",
    "form_valid",
    "form_invalid",
    "get_context_data",
    "get_queryset",
    "get_object",
    "get_form",
    "get_form_class",
    "get_form_kwargs",
    "get_initial",
    "get_success_url",
    "get_template_names",
    "render_to_response",
    "test_func",
    "list",
    "create",
    "retrieve",
    "update",
    "destroy",
];
