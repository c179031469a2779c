//! What an answer says of the specs that it skips, and which one it infers for the Safety Net.

use super::fixture::Change::File;
use super::fixture::{NEXT, PLAYWRIGHT, answer, app};
use crate::support::{column, strings};

#[test]
fn a_skipped_spec_is_described_by_its_own_screens() {
    let fixture = "//- app/resources/images/route.ts
export const GET = () => new Response();
//+ basket /cart
await page.route('/resources/images', (route) => route.abort());";
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, fixture]), File("app/account/page.tsx"));
    assert_eq!(column(&answer["skipped"], "reason")[0], "tests \"works\" at /cart; the change does not reach there");
}

#[test]
fn the_inferred_safety_net_opens_the_app_and_is_short() {
    let steps: String = (0..40).map(|step| format!("\nawait page.getByTestId('step-{step}').click();")).collect();
    let fixture = format!("//+ api\nawait request.get('/health');\n//+ home /{steps}\n//+ login /login{steps}");
    let answer = answer(&app(&[PLAYWRIGHT, NEXT, &fixture]), File("app/cart/page.tsx"));
    assert_eq!(strings(&answer["safety_net"]), ["e2e/account.spec.ts"]);
}
