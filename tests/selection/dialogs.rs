//! A table of lazy dialogs in the shell registers them: each belongs to the code that names its key.

use super::fixture::Change::File;
use super::fixture::{GLOBAL, NEXT, PLAYWRIGHT, check};

const HOST: &str = "
//- dialogs/Coupon.tsx
export default () => <p>Ten off</p>;
//- dialogs/Survey.tsx
export default () => <p>How did we do?</p>;
//- dialogs/host.tsx
import dynamic from 'next/dynamic';
const dialogs = { Coupon: dynamic(() => import('./Coupon')), Survey: dynamic(() => import('./Survey')) };
export const open = (key) => store.set(key);
export const Host = () => { const Dialog = dialogs[store.get()]; return <Dialog />; };
//- app/layout.tsx
import { Host } from '@/dialogs/host';
export default ({ children }) => <body>{children}<Host /></body>;
//- app/cart/page.tsx
import { open } from '@/dialogs/host';
export default () => <button onClick={() => open('Coupon')} />;";

#[test]
fn a_dialog_reaches_the_screens_that_name_its_key() {
    let by_link = "//- app/login/page.tsx\nexport default () => <a href='?dialog=Coupon' />;";
    check(&[PLAYWRIGHT, NEXT, HOST], &[(File("dialogs/Coupon.tsx"), "cart")]);
    check(&[PLAYWRIGHT, NEXT, HOST, by_link], &[(File("dialogs/Coupon.tsx"), "cart login")]);
}

#[test]
fn a_dialog_that_the_shell_or_data_opens_runs_everything() {
    check(&[PLAYWRIGHT, NEXT, HOST], &[(File("dialogs/Survey.tsx"), GLOBAL)]);
    let opened_by_shell = HOST.replace("<Host />", "<Host first='Coupon' />");
    check(&[PLAYWRIGHT, NEXT, &opened_by_shell], &[(File("dialogs/Coupon.tsx"), GLOBAL)]);
    let picked_by_data = HOST.replace("dialogs =", "blocks =").replace("dialogs[", "blocks[");
    check(&[PLAYWRIGHT, NEXT, &picked_by_data], &[(File("dialogs/Coupon.tsx"), GLOBAL)]);
}
