//! A click that navigates through a store's action or a bus's event.

use super::fixture::{PLAYWRIGHT, check_probe};

const ACTIONS: &str = "//- app/actions.ts
export const pay = createAction('pay');
export const paid = createAction('paid');
export const leave = createAction('leave');";

/// The home page's button runs `handler`, and the shell starts `listener`.
fn clicking(handler: &str, listener: &str) -> String {
    format!(
        "{ACTIONS}
//- app/listener.ts\nimport * as actions from './actions';\n{listener}
//- app/layout.tsx
import listener from './listener';
export default ({{ children }}) => <Store with={{listener}}>{{children}}</Store>;
//- app/page.tsx
import {{ leave, pay }} from './actions';
const Home = (props) => <button onClick={{() => {handler}}}>Go on</button>;
export default {};
//+ probe /\nawait page.getByText('Go on').click();",
        if handler.starts_with("props.") { "connect(null, { onPay: pay })(Home)" } else { "Home" }
    )
}

#[test]
fn a_click_takes_the_navigations_of_what_hears_its_action() {
    for listener in [
        "export default createStore({ actions: { async pay(store) { router.push('/cart'); } } });",
        "const pay = ({ commit }) => router.push('/cart');\nexport default { pay };",
        "function* onward() { yield put(push('/cart')); }
export default function* () { yield takeLatest(actions.pay.type, onward); }",
        "function* charge() { yield put(actions.paid()); }
function* onward() { yield take('PAID'); yield put(push('/cart')); }
function* watch() { yield takeEvery('PAY', charge); }
export default [watch, onward];",
        "export default class { go = createEffect(() => all.pipe(ofType(actions.pay), tap(() => router.navigate(['/cart'])))); }",
        "const charge = createEffect(() => all.pipe(ofType(actions.pay), map(() => actions.paid())));
const onward = createEffect(() => all.pipe(ofType(actions.paid), tap(() => router.navigate(['/cart']))));
export default [charge, onward];",
        "export default () => startListening({ actionCreator: actions.pay, effect: () => router.push('/cart') });",
    ] {
        check_probe(PLAYWRIGHT, &clicking("dispatch(pay())", listener), &["cart"]);
        check_probe(PLAYWRIGHT, &clicking("dispatch(leave())", listener), &[]);
    }
}

#[test]
fn an_action_is_sent_in_many_ways() {
    let listener = "export default () => bus.on('pay', () => router.push('/cart'));";
    for handler in [
        "store.dispatch('till/pay')",
        "dispatch({ type: PAY })",
        "store.dispatch(new Pay())",
        "bus.emit('pay')",
        "window.dispatchEvent(new CustomEvent('pay'))",
        "mapActions('till', ['pay'])",
        "props.onPay()",
    ] {
        check_probe(PLAYWRIGHT, &clicking(handler, listener), &["cart"]);
    }
}
