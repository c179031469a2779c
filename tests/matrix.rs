//! `--rtm`.

use serde_json::{Value, json};

use crate::support::teashop::*;
use crate::support::{Repo, column, strings};

const MATRIX: &str = "\
Requirement ID,Description,Test Case,Spec
REQ-1,Refunds go back to the card,TC-1,e2e/cart.spec.ts
REQ-1,Refunds go back to the card,TC-2,
REQ-12,Accounts lock after three tries,TC-3,e2e/login.spec.ts
REQ-3,Receipts are printed,TC-4,e2e/checkout.spec.ts
REQ-3,Receipts are printed,TC-5,e2e/search.spec.ts
";

fn with_matrix(repo: &Repo, matrix: impl AsRef<[u8]>, intake: &[&str]) -> Value {
    repo.json(&[&["query", "--rtm", &saved(repo, "matrix", matrix)], intake].concat())
}

#[test]
fn a_requirement_adds_its_specs_and_its_manual_cases() {
    let repo = shop();
    let answer = with_matrix(&repo, MATRIX, &["--describe", "refunding"]);
    assert_eq!(strings(&answer["run"]), [CART, SMOKE]);
    assert_eq!(answer["map_source"], "matrix");
    assert_eq!(answer["traceability"]["requirements"][0]["manual"], json!(["TC-2"]));
    assert_eq!(answer["traceability"]["unmatched"], json!([{"line": 3, "requirement": "REQ-1", "test": "TC-2"}]));
    assert_holds(&answer["coverage_gap"].to_string(), &["TC-2"]);
    for format in ["text", "markdown"] {
        let args = ["query", "--describe", "refunding", "--rtm", &saved(&repo, "matrix", MATRIX), "--format", format];
        assert_holds(&repo.run(&args).stdout, &["traceability matrix", "REQ-1", "TC-2", "matches no spec"]);
    }
}

#[test]
fn an_id_is_cited_whole() {
    assert_eq!(impacted(&with_matrix(&shop(), MATRIX, &["--describe", "req-12"])), [LOGIN]);
}

#[test]
fn the_report_says_when_the_matrix_added_nothing() {
    let answer = with_matrix(&shop(), "Requirement,Test\nRefunds,TC-1\n", &["--describe", "oolong tea names"]);
    assert_eq!(answer["map_source"], "names");
    assert_holds(&answer["review"]["observations"].to_string(), &["the suite's own names"]);
}

#[test]
fn a_changed_file_brings_the_other_tests_of_its_requirement() {
    let repo = shop();
    assert_eq!(impacted(&with_matrix(&repo, MATRIX, &["--files", "parts/Pay.tsx"])), [CHECKOUT, SEARCH]);
    let by_module = "Requirement,Module,Test\nVouchers expire,voucher,rejects a wrong password\n";
    assert_eq!(impacted(&with_matrix(&repo, by_module, &["--files", "parts/voucher.ts"])), [CHECKOUT, LOGIN]);
}

#[test]
fn a_matrix_reads_the_same_however_it_was_saved() {
    let rows = |text: &str| text.lines().map(|line| format!("| {} |\n", line.replace(',', " | "))).collect::<String>();
    let (header, body) = MATRIX.split_once('\n').unwrap();
    let matrices = [
        utf16(&MATRIX.replace(',', "\t")),
        format!("\u{feff}sep=;\r\n{}", MATRIX.replace(',', ";").replace('\n', "\r\n")).into(),
        format!("Requirements, traced to tests\nVersion 2,,,\n,,,\n{}", MATRIX.replace("\nREQ-3", "\n,,,\n\nREQ-3"))
            .into(),
        format!("REQ_ID , requirement text , TestCaseId , Automated Test File\n{}", body.replace("e2e/", ".\\e2e\\"))
            .into(),
        MATRIX.replace("REQ-1,Refunds go back to the card,TC-2", ",,TC-2").replace("e2e/", "").into(),
        format!(
            "# Matrix\n\n{}|:--|---|---|--:|\n{}",
            rows(header),
            rows(body).replace("e2e/cart.spec.ts", "`cart.spec.ts`")
        )
        .into(),
        "Requirement,Title,cart.spec.ts,TC-2,login.spec.ts\nREQ-1,Refunds go back to the card,X,x,\nREQ-2,Locks,,,X\n"
            .into(),
    ];
    let repo = shop();
    for matrix in matrices {
        let requirements = &with_matrix(&repo, &matrix, &["--describe", "refunds"])["traceability"]["requirements"];
        let expected = json!([{"name": "REQ-1 Refunds go back to the card", "reason": "matches refunds", "specs": [CART], "manual": ["TC-2"]}]);
        assert_eq!(requirements, &expected, "{}", String::from_utf8_lossy(&matrix));
    }
}

#[test]
fn a_matrix_alone_is_enough() {
    let repo = Repo::without_git("");
    let matrix = "Requirement,Test cases\nRefunds go back to the card,\"TC-1, TC-2\"\nAccounts lock,TC-3\nThe shop opens,smoke-1\n";
    let answer = with_matrix(&repo, matrix, &["--describe", "refunds"]);
    assert_eq!(strings(&answer["run"]), ["TC-1", "TC-2", "smoke-1"]);
    assert_eq!(column(&answer["skipped"], "spec"), ["TC-3"]);
    let vague = repo.run(&["query", "--describe", "stuff", "--rtm", &saved(&repo, "matrix", matrix)]);
    assert_refused(&vague, &["Accounts lock"]);
    let run = repo.run(&["run", "--yes", "--describe", "refunds", "--rtm", &saved(&repo, "matrix", matrix)]);
    assert_refused(&run, &["no Playwright or Cypress suite"]);
}

#[test]
fn a_file_that_is_no_matrix_is_refused() {
    let repo = shop();
    let cases =
        [("REQ-1,TC-1\nREQ-2,TC-2\n", "no header row"), ("Requirement,Test\n", "no rows"), ("PK\x03\x04\0", "as CSV")];
    for (text, cause) in cases {
        assert_refused(&repo.run(&["query", "--rtm", &saved(&repo, "matrix", text)]), &[cause]);
    }
}

/// The shop, in which the tests of the cart, the checkout, the login and the search are `TC-PAY-01` to `TC-PAY-04`.
fn shop_with_ids() -> Repo {
    let repo = shop();
    for (index, spec) in [CART, CHECKOUT, LOGIN, SEARCH].into_iter().enumerate() {
        repo.edit(spec, "test('", &format!("test('TC-PAY-0{} ", index + 1));
    }
    repo
}

#[test]
fn shortened_lists_and_ranges_of_ids_are_spelled_out() {
    let repo = shop_with_ids();
    let cells = [
        "\"TC-PAY-01,02,03\"",
        "TC-PAY-01,02,03",
        "\"TC-PAY-01, 2 and 3\"",
        "TC-PAY-01/02/03",
        "TC-PAY-01..03",
        "TC-PAY-01 to TC-PAY-03",
        "TC-PAY-01–03",
        "TC-PAY-01-03",
        "TC-PAY-01-TC-PAY-03",
        "\"TC-PAY-01; 02 - 03\"",
    ];
    for cell in cells {
        let answer = with_matrix(&repo, format!("Requirement,Test ID\nREQ-7,{cell}\n"), &["--describe", "REQ-7"]);
        let traced = &answer["traceability"];
        assert_eq!(strings(&traced["requirements"][0]["specs"]), [CART, CHECKOUT, LOGIN], "{cell}");
        assert_eq!(traced["unmatched"], json!([]), "{cell}");
    }
    let manual = with_matrix(&repo, "Requirement,Test ID\nREQ-7,TC-PAY-04..05\n", &["--describe", "REQ-7"]);
    assert_eq!(column(&manual["traceability"]["unmatched"], "test"), ["TC-PAY-05"]);
}

#[test]
fn the_column_beside_the_tests_may_have_any_heading() {
    let repo = shop_with_ids();
    for heading in ["Use Case", "US #", "User stories", "Capability", "Module"] {
        let matrix = format!("Test matrix,Shop\n{heading},Priority,Case ID\nvoucher,P0,TC-PAY-03\ntea,P1,TC-PAY-04\n");
        let answer = with_matrix(&repo, matrix, &["--files", "parts/voucher.ts"]);
        assert_eq!(impacted(&answer), [CHECKOUT, LOGIN], "{heading}");
    }
}
