//! Routers that are configured in code. A table registers its screens, and does not use them.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, PLAYWRIGHT, UNMAPPED, check, package};

const SPECS: &str = "//+ home /\n//+ list /teas\n//+ new /teas/new\n//+ tea /teas/42\n//+ lost /no/such/page";
const VIEWS: [(&str, &str); 6] =
    [("Home", "home"), ("Teas", "list new tea"), ("List", "list"), ("New", "new"), ("Tea", "tea"), ("Lost", "lost")];
const PAGE: &str = "//- index.html\n<div id='app'></div><script type='module' src='/src/main.ts'></script>";

/// The fixture routes to each of [`VIEWS`], which `view` writes as a path and its text.
#[track_caller]
fn check_views(dependency: &str, view: fn(&str) -> (String, String), fixture: &str, shell: &[&str]) {
    let views = VIEWS.map(|(name, _)| view(name));
    let files: String = views.iter().map(|(path, text)| format!("//- {path}\n{text}\n")).collect();
    let rows = views.iter().zip(VIEWS).map(|((path, _), (_, specs))| (File(path), specs));
    let rows: Vec<_> = rows.chain(shell.iter().map(|path| (File(path), GLOBAL))).collect();
    check(&[PLAYWRIGHT, &package(&[dependency]), PAGE, SPECS, &files, fixture], &rows);
}

fn react(name: &str) -> (String, String) {
    (format!("src/{name}.tsx"), format!("export default function {name}() {{ return <Outlet />; }}"))
}

fn vue(name: &str) -> (String, String) {
    (format!("src/{name}.vue"), "<template><router-view /></template>".to_owned())
}

fn angular(name: &str) -> (String, String) {
    let text = format!("@Component({{ template: '<router-outlet />' }})\nexport class {name} {{}}");
    (format!("src/{name}.ts"), format!("import {{ Component }} from '@angular/core';\n{text}"))
}

const REACT: &str = "//- src/main.ts
import { createRoot } from 'react-dom/client';
import { App } from './App';
createRoot(document.body).render(createElement(App));
//- src/Bar.tsx
export const Bar = () => <nav />;
//- src/App.tsx
import { lazy } from 'react';
import { Bar } from './Bar';
import Home from './Home';
import List from './List';
import Lost from './Lost';
import Teas from './Teas';
const Tea = lazy(() => import('./Tea'));";

#[test]
fn react_router_jsx() {
    let table = "import New from './New';
import { Route, Routes } from 'react-router-dom';
export const App = () => <><Bar /><Routes>
  <Route path='/' element={<Home />} />
  <Route path='teas' element={<Teas />}>
    <Route index element={<List />} />
    <Route path='new' Component={New} />
    <Route path=':id' element={<Suspense><Tea /></Suspense>} />
  </Route>
  <Route path='*' element={<Lost />} />
</Routes></>;";
    check_views("react-router-dom", react, &format!("{REACT}\n{table}"), &["src/App.tsx", "src/Bar.tsx", "index.html"]);
}

#[test]
fn a_lazy_screen_beside_a_table_in_the_entry_point_is_its_routes_alone() {
    let main = "//- src/main.tsx
import { createRoot } from 'react-dom/client';
import { Route, Routes } from 'react-router-dom';
import urlJoin from 'url-join';
const Tea = lazy(() => import('./Tea'));
const Help = lazy(() => import('./Help'));
const teaPath = (id) => urlJoin('/teas/', id);
createRoot(document.body).render(<><Help /><Routes>
  <Route path={teaPath(':id')} element={<Tea />} />
  <Route path='/help' element={<Help />} />
</Routes></>);
//- src/Tea.tsx\nexport default () => <p />;
//- src/Help.tsx\nexport default () => <b />;
//+ help /help
//+ tea\nimport urlJoin from 'url-join';\nawait page.goto(urlJoin('/teas', 'green'));";
    let rows = [(File("src/Tea.tsx"), "tea"), (File("src/Help.tsx"), GLOBAL)];
    for page in ["", "//- index.html\n<script type='module' src='/src/main.tsx'></script>"] {
        check(&[PLAYWRIGHT, &package(&["react-router-dom", "url-join"]), main, page], &rows);
    }
}

#[test]
fn react_router_objects() {
    let table = "import { createBrowserRouter, RouterProvider } from 'react-router-dom';
const PATHS = { teas: 'teas' };
const teaRoutes = [
  { index: true, element: <List /> },
  { path: 'new', lazy: () => import('./New') },
  { path: ':id', Component: Tea },
];
const router = createBrowserRouter([{ path: '/', element: <Bar />, children: [
  { index: true, element: <Home /> },
  { path: PATHS.teas, element: <Teas />, children: teaRoutes },
  { path: '*', element: <Lost /> },
] }]);
export const App = () => <RouterProvider router={router} />;";
    check_views("react-router-dom", react, &format!("{REACT}\n{table}"), &["src/App.tsx", "src/Bar.tsx"]);
}

#[test]
fn a_switch_with_wrapped_routes() {
    let table = "import New from './New';
import { Route, Switch } from 'react-router-dom';
const PrivateRoute = ({ children, ...rest }) => <Route {...rest} render={() => children} />;
export const App = () => <Switch>
  <Route exact path='/' component={Home} />
  <PrivateRoute exact path='/teas'><Teas><List /></Teas></PrivateRoute>
  <PrivateRoute exact path='/teas/new'><Teas><New /></Teas></PrivateRoute>
  <Route path='/teas/:id' render={() => <Teas><Tea /></Teas>} />
  <Route path='*'><Lost /></Route>
</Switch>;";
    check_views("react-router-dom", react, &format!("{REACT}\n{table}"), &["src/App.tsx"]);
}

#[test]
fn routes_nested_in_a_screen() {
    let table = "import { Route, Routes } from 'react-router-dom';
export const App = () => <Routes>
  <Route path='/' element={<Home />} /><Route path='/teas/*' element={<Teas />} /><Route path='*' element={<Lost />} />
</Routes>;
//- src/Teas.tsx
import { Route, Routes } from 'react-router-dom';
import List from './List';
import New from './New';
import Tea from './Tea';
export default function Teas() {
  return <Routes>
    <Route index element={<List />} /><Route path='new' element={<New />} /><Route path=':id' element={<Tea />} />
  </Routes>;
}";
    let shell =
        REACT.replace("import List from './List';\n", "").replace("const Tea = lazy(() => import('./Tea'));", "");
    check_views("react-router-dom", react, &format!("{shell}\n{table}"), &[]);
}

#[test]
fn tanstack_routes_in_code() {
    let table = "import New from './New';
import { createRootRoute, createRoute, createRouter, RouterProvider } from '@tanstack/react-router';
const root = createRootRoute({ component: Bar });
const home = createRoute({ getParentRoute: () => root, path: '/', component: Home });
const lost = createRoute({ getParentRoute: () => root, path: '$', component: Lost });
const teas = createRoute({ getParentRoute: () => root, path: 'teas', component: Teas });
const list = createRoute({ getParentRoute: () => teas, path: '/', component: List });
const fresh = createRoute({ getParentRoute: () => teas, path: 'new', component: New });
const tea = createRoute({ getParentRoute: () => teas, path: '$id', component: Tea });
const router = createRouter({ routeTree: root.addChildren([home, lost, teas.addChildren([list, fresh, tea])]) });
export const App = () => <RouterProvider router={router} />;";
    check_views("@tanstack/react-router", react, &format!("{REACT}\n{table}"), &["src/Bar.tsx"]);
}

#[test]
fn any_registry_of_paths_and_components() {
    let table = "import New from './New';
const screens = [
  { path: '/', component: Home },
  { path: '/teas', component: List, layout: Teas },
  { path: '/teas/new', component: New, layout: Teas },
  { path: '/teas/:id', component: Tea, layout: Teas },
  { path: '*', component: Lost },
];
export const App = () => <Bar>{show(screens, location.pathname)}</Bar>;";
    check_views("react", react, &format!("{REACT}\n{table}"), &["src/App.tsx", "src/Bar.tsx"]);
}

#[test]
fn a_table_that_is_named_for_routes_may_have_its_own_keys_and_constant_paths() {
    let table = "import New from './New';
import { Paths } from './paths';
const shopRoutes = [
  { path: Paths.home, comp: Home },
  { path: Paths.teas, comp: List, layout: Teas },
  { path: Paths.fresh, comp: New, layout: Teas },
  { path: Paths.tea, comp: Tea, layout: Teas },
  { path: Paths.lost, comp: Lost },
];
export const App = () => <Bar>{shopRoutes.map(({ path, comp }) => <Guarded path={path} comp={comp} />)}</Bar>;
//- src/paths.ts
export const Paths = { home: '/', teas: '/teas', fresh: '/teas/new', tea: '/teas/:id', lost: '*' };";
    check_views("react", react, &format!("{REACT}\n{table}"), &["src/App.tsx", "src/Bar.tsx"]);
    let own = "const HOME = '/';\nconst Own = { teas: { fresh: '/teas/new' } };\nconst shopRoutes = [";
    let spelled = table.replace("const shopRoutes = [", own).replace("Paths.home", "HOME");
    let spelled = spelled.replace("Paths.fresh", "Own.teas.fresh").replace("Paths.tea,", "`${Paths.teas}/:id`,");
    check_views("react", react, &format!("{REACT}\n{spelled}"), &["src/App.tsx", "src/Bar.tsx"]);
    let keys = "const Paths = { home: 'home', teas: 'teas', fresh: 'new', tea: 'tea', lost: 'lost' };";
    let tabs = table.replace("import { Paths } from './paths';", keys);
    for other in [table.replace("shopRoutes", "panels"), table.replace("Paths", "Tab"), tabs] {
        let ((path, view), app) = (react("New"), format!("{REACT}\n{other}"));
        let files = [PLAYWRIGHT, &package(&["react"]), PAGE, SPECS, &app, &format!("//- {path}\n{view}")];
        check(&files, &[(File(&path), GLOBAL)]);
    }
}

const VUE: &str = "//- src/main.ts
import { createApp } from 'vue';
import App from './App.vue';
import router from './router';
createApp(App).use(router).mount('#app');
//- src/App.vue
<template><router-view /></template>
//- src/router.ts
import { createRouter, createWebHistory } from 'vue-router';
import Home from './Home.vue';
const Tea = () => import('./Tea.vue');
export default createRouter({ history: createWebHistory(), routes: [
  { path: '/', name: 'home', component: Home },
  { path: '/teas', component: () => import('./Teas.vue'), children: [
    { path: '', component: () => import('./List.vue') },
    { path: 'new', name: 'teas.new', components: { default: () => import('./New.vue') } },
    { path: ':id(\\\\d+)', component: Tea },
  ] },
  { path: '/:rest(.*)*', component: () => import('./Lost.vue') },
] });";

#[test]
fn vue_router() {
    check_views("vue-router", vue, VUE, &["src/main.ts", "src/App.vue", "src/router.ts"]);
}

#[test]
fn routes_after_a_hash() {
    let fixture = format!("{}\n{}", VUE.replace("WebHistory", "WebHashHistory"), SPECS.replace(" /", " /#/"));
    check_views("vue-router", vue, &fixture, &[]);
}

#[test]
fn routes_below_a_base() {
    let fixture = format!("{}\n{}", VUE.replace("History()", "History('/shop/')"), SPECS.replace(" /", " /shop/"));
    check_views("vue-router", vue, &fixture, &[]);
}

#[test]
fn a_link_may_name_its_route() {
    let views: String = VIEWS.map(|(name, _)| vue(name)).map(|(path, text)| format!("//- {path}\n{text}\n")).concat();
    let home = r#"//- src/Home.vue
<template><router-link :to="{ name: 'teas.new' }">Add another tea</router-link></template>
//+ probe /
await page.getByText('Add another tea').click();"#;
    check(
        &[PLAYWRIGHT, &package(&["vue-router"]), PAGE, SPECS, VUE, &views, home],
        &[
            (File("src/New.vue"), "new probe"),
            (File("src/Tea.vue"), "tea"),
            (Edit("src/router.ts", "WebH", "MemoryH"), GLOBAL),
        ],
    );
}

#[test]
fn angular_standalone_routes() {
    let fixture = "//- src/main.ts
import { bootstrapApplication } from '@angular/platform-browser';
import { provideRouter } from '@angular/router';
import { routes } from './routes';
bootstrapApplication(class {}, { providers: [provideRouter(routes)] });
//- src/routes.ts
import { Home } from './Home';
import { Lost } from './Lost';
export const routes: Routes = [
  { path: '', component: Home, pathMatch: 'full' },
  { path: 'teas', loadChildren: () => import('./teas.routes').then((m) => m.TEA_ROUTES) },
  { path: '**', component: Lost },
];
//- src/teas.routes.ts
import { List } from './List';
import { Tea } from './Tea';
import { Teas } from './Teas';
export const TEA_ROUTES: Routes = [{ path: '', component: Teas, children: [
  { path: '', component: List },
  { path: 'new', loadComponent: () => import('./New').then((m) => m.New) },
  { path: ':id', component: Tea },
] }];";
    check_views("@angular/core", angular, fixture, &["src/main.ts", "src/routes.ts"]);
}

#[test]
fn angular_modules_with_lazy_children() {
    let fixture = "//- src/main.ts
import { AppModule } from './app.module';
platformBrowserDynamic().bootstrapModule(AppModule);
//- src/app.module.ts
import { NgModule } from '@angular/core';
import { RouterModule } from '@angular/router';
import { Home } from './Home';
import { Lost } from './Lost';
@NgModule({ declarations: [Home, Lost], imports: [RouterModule.forRoot([
  { path: '', component: Home },
  { path: 'teas', loadChildren: () => import('./teas.module').then((m) => m.TeasModule) },
  { path: '**', component: Lost },
])] })
export class AppModule {}
//- src/teas.module.ts
import { NgModule } from '@angular/core';
import { RouterModule } from '@angular/router';
import { List } from './List';
import { New } from './New';
import { Tea } from './Tea';
import { Teas } from './Teas';
const routes = [{ path: '', component: Teas, children: [
  { path: '', component: List }, { path: 'new', component: New }, { path: ':id', component: Tea },
] }];
@NgModule({ declarations: [List, New, Tea, Teas], imports: [RouterModule.forChild(routes)] })
export class TeasModule {}";
    check_views("@angular/core", angular, fixture, &["src/app.module.ts"]);
}

#[test]
fn an_edit_to_one_route_element_is_that_routes_unless_their_order_decides() {
    use super::fixture::Change::Edit;
    let app = |table: &str| {
        format!(
            "//- package.json
{{ \"dependencies\": {{ \"react-router\": \"7\" }} }}
//- index.html
<script type=\"module\" src=\"/main.tsx\"></script>
//- main.tsx
import {{ Route, {table} }} from 'react-router';
import {{ Cart, Help }} from './screens';
createRoot(document.body).render(<{table}>
  <Route path='/cart' element={{<Cart size='small' />}} />
  <Route path='/help/:topic' element={{<Help />}} />
</{table}>);
//- screens.tsx
export const Cart = () => <ul />;
export const Help = () => <p />;
//+ cart /cart
//+ help /help/tea"
        )
    };
    let (edit, cart) = (Edit("main.tsx", "small", "large"), "<Route path='/cart'");
    let added = Edit("main.tsx", cart, "<Route path='/help/tea' element={<Cart />} />\n  <Route path='/cart'");
    let removed = Edit("main.tsx", "<Route path='/help/:topic' element={<Help />} />", "");
    check(&[PLAYWRIGHT, &app("Routes")], &[(edit, "cart"), (added, "help"), (removed, "help")]);
    check(&[PLAYWRIGHT, &app("Switch")], &[(edit, GLOBAL)]);
}

#[test]
fn a_page_that_registers_itself_is_not_part_of_what_loads_it() {
    let page = |name: &str| {
        format!(
            "//- src/{name}.jsx\nimport {{ routes }} from './routes';\nimport {{ Rows }} from './{name}Rows';
const Page = wrap(Rows);\nroutes.register({{ path: '/{name}', render: () => <Page /> }});\nconst stop = watch('{name}');
//- src/{name}Rows.jsx\nexport const Rows = memo(() => <ul />);\n//+ {name} /{name}"
        )
    };
    let shell = "//- index.html\n<script type='module' src='/src/main.js'></script>
//- src/main.js\nimport './cart';\nimport './login';\n//- src/routes.js\nexport const routes = [];";
    check(
        &[PLAYWRIGHT, &package(&["react"]), shell, &page("cart"), &page("login")],
        &[(File("src/cartRows.jsx"), "cart"), (Edit("src/cart.jsx", "watch", "observe"), GLOBAL)],
    );
}

#[test]
fn a_map_from_paths_to_functions_that_render() {
    let table = "import New from './New';\nimport { useRoutes } from 'raviger';
const TeaRoutes = { '/teas/new': () => <Teas><New /></Teas>, '/teas/:id': ({ id }) => <Teas><Tea id={id} /></Teas> };
const routes = { '/': () => <Home />, '/teas': () => <Teas><List /></Teas>, ...TeaRoutes, '*': () => <Lost /> };
export const App = () => <Bar>{useRoutes(routes)}</Bar>;";
    check_views("raviger", react, &format!("{REACT}\n{table}"), &["src/App.tsx", "src/Bar.tsx"]);
}

#[test]
fn a_map_from_paths_is_a_screens_own_table_or_no_table_at_all() {
    let app = "//- src/main.tsx
import { useRoutes } from 'raviger';\nimport { Bar } from './Bar';\nimport { People } from './People';\nimport { Settings } from './Settings';
const routes = { '/people': () => <People />, '/settings*': () => <Settings /> };
createRoot(document.body).render(<><Bar />{useRoutes(routes)}</>);
//- src/Settings.tsx
import { useRoutes } from 'raviger';\nimport { Members } from './Members';
const routes = { '/people': () => <Members /> };
export const Settings = () => useRoutes(routes, { basePath: '/settings' });
//- src/Bar.tsx
import { Crumb } from './Crumb';
const navRoutes = { '/people': () => <Crumb /> };
export const Bar = () => Object.values(navRoutes).map((crumb) => crumb());
//- src/Crumb.tsx\nexport const Crumb = () => <i />;
//- src/People.tsx\nexport const People = () => <p />;
//- src/Members.tsx\nexport const Members = () => <p />;
//- index.html\n<script type='module' src='/src/main.tsx'></script>
//+ people /people\n//+ members /settings/people";
    check(
        &[PLAYWRIGHT, &package(&["raviger"]), app],
        &[(File("src/Members.tsx"), "members people"), (File("src/Crumb.tsx"), GLOBAL)],
    );
}

#[test]
fn where_nothing_is_seen_to_start_an_app_its_table_shows_the_way_up() {
    let fixture = "//- src/Wrapper.jsx\nimport { App } from './App';\nexport default () => <App />;
//- src/App.jsx
import { Cart, Login } from './screens';
export const App = () => <Switch><Route path='/cart' component={Cart} /><Route path='/login' component={Login} /></Switch>;
//- src/screens.jsx\nexport const Cart = () => <p>111</p>;\nexport const Login = () => <p />;
//+ cart /cart\n//+ login /login";
    check(
        &[PLAYWRIGHT, &package(&["react"]), fixture],
        &[(Edit("src/screens.jsx", "111", "222"), "cart"), (File("src/Wrapper.jsx"), GLOBAL)],
    );
}

#[test]
fn a_map_from_paths_to_checks_belongs_to_its_readers() {
    let steps = "//- lib/steps.ts
const validateLoginPage = () => 20;
export const checks = { '/login': validateLoginPage };
//- app/cart/page.tsx
import { checks } from '@/lib/steps';
export default ({ step }) => <p>{checks[step]()}</p>;";
    check(&[PLAYWRIGHT, NEXT, steps], &[(Edit("lib/steps.ts", "20", "21"), "cart")]);
}

#[test]
fn vue_2_starts_an_app_beside_a_server_that_has_its_own_start() {
    let app = "//- server.js\nconst app = require('express')();\napp.listen(3000);
//- src/main.js\nimport Vue from 'vue';\nimport router from './router';\nnew Vue({ el: '#app', router });
//- src/router.js
import VueRouter from 'vue-router';
import Home from './Home.vue';
import List from './List.vue';
export default new VueRouter({ routes: [{ path: '/', component: Home }, { path: '/teas', component: List }] });
//- src/Home.vue\n<template>Welcome</template>\n//- src/List.vue\n<template>All teas</template>
//- src/toast.js\nimport Vue from 'vue';\nexport const toast = (view) => new Vue(view).$mount();
//+ home /\n//+ list /teas";
    let rows = [(File("src/List.vue"), "list"), (File("src/main.js"), GLOBAL), (File("src/toast.js"), UNMAPPED)];
    check(&[PLAYWRIGHT, &package(&["vue", "vue-router", "express"]), app], &rows);
}

#[test]
fn a_table_that_a_page_reads_counts_for_the_page_unless_that_takes_every_path() {
    let help = "//- lib/help.tsx\nconst HelpPage = () => <p>20</p>;\nexport const topics = { '/login': HelpPage };";
    let reader = "import { topics } from '@/lib/help';\nexport default ({ topic }) => topics[topic]();";
    let edit = Edit("lib/help.tsx", "20", "21");
    check(&[PLAYWRIGHT, NEXT, help, &format!("//- app/cart/page.tsx\n{reader}")], &[(edit, "cart login")]);
    let router = format!("//- app/old/[...rest]/page.tsx\n{reader}\n//+ inside /old/login\n//+ beside /old/other");
    check(&[PLAYWRIGHT, NEXT, help, &router], &[(edit, "inside login")]);
}
