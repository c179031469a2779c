//! Documentation is inert, unless the app shows it or the run builds it.

use super::fixture::Change::File;
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};
use super::presumptions::STARTED;

#[test]
fn documents_that_a_content_plugin_or_the_build_takes_are_not_inert() {
    let files = r#"//- package.json
{ "dependencies": { "next": "15" }, "scripts": { "build": "cp -r legal public/ && next build" } }
//- contentlayer.config.ts
export default makeSource({ contentDirPath: 'guides' });
//- guides/returns.md
Within 30 days
//- legal/terms.md
Terms
//- docs/design.md
Why"#;
    check(
        &[PLAYWRIGHT, NEXT, files],
        &[(File("guides/returns.md"), UNMAPPED), (File("legal/terms.md"), UNMAPPED), (File("docs/design.md"), NOTHING)],
    );
}

#[test]
fn documentation_that_a_screen_reads_by_a_glob_is_its_content() {
    let fixture = "//- docs/terms/refunds.md
Within 30 days.
//- notes/plans.md
Sell coffee.
//- app/cart/page.tsx
import { globSync, readFileSync } from 'node:fs';
export default () => <p>{globSync('docs/**/*.md').map((file) => readFileSync(file, 'utf8'))}</p>;";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(File("docs/terms/refunds.md"), "cart"), (File("notes/plans.md"), NOTHING)]);
}

#[test]
fn a_glob_in_a_computed_folder_does_not_mean_the_readme() {
    let page = |folder: &str| {
        let imports = "import { globSync } from 'node:fs';\nimport { join } from 'node:path';";
        let body = format!("export default ({{ posts }}) => <p>{{globSync({folder})}}</p>;");
        format!("//- README.md\nTea.\n//- app/cart/page.tsx\n{imports}\n{body}")
    };
    check(&[PLAYWRIGHT, NEXT, &page("join(posts, '*.md')")], &[(File("README.md"), NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, &page("'*.md'")], &[(File("README.md"), "cart")]);
}

#[test]
fn a_manuals_assets_are_documentation_unless_the_app_shows_them() {
    let files = "//- docs/en/assets/flow.png\n1\n//- docs/en/assets/logo.png\n1\n//- assets/docs/terms.png\n1
//- app/cart/page.tsx\nimport logo from '@/docs/en/assets/logo.png';\nexport default () => <img src={logo} />;";
    check(
        &[PLAYWRIGHT, NEXT, files],
        &[
            (File("docs/en/assets/flow.png"), NOTHING),
            (File("docs/en/assets/logo.png"), "cart"),
            (File("assets/docs/terms.png"), UNMAPPED),
        ],
    );
}

#[test]
fn a_picture_that_a_page_shows_may_be_served_with_it() {
    let files = "//- docs/index.html\n<img src='assets/hero.png'><img src='img/team.png'>
//- docs/assets/hero.png\n1\n//- docs/img/team.png\n1\n//- docs/img/flow.png\n1";
    let rows = [("docs/assets/hero.png", UNMAPPED), ("docs/img/team.png", UNMAPPED), ("docs/img/flow.png", NOTHING)];
    check(&[PLAYWRIGHT, NEXT, files], &rows.map(|(path, expected)| (File(path), expected)));
}

#[test]
fn the_settings_of_a_manual_make_it_part_of_the_app_only_if_the_run_builds_it() {
    let files = "//- mkdocs.yml\nnav:\n  - Guide: guide.md\n//- docs/guide.md\nHow";
    check(&[PLAYWRIGHT, NEXT, STARTED, files], &[(File("docs/guide.md"), NOTHING), (File("mkdocs.yml"), NOTHING)]);
    let served = STARTED.replace("next dev", "mkdocs serve & next dev");
    check(&[PLAYWRIGHT, NEXT, &served, files], &[(File("docs/guide.md"), UNMAPPED), (File("mkdocs.yml"), UNMAPPED)]);
}

#[test]
fn documentation_is_content_where_its_folder_is_handed_to_code_that_lists_any() {
    let fixture = "//- docs/refunds.md
Within 30 days.
//- lib/posts.ts
import { readdirSync } from 'node:fs';
export const postsIn = (folder) => readdirSync(path.join(process.cwd(), folder));
//- app/cart/page.tsx
import { postsIn } from '@/lib/posts';
export default () => <p>{postsIn('docs')}</p>;";
    check(&[PLAYWRIGHT, NEXT, fixture], &[(File("docs/refunds.md"), "cart")]);
    check(&[PLAYWRIGHT, NEXT, &fixture.replace("readdirSync(", "count(")], &[(File("docs/refunds.md"), NOTHING)]);
    let one_file = fixture.replace("postsIn('docs')", "postsIn(at) + read(join(root, 'docs', 'index.json'))");
    check(&[PLAYWRIGHT, NEXT, &one_file], &[(File("docs/refunds.md"), NOTHING)]);
}

#[test]
fn documents_that_a_glob_finds_are_content() {
    let guide = "//- docs/brewing.md\n# Brewing";
    let listing = "//- app/cart/page.tsx\nimport find from 'fast-glob';\nexport default () => find(['docs/**/*.md']);";
    check(&[PLAYWRIGHT, NEXT, guide, listing], &[(File("docs/brewing.md"), "cart")]);
    let astro = "//- src/pages/index.astro\n<h1>Teas</h1>\n//+ home /
//- src/content.config.ts
import { glob } from 'astro/loaders';
export const collections = { guides: defineCollection({ loader: glob({ pattern: '*.md', base: './docs' }) }) };";
    let rows = [(File("docs/brewing.md"), GLOBAL), (File("notes/plans.md"), NOTHING)];
    check(&[PLAYWRIGHT, guide, astro, "//- notes/plans.md\n# Plans"], &rows);
}
