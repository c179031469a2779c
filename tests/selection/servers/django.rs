//! Django: URL tables, class views, settings, signals and templates.

use crate::selection::fixture::Change::{Edit, File};
use crate::selection::fixture::{Change, GLOBAL, PLAYWRIGHT, UNMAPPED, check, files};
use crate::selection::memory::Revision;

pub const SITE: &str = r#"
//- config/settings.py
INSTALLED_APPS = ["django.contrib.admin", "shop.cart.apps.CartConfig", "shop.blog"]
MIDDLEWARE = ["shop.blog.middleware.count_visits"]
ROOT_URLCONF = "config.urls"
ADMIN_URL = "staff/"
//- config/urls.py
from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path
from django.utils.translation import gettext_lazy as _
from django.views.generic import TemplateView
from rest_framework.routers import DefaultRouter
from shop.blog import api, views
router = DefaultRouter()
router.register(r"posts", api.PostViewSet)
blog_patterns = [re_path(r"^(?P<slug>[-\w]+)/$", views.PostView.as_view(), name="post")]
urlpatterns = [
    path("", TemplateView.as_view(template_name="home.html")),
    path(_("cart/"), include("shop.cart.urls")),
    path("blog/", include(blog_patterns)),
] + [path("api/", include(router.urls))]
urlpatterns += [path(settings.ADMIN_URL, admin.site.urls)]
//- locale/fr/LC_MESSAGES/django.po
msgid "cart/"
msgstr "panier/"
//- shop/cart/__init__.py
//- shop/cart/apps.py
from django.apps import AppConfig
class CartConfig(AppConfig):
    def ready(self):
        from . import signals
//- shop/cart/urls.py
from django.urls import path
from . import views
app_name = "cart"
urlpatterns = [path("", views.show, name="show"), path("thanks/", views.thanks, name="thanks")]
//- shop/cart/views.py
from django.shortcuts import redirect, render
from .models import Line
def show(request):
    if Line.objects.create():
        return redirect("cart:thanks")
    return render(request, "cart/show.html")
def thanks(request):
    return render(request, "cart/thanks.html")
//- shop/cart/models.py
from django.db import models
class Line(models.Model):
    price = models.IntegerField()
//- shop/cart/signals.py
from django.db.models.signals import post_save
from django.dispatch import receiver
from .models import Line
@receiver(post_save, sender=Line)
def recount(sender, **kwargs):
    return "counted"
//- shop/cart/templatetags/money.py
from django import template
register = template.Library()
@register.filter
def euros(cents):
    return cents / 100
//- shop/blog/__init__.py
//- shop/blog/middleware.py
def count_visits(get_response):
    return get_response
//- shop/blog/models.py
from django.db import models
class Post(models.Model):
    title = models.TextField()
    def teaser(self):
        return self.title[:40]
//- shop/blog/views.py
from django.views.generic import DetailView
from .models import Post
class PublishedMixin:
    def get_queryset(self):
        return super().get_queryset().filter(is_published=True)
class PostView(PublishedMixin, DetailView):
    model = Post
//- shop/blog/api.py
from rest_framework import serializers, viewsets
from .models import Post
class PostSerializer(serializers.ModelSerializer):
    class Meta:
        model = Post
        fields = ["title"]
class PostViewSet(viewsets.ModelViewSet):
    serializer_class = PostSerializer
//- shop/blog/admin.py
from django.contrib import admin
from .models import Post
@admin.register(Post)
class PostAdmin(admin.ModelAdmin):
    list_per_page = 5
//- templates/home.html
{% load i18n %}<a href="{% url 'cart:show' %}">{% trans "Your basket" %}</a>
//- shop/cart/templates/cart/show.html
{% load money %}{% include "cart/line.html" with price=3 %}
//- shop/cart/templates/cart/line.html
{% load money %}<li>{{ price|euros }}</li>
//- shop/cart/templates/cart/thanks.html
<h1>Thank you</h1>
//- shop/blog/templates/blog/post_detail.html
{% block main %}<p>{{ object.teaser }}</p>{% endblock %}
//+ home /
//+ cart /
await page.getByText('Your basket').click();
//+ french /panier/thanks/
//+ post /blog/green-tea/
//+ admin /staff/posts/3/change/
//+ api
await request.get('/api/posts/3/');"#;

#[test]
fn urls_lead_through_includes_names_and_translations() {
    check(
        &[PLAYWRIGHT, SITE],
        &[
            (File("templates/home.html"), "cart home"),
            (File("shop/cart/templates/cart/line.html"), "cart"),
            (File("shop/cart/templates/cart/thanks.html"), "cart french"),
            (File("shop/cart/urls.py"), "cart french"),
            (File("shop/blog/views.py"), "post"),
            (File("shop/blog/api.py"), "api"),
            (File("shop/blog/admin.py"), "admin"),
        ],
    );
}

#[test]
fn a_table_may_grow_by_calls() {
    let api = r#"path("api/", include(router.urls))"#;
    let grown =
        |statement: &str| SITE.replace(&format!("] + [{api}]"), &format!("]\n{}", statement.replace("API", api)));
    let calls =
        ["urlpatterns.append(API)", "if settings.DEBUG:\n    urlpatterns.extend([API])", "urlpatterns.insert(0, API)"];
    for statement in calls {
        let rows = [(File("shop/blog/api.py"), "api"), (File("shop/blog/views.py"), "post")];
        check(&[PLAYWRIGHT, &grown(statement)], &rows);
    }
    // Where it is served is not known, so any request may be for it.
    check(&[PLAYWRIGHT, &grown("mount(API)")], &[(File("shop/blog/api.py"), "admin api post")]);
}

#[test]
fn django_calls_mixins_signals_filters_and_what_the_settings_name() {
    check(
        &[PLAYWRIGHT, SITE],
        &[
            (Edit("shop/blog/views.py", "=True", "=False"), "post"),
            (Edit("shop/blog/models.py", ":40", ":80"), "post"),
            (Edit("shop/blog/models.py", "TextField", "CharField"), "admin api post"),
            (Edit("shop/cart/signals.py", "counted", "added"), "cart"),
            (Edit("shop/cart/signals.py", ", sender=Line", ""), GLOBAL),
            (File("shop/cart/templatetags/money.py"), "cart"),
            (File("shop/blog/middleware.py"), GLOBAL),
            (File("config/settings.py"), GLOBAL),
        ],
    );
}

#[test]
fn a_migration_uses_what_it_imports_and_no_model_of_today() {
    let migration = |call: &str| {
        format!(
            "//- shop/cart/migrations/0002_fill.py
from django.db import migrations
from shop.cart import views
def fill(apps, editor):
    {call}
class Migration(migrations.Migration):
    operations = [migrations.RunPython(fill)]"
        )
    };
    let site = |call| files(&[PLAYWRIGHT, SITE, &migration(call)]);
    let runs_all = |call, edit: Change| {
        let start = Revision::new(site(call));
        start.updated(edit.applied_to(&start.files)).answer_since(&start)["run_all_causes"]
            .to_string()
            .contains("0002_fill")
    };
    assert!(!runs_all("apps.get_model('cart', 'Line').objects.all()", Edit("shop/cart/models.py", "Integer", "Float")));
    assert!(runs_all("views.thanks(None)", Edit("shop/cart/views.py", "cart/thanks.html", "cart/show.html")));
}

#[test]
fn settings_may_stand_in_a_class() {
    let in_class = r#"//- config/settings.py
from configurations import Configuration
class Base(Configuration):
    INSTALLED_APPS = ["shop.cart.apps.CartConfig", "shop.blog"]
    MIDDLEWARE = ["shop.blog.middleware.count_visits"]
    ROOT_URLCONF = "config.urls"
    ADMIN_URL = "staff/"
class Production(Base):
    DEBUG = False"#;
    let answer = |parts: &[&str]| Revision::new(files(parts)).answer_for("shop/cart/views.py");
    let (plain, classed) = (answer(&[PLAYWRIGHT, SITE]), answer(&[PLAYWRIGHT, SITE, in_class]));
    assert_eq!((&classed["run_all"], &classed["run"]), (&false.into(), &plain["run"]));
    check(
        &[PLAYWRIGHT, SITE, in_class],
        &[(Edit("config/settings.py", "False", "True"), GLOBAL), (File("shop/blog/middleware.py"), GLOBAL)],
    );
}

#[test]
fn a_receiver_runs_for_a_cascade_and_wherever_its_own_signal_is_sent() {
    let edit = Edit("shop/cart/signals.py", "counted", "added");
    let related = SITE.replace(
        "    price = models.IntegerField()",
        "    post = models.ForeignKey('blog.Post', on_delete=models.CASCADE)",
    );
    check(&[PLAYWRIGHT, &related], &[(edit, "cart")]);
    check(&[PLAYWRIGHT, &related.replace("post_save", "post_delete")], &[(edit, "admin api cart post")]);
    let own = SITE
        .replace("from django.db.models.signals import post_save", "from shop.blog.models import post_save")
        .replace("class Post(models.Model):", "post_save = Signal()\nclass Post(models.Model):\n    read = post_save");
    check(&[PLAYWRIGHT, &own], &[(edit, "admin api cart post")]);
}

#[test]
fn a_script_in_an_attribute_makes_requests() {
    let api = File("shop/blog/api.py");
    for attribute in [
        "x-data=\"{ like(id) { fetch('/api/posts/' + id + '/') } }\"",
        "x-on:click=\"fetch(`/api/posts/${id}/`)\"",
        "onclick=\"htmx.ajax('GET', '/api/posts/3/')\"",
    ] {
        let page = format!("//- shop/blog/templates/blog/post_detail.html\n{{% load money %}}<p {attribute}></p>");
        check(&[PLAYWRIGHT, SITE, &page], &[(api, "api post")]);
    }
    check(&[PLAYWRIGHT, SITE], &[(api, "api")]);
}

#[test]
fn a_routes_name_may_be_handed_to_another_template() {
    let pages = "//- templates/home.html\n{% include 'button.html' with target='cart:thanks' %}
//- templates/button.html\n<a href=\"{% url target %}\">{{ label }}</a>
//+ cart /\nawait page.getByRole('link').click();";
    let thanks = File("shop/cart/templates/cart/thanks.html");
    check(&[PLAYWRIGHT, SITE, pages], &[(thanks, "cart french")]);
    check(&[PLAYWRIGHT, SITE, &pages.replace("cart:thanks", "thanks")], &[(thanks, "cart french")]);
    check(&[PLAYWRIGHT, SITE, &pages.replace("cart:thanks", "elsewhere")], &[(thanks, "french")]);
}

#[test]
fn a_name_that_fits_every_template_explains_none() {
    for download in ["f'{self.title}.html'", "f'{self.id}_{self.title}.html'"] {
        check(
            &[PLAYWRIGHT, &SITE.replace("self.title[:40]", download), "//- templates/403_csrf.html\n{% now %}Refused"],
            &[(File("templates/403_csrf.html"), UNMAPPED)],
        );
    }
    let site = SITE.replace("self.title[:40]", "f'{self.title}.html'");
    check(&[PLAYWRIGHT, &site], &[(File("shop/cart/templates/cart/line.html"), "cart post")]);
}

#[test]
fn the_home_page_below_an_optional_base_path_is_no_middleware() {
    let root = "//- config/root.py
from django.urls import include, path
base = ''
if FOLDER:
    base = f'{FOLDER}/'
urlpatterns = [path(base, include('config.urls'))]
//+ mounted /shop/";
    let site = SITE.replace(r#"URLCONF = "config.urls""#, r#"URLCONF = "config.root""#);
    // The admin takes its URLs by a wildcard too, so neither hides the other.
    check(&[PLAYWRIGHT, &site, root], &[(File("templates/home.html"), "admin cart home mounted")]);
    // A prefix that is always there may be the whole path of a URL that the app's code requests.
    let always = root.replace("base = ''\nif FOLDER:\n    ", "");
    check(&[PLAYWRIGHT, &site, &always], &[(File("templates/home.html"), GLOBAL)]);
}

#[test]
fn a_project_may_be_a_package_and_hold_its_namesake() {
    let project = "//- shop/__init__.py\n//- shop/manage.py\n//- shop/shop/__init__.py
//- shop/shop/settings.py\nROOT_URLCONF = 'shop.urls'
//- shop/shop/urls.py
from django.urls import path
from shop import inner
from shop.outer import teas
urlpatterns = [path('cart/', inner.cart), path('teas/', teas)]
//- shop/shop/inner.py\ndef cart(request):\n    pass
//- shop/outer.py\ndef teas(request):\n    pass
//+ cart /cart/\n//+ teas /teas/";
    check(&[PLAYWRIGHT, project], &[(File("shop/shop/inner.py"), "cart"), (File("shop/outer.py"), "teas")]);
}

#[test]
fn a_view_may_give_its_template_the_name_of_a_route() {
    let page = "//- shop/cart/templates/cart/show.html\n<a href=\"{% url onward %}\">Go on</a>
//+ probe /cart/\nawait page.getByText('Go on').click();";
    let site = SITE.replace("if Line.objects.create():\n        return redirect(\"cart:thanks\")", "pass");
    for (name, expected) in [("cart:thanks", "french probe"), ("elsewhere", "french")] {
        let site = site.replace("\"cart/show.html\")", &format!("\"cart/show.html\", {{\"onward\": \"{name}\"}})"));
        check(&[PLAYWRIGHT, &site, page], &[(File("shop/cart/templates/cart/thanks.html"), expected)]);
    }
}
