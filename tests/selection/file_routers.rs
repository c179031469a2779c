//! Routers that read their routes from the names of files.

use super::fixture::Change::File;
use super::fixture::{GLOBAL, PLAYWRIGHT, UNMAPPED, check, package};

/// Each row is a file and its verdict. The files that `fixture` leaves out are plain components.
#[track_caller]
fn check_files(dependencies: &[&str], fixture: &str, rows: &[(&str, &str)]) {
    let component = |&(path, _): &(&str, &str)| {
        let text = match path.rsplit('.').next().unwrap() {
            "vue" => "<template><div><slot /></div></template>",
            "svelte" | "astro" => "<div><slot /></div>",
            "md" => "# Notes",
            _ => "export default function View({ children }) { return children; }",
        };
        format!("//- {path}\n{text}\n")
    };
    let files: String = rows.iter().map(component).collect();
    let rows: Vec<_> = rows.iter().map(|&(path, verdict)| (File(path), verdict)).collect();
    check(&[PLAYWRIGHT, &package(dependencies), &files, fixture], &rows);
}

const SPECS: &str = "//+ home /\n//+ list /teas\n//+ new /teas/new\n//+ tea /teas/42\n//+ login /login";

#[test]
fn next_app_has_groups_parameters_and_layouts() {
    check_files(
        &["next"],
        &format!("{SPECS}\n//+ docs /docs/a/b\n//+ help /help"),
        &[
            ("src/app/layout.tsx", GLOBAL),
            ("src/app/page.tsx", "home"),
            ("src/app/(shop)/teas/layout.tsx", "list new tea"),
            ("src/app/(shop)/teas/loading.tsx", "list new tea"),
            ("src/app/(shop)/teas/page.tsx", "list"),
            ("src/app/(shop)/teas/new/page.tsx", "new"),
            ("src/app/(shop)/teas/[id]/page.tsx", "tea"),
            ("src/app/(auth)/layout.tsx", "login"),
            ("src/app/(auth)/login/page.tsx", "login"),
            ("src/app/docs/[...slug]/page.tsx", "docs"),
            ("src/app/help/[[...topic]]/page.tsx", "help"),
        ],
    );
}

#[test]
fn next_slots_and_intercepts_render_beside_their_page() {
    check_files(
        &["next"],
        "//+ home /\n//+ board /board\n//+ photo /board/photo/1",
        &[
            ("app/page.tsx", "home"),
            ("app/board/page.tsx", "board"),
            ("app/board/@stats/default.tsx", "board photo"),
            ("app/board/@modal/(.)photo/[id]/page.tsx", "board photo"),
            ("app/board/photo/[id]/page.tsx", "photo"),
        ],
    );
    check_files(
        &["next"],
        "//+ home /\n//+ board /board",
        &[("app/page.tsx", "home"), ("app/board/page.tsx", "board"), ("app/board/@stats/page.tsx", "board")],
    );
}

#[test]
fn next_has_an_optional_locale() {
    check_files(
        &["next"],
        "//+ home /\n//+ plain /teas\n//+ german /de/teas\n//+ login /login",
        &[
            ("app/[locale]/page.tsx", "home"),
            ("app/[locale]/teas/page.tsx", "german plain"),
            ("app/[locale]/login/page.tsx", "login"),
        ],
    );
}

#[test]
fn next_pages_and_middleware() {
    check_files(
        &["next"],
        &format!("{SPECS}\n//+ lost /no/such/page"),
        &[
            ("middleware.ts", GLOBAL),
            ("pages/_app.tsx", GLOBAL),
            ("pages/_document.tsx", GLOBAL),
            ("pages/index.tsx", "home"),
            ("pages/login.tsx", "login"),
            ("pages/teas/index.tsx", "list"),
            ("pages/teas/new.tsx", "new"),
            ("pages/teas/[id].tsx", "tea"),
            ("pages/[...rest].tsx", "lost"),
        ],
    );
}

#[test]
fn remix_flat_routes() {
    check_files(
        &["@remix-run/react", "@remix-run/dev"],
        &format!("{SPECS}\n//+ edit /teas/42/edit\n//+ lost /no/such/page\n//+ robots /robots.txt\n//+ about /about"),
        &[
            ("app/root.tsx", GLOBAL),
            ("app/entry.client.tsx", GLOBAL),
            ("app/routes/_index.tsx", "home"),
            ("app/routes/teas.tsx", "list new tea"),
            ("app/routes/teas._index.tsx", "list"),
            ("app/routes/teas.new/route.tsx", "new"),
            ("app/routes/teas.$id.tsx", "tea"),
            ("app/routes/teas_.$id.edit.tsx", "edit"),
            ("app/routes/_auth.tsx", "login"),
            ("app/routes/_auth.login.tsx", "login"),
            ("app/routes/($lang).about.tsx", "about"),
            ("app/routes/robots[.]txt.ts", "robots"),
            ("app/routes/$.tsx", "lost"),
        ],
    );
}

#[test]
fn remix_folders_with_a_plus() {
    let routes = "//- app/routes.ts
import { remixRoutesOptionAdapter } from '@react-router/remix-routes-option-adapter';
import { flatRoutes } from 'remix-flat-routes';
export default remixRoutesOptionAdapter((define) => flatRoutes('routes', define));";
    check_files(
        &["react-router", "@react-router/dev", "remix-flat-routes"],
        &format!("{SPECS}\n{routes}"),
        &[
            ("app/root.tsx", GLOBAL),
            ("app/routes/_index.tsx", "home"),
            ("app/routes/_shop+/teas+/_layout.tsx", "list new tea"),
            ("app/routes/_shop+/teas+/_index.tsx", "list"),
            ("app/routes/_shop+/teas+/new.tsx", "new"),
            ("app/routes/_shop+/teas+/$id.tsx", "tea"),
            ("app/routes/_auth+/login.tsx", "login"),
        ],
    );
}

#[test]
fn react_router_folders_with_colocated_files() {
    let fixture = "//- app/routes.ts
import { autoRoutes } from 'react-router-auto-routes';
export default autoRoutes();
//- app/routes/teas/new.tsx
import Editor from './+shared/editor';
export { default as action } from './new.server';
export default function New() { return <Editor />; }";
    check_files(
        &["react-router", "@react-router/dev", "react-router-auto-routes"],
        &format!("{SPECS}\n{fixture}"),
        &[
            ("app/root.tsx", GLOBAL),
            ("app/routes/index.tsx", "home"),
            ("app/routes/teas/_layout.tsx", "list new tea"),
            ("app/routes/teas/index.tsx", "list"),
            ("app/routes/teas/+shared/editor.tsx", "new"),
            ("app/routes/teas/new.server.ts", "new"),
            ("app/routes/teas/$id.tsx", "tea"),
            ("app/routes/_auth/login.tsx", "login"),
        ],
    );
}

#[test]
fn react_router_routes_ts() {
    let routes = "//- app/routes.ts
import { index, layout, prefix, route } from '@react-router/dev/routes';
export default [
  index('./views/home.tsx'),
  layout('./views/guest.tsx', [route('login', './views/login.tsx')]),
  route('teas', 'views/teas.tsx', [index('views/list.tsx'), route(':id', 'views/tea.tsx')]),
  ...prefix('teas', [route('new', './views/new.tsx')]),
];";
    check_files(
        &["react-router", "@react-router/dev"],
        &format!("{SPECS}\n{routes}"),
        &[
            ("app/root.tsx", GLOBAL),
            ("app/routes.ts", GLOBAL),
            ("app/views/home.tsx", "home"),
            ("app/views/guest.tsx", "login"),
            ("app/views/login.tsx", "login"),
            ("app/views/teas.tsx", "list tea"),
            ("app/views/list.tsx", "list"),
            ("app/views/tea.tsx", "tea"),
            ("app/views/new.tsx", "new"),
        ],
    );
}

#[test]
fn a_helper_of_routes_ts_names_its_modules_from_the_apps_folder() {
    let routes = "//- app/routes.ts
import { prefix, route } from '@react-router/dev/routes';
import { teaRoutes } from './shop/routes';
export default [route('login', 'views/login.tsx'), ...prefix('teas', teaRoutes())];
//- app/shop/routes.ts
import { index, route } from '@react-router/dev/routes';
export const teaRoutes = () => [index('views/list.tsx'), route('new', 'shop/new.tsx'), route(':id', './views/tea.tsx')];";
    check_files(
        &["react-router", "@react-router/dev"],
        &format!("{SPECS}\n{routes}"),
        &[
            ("app/root.tsx", GLOBAL),
            ("app/views/list.tsx", "list"),
            ("app/shop/new.tsx", "new"),
            ("app/views/tea.tsx", "tea"),
        ],
    );
}

#[test]
fn tanstack_router() {
    let routes = [
        ("index", "/", "home"),
        ("teas/route", "/teas", "list new tea"),
        ("teas/index", "/teas/", "list"),
        ("teas/new.lazy", "/teas/new", "new"),
        ("teas.$id", "/teas/$id", "tea"),
        ("_guest", "/_guest", "login"),
        ("_guest/login", "/_guest/login", "login"),
    ];
    let paths = routes.map(|(file, ..)| format!("src/routes/{file}.tsx"));
    let (mut fixture, mut imports, mut children) = (SPECS.to_owned(), String::new(), String::new());
    for (number, (file, id, _)) in routes.iter().enumerate() {
        fixture += &format!(
            "\n//- src/routes/{file}.tsx\nimport {{ createFileRoute }} from '@tanstack/react-router';
export const Route = createFileRoute('{id}')({{ component: () => <div /> }});"
        );
        imports += &format!("import {{ Route as R{number} }} from './routes/{file}';\n");
        children += &format!("R{number}.update({{ id: '{id}', getParentRoute: () => root }}), ");
    }
    fixture += &format!(
        "\n//- src/routeTree.gen.ts\nimport root from './routes/__root';\n{imports}
export const routeTree = root._addFileChildren([{children}]);
//- index.html\n<script type='module' src='/src/main.tsx'></script>
//- src/main.tsx\nimport {{ routeTree }} from './routeTree.gen';
createRoot(document.body).render(<RouterProvider router={{createRouter({{ routeTree }})}} />);"
    );
    let mut rows: Vec<_> = paths.iter().zip(routes).map(|(path, (.., specs))| (path.as_str(), specs)).collect();
    rows.push(("src/routes/__root.tsx", GLOBAL));
    check_files(&["@tanstack/react-router", "vite"], &fixture, &rows);
}

#[test]
fn a_request_reaches_tanstack_routes_only_where_a_server_renders_them() {
    let fixture = "//- src/routes/cart.tsx
import { createFileRoute } from '@tanstack/react-router';
export const Route = createFileRoute('/cart')({ component: () => <div /> });
//+ cart /cart
//+ seed
await request.post(found.url);";
    let rows = |specs| [("src/routes/cart.tsx", specs)];
    check_files(&["@tanstack/react-router"], fixture, &rows("cart"));
    check_files(&["@tanstack/react-router", "@tanstack/react-start"], fixture, &rows("cart seed"));
    let rendered = format!("{fixture}\n//- src/entry-server.tsx\nexport const render = () => 1;");
    check_files(&["@tanstack/react-router"], &rendered, &rows("cart seed"));
    let beside_next = format!("{fixture}\n//- app/help/page.tsx\nexport default () => <p />;\n//+ help /help");
    check_files(&["@tanstack/react-router", "next"], &beside_next, &[("app/help/page.tsx", "help seed")]);
}

#[test]
fn sveltekit() {
    let page = "//- src/routes/(shop)/teas/new/+page.svelte
<script lang='ts'>
  import Form from './form.svelte';
  import Field from '$lib/Field.svelte';
</script>
<Form><Field /></Form>
//- src/routes/(shop)/teas/[id=number]/+page.server.ts
export const load = () => ({});
//- src/app.html
<body>%sveltekit.body%</body>";
    check_files(
        &["@sveltejs/kit", "svelte"],
        &format!("{SPECS}\n{page}"),
        &[
            ("src/app.html", GLOBAL),
            ("src/hooks.server.ts", GLOBAL),
            ("src/routes/+layout.svelte", GLOBAL),
            ("src/routes/+page.svelte", "home"),
            ("src/routes/(shop)/+layout.svelte", "list new tea"),
            ("src/routes/(shop)/teas/+page.svelte", "list"),
            ("src/routes/(shop)/teas/new/form.svelte", "new"),
            ("src/lib/Field.svelte", "new"),
            ("src/routes/(shop)/teas/[id=number]/+page.svelte", "tea"),
            ("src/routes/(shop)/teas/[id=number]/+page.server.ts", "tea"),
            ("src/routes/[[lang]]/login/+page.svelte", "login"),
        ],
    );
}

#[test]
fn nuxt() {
    let fixture = "//- nuxt.config.ts
export default defineNuxtConfig({});
//- pages/login.vue
<script setup>
definePageMeta({ layout: 'guest', middleware: 'signed-out' });
</script>
<template><form /></template>
//- pages/teas/new.vue
<script setup>
const draft = useDraft();
</script>
<template><TeaEditor :draft='draft' /><lazy-price-tag /></template>
//- composables/drafts.ts
export const useDraft = () => ref({});";
    check_files(
        &["nuxt"],
        &format!("{SPECS}\n{fixture}"),
        &[
            ("app.vue", GLOBAL),
            ("nuxt.config.ts", GLOBAL),
            ("layouts/default.vue", GLOBAL),
            ("plugins/track.ts", GLOBAL),
            ("middleware/log.global.ts", GLOBAL),
            ("pages/index.vue", "home"),
            ("pages/teas.vue", "list new tea"),
            ("pages/teas/index.vue", "list"),
            ("pages/teas/[id].vue", "tea"),
            ("components/tea/Editor.vue", "new"),
            ("components/PriceTag.vue", "new"),
            ("composables/drafts.ts", "new"),
            ("layouts/guest.vue", "login"),
            ("middleware/signed-out.ts", "login"),
        ],
    );
}

#[test]
fn astro() {
    let page = "//- src/pages/teas/new.astro
---
import Frame from '../../layouts/Frame.astro';
import Editor from '../../components/Editor';
---
<Frame><Editor client:load /></Frame>";
    check_files(
        &["astro"],
        &format!("{SPECS}\n{page}"),
        &[
            ("astro.config.mjs", GLOBAL),
            ("src/middleware.ts", GLOBAL),
            ("src/pages/index.astro", "home"),
            ("src/pages/login.md", "login"),
            ("src/pages/teas/index.astro", "list"),
            ("src/pages/teas/[id].astro", "tea"),
            ("src/layouts/Frame.astro", "new"),
            ("src/components/Editor.tsx", "new"),
        ],
    );
}

#[test]
fn sveltekit_resolves_a_link_by_its_route_or_as_a_browser_does() {
    for (target, page) in [
        ("resolve('/teas/[id]', { id })", "teas/[id]"),
        ("resolve('/(shop)/teas/[id]', params)", "teas/[id]"),
        ("'.'", "teas"),
        ("'./'", "teas"),
    ] {
        let app = format!(
            "{}
//- src/routes/(shop)/teas/+page.svelte\n<p />
//- src/routes/(shop)/teas/[id]/+page.svelte\n<p />
//- src/routes/(shop)/teas/new/+page.svelte
<script>import {{ resolve }} from '$app/paths';</script><a href={{{target}}}>Go on</a>
//+ clicks /teas/new\nawait page.getByText('Go on').click();
//+ looks /teas/new",
            package(&["@sveltejs/kit"])
        );
        check(&[PLAYWRIGHT, &app], &[(File(&format!("src/routes/(shop)/{page}/+page.svelte")), "clicks")]);
    }
}

#[test]
fn vue_routers_own_plugin_takes_its_folders_from_the_config() {
    let app = "//- vite.config.ts
import VueRouter from 'vue-router/vite';
export default { plugins: [VueRouter({ routesFolder: './web/pages' }), Layouts({ layoutsDirs: 'web/layouts' })] };
//- index.html\n<script type='module' src='/web/main.ts'></script>
//- web/main.ts\nimport { routes } from 'vue-router/auto-routes';\ncreateApp(App).use(createRouter({ routes }));
//- web/layouts/default.vue\n<template><RouterView /></template>
//- web/pages/index.vue\n<template><p /></template>\n//- web/pages/teas/[id].vue\n<template><b /></template>
//- web/pages/teas/_parent.vue\n<template><RouterView /></template>\n//- web/pages/teas/index.vue\n<template><i /></template>
//- web/pages/teas.[id].edit.vue\n<template><u /></template>
//+ home /\n//+ tea /teas/1\n//+ list /teas\n//+ change /teas/1/edit";
    let manifest = package(&["vue", "vue-router", "vite-plugin-vue-layouts"]);
    let rows = [
        (File("web/pages/teas/[id].vue"), "tea"),
        (File("web/pages/teas/_parent.vue"), "list tea"),
        (File("web/pages/teas.[id].edit.vue"), "change"),
        (File("web/layouts/default.vue"), GLOBAL),
    ];
    check(&[PLAYWRIGHT, &manifest, app], &rows);
    let two = app.replace("'./web/pages'", "['src/pages', { src: 'admin/pages', path: 'admin/' }]");
    let two =
        format!("{}\n//- admin/pages/index.vue\n<template><p /></template>", two.replace("web/pages", "src/pages"));
    check(&[PLAYWRIGHT, &manifest, &two], &[(File("admin/pages/index.vue"), UNMAPPED)]);
}
