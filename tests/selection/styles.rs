//! A page-wide stylesheet follows the users of its classes, as long as every changed rule sits under a known one.

use super::fixture::Change::{Delete, Edit, File};
use super::fixture::{GLOBAL, NEXT, PLAYWRIGHT, check, package};

const SHEET: &str = "app/site.scss";
const SITE: &str = "
//- app/site.scss
$ink: navy;
body { margin: 0; }
.cart-lines { gap: 1rem; .row { color: red; } }
@media (width > 40em) { .cart-lines { gap: 3rem; } }
.login-form, .account-card { padding: 4px; }
:not(.cart-lines) > p { top: 5px; }
.never-written { top: 6px; }
.active { top: 7px; }
//- app/layout.tsx
import './site.scss';
export default ({ children }) => <body>{children}</body>;
//- app/cart/page.tsx
export default () => <ul className='cart-lines active' />;
//- app/login/page.tsx
export default () => <form className='login-form' />;
//- app/account/page.tsx
export default () => <p className='account-card' />;";

#[test]
fn a_rule_under_a_class_reaches_the_screens_that_use_the_class() {
    check(
        &[PLAYWRIGHT, NEXT, SITE],
        &[
            (Edit(SHEET, "1rem", "2rem"), "cart"),
            (Edit(SHEET, "red", "green"), "cart"),
            (Edit(SHEET, "3rem", "4rem"), "cart"),
            (Edit(SHEET, "4px", "8px"), "account login"),
        ],
    );
}

#[test]
fn a_rule_that_may_apply_anywhere_runs_everything() {
    check(
        &[PLAYWRIGHT, NEXT, SITE],
        &[
            (Edit(SHEET, "margin: 0", "margin: 1px"), GLOBAL),
            (Edit(SHEET, "navy", "teal"), GLOBAL),
            (Edit(SHEET, "5px", "9px"), GLOBAL),
            (Edit(SHEET, "6px", "9px"), GLOBAL),
            (Edit(SHEET, "7px", "9px"), GLOBAL),
            (Edit(SHEET, ".login-form,", ".login-form, a,"), GLOBAL),
            (File(SHEET), GLOBAL),
        ],
    );
}

#[test]
fn a_class_that_is_built_or_borrowed_has_those_users_too() {
    let built = "//- app/page.tsx\nexport default ({ part }) => <p className={`cart-${part}`} />;";
    check(&[PLAYWRIGHT, NEXT, SITE, built], &[(Edit(SHEET, "1rem", "2rem"), "cart home")]);
    let borrowed = "//- app/home.module.scss
.hero { @extend .cart-lines; }
//- app/page.tsx
import styles from './home.module.scss';
export default () => <p className={styles.hero} />;";
    check(&[PLAYWRIGHT, NEXT, SITE, borrowed], &[(Edit(SHEET, "1rem", "2rem"), "cart home")]);
}

#[test]
fn a_class_that_a_library_or_untraced_code_may_set_runs_everything() {
    let change = [(Edit(SHEET, "1rem", "2rem"), GLOBAL)];
    check(&[PLAYWRIGHT, NEXT, SITE, &package(&["next", "cart-widgets"])], &change);
    check(&[PLAYWRIGHT, NEXT, SITE, "//- views/bag.erb\n<ul class='cart-lines'></ul>"], &change);
}

#[test]
fn a_deleted_sheet_that_is_still_imported_breaks_the_build() {
    let empty = "//- app/site.scss\n// To come.";
    check(&[PLAYWRIGHT, NEXT, SITE, empty], &[(Delete(SHEET), GLOBAL)]);
}

#[test]
fn a_rule_in_a_mixin_stays_under_its_class() {
    let sheet = "//- app/site.scss
@mixin parts($gap: 2em) {
  .cart-lines { gap: $gap; top: 1px; }
  &.login-form { top: 2px; }
  left: 3px;
}
body { @include parts; }";
    check(
        &[PLAYWRIGHT, NEXT, SITE, sheet],
        &[
            (Edit(SHEET, "1px", "9px"), "cart"),
            (Edit(SHEET, "2px", "9px"), GLOBAL),
            (Edit(SHEET, "3px", "9px"), GLOBAL),
            (Edit(SHEET, "2em", "9em"), GLOBAL),
        ],
    );
    let module = "//- app/home.module.scss\n@use './site';\n@include site.parts;
//- app/page.tsx\nimport styles from './home.module.scss';\nexport default () => <p className={styles.cartLines} />;";
    check(&[PLAYWRIGHT, NEXT, SITE, sheet, module], &[(Edit(SHEET, "1px", "9px"), GLOBAL)]);
}
