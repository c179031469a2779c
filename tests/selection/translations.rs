//! Text leads to a catalogue's key, and the key to its users.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};
use super::modules::page;

const ENGLISH: &str = "locales/en.json";
const CATALOGUES: &str = r#"
//- locales/en.json
{ "cart": { "title": "Everything in your basket" }, "login": { "title": "Welcome back, friend" } }
//- locales/de.json
{ "cart": { "title": "Alles in deinem Korb" }, "login": { "title": "Willkommen zurück" } }
//- app/layout.tsx
export default async function Layout({ children, locale }) {
  const messages = await import(`../locales/${locale}.json`);
  return <Provider messages={messages}>{children}</Provider>;
}
//- app/login/page.tsx
export default function Login() { const { t } = useTranslation(); return <h1>{t('login.title')}</h1>; }"#;

fn cart(body: &str) -> String {
    format!("//- app/cart/page.tsx\nexport default function Cart({{ part }}) {{ {body} }}")
}

const PLAIN: &str = "return <h1>{t('cart.title')}</h1>;";

#[test]
fn a_catalogue_is_compared_by_key() {
    check(
        &[PLAYWRIGHT, NEXT, CATALOGUES, &cart(PLAIN)],
        &[
            (Edit(ENGLISH, "your basket", "your bag"), "cart"),
            (Edit(ENGLISH, r#""title": "Welcome back, friend""#, ""), "login"),
            (Edit(ENGLISH, "}, ", "},\n  "), NOTHING),
            (Edit(ENGLISH, "}, ", r#"}, "sale": "Half price", "#), UNMAPPED),
            (File(ENGLISH), GLOBAL),
        ],
    );
}

#[test]
fn a_key_may_be_scoped_built_or_a_prop() {
    for body in [
        "const t = useTranslations('cart'); return <h1>{t('title')}</h1>;",
        "return <h1>{t(`cart.${part}`)}</h1>;",
        "return <Trans i18nKey='cart.title' />;",
    ] {
        check(&[PLAYWRIGHT, NEXT, CATALOGUES, &cart(body)], &[(Edit(ENGLISH, "your basket", "your bag"), "cart")]);
    }
}

#[test]
fn a_plurals_key_may_be_written_with_or_without_its_ending() {
    let english = r#"//- locales/en.json
{ "login": { "title": "Welcome back, friend" }, "days_one": "One day left", "days_other": "Many days left" }"#;
    let short = "//- app/account/page.tsx\nexport default () => <p>{t('days', { count })}</p>;";
    check(
        &[PLAYWRIGHT, NEXT, CATALOGUES, english, short, &cart("return t('days_other');")],
        &[(Edit(ENGLISH, "Many", "Some"), "account cart"), (Edit(ENGLISH, "One", "A"), "account")],
    );
}

#[test]
fn a_script_may_register_its_messages_or_name_their_namespace() {
    let scripts = "//- l10n/de.js\nregister('shop', { Basket: 'Dein Korb' }, 'nplurals=2');
//- l10n/en.js\nregister('shop', { Basket: 'Basket' }, 'nplurals=2');
//- l10n/fr.js\nregister('shop', { Basket: 'Panier' }, patch());
//- l10n/es.js\nsetMessages({ required: 'Falta' });
//- l10n/it.js\nmoment.updateLocale('it', { today: 'Oggi' });
//- l10n/nl.js\nimport { add } from 'forms';\nadd('nl', { required: 'Nodig' });
//- locales/en/cart.ts\nexport const Namespace = 'cart';\nexport const Strings = { title: 'Your basket' };
//- app/layout.tsx\nimport * as cart from '@/locales/en/cart';\nexport default () => <Provider messages={cart} />;";
    check(
        &[PLAYWRIGHT, NEXT, scripts, &cart(PLAIN)],
        &[
            (Edit("l10n/de.js", "Dein", "Ihr"), NOTHING),
            (Edit("l10n/fr.js", "Panier", "Sac"), UNMAPPED),
            (Edit("l10n/es.js", "Falta", "Pide"), UNMAPPED),
            (Edit("l10n/it.js", "Oggi", "Ora"), UNMAPPED),
            (Edit("l10n/nl.js", "Nodig", "Moet"), UNMAPPED),
            (Edit("locales/en/cart.ts", "Your", "My"), "cart"),
            (Edit("locales/en/cart.ts", "'cart'", "'bag'"), GLOBAL),
        ],
    );
}

#[test]
fn one_user_of_a_key_does_not_hide_another() {
    let known = "//- app/login/page.tsx\nexport default () => <h1>{t('login.title')}{t('cart.title')}</h1>;";
    let imported = "//- app/cart/page.tsx\nimport en from '@/locales/en.json';\nexport default () => en.cart.title;";
    let spellings = [
        "<FormattedMessage id='cart.title' />",
        "<h1 data-i18n='[title]cart.title;login.hint' />",
        "<h1 i18n='A heading@@cart.title' />",
        "t($ => $.cart.title)",
        "t($ => $.cart[part])",
        "$LL.cart.title()",
        "t('shop:cart.title')",
        "t('cart:title')",
        "t('cart.title.0')",
        "t(`cart.title.${part}`)",
    ];
    for page in spellings.map(|spelling| cart(&format!("return {spelling};"))).into_iter().chain([imported.into()]) {
        check(&[PLAYWRIGHT, NEXT, CATALOGUES, known, &page], &[(Edit(ENGLISH, "basket", "bag"), "cart login")]);
    }
}

#[test]
fn a_dictionary_that_is_read_by_its_members_reaches_all_that_load_it() {
    let fixture = r#"//- dictionaries/en.json
{ "cart": { "title": "Basket", "empty": "Nothing here", "pay": "Pay", "total": "Total", "tax": "Tax" } }
//- lib/dictionary.ts
export const getDictionary = (lang) => import(`../dictionaries/${lang}.json`);
//- app/cart/page.tsx
import { getDictionary } from '@/lib/dictionary';
export default async ({ lang }) => { const { cart } = await getDictionary(lang); return <h1>{cart.title}</h1>; };"#;
    let by_chance = "//- app/login/page.tsx\nexport default () => <Sort of='cart' by='title' />;";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("dictionaries/en.json", "Basket", "Bag"), "cart")]);
    check(&[PLAYWRIGHT, NEXT, fixture, by_chance], &[(Edit("dictionaries/en.json", "Basket", "Bag"), "cart login")]);
}

#[test]
fn a_key_may_be_a_function() {
    let fixture = r#"//- messages/en.json
{ "basket_title": "Everything in your basket", "login_title": "Welcome back, friend" }
//- app/cart/page.tsx
import { m } from '@/paraglide/messages';
export default () => <h1>{m.basket_title()}</h1>;"#;
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("messages/en.json", "your basket", "your bag"), "cart")]);
}

#[test]
fn formatjs_messages_go_by_id_and_their_notes_change_nothing() {
    let source = "locales/defaultMessages.json";
    let described = r#"//- locales/defaultMessages.json
{ "x7Qa+b": { "context": "A heading", "string": "Your basket" }, "Zp01/c": { "defaultMessage": "Unused" } }"#;
    check(
        &[PLAYWRIGHT, NEXT, CATALOGUES, described, &cart("return <FormattedMessage id='x7Qa+b' />;")],
        &[
            (Edit(source, "Your basket", "Your bag"), "cart"),
            (Edit(source, "A heading", "The title"), NOTHING),
            (Edit(source, "Unused", "Unseen"), UNMAPPED),
        ],
    );
    let group = r#"//- locales/en.json
{ "kinds": { "string": "Text", "description": "What it holds" }, "title": "Basket" }"#;
    check(
        &[PLAYWRIGHT, NEXT, group, &cart("return <p>{t('kinds.description')}</p>;")],
        &[(Edit(ENGLISH, "What it holds", "Its contents"), "cart")],
    );
}

#[test]
fn text_leads_to_the_users_of_its_key() {
    let probe = "//+ probe /\nawait page.getByText('Everything in your basket').click();";
    check(
        &[PLAYWRIGHT, NEXT, CATALOGUES, &cart(PLAIN), probe],
        &[(File("app/cart/page.tsx"), "cart probe"), (File("app/login/page.tsx"), "login")],
    );
}

#[test]
fn another_locale_counts_where_a_spec_uses_it() {
    let by_text = "//+ probe /cart\nawait expect(page.getByText('Alles in deinem Korb')).toBeVisible();";
    let by_option = "//- e2e/probe.spec.ts
import { test } from '@playwright/test';
test.use({ locale: 'de-DE' });
test('works', ({ page }) => page.goto('/cart'));";
    let by_name = "//+ probe /cart\nawait page.getByRole('menuitem', { name: 'Deutsch' }).click();";
    let by_url = "//+ probe /cart\nawait page.request.get('/messages/de.json');";
    for probe in [by_text, by_option, by_url, by_name] {
        check(
            &[PLAYWRIGHT, NEXT, CATALOGUES, &cart(PLAIN), probe],
            &[(Edit("locales/de.json", "deinem", "Ihrem"), "probe"), (File("locales/de.json"), "probe")],
        );
    }
}

#[test]
fn xliff_is_a_catalogue_and_what_was_extracted_for_translators_is_inert() {
    let xliff = |path: &str, target: &str| {
        let place = "<context-group><context>line 7</context></context-group>";
        let unit = format!("<trans-unit id='cart.title'><source>Basket</source>{target}{place}</trans-unit>");
        format!("//- {path}\n<xliff version='1.2'><file><body>{unit}</body></file></xliff>\n")
    };
    let (english, german) = ("locale/messages.en.xlf", "locale/messages.de.xlf");
    let files = [
        xliff("messages.xlf", ""),
        xliff(english, "<target>Your basket</target>"),
        xliff(german, "<target>Alles in deinem Korb</target>"),
    ];
    let probe = "//+ probe /login\nawait expect(page.getByText('Alles in deinem Korb')).toBeVisible();";
    check(
        &[PLAYWRIGHT, NEXT, &files.concat(), &cart(PLAIN), probe],
        &[
            (File("messages.xlf"), NOTHING),
            (Edit(english, "line 7", "line 8"), NOTHING),
            (Edit(english, "Your basket", "Your bag"), "cart"),
            (Edit(german, "deinem", "Ihrem"), "probe"),
        ],
    );
}

#[test]
fn yaml_that_expands_without_bound_is_not_read() {
    let level = |n: usize| format!("l{}: &l{} [{}]\n", n + 1, n + 1, vec![format!("*l{n}"); 9].join(","));
    let bomb = format!("l0: &l0 [x]\n{}", (0..12).map(level).collect::<String>());
    let repo =
        super::fixture::app(&[PLAYWRIGHT, NEXT, &format!("//- locales/en.yml\n{bomb}\n//- data/bomb.yml\n{bomb}")]);
    for path in ["locales/en.yml", "data/bomb.yml"] {
        assert_eq!(repo.json(&["query", "--no-daemon", "--files", path])["run_all_causes"][0]["kind"], "unmapped");
    }
}

#[test]
fn a_catalogue_may_be_a_script_or_json5() {
    let messages = "{ cart: { title: 'Everything in your basket' }, login: { title: 'Welcome back, friend' }, }";
    for (path, text) in [("i18n/en.ts", format!("export default {messages};")), ("i18n/en.json5", messages.to_owned())]
    {
        let fixture = format!(
            "//- {path}\n{text}
//- app/layout.tsx
import messages from '@/{path}';
export default ({{ children }}) => <Provider messages={{messages}}>{{children}}</Provider>;"
        );
        check(&[PLAYWRIGHT, NEXT, &fixture, &cart(PLAIN)], &[(Edit(path, "your basket", "your bag"), "cart")]);
    }
}

#[test]
fn a_script_whose_messages_no_key_names_is_traced_as_code() {
    let fixture = "//- i18n/en.ts
export default { tagline: 'Fine teas' };
//- app/layout.tsx
import words from '@/i18n/en';
export default ({ children }) => <body>{words.tagline}{children}</body>;";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("i18n/en.ts", "Fine", "Rare"), GLOBAL)]);
}

#[test]
fn a_locale_has_any_bcp_47_name_and_a_topic_is_none() {
    let more = r#"//- locales/zh-Hans-CN.json
{ "cart": { "title": "购物车" } }
//- locales/en/ui.json
{ "greeting": "Good morning" }
//- app/account/page.tsx
export default () => <h1>{t('ui:greeting')}</h1>;"#;
    check(
        &[PLAYWRIGHT, NEXT, CATALOGUES, &cart(PLAIN), more],
        &[
            (Edit("locales/zh-Hans-CN.json", "购物车", "购物袋"), NOTHING),
            (Edit("locales/en/ui.json", "morning", "day"), "account"),
        ],
    );
}

#[test]
fn a_word_names_a_group_only_where_it_can_get_to_a_translator() {
    let wrapper = "//- lib/words.ts\nexport const wordsOf = (namespace) => getTranslations({ namespace });
export const wordsFor = (name) => getTranslations(name);";
    for (body, expected) in [
        ("request.kind === 'cart'", "cart"),
        ("count('cart')", "cart"),
        ("count('cart', getTranslations(request.locale))", "cart"),
        ("getTranslations('cart')", GLOBAL),
        ("getTranslations({ namespace: 'cart' })", GLOBAL),
        ("wordsOf('cart')", GLOBAL),
        ("wordsFor('cart')", GLOBAL),
    ] {
        let import = "import { getTranslations } from 'next-intl';\nimport { wordsFor, wordsOf } from './lib/words';";
        let middleware = format!("//- middleware.ts\n{import}\nexport const middleware = (request) => {body};");
        let files = [PLAYWRIGHT, NEXT, CATALOGUES, &cart(PLAIN), wrapper, &middleware];
        check(&files, &[(Edit(ENGLISH, "your basket", "your bag"), expected)]);
    }
}

#[test]
fn a_folder_of_catalogues_may_be_spelled_otherwise() {
    for path in ["Locale/en.json", "locale_overrides/en.json", "locales/general.json"] {
        let fixture = format!(
            "//- {path}\n{{ \"cart.title\": \"Your basket\" }}
//- app/layout.tsx\nimport messages from '@/{path}';\nexport default () => <Provider messages={{messages}} />;"
        );
        check(&[PLAYWRIGHT, NEXT, &fixture, &cart(PLAIN)], &[(Edit(path, "basket", "bag"), "cart")]);
    }
}

#[test]
fn a_word_in_a_folders_name_does_not_make_its_data_a_catalogue() {
    for path in ["supported-languages/fr.json", "messages/general.json"] {
        let fixture = format!(
            "//- {path}\n{{ \"name\": \"French\" }}
//- app/cart/page.tsx\nimport data from '@/{path}';\nexport default () => Object.values(data);"
        );
        check(&[PLAYWRIGHT, NEXT, &fixture], &[(Edit(path, "French", "Français"), "cart")]);
    }
}

#[test]
fn an_app_of_one_language_names_it_in_a_variable() {
    let app = r#"//- messages/en.json
{ "cart": { "title": "Basket" } }
//- messages/de.json
{ "cart": { "title": "Korb" } }
//- app/cart/page.tsx
export default () => <h1>{t('cart.title')}</h1>;
//- app/layout.tsx
import { getRequestConfig } from 'next-intl/server';
export default getRequestConfig(() => { const locale = 'de'; return import(`../messages/${locale}.json`); });"#;
    let reworded = Edit("messages/de.json", "Korb", "Tasche");
    check(&[PLAYWRIGHT, NEXT, app], &[(reworded, "cart")]);
    let elsewhere = |name: &str| format!("{}\nconst {name} = 'de';", app.replace("'de'", "'en'"));
    let handed_on = format!("{}\ninit({{ fallbackLng: country }});", elsewhere("country"));
    for app in [elsewhere("defaultLocale"), elsewhere("FALLBACK_LNG"), handed_on] {
        check(&[PLAYWRIGHT, NEXT, &app], &[(reworded, "cart")]);
    }
    check(&[PLAYWRIGHT, NEXT, &elsewhere("country")], &[(reworded, NOTHING)]);
}

#[test]
fn a_catalogues_name_may_end_in_its_locale() {
    for (english, other) in [("shop-en", "shop-de"), ("shop_en_US", "shop_pt_BR"), ("shopEN", "shopNB")] {
        let (english, other) = (format!("phrases/{english}.ts"), format!("phrases/{other}.ts"));
        let fixture = format!(
            "//- {english}\nconst shop = 'Tea House';
export default {{ cart: {{ title: 'Your basket' }}, login: {{ title: `Enter ${{shop}}` }} }};
//- {other}\nexport default {{ cart: {{ title: 'Dein Korb' }} }};
//- app/layout.tsx\nimport en from '@/{english}';\nimport other from '@/{other}';
export default () => <Provider messages={{{{ en, other }}}} />;"
        );
        check(
            &[PLAYWRIGHT, NEXT, &fixture, &cart(PLAIN)],
            &[
                (Edit(&english, "Your", "My"), "cart"),
                (Edit(&other, "Dein", "Ihr"), NOTHING),
                (Edit(&english, "House", "Shop"), GLOBAL),
            ],
        );
    }
}

#[test]
fn a_name_that_ends_like_a_locale_is_no_translation_without_its_source() {
    let fixture = "//- messages/reply-to.json\n{ \"sender\": \"Orders\" }
//- app/account/page.tsx\nimport reply from '@/messages/reply-to.json';\nexport default () => Object.values(reply);
//- messages/en.json\n{ \"cart.title\": \"Your basket\" }";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(Edit("messages/reply-to.json", "Orders", "Sales"), "account")]);
}

#[test]
fn another_locale_counts_for_the_code_that_reads_its_members() {
    let fixture = "//- locales/en/en-US.json\n{ \"heading\": \"Terms\", \"note\": \"Read\" }
//- locales/de/de-DE.json\n{ \"heading\": \"Regeln\", \"note\": \"Lies\" }
//- app/account/page.tsx\nimport text from '@/locales/de/de-DE.json';\nexport default () => <h1>{text.heading}</h1>;";
    let german = "locales/de/de-DE.json";
    check(
        &[PLAYWRIGHT, NEXT, fixture],
        &[
            (Edit(german, "heading", "title"), "account"),
            (Edit(german, "Lies", "Sieh"), NOTHING),
            (File(german), "account"),
        ],
    );
    check(&[PLAYWRIGHT, NEXT, &fixture.replace("text.heading", "text.gone")], &[(File(german), "account")]);
}

#[test]
fn a_component_that_takes_one_locale_whole_shows_it_to_every_visitor() {
    let catalogues = "//- locales/en.json\n{ \"title\": \"Terms\", \"end\": \"Bye\" }\n//- locales/de.json\n{ \"title\": \"Regeln\", \"end\": \"Ade\" }";
    let german = "import de from '@/locales/de.json';";
    let both = format!("{german}\nimport en from '@/locales/en.json';");
    for (imports, value, expected) in [(german, "list(de)", "cart"), (&both, "list(pick(de, en))", NOTHING)] {
        let parts = [PLAYWRIGHT, NEXT, catalogues, &page("cart", imports, value)];
        check(&parts, &[(Edit("locales/de.json", "Regeln", "Vertrag"), expected)]);
    }
}

#[test]
fn a_key_that_an_untraced_template_quotes_has_a_user_there() {
    let catalogue = "//- locales/en.json\n{ \"cart\": { \"title\": \"Basket\" } }";
    let cart = page("cart", "", "t('cart.title')");
    for (template, expected) in [
        ("{{ t('cart.title') }}", UNMAPPED),
        ("{{ 'cart.title' | t }}", UNMAPPED),
        ("{{ column('cart.title') }}", "cart"),
    ] {
        let parts = [PLAYWRIGHT, NEXT, catalogue, &cart, &format!("//- views/bag.njk\n{template}")];
        check(&parts, &[(Edit(ENGLISH, "Basket", "Bag"), expected)]);
    }
}

#[test]
fn a_message_may_hold_the_wording_of_a_link_that_it_is_given() {
    let catalogues = CATALOGUES.replace("Everything in your basket", "Please <0>sign in</0> first");
    let probe = "//+ probe /cart\nawait page.getByText('sign in').click();";
    for (markup, expected) in [
        ("<Trans components={[<a href='/account' />]} i18nKey='cart.title' />", "account probe"),
        ("{t.rich('cart.title', { link: (words) => <a href='/account'>{words}</a> })}", "account probe"),
        ("{t('cart.title')}<a href='/account'><img /></a>", "account"),
    ] {
        let in_the_shell = catalogues.replace("{children}</Provider>", &format!("{{children}}{markup}</Provider>"));
        check(&[PLAYWRIGHT, NEXT, &in_the_shell, probe], &[(File("app/account/page.tsx"), expected)]);
    }
}
