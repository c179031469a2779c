//! A second user that stands inside a server's string or in a template's attribute.

use crate::selection::embedded::check_each;
use crate::selection::fixture::Change::Edit;
use crate::selection::fixture::{PLAYWRIGHT, check};

const SPECS: &str = "//+ home /\n//+ cart /cart\n//+ account /account";
const DJANGO: &str = r#"
//- requirements.txt
django==5.0
//- shop/__init__.py
//- shop/settings.py
ROOT_URLCONF = "shop.urls"
INSTALLED_APPS = ["shop"]
//- shop/urls.py
from django.urls import path
from shop import account, views
urlpatterns = [path("", views.home), path("cart", views.cart), path("receipt", views.receipt, name="receipt"), path("account", account.show)]
//- shop/models.py
from django.db import models
class Order(models.Model):
    def total(self):
        return "sum"
//- shop/static/shop/cart.js
console.log('ready');
//- shop/templates/home.html
<h1>Home</h1>
//- shop/templates/account.html
<h1>Account</h1>
//- shop/templates/cart.html
{% load static %}<img src="/receipt"><script src="{% static 'shop/cart.js' %}"></script>
//- shop/account.py
from django.shortcuts import render
def show(request):
    return render(request, "account.html")
//- shop/views.py
from django.shortcuts import render
from shop.models import Order
def home(request):
    return render(request, "home.html")
def receipt(request):
    return "paid"
def cart(request):
    return render(request, "cart.html", {"due": Order.objects.get(pk=1).total()})"#;

#[test]
fn in_django() {
    let (total, script) = (Edit("shop/models.py", "sum", "all"), Edit("shop/static/shop/cart.js", "ready", "set"));
    let page = |bodies: &[&str], change| check_each(&[DJANGO, SPECS], "shop/templates/account.html", bodies, change);
    page(&[r#"{{ orders|dictsort:"total" }}"#, r#"{{ order["total"]() }}"#], total);
    page(
        &[r#"<div x-init="fetch('/receipt')"></div>"#, r#"<img src="{{ url_for(endpoint='receipt') }}">"#],
        Edit("shop/views.py", "paid", "due"),
    );
    page(
        &[
            r#"<script src="{{ STATIC_URL }}shop/cart.js"></script>"#,
            r#"<script src="/static/shop/cart.js?v={{ version }}"></script>"#,
        ],
        script,
    );
    for (value, change) in [
        (r#""{0.total}".format(request.order)"#, total),
        (r#"Media(js=["shop/cart.js"])"#, script),
        (r#"Template("{% include 'cart.html' %}")"#, script),
    ] {
        let view = format!("def show(request):\n    return render(request, \"account.html\", {{\"it\": {value}}})");
        check_each(&[DJANGO, SPECS], "shop/account.py", &[&view], change);
    }
}

#[test]
fn in_a_variable_that_holds_another_class_at_first() {
    let top = "from shop.models import Order\nclass Line:\n    def total(self):\n        return 0\nkept = Line()\n";
    let view = |body: &str| format!("{top}def show(request):\n    item = Line()\n    {}", body.replace('\n', "\n    "));
    let total = Edit("shop/models.py", "sum", "all");
    let bodies = [
        "for _ in request.rows:\n    item.total()\n    item = Order()",
        "while request.more:\n    item.total()\n    item = Order()",
        "later = lambda: item.total()\nitem = Order()\nlater()",
        "def swap():\n    nonlocal item\n    item = Order()\nswap()\nitem.total()",
        "if isinstance(item, (int, Order)):\n    item.total()",
        "global kept\nkept.total()\nkept = Order()",
    ];
    check_each(&[DJANGO, SPECS], "shop/account.py", &bodies.map(view).each_ref().map(String::as_str), total);
    let before_the_change = format!("//- shop/account.py\n{}", view("item.total()\nitem = Order()"));
    check(&[PLAYWRIGHT, DJANGO, SPECS, &before_the_change], &[(total, "cart")]);
}

const GO: &str = r#"
//- go.mod
module example.com/shop
//- main.go
package main
import "net/http"
func main() {
    http.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {})
    http.HandleFunc("GET /cart", cart)
    http.HandleFunc("GET /receipt", receipt)
    http.HandleFunc("GET /account", account)
}
//- templates/part.html
{{define "price"}}<b>due</b>{{end}}
//- templates/cart.html
{{template "price" .}}<img src="/receipt">
//- account.go
package main
func account(w Writer, r *Request) {}
//- cart.go
package main
type Order struct{}
func (o Order) Total() string { return "sum" }
func receipt(w Writer, r *Request) { w.Write("paid") }
func cart(w Writer, r *Request) { pages.ExecuteTemplate(w, "cart.html", Order{}.Total()) }"#;

#[test]
fn in_go() {
    let part = Edit("templates/part.html", "due", "owed");
    for (top, body, change) in [
        ("const part = \"price\"", "pages.ExecuteTemplate(w, part, nil)", part),
        ("", "name := \"price\"\npages.ExecuteTemplate(w, name, nil)", part),
        ("", "value.MethodByName(\"Total\").Call(nil)", Edit("cart.go", "sum", "all")),
        ("", "w.Write(`<img src=\"/receipt\">`)", Edit("cart.go", "paid", "due")),
    ] {
        let file = format!("package main\n{top}\nfunc account(w Writer, r *Request) {{\n{body}\n}}");
        check_each(&[GO, SPECS], "account.go", &[&file], change);
    }
}
