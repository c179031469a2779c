//! A link may be found by what it shows beside the wording that stands in it.

use super::clicks::at_home;
use super::fixture::Change::File;
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, UNCOVERED, check, check_probe, package};

const BY_TEXT: &str = "await page.getByText('Open basket').click();";
const BY_ROLE: &str = "await page.getByRole('link', { name: 'Open basket' }).click();";
const BY_BUTTON: &str = "await page.getByRole('button', { name: 'Open basket' }).click();";

#[track_caller]
fn check_clicks(markup: &str, screens: &[&str]) {
    [BY_TEXT, BY_ROLE].iter().for_each(|steps| check_probe(PLAYWRIGHT, &at_home(markup, steps), screens));
}

#[test]
fn a_part_of_a_string_finds_the_link_that_shows_it() {
    for link in [
        "<a href='/cart'>{t('Open basket now')}</a>",
        "<a href='/cart'>{user ? 'Open basket now' : 'Look'}</a>",
        "<a href='/cart'>{`Open basket (${user.count})`}</a>",
        "<Button onClick={() => router.push('/cart')} text='Open basket now' />",
        "<Menu items={[{ label: 'Open basket now', href: '/cart' }]} />",
        "<a href='/cart' dangerouslySetInnerHTML={{ __html: '<b>Open basket</b>' }} />",
    ] {
        check_clicks(&format!("{link}<a href='/login'>{{t('Come in')}}</a>"), &["cart"]);
    }
}

#[test]
fn data_may_stand_beside_a_links_wording() {
    for link in [
        "<a href='/cart'><h2>{user.name}</h2><p>Read more</p></a>",
        "<a href='/cart' title='See more'><Icon name='bag' />{user.name}</a>",
        "<Link href='/cart' color='primary'>{format(user)}</Link>",
        "<a href='/cart'><Tooltip>{user.name}</Tooltip> Go on</a>",
        "<a href='/cart' aria-label={user.name}>Go on</a>",
        "<Card href='/cart' heading={user.name} color='primary' />",
    ] {
        check_clicks(&format!("{link}<Link href='/login' className={{user.tone}}><Icon />Come in</Link>"), &["cart"]);
    }
}

#[test]
fn a_link_may_show_a_component_however_that_is_named() {
    let part = "\n//- app/part.tsx\nexport default () => <b>Open basket</b>;";
    for (markup, screens) in [
        ("<a href='/cart'>{user && <Part />}</a>", &["cart"][..]),
        ("<a href='/cart'>Next: {user ? <Part /> : null}</a>", &["cart"]),
        ("<a href='/cart'><Button>Go on</Button></a><Part />", &[]),
    ] {
        check_probe(PLAYWRIGHT, &at_home(&format!("{markup}{part}"), BY_TEXT), screens);
    }
}

#[test]
fn a_link_may_show_markup_of_a_function_or_a_variable() {
    for (label, shown) in [("() => <b>Open basket</b>", "label()"), ("<b>Open basket</b>", "label")] {
        let home = format!("const label = {label};\nexport default () => <a href='/cart'>{{{shown}}}</a>;");
        check_probe(PLAYWRIGHT, &format!("//- app/page.tsx\n{home}\n//+ probe /\n{BY_TEXT}"), &["cart"]);
    }
}

#[test]
fn a_wrapper_with_wording_shows_its_children_too() {
    for (content, screens) in
        [("Go: {children}", &["cart"][..]), ("<Icon name='bag' />{children}", &["cart"]), ("Go", &[])]
    {
        let part = format!("export default ({{ children }}) => <a href='/cart'>{content}</a>;");
        check_clicks(&format!("<Part><b>Open basket</b></Part>\n//- app/part.tsx\n{part}"), screens);
    }
}

#[test]
fn a_templates_link_has_slots_and_components_too() {
    for (home, part) in [
        ("<NuxtLink to='/cart'><the-part /></NuxtLink>", "<b>Open basket</b>"),
        (
            "<ThePart><template #label><b>Open basket</b></template></ThePart>",
            "<a href='/cart'><slot name='label' /></a>",
        ),
        ("<h2 id='name'>Open basket</h2><a href='/cart' aria-labelledby='name' />", ""),
    ] {
        let app = format!(
            "//- pages/index.vue\n<template>{home}</template>\n//- components/ThePart.vue\n<template>{part}</template>
//- pages/cart.vue\n<template><p /></template>\n//+ home /\n//+ cart /cart\n//+ probe /\n{BY_TEXT}"
        );
        check(&[PLAYWRIGHT, &package(&["nuxt"]), &app], &[(File("pages/cart.vue"), "cart probe")]);
    }
}

#[test]
fn a_reader_of_a_string_need_own_nothing_itself() {
    let app = format!(
        "//- lib/words.ts\nexport const word = () => 'Open basket';
//- app/page.tsx\nimport {{ word }} from '@/lib/words';
export default () => {{ const label = word(); return <Tile href='/cart' {{...{{ label }}}} />; }};\n//+ probe /\n{BY_TEXT}"
    );
    check_probe(PLAYWRIGHT, &app, &["cart"]);
}

#[test]
fn a_target_may_be_a_script_or_belong_to_a_form_that_a_button_names() {
    check_clicks("<a href=\"javascript:location.href='/cart'\">Open basket</a>", &["cart"]);
    for (id, screens) in [("id='till'", &["cart"][..]), ("", &[])] {
        let markup = format!("<form {id} action='/cart'><input /></form><button form='till'>Open basket</button>");
        check_probe(PLAYWRIGHT, &at_home(&markup, BY_TEXT), screens);
    }
}

#[test]
fn to_fill_a_field_in_may_set_off_the_code_around_it() {
    let markup = "<input id='code' onChange={() => router.push('/cart')} /><Part />
//- app/part.tsx\nexport default () => <p onClick={() => router.push('/login')}>Come in</p>;";
    for (runner, steps, screens) in [
        (PLAYWRIGHT, "await page.locator('#code').fill('123456');", &["cart"][..]),
        (CYPRESS, "cy.get('#code').type('123456');", &["cart"]),
        (PLAYWRIGHT, "await page.locator('#code').hover();", &[]),
    ] {
        check_probe(runner, &at_home(markup, steps), screens);
    }
}

#[test]
fn a_button_may_be_named_by_data_or_by_a_longer_string() {
    for (part, screens) in [
        ("<button onClick={() => router.push('/cart')}>{user.name}</button>", &["cart"][..]),
        ("<button className='big' onClick={go}>{user.name}</button>", &["cart"]),
        ("<button className='big' onClick={go}>{user ? 'Open basket now' : 'Wait'}</button>", &["cart"]),
        ("<a href='/cart'><button>{user.name}</button></a>", &["cart"]),
        ("<form action='/cart'><p>Hello there</p><button>{user.name}</button></form>", &["cart"]),
        ("<a href='/cart'>{user.name}</a>", &[]),
        ("<button onClick={go}>Wait a little</button>", &[]),
    ] {
        let go = if part.contains("{go}") { "const go = () => router.push('/cart');" } else { "" };
        let markup = format!("<Part />\n//- app/part.tsx\nexport default ({{ user }}) => {{ {go} return {part}; }};");
        check_probe(PLAYWRIGHT, &at_home(&markup, BY_BUTTON), screens);
    }
}

#[test]
fn a_form_and_its_button_may_stand_in_different_components() {
    for (markup, part) in [
        ("<form action='/cart'><Part /></form>", "() => <button>Open basket</button>"),
        (
            "<form action='/cart'><Part /></form>",
            "memo(Send);\nfunction Send() { return <button>Open basket</button>; }",
        ),
        ("<Part><button>Open basket</button></Part>", "({ children }) => <form action='/cart'>{children}</form>"),
    ] {
        let markup = format!("{markup}\n//- app/part.tsx\nexport default {part}");
        check_probe(PLAYWRIGHT, &at_home(&markup, BY_BUTTON), &["cart"]);
    }
}

#[test]
fn an_icon_a_style_or_a_message_fills_a_link_with_no_markup() {
    for link in [
        "<a href='/cart'><ShoppingBag />Your things</a>",
        "<a href='/cart'>{t('things', { count: 1 })}</a>",
        "<Link href='/cart' sx={{ m: 1 }}>Your things</Link>",
    ] {
        let home = at_home(&format!("{link}<button>Open basket</button>"), BY_TEXT);
        let home = home.replace("export default", "import { ShoppingBag } from 'lucide-react';\nexport default");
        check_probe(PLAYWRIGHT, &home, &[]);
    }
}

#[test]
fn a_component_whose_name_starts_as_an_icons_may_be_a_button() {
    let home = at_home(
        "<a href='/cart'><Part /></a>\n//- app/part.tsx\nexport default () => <button aria-label='Open basket' />;",
        BY_BUTTON,
    );
    check_probe(PLAYWRIGHT, &home.replace("Part", "IconButton"), &["cart"]);
}

#[test]
fn a_form_that_a_click_may_send_does_not_cover_its_target() {
    let home = at_home("<form id='find' action='/solo'><input /></form><button>Open basket</button>", BY_BUTTON);
    let solo = "//- app/solo/page.tsx\nexport default () => <p />;";
    check(&[PLAYWRIGHT, NEXT, solo, &home], &[(File("app/solo/page.tsx"), UNCOVERED)]);
}

#[test]
fn every_way_of_naming_a_control_leads_to_every_way_that_it_navigates() {
    const SHARED: &str = "//- lib/shared.tsx
export const useGo = () => () => router.push('/cart');
export const ToCart = ({ children }) => <a className='plain' href='/cart'>{children}</a>;
export const Onward = ({ children }) => <p className='plain' onClick={() => router.push('/cart')}>{children}</p>;
export const Elsewhere = () => <button onClick={() => router.push('/login')}>Come in</button>;";
    let controls = [
        "<a className='big' href='/cart'>LABEL</a>",
        "<button className='big' onClick={useGo()}>LABEL</button>",
        "<form className='big' onSubmit={useGo()}><button>LABEL</button></form>",
        "<Tabs className='big' onValueChange={useGo()}><Tab>LABEL</Tab></Tabs>",
        "<ToCart className='big'>LABEL</ToCart>",
        "<Onward className='big'>LABEL</Onward>",
        "<Tile className='big' url='/cart'>LABEL</Tile>",
    ];
    let labels = [
        ("Open basket", "", "null"),
        ("<b>{user.name}</b> and more", "", "null"),
        ("{label}", "label='Open basket'", "null"),
        ("{WORDS.open}", "", "{ open: 'Open basket' }"),
        ("{WORDS.open}", "", "{ open: 'Open basket now' }"),
        ("<WORDS />", "", "() => <b>Open basket</b>"),
    ];
    for (control, (label, given, words)) in controls.iter().flat_map(|control| labels.map(|label| (control, label))) {
        let app = format!(
            "{SHARED}\n//- lib/words.tsx\nexport const WORDS = {words};
//- lib/part.tsx\nimport {{ Onward, ToCart, useGo }} from './shared';\nimport {{ WORDS }} from './words';
export const Part = ({{ user, label }}) => {};
//- app/page.tsx\nimport {{ Part }} from '@/lib/part';\nimport {{ Elsewhere }} from '@/lib/shared';
export default () => <main className='wide'><Part {given} /><aside><Wrap /></aside></main>;
const Wrap = () => <p className='side'><Elsewhere /></p>;\n//+ probe /\n{BY_TEXT}",
            control.replace("LABEL", label)
        );
        check_probe(PLAYWRIGHT, &app, &["cart"]);
    }
}

#[test]
fn an_angular_component_shows_its_content_in_its_own_template() {
    for (template, content) in [
        ("<a class='plain' routerLink='/cart'><ng-content /></a>", "Open basket"),
        ("<a class='plain' routerLink='/cart'><ng-content /></a>", "<app-words />"),
        ("<button class='plain' (click)='go()'><ng-content /></button>", "{{ user.name }}"),
    ] {
        let method = if template.contains("go()") { "go() { this.router.navigate(['/cart']); }" } else { "" };
        let words = if content.contains("words") { "Open basket" } else { "" };
        let app = format!(
            "//- lib/words.component.html\n<b>{words}</b>\n//- lib/words.component.ts
@Component({{ selector: 'app-words', templateUrl: './words.component.html' }})\nexport class Words {{}}
//- lib/onward.component.html\n{template}\n//- lib/onward.component.ts\nimport {{ Component }} from '@angular/core';
@Component({{ selector: 'app-onward', templateUrl: './onward.component.html' }})\nexport class Onward {{ {method} }}
//- app/page.tsx\nimport {{ Component }} from '@angular/core';
@Component({{ template: `<app-onward>{content}</app-onward>` }})\nexport default class Home {{}}\n//+ probe /\n{BY_TEXT}"
        );
        check_probe(PLAYWRIGHT, &app, &["cart"]);
    }
}

#[test]
fn a_buttons_texts_may_stand_in_several_elements_and_claim_no_other() {
    let form = "<Part />\n//- app/part.tsx
export default () => <form onSubmit={() => router.push('/cart')}><button><b>Open</b> basket</button></form>;";
    check_probe(PLAYWRIGHT, &at_home(form, BY_BUTTON), &["cart"]);
    let counted = "<button><span>Everything</span><Badge>{user.count}</Badge></button>";
    check_probe(PLAYWRIGHT, &at_home(counted, "await page.getByText('Everything in your basket').hover();"), &["cart"]);
}
