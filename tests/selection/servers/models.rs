//! Django's rows have their model's methods, and templates belong to the code that reads their names.

use super::django::SITE;
use crate::selection::fixture::Change::{Edit, File};
use crate::selection::fixture::{NEXT, PLAYWRIGHT, UNCOVERED, UNMAPPED, check};

const MODELS: &str = r#"
//- shop/cart/models.py
from django.db import models
class Lines(models.QuerySet):
    def create(self):
        return "made"
class Basket(models.Model):
    def teaser(self):
        return "basket"
class Line(models.Model):
    basket = models.ForeignKey("cart.Basket")
    objects = Lines.as_manager()
    def teaser(self):
        return "line""#;

/// The cart's view, with this as its body.
fn view(body: &str) -> String {
    format!(
        "//- shop/cart/views.py
from django.shortcuts import get_object_or_404, render
from django.template import loader
from flask import g
from .models import Line
from .parts import *
def show(request):
    {body}
    return render(request, 'cart/show.html')
def thanks(request):
    return render(request, 'cart/thanks.html')"
    )
}

#[test]
fn a_row_has_its_own_models_methods_and_no_namesakes() {
    let post = Edit("shop/blog/models.py", ":40", ":80");
    let [basket, line] = ["\"basket\"", "\"line\""].map(|text| Edit("shop/cart/models.py", text, "0"));
    for (call, of_posts) in [
        ("Line.objects.filter(id=1).first().basket.teaser()", "post"),
        ("get_object_or_404(Line).basket.teaser()", "post"),
        ("Line.objects.cheapest().basket.teaser()", "cart post"),
        ("g.basket.teaser()", "cart post"),
    ] {
        check(&[PLAYWRIGHT, SITE, MODELS, &view(call)], &[(post, of_posts), (basket, "cart post")]);
    }
    let own = view("loader.teaser(Line.objects.create().teaser())");
    let made = Edit("shop/cart/models.py", "made", "new");
    check(&[PLAYWRIGHT, SITE, MODELS, &own], &[(post, "post"), (line, "cart post"), (made, "cart")]);
}

#[test]
fn a_serializer_uses_the_methods_that_it_lists() {
    let site = SITE.replace("fields = [\"title\"]", "fields = [\"title\", \"teaser\"]");
    check(&[PLAYWRIGHT, &site], &[(Edit("shop/blog/models.py", ":40", ":80"), "api post")]);
}

#[test]
fn a_template_that_a_plain_class_names_belongs_to_those_who_read_the_name() {
    let parts = |base: &str| {
        format!(
            "//- shop/cart/parts.py
class Part:
    {base}
    def draw(self):
        return render(self.drawing)
class Offer(Part):
    drawing = 'offer.html'
//- templates/offer.html
{{{{ price }}}}
//- shop/blog/api.py
from shop.cart.parts import Offer
class PostViewSet(ModelViewSet):
    part = Offer"
        )
    };
    let (page, offer) = (view("Offer().draw()"), File("templates/offer.html"));
    check(&[PLAYWRIGHT, SITE, &page, &parts("pass")], &[(offer, "cart")]);
    check(&[PLAYWRIGHT, SITE, &page, &parts("drawing = ''")], &[(offer, "api cart")]);
}

#[test]
fn a_wholly_computed_name_means_the_templates_of_its_shape_and_those_that_nothing_else_names() {
    let site = SITE.replace("{% load i18n %}", "{% include 'blog/side.html' %}{% include 'blog/parts/foot.html' %}");
    let site = site.replace("//+ cart /\nawait page.getByText('Your basket').click();", "//+ cart /cart/");
    let templates = ["blog/side", "blog/parts/foot", "cart/states/full"].map(|name| format!("templates/{name}.html"));
    let files: String = templates.iter().map(|path| format!("//- {path}\n{{{{ text }}}}\n")).collect();
    let [side, foot, full] = templates.each_ref().map(|path| File(path));
    let computed = view("render(f'{request.kind}/{request.state}.html')");
    check(&[PLAYWRIGHT, &site, &files, &computed], &[(side, "cart home"), (foot, "home"), (full, "cart")]);
    let in_folder = view("render(f'blog/parts/{request.name}')");
    check(&[PLAYWRIGHT, &site, &files, &in_folder], &[(side, "home"), (foot, "cart home")]);
}

#[test]
fn a_model_is_reached_by_its_reverse_name_and_a_property_by_a_serializers_source() {
    let models = r#"//- shop/cart/models.py
from django.db import models
class Line(models.Model):
    pass
class Purse(models.Model):
    user = models.OneToOneField("auth.User")
    def save(self):
        return "saved"
class Tax(models.Model):
    @property
    def rate(self):
        return "low"
//- shop/cart/parts.py
from rest_framework import serializers
class Rated(serializers.Serializer):
    percent = serializers.IntegerField(source="tax.rate")"#;
    let change = |old| Edit("shop/cart/models.py", old, "other");
    check(&[PLAYWRIGHT, SITE, models, &view("str(request.user.purse)")], &[(change("saved"), "cart")]);
    let rated = view("Rated(request)").replace("def thanks(request):", "def thanks(request):\n    Tax().rate");
    check(&[PLAYWRIGHT, SITE, models, &rated.replace("import Line", "import Tax")], &[(change("low"), "cart french")]);
}

/// The cart's view runs `body`, and the page of thanks plainly uses all that is changed.
#[track_caller]
fn check_second_use(parts: &str, body: &str, changed: &str, specs: &str) {
    let purses = r#"//- shop/purses.py
from django.db import models
class Purse(models.Model):
    user = models.ForeignKey("auth.User", related_name="purses", default="nobody")
    @property
    def worth(self):
        return "little"
class Taxed:
    def rate(self):
        return "low""#;
    let thanks = "from shop.purses import *\ndef thanks(request):\n    Purse().worth, Taxed().rate()";
    let view = view(body).replace("def thanks(request):", thanks);
    let parts = format!(
        "//- shop/cart/parts.py\nfrom rest_framework import serializers\nfrom shop.purses import Taxed\n{parts}"
    );
    check(&[PLAYWRIGHT, SITE, purses, &view, &parts], &[(Edit("shop/purses.py", changed, "other"), specs)]);
}

#[test]
fn a_query_uses_the_models_that_its_lookups_pass_through() {
    for query in ["aggregate(Sum('purses__id'))", "filter(purses__id=1)", "prefetch_related('purses')"] {
        check_second_use("", &format!("Line.objects.{query}"), "nobody", "cart french");
    }
    check_second_use("", "request.GET.get('purses')", "nobody", "french");
    let backref =
        "class Coin(db.Model):\n    purse = db.relationship('Bag', backref=db.backref('coins', lazy='dynamic'))";
    let (parts, view) = (format!("//- shop/cart/coins.py\n{backref}"), view("str(request.bag.coins)"));
    check(&[PLAYWRIGHT, SITE, &parts, &view], &[(Edit("shop/cart/coins.py", "dynamic", "joined"), "cart")]);
}

#[test]
fn a_property_is_read_by_a_field_of_its_name_or_by_a_listed_name() {
    for class in [
        "worth = serializers.ReadOnlyField()",
        "class Meta(Base.Meta):\n        fields = Base.Meta.fields + ['worth']",
        "purse = serializers.SlugRelatedField(slug_field='worth')",
        "class Meta:\n        fields = FIELDS\nFIELDS = ['worth']",
    ] {
        let parts = format!("class Shown(serializers.Serializer):\n    {class}");
        check_second_use(&parts, "Shown(request)", "little", "cart french");
    }
    check_second_use("", "[getattr(request.row, name) for name in ('id', 'worth')]", "little", "cart french");
    check_second_use("", "[print(name) for name in ('id', 'worth')]", "little", "french");
}

#[test]
fn what_a_library_gives_back_may_be_the_callers_own_object() {
    let parts = "class Tally:\n    def update(self):\n        return 'counted'";
    let (parts, change) = (format!("//- shop/cart/parts.py\n{parts}"), Edit("shop/cart/parts.py", "counted", "summed"));
    for (given, specs) in
        [("next(iter(request))", "cart french"), ("min(request)", "cart french"), ("dict()", "french")]
    {
        let view =
            view(&format!("{given}.update()")).replace("thanks(request):", "thanks(request):\n    Tally().update()");
        check(&[PLAYWRIGHT, SITE, &parts, &view], &[(change, specs)]);
    }
}

#[test]
fn a_template_may_name_a_member_or_a_filter_as_an_argument() {
    let regrouped = "//- shop/cart/grouped.html\n{% regroup purses by worth as groups %}";
    check_second_use(regrouped, "render(request, 'grouped.html')", "little", "cart french");
    let filter = "//- shop/cart/templatetags/money.py\nfrom django import template\nregister = template.Library()
@register.filter\ndef euros(amount):\n    return 'EUR'
//- templates/mapped.html\n{% set all = prices|map('euros') %}";
    let change = Edit("shop/cart/templatetags/money.py", "EUR", "€");
    check(&[PLAYWRIGHT, SITE, filter, &view("render(request, 'mapped.html')")], &[(change, "cart")]);
}

#[test]
fn a_mixin_takes_the_place_of_another_bases_method() {
    let parts = |method: &str| {
        format!(
            "class Paper:\n    def {method}(self):\n        return 0\n    def show(self):\n        return self.{method}()
class Invoice(Taxed, Paper):\n    pass"
        )
    };
    check_second_use(&parts("rate"), "Invoice().show()", "low", "cart french");
    check_second_use(&parts("size"), "Invoice().show()", "low", "french");
}

#[test]
fn a_redirecting_view_may_be_given_a_url() {
    let site = SITE
        .replace("urlpatterns = [\n", "urlpatterns = [\n    path(\"bag/\", RedirectView.as_view(url=\"/cart/\")),\n");
    let change = Edit("shop/cart/views.py", "objects.create()", "objects.first()");
    check(&[PLAYWRIGHT, &site, "//+ bag /bag/"], &[(change, "bag cart")]);
}

#[test]
fn a_namesake_field_does_not_show_that_no_framework_reads_a_property() {
    let parts = "//- shop/cart/models.py
from django.db import models
class Line(models.Model):
    @property
    def worth(self):
        return 'little'";
    let site = SITE.replace("    class Meta:", "    worth = serializers.IntegerField()\n    class Meta:");
    assert_ne!(site, SITE);
    check(&[PLAYWRIGHT, &site, parts], &[(Edit("shop/cart/models.py", "little", "much"), "api cart")]);
}

#[test]
fn only_a_view_finds_a_template_by_its_model() {
    let template = "//- shop/cart/templates/cart/line_list.html\n<p>Paid</p>";
    for (base, setting, specs) in [
        ("generic.ListView", "model = Line", "cart"),
        ("generic.ListView", "queryset = Line.paid.all()", "cart"),
        ("generic.ArchiveIndexView", "model = Line", "cart"),
        ("generic.DetailView", "model = Line", UNMAPPED),
        ("generic.ListAPIView", "queryset = Line.objects.all()", UNMAPPED),
        ("admin.TabularInline", "model = Line", UNMAPPED),
    ] {
        let parts = format!(
            "//- shop/cart/parts.py\nfrom django.contrib import admin\nfrom django.views import generic
from shop.cart.models import Line\nclass Lines({base}):\n    {setting}"
        );
        let change = Edit("shop/cart/templates/cart/line_list.html", "Paid", "Due");
        check(&[PLAYWRIGHT, SITE, template, &parts, &view("Lines()")], &[(change, specs)]);
    }
}

#[test]
fn a_computed_name_in_a_script_calls_no_endpoint() {
    let app = r#"//- server/main.py
from fastapi import FastAPI
app = FastAPI()
@app.delete("/api/everything")
def wipe():
    return "gone"
//- app/cart/page.tsx
export default ({ name }) => <Link href={{ name }}>Open</Link>;"#;
    check(&[PLAYWRIGHT, NEXT, app], &[(Edit("server/main.py", "gone", "wiped"), UNCOVERED)]);
}

#[test]
fn a_package_that_is_asked_for_any_name_hands_out_the_modules_that_it_imports() {
    let checks = "//- shop/cart/parts.py\nfrom shop import checks
//- shop/checks/__init__.py\nfrom . import stock
//- shop/checks/stock.py\ndef validate():\n    return 'plenty'";
    for (body, specs) in [
        ("[plugin.validate() for plugin in checks.__dict__.values()]", "cart french"),
        ("getattr(checks, request.kind).validate()", "cart french"),
        ("checks.__name__", "french"),
    ] {
        let view = view(body).replace("thanks(request):", "thanks(request):\n    checks.stock.validate()");
        check(&[PLAYWRIGHT, SITE, checks, &view], &[(Edit("shop/checks/stock.py", "plenty", "few"), specs)]);
    }
}
