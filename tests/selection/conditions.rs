//! Routes that are there only under a condition, and guards that send a visitor elsewhere.

use super::fixture::Change::File;
use super::fixture::{PLAYWRIGHT, check, package};

const APP: &str = "
//+ new /teas/new
//+ tea /teas/42
//+ lost /nowhere
//- index.html
<script type='module' src='/src/main.tsx'></script>
//- src/New.tsx
export default () => <h1 />;
//- src/Tea.tsx
export default () => <h2 />;
//- src/Lost.tsx
export default () => <h3 />;
//- src/main.tsx
import { Route, Routes } from 'react-router-dom';
import Lost from './Lost';
import New from './New';
import Tea from './Tea';
createRoot(document.body).render(<App />);";
const NEW: &str = "<Route path='/teas/new' element={<New />} />";
const TEA: &str = "<Route path='/teas/:id' element={<Tea />} />";
const LOST: &str = "<Route path='*' element={<Lost />} />";

#[track_caller]
fn check_table(table: &str, [tea, lost]: [&str; 2]) {
    let rows = [(File("src/Tea.tsx"), tea), (File("src/Lost.tsx"), lost)];
    check(&[PLAYWRIGHT, &package(&["react-router-dom"]), APP, table], &rows);
}

#[test]
fn a_route_under_a_condition_hides_only_those_under_the_same() {
    let app = |routes: String| format!("const App = () => <Routes>{routes}</Routes>;");
    check_table(&app(format!("{NEW}{TEA}{LOST}")), ["tea", "lost"]);
    check_table(&app(format!("{{admin && {NEW}}}{TEA}{LOST}")), ["new tea", "lost"]);
    check_table(&app(format!("{{user ? <>{NEW}{TEA}</> : {LOST}}}")), ["tea", "lost new tea"]);
    check_table(&app(format!("{{user && <>{NEW}{TEA}{LOST}</>}}")), ["tea", "lost"]);
    let early =
        format!("function App() {{ if (!user) return <Routes>{LOST}</Routes>; return <Routes>{NEW}{TEA}</Routes>; }}");
    check_table(&early, ["tea", "lost new tea"]);
}

#[test]
fn a_guard_may_refuse_a_route_or_send_the_visitor_on() {
    let table = |guard: &str| {
        format!(
            "const signedIn = () => inject(Router).navigate(['/teas/1']);
const routes = [{{ path: 'teas/new', component: New, {guard} }}, {{ path: 'teas/:id', component: Tea }}, {{ path: '**', component: Lost }}];"
        )
    };
    check_table(&table(""), ["tea", "lost"]);
    check_table(&table("canMatch: [isAdmin]"), ["new tea", "lost"]);
    check_table(&table("canActivate: [signedIn]"), ["new tea", "lost"]);
}
