//! What a change does not make the analysis do again.

use super::fixture::Change::{self, Delete, Edit, Write};
use super::fixture::{NEXT, PLAYWRIGHT, files};
use super::memory::Revision;

const SHOP: &str = "
//- lib/Total.tsx
export const Total = () => <b>{1}</b>;
//- lib/Name.tsx
export const Name = () => <b>{1}</b>;
//- app/cart/page.tsx
import { Total } from '@/lib/Total';
export default function Cart() { return <Total />; }
//- app/account/page.tsx
import { Name } from '@/lib/Name';
export default function Account() { return <Name />; }";

fn shop() -> Revision {
    Revision::new(files(&[PLAYWRIGHT, NEXT, SHOP]))
}

fn after(revision: &Revision, change: Change) -> Revision {
    revision.updated(change.applied_to(&revision.files))
}

/// Each table with the most rows that the change may compute in it.
#[track_caller]
fn check(change: Change, limits: &[(&str, usize)]) {
    let (cold, warm) = (shop(), after(&shop(), change));
    for &(table, most) in limits {
        let [built, redone] = [&cold, &warm].map(|revision| revision.work.on(table).expect("a table's name"));
        assert!(built > most, "{table} is too small to show anything");
        assert!(redone <= most, "{change:?} computed {redone} rows of {table}");
    }
}

#[test]
fn an_edit_to_a_body_stops_at_its_own_file() {
    let limits =
        [("facts", 1), ("targets", 1), ("links", 1), ("plans", 0), ("standings", 0), ("traces", 0), ("walks", 0)];
    check(Edit("lib/Total.tsx", "{1}", "{2}"), &limits);
}

#[test]
fn a_helper_above_a_component_or_a_syntax_error_relinks_only_its_importers() {
    let limits =
        [("facts", 1), ("targets", 1), ("links", 2), ("plans", 0), ("traces", 0), ("addresses", 0), ("walks", 1)];
    check(Write("lib/Total.tsx", "const one = () => 1;\nexport const Total = () => <b>{one()}</b>;"), &limits);
    check(Edit("lib/Total.tsx", "{1}", "{one(}"), &limits);
}

#[test]
fn a_new_or_deleted_file_keeps_the_other_files_rows() {
    check(Write("lib/Tax.tsx", "export const Tax = 1;"), &[("facts", 1), ("links", 1), ("traces", 0), ("walks", 0)]);
    check(Delete("lib/Name.tsx"), &[("facts", 1), ("links", 1), ("traces", 0), ("walks", 1)]);
}

#[test]
fn a_new_script_is_none_of_the_documents_that_a_glob_means() {
    let base = after(&shop(), Write("server/help.rb", "Dir['**/*.md']"));
    let redone = |path| after(&base, Write(path, "")).work.on("mentions");
    assert_eq!((redone("server/tax.ts"), redone("server/tax.md")), (Some(0), Some(1)));
}

#[test]
fn an_edit_to_a_spec_interprets_and_walks_no_other() {
    check(Edit("e2e/cart.spec.ts", "/cart", "/login"), &[("facts", 1), ("links", 1), ("traces", 1), ("walks", 1)]);
}

#[test]
fn a_save_does_not_trace_the_rest_of_the_branch_again() {
    let base = shop();
    let branch = after(&base, Edit("lib/Name.tsx", "{1}", "{2}"));
    assert!(!branch.remembers(&base, "lib/Name.tsx"));
    branch.answer_since(&base);
    assert!(after(&branch, Edit("lib/Total.tsx", "{1}", "{2}")).remembers(&base, "lib/Name.tsx"));
    let new_user = Write("lib/Total.tsx", "import { Name } from './Name';\nexport const Total = () => <Name />;");
    assert!(!after(&branch, new_user).remembers(&base, "lib/Name.tsx"));
}

#[test]
fn a_branch_that_runs_everything_is_answered_from_a_draft_until_its_way_to_the_shell_changes() {
    let frame = "//- lib/rate.ts\nexport const rate = () => 1;
//- lib/Total.tsx\nimport { rate } from './rate';\nexport const Total = () => <b>{rate()}</b>;
//- lib/Frame.tsx\nimport { rate } from './rate';\nexport const Frame = () => <i>{rate()}</i>;
//- lib/Page.tsx\nimport { Frame } from './Frame';\nexport const Page = () => <Frame />;
//- app/layout.tsx\nimport { Page } from '@/lib/Page';\nexport default () => <Page />;";
    let base = Revision::new(files(&[PLAYWRIGHT, NEXT, SHOP, frame]));
    let branch = after(&base, Edit("lib/rate.ts", "1", "2"));
    let decides = |change: Change| branch.next_draft_decides(&base, change.applied_to(&branch.files));
    let aside = Write("lib/Name.tsx", "import { Total } from './Total';\nexport const Name = () => <Total />;");
    assert!(!decides(aside), "nothing has been traced yet");
    branch.answer_since(&base);
    assert!(decides(aside));
    assert!(!decides(Edit("lib/Page.tsx", "<Frame />", "<p />")));
    assert!(!decides(Edit("lib/rate.ts", "2", "1")));
}

#[test]
fn a_release_or_an_upgrade_resolves_no_import_again() {
    check(Edit("package.json", "1.0.0", "1.1.0"), &[("targets", 1)]);
    check(Edit("package.json", "15", "16"), &[("targets", 1)]);
}
