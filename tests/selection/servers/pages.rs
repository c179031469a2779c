//! Pages that a server renders from templates.

use crate::selection::fixture::Change::{Edit, File, Write};
use crate::selection::fixture::{GLOBAL, NOTHING, PLAYWRIGHT, UNMAPPED, check};

pub const GO_SITE: &str = r#"
//- go.mod
module shop
//- main.go
package main
import "net/http"
func main() {
    http.HandleFunc("GET /{$}", home)
    http.HandleFunc("GET /cart", cart)
    http.HandleFunc("GET /about", about)
    http.HandleFunc("POST /cart/lines", addLine)
    http.HandleFunc("GET /search", search)
    http.ListenAndServe(":3000", nil)
}
//- render.go
package main
import ("embed"; "html/template")
//go:embed ui
var files embed.FS
func render(page string) { template.ParseFS(files, "ui/base.tmpl", "ui/partials/*.tmpl", page) }
//- home.go
package main
func home() { render("ui/pages/home.tmpl") }
func about() { render("ui/pages/about.tmpl") }
//- cart.go
package main
type Cart struct{ Lines []int }
func (c Cart) Total() int { return 1 }
func cart() { render("ui/pages/cart.tmpl") }
func addLine() { println("added") }
func search() { println("found") }
//- ui/base.tmpl
<html><body><a href="/cart">Your basket</a>{{ template "content" . }}</body></html>
//- ui/partials/price.tmpl
{{ define "price" }}<b data-testid="price">{{ .Total }}</b>{{ end }}
//- ui/pages/home.tmpl
{{ define "content" }}<input hx-get="/search">{{/* To do */}}{{ end }}
//- ui/pages/about.tmpl
{{ define "content" }}<p>Since 1901</p>{{ end }}
//- ui/pages/cart.tmpl
{{ define "content" }}{{ template "price" . }}
<form method="post" action="/cart/lines"><button {{ if .Empty }}disabled{{ end }}>Add tea</button></form>
<script src="/static/js/cart.js"></script>{{ end }}
//- ui/static/js/cart.js
function recount() { return 1; }
//+ home /
//+ about /about
//+ cart /about
await page.getByText('Your basket').click();"#;

#[test]
fn go_templates_are_screens_with_parts_forms_and_scripts() {
    check(
        &[PLAYWRIGHT, GO_SITE],
        &[
            (File("ui/pages/home.tmpl"), "home"),
            (File("ui/pages/cart.tmpl"), "cart"),
            (File("ui/partials/price.tmpl"), "cart"),
            (File("ui/static/js/cart.js"), "cart"),
            (File("ui/base.tmpl"), GLOBAL),
            (Edit("cart.go", "return 1", "return 2"), "cart"),
            (Edit("cart.go", "added", "put in"), "cart"),
            (Edit("cart.go", "found", "seen"), "home"),
            (Edit("ui/pages/cart.tmpl", ".Empty", ".Full"), "cart"),
            (Edit("ui/pages/home.tmpl", "To do", "Done"), NOTHING),
            (Write("ui/pages/new.tmpl", "{{ define \"content\" }}{{ end }}"), UNMAPPED),
        ],
    );
}

#[test]
fn the_links_in_a_fetched_fragment_are_the_pages_own() {
    let site = GO_SITE.replace("println(\"found\")", "render(\"ui/found.tmpl\")");
    let more = "//- ui/found.tmpl\n{{ range . }}<a href=\"/teas/{{ .ID }}\">{{ .Name }}</a>{{ end }}
//- tea.go\npackage main\nimport \"net/http\"\nfunc tea() { render(\"ui/pages/tea.tmpl\") }
func init() { http.HandleFunc(\"GET /teas/{id}\", tea) }
//- ui/pages/tea.tmpl\n{{ define \"content\" }}{{ .Name }}{{ end }}
//+ tea /teas/1
//+ search /\nawait page.getByText('Sencha').click();
//+ read /about\nawait page.getByText('Sencha').click();";
    check(&[PLAYWRIGHT, &site, more], &[(File("ui/pages/tea.tmpl"), "search tea")]);
}

#[test]
fn a_go_template_may_hand_a_field_or_a_parts_name_to_a_function() {
    let site = GO_SITE.replace("ui/pages/home.tmpl\")", "ui/pages/offer.html\")");
    for action in ["money .Total", "(first .Carts).Total", "include \"price\" .Cart"] {
        let offer = format!("//- ui/pages/offer.html\n<p>{{{{ {action} }}}}</p>");
        let site = site.replace("//- ui/pages/home.tmpl", "//- notes.md");
        check(&[PLAYWRIGHT, &site, &offer], &[(Edit("cart.go", "return 1", "return 2"), "cart home")]);
    }
}

#[test]
fn flask_renders_jinja_with_named_routes() {
    let site = r#"
//- shop/__init__.py
from flask import Flask
def create_app():
    app = Flask(__name__)
    from . import cart, pages
    app.register_blueprint(pages.bp)
    app.register_blueprint(cart.bp, url_prefix="/cart")
    return app
//- shop/pages.py
from flask import Blueprint, render_template
bp = Blueprint("pages", __name__)
@bp.route("/")
def index():
    return render_template("home.html")
@bp.app_template_filter("money")
def format_money(cents):
    return cents / 100
//- shop/cart.py
from flask import Blueprint, render_template
bp = Blueprint("cart", __name__)
@bp.get("/")
def index():
    return render_template("cart/index.html")
@bp.post("/count")
def count():
    return "3"
//- shop/templates/base.html
<nav><a href="{{ url_for('cart.index') }}">{{ _("Your basket") }}</a></nav>{% block main %}{% endblock %}
//- shop/templates/home.html
{% extends "base.html" %}{# Greeting #}{% block main %}<h1>Fine teas</h1>{% endblock %}
//- shop/templates/cart/index.html
{% extends "base.html" %}{% from "cart/macros.html" import line %}
{% block main %}{{ line(3) }}<script>fetch("{{ url_for('cart.count') }}", { method: "POST" })</script>
<link rel="stylesheet" href="{{ url_for('static', filename='cart.css') }}">{% endblock %}
//- shop/templates/cart/macros.html
{% macro line(price) %}<li>{{ price|money }}</li>{% endmacro %}
//- shop/static/cart.css
li { color: red; }
//+ home /
//+ cart /
await page.getByText('Your basket').click();"#;
    check(
        &[PLAYWRIGHT, site],
        &[
            (File("shop/templates/cart/macros.html"), "cart"),
            (File("shop/static/cart.css"), "cart"),
            (File("shop/templates/home.html"), "cart home"),
            (Edit("shop/templates/home.html", "Greeting", "Welcome"), NOTHING),
            (Edit("shop/cart.py", "\"3\"", "\"4\""), "cart"),
            (Edit("shop/pages.py", "/ 100", "/ 10"), "cart"),
        ],
    );
}

#[test]
fn a_sheet_that_one_page_loads_follows_that_page_whatever_its_classes_are_called() {
    let site = GO_SITE.replace(
        "<p>Since 1901</p>",
        "<link rel=\"stylesheet\" href=\"/static/about.css\"><p class=\"since-when\">Since 1901</p>",
    );
    let site = site.replace("    http.ListenAndServe", "    println(\"since-when\")\n    http.ListenAndServe");
    let sheet = "//- ui/static/about.css\n.since-when { color: red }\n//+ about /about\n//+ cart /cart";
    check(&[PLAYWRIGHT, &site, sheet], &[(File("ui/static/about.css"), "about")]);
}

#[test]
fn a_handler_at_a_pages_own_path_counts_for_the_forms_that_are_posted_there() {
    let site = |form: &str| {
        let routes = "    http.HandleFunc(\"POST /cart\", pay)\n    http.ListenAndServe";
        let site =
            GO_SITE.replace("    http.ListenAndServe", routes).replace("<script src", &format!("{form}<script src"));
        site + "\n//- pay.go\npackage main\nfunc pay() { println(\"paid\") }
//+ api\nawait request.post('/cart');
//+ landing /about\nawait expect(page).toHaveURL('/cart');"
    };
    let pay = Edit("pay.go", "paid", "owed");
    check(&[PLAYWRIGHT, &site("")], &[(pay, "api")]);
    for form in ["<form method=\"post\">", "<form method=\"post\" action=\"{{ .Here }}\">", "<form hx-post=\"\">"] {
        check(&[PLAYWRIGHT, &site(&format!("{form}</form>"))], &[(pay, "api cart")]);
    }
}

#[test]
fn a_redirect_opens_its_target_and_posts_nothing_to_it() {
    let site = GO_SITE
        .replace("    http.ListenAndServe", "    http.HandleFunc(\"POST /about\", write)\n    http.ListenAndServe")
        .replace("println(\"found\")", "http.Redirect(w, r, \"/about\", 303)");
    let more =
        "//- write.go\npackage main\nfunc write() { println(\"written\") }\n//+ api\nawait request.post('/about');";
    check(&[PLAYWRIGHT, &site, more], &[(Edit("write.go", "written", "sent"), "api cart")]);
}

#[test]
fn a_page_requests_its_scripts_from_whatever_serves_them() {
    let scripts = r#"//- ui/pages/about.tmpl
{{ define "content" }}<script src="/search?q=terms"></script>{{ end }}
//- ui/pages/home.tmpl
{{ define "content" }}<link rel="alternate" href="/search">{{ end }}
//+ search
await request.get('/search');"#;
    check(&[PLAYWRIGHT, GO_SITE, scripts], &[(Edit("cart.go", "found", "lost"), "about cart search")]);
}
