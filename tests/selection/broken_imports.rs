//! A module that no longer loads breaks all its users, whatever they take from it.

use super::fixture::Change::{Delete, Edit, Move};
use super::fixture::{NEXT, NOTHING, PLAYWRIGHT, check};

/// The cart takes `Price` from the barrel, and nothing takes `Badge`.
fn parts(barrel: &str) -> String {
    format!(
        "//- parts/index.ts\nexport {{ Price }} from './price';\n{barrel}
//- parts/price.tsx\nexport const Price = () => <b />;
//- parts/badge.tsx\nexport const Badge = () => <i />;
//- app/cart/page.tsx\nimport {{ Price }} from '@/parts';\nexport default () => <Price />;"
    )
}

#[test]
fn a_file_or_an_export_is_lost_that_is_still_imported() {
    const BADGE: &str = "parts/badge.tsx";
    let changes = [Delete(BADGE), Move(BADGE, "parts/label.tsx"), Edit(BADGE, "Badge", "Label")];
    for barrel in ["export { Badge } from './badge';", "import { Badge } from './badge';\nexport const all = [Badge];"]
    {
        check(&[PLAYWRIGHT, NEXT, &parts(barrel)], &changes.map(|change| (change, "cart")));
        check(&[PLAYWRIGHT, NEXT, &parts(barrel)], &[(Edit(BADGE, "<i />", "<u />"), NOTHING)]);
    }
    let from_a_library = Edit(BADGE, "export const Badge = () => <i />;", "export * from 'badges';");
    check(&[PLAYWRIGHT, NEXT, &parts("export { Badge } from './badge';")], &[(from_a_library, NOTHING)]);
    let typed =
        parts("export { Badge } from './badge';\n//- parts/badge.d.ts\nexport declare const Badge: () => object;");
    let from_a_neighbour = Edit(BADGE, "export const Badge = () => <i />;", "export * from './price';");
    check(&[PLAYWRIGHT, NEXT, &typed], &[(Delete(BADGE), "cart"), (from_a_neighbour, "cart")]);
    check(&[PLAYWRIGHT, NEXT, &parts("")], &changes.map(|change| (change, NOTHING)));
}

#[test]
fn a_module_that_comes_to_need_a_server_reaches_all_its_users() {
    let added = |source: &str| format!("import {{ read }} from '{source}';\nexport const own = () => read();\nexport");
    let [server, other] = ["next/headers", "next/link"].map(added);
    let rows =
        [(Edit("parts/price.tsx", "export", &server), "cart"), (Edit("parts/price.tsx", "export", &other), NOTHING)];
    check(&[PLAYWRIGHT, NEXT, &parts("")], &rows);
    let actions = parts("").replace("export const Price", "'use server';\nexport const Price");
    check(&[PLAYWRIGHT, NEXT, &actions], &[(rows[0].0, NOTHING)]);
}
