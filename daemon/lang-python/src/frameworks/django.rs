//! Django, with the routers of REST framework and Ninja.

use base::pattern::HOLE_STR;

use super::{Call, Decorator, Rules};

const TEMPLATE_SUFFIXES: &[(&str, &str)] = &[
    ("ListView", "list"),
    ("DetailView", "detail"),
    ("CreateView", "form"),
    ("UpdateView", "form"),
    ("DeleteView", "confirm_delete"),
];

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

/// What follows the model's name in that of a generic view's template. `names` are those of the class and its bases.
pub fn template_suffix(names: &[&str], class: &str) -> Option<&'static str> {
    let has = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    let known = TEMPLATE_SUFFIXES.iter().find(|(view, _)| has(view) && !class.contains("template_name_suffix"));
    (has("View") && !has("APIView")).then(|| known.map_or(HOLE_STR, |(_, suffix)| suffix))
}
