//! Targets and wording that a template or a handler picks among several, or has from elsewhere.

use super::pages::GO_SITE;
use crate::selection::fixture::Change::{Edit, File};
use crate::selection::fixture::{PLAYWRIGHT, check};

const SITE: &str = "
//- config/settings.py\nROOT_URLCONF = 'config.urls'
//- config/urls.py
from django.urls import path
from shop import views
urlpatterns = [path('', views.home), path('pay/', views.pay)]
urlpatterns += [path('cart/', views.cart, name='cart'), path('help/', views.help, name='help')]
//- shop/templates/home.html\n<p>Fine teas</p>
//- shop/templates/cart.html\n<p>Your basket</p>
//- shop/templates/help.html\n<p>Ask us</p>
//+ cart /cart/\n//+ help /help/";
const SHOWS_HOME: &str = "return render(request, 'home.html')";

/// Whether a click on the home page may lead to the cart.
#[track_caller]
fn check_home(view: &str, page: &str, specs: &str) {
    let app = format!(
        "//- shop/views.py\nfrom django.shortcuts import redirect, render\ndef home(request):\n    {view}
def cart(request):\n    return render(request, 'cart.html')\ndef help(request):\n    return render(request, 'help.html')
//- shop/templates/home.html\n{page}
//+ probe /\nawait page.getByText('Open basket', {{ exact: true }}).click();"
    );
    check(&[PLAYWRIGHT, SITE, &app], &[(File("shop/templates/cart.html"), specs)]);
}

#[test]
fn a_url_in_a_template_has_each_of_its_branches() {
    for page in [
        "<a href=\"{% if x %}/help/{% else %}/cart/{% endif %}\">Open basket</a>",
        "<a href=\"/cart/{% if x %}edit/{% endif %}\">Open basket</a>",
        "<a href=\"/{% if x %}a{% elif y %}{% if z %}cart{% else %}b{% endif %}{% else %}c{% endif %}/\">Open basket</a>",
        "<a href='{% if x %}\n/help/\n{% else %}\n/cart/\n{% endif %}'>Open basket</a>",
        "<script>fetch('{% if x %}/help/{% else %}/cart/{% endif %}' + '?a=1');</script>",
    ] {
        check_home(SHOWS_HOME, page, "cart probe");
    }
    check_home(SHOWS_HOME, "<a href=\"/help/{% if x %}?cart{% endif %}\">Open basket</a>", "cart");
}

#[test]
fn so_has_a_links_wording_which_may_also_be_included() {
    for (wording, specs) in [
        ("{% if x %}Open{% else %}See{% endif %} basket", "cart probe"),
        ("{% if x %}Look{% else %}Open basket{% endif %}", "cart probe"),
        ("{% if x %}Look{% else %}Pay{% endif %}", "cart"),
        ("{% include 'label.html' %}", "cart probe"),
    ] {
        let label = if wording.contains("include") { "Open basket" } else { "" };
        let page = format!("<a href='/cart/'>{wording}</a>\n//- shop/templates/label.html\n<b>{label}</b>");
        check_home(SHOWS_HOME, &page, specs);
    }
}

#[test]
fn a_redirect_may_pick_among_names() {
    for (view, specs) in [
        ("return redirect('help' if request.user else 'cart')", "cart probe"),
        ("return redirect(request.GET.get('next') or 'cart')", "cart probe"),
        ("return redirect(request.GET.get('next', 'cart'))", "cart probe"),
        ("to = 'cart'\n    if request.user:\n        to = 'help'\n    return redirect(to)", "cart probe"),
        ("return redirect(request.GET.get('cart') or 'help')", "cart"),
    ] {
        check_home(view, "", specs);
    }
}

#[test]
fn a_cotton_tag_shows_its_template() {
    let more = "//- shop/templates/cotton/shop/price_tag.html\n<b>Cheap</b>
//- shop/templates/help.html\n{% include 'cotton/shop/price_tag.html' %}
//- shop/templates/cart.html\n<c-shop.price-tag />
//- shop/views.py\nfrom django.shortcuts import render
def cart(request):\n    return render(request, 'cart.html')\ndef help(request):\n    return render(request, 'help.html')";
    check(&[PLAYWRIGHT, SITE, more], &[(File("shop/templates/cotton/shop/price_tag.html"), "cart help")]);
}

#[test]
fn a_go_templates_form_has_each_of_its_actions() {
    let about = r#"//- ui/pages/about.tmpl
{{ define "content" }}<form method="post" action="{{ if .ID }}/cart/{{ .ID }}/edit{{ else }}/cart/lines{{ end }}"></form>{{ end }}"#;
    check(&[PLAYWRIGHT, GO_SITE, about], &[(Edit("cart.go", "added", "kept"), "about cart")]);
}

#[test]
fn a_forms_button_may_be_included_be_a_blocks_or_come_from_a_tag() {
    let form = |content: &str| format!("<form action='/cart/'><p>Find it</p>{content}</form>");
    let button = "<button>Open basket</button>";
    for (page, specs) in [
        (form("{% include 'send.html' %}") + "\n//- shop/templates/send.html\n" + button, "cart probe"),
        (form("{% crispy form %}"), "cart probe"),
        (form("{% button 'Open basket' %}"), "cart probe"),
        (
            format!(
                "{{% extends 'base.html' %}}{button}\n//- shop/templates/base.html\n{}",
                form("{% block send %}{% endblock %}")
            ),
            "cart probe",
        ),
        (form("{% csrf_token %}{% with a=1 %}{% endwith %}{% now 'Y' as year %}"), "cart"),
    ] {
        check_home(SHOWS_HOME, &page, specs);
    }
}

#[test]
fn a_script_may_hold_settings_or_markup() {
    for (page, specs) in [
        (r#"<script type="application/json">{ "next": "/cart/" }</script>"#, "cart probe"),
        ("<script type='text/x-template'><a href='/cart/'>Open basket</a></script>", "cart probe"),
        (r#"<script type="application/ld+json">{ "url": "/cart/" }</script>"#, "cart"),
    ] {
        check_home(SHOWS_HOME, page, specs);
    }
}

#[test]
fn the_answer_to_a_pages_request_may_send_it_on() {
    for (answer, specs) in [
        ("return redirect('cart')", "cart probe"),
        ("return JsonResponse({'to': reverse('cart')})", "cart probe"),
        ("return JsonResponse({})", "cart"),
    ] {
        let view = format!("{SHOWS_HOME}\ndef pay(request):\n    {answer}");
        check_home(&view, "<button hx-post='/pay/'>Open basket</button>", specs);
    }
}

#[test]
fn a_path_that_is_listed_with_a_label_is_a_menus_entry() {
    let page = "{% for to, label in menu %}<a href='{{ to }}'>{{ label }}</a>{% endfor %}";
    for (menu, specs) in
        [("[('/cart/', 'Open basket')]", "cart probe"), ("['/cart/', 'GET', 'icon.png'], 'Open basket'", "cart")]
    {
        check_home(&format!("menu = {menu}\n    {SHOWS_HOME}"), page, specs);
    }
    for (menu, specs) in [(r#"{{"/about", "Our story"}}"#, "about cart home"), (r#"{"/about", "/cart"}"#, "about cart")]
    {
        let site = GO_SITE.replace("func home() {", &format!("func home() {{ _ = []Item{menu};"));
        check(&[PLAYWRIGHT, &site], &[(File("ui/pages/about.tmpl"), specs)]);
    }
}

#[test]
fn a_go_template_may_print_the_path_that_it_fetches() {
    let home = r#"//- ui/pages/home.tmpl
{{ define "content" }}<p hx-get="{{ printf "/about?tea=%d" .ID }}"></p>{{ end }}"#;
    check(&[PLAYWRIGHT, GO_SITE, home], &[(File("ui/pages/about.tmpl"), "about cart home")]);
}

#[test]
fn a_branch_leaves_the_whole_wording_of_a_link_as_it_is() {
    let home = r#"//- ui/pages/home.tmpl
{{ define "content" }}<a href="/about">Read{{ if .All }} all{{ end }} <b>stories</b></a>{{ end }}
//+ probe /
await page.getByRole('link', { name: 'Read all stories' }).click();"#;
    check(&[PLAYWRIGHT, GO_SITE, home], &[(File("ui/pages/about.tmpl"), "about cart probe")]);
}

#[test]
fn what_a_page_only_holds_is_neither_shown_nor_requested() {
    let views = "//- shop/views.py\nfrom django.shortcuts import render\ndef home(request):\n    return render(request, 'home.html')
def cart(request):\n    return render(request, 'cart.html')";
    let clicks = "await page.getByRole('button', { name: 'Go on' }).click();";
    for (page, steps, specs) in [
        (
            r#"<script type="application/json">{ "title": "Your basket" }</script>"#,
            "await page.getByText('Your basket').hover();",
            "cart probe",
        ),
        (
            "<script type='text/template'><p>Your basket</p></script>",
            "await page.getByText('Your basket').hover();",
            "cart probe",
        ),
        (r#"<script type="application/json">{ "next": "/cart/" }</script>"#, "", "cart"),
        ("<script>function go() { location.href = '/cart/{% if x %}?a=1{% endif %}'; }</script>", "", "cart"),
        ("<a href='/cart/'>{% icon 'bag' %} Basket</a><button>Go on</button>", clicks, "cart"),
    ] {
        let home = format!("//- shop/templates/home.html\n{page}\n//+ probe /\n{steps}");
        check(&[PLAYWRIGHT, SITE, views, &home], &[(File("shop/templates/cart.html"), specs)]);
    }
}
