//! What the suite runs counts, and the scripts, jobs and containers outside that do not.

use super::fixture::Change::{Delete, Edit, File};
use super::fixture::{CYPRESS, GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};

const SERVED: &str = "
//- playwright.config.ts
export default { testDir: 'e2e', webServer: { command: 'npm run serve:e2e', port: 3000 } };";

fn scripts(rows: &[(&str, &str)]) -> String {
    let scripts: serde_json::Map<_, _> = rows.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    format!("//- package.json\n{}", serde_json::json!({ "dependencies": { "next": "15" }, "scripts": scripts }))
}

/// Each of these is a file of one line.
fn files(paths: &[&str]) -> String {
    paths.iter().map(|path| format!("//- {path}\nconsole.log(1);\n")).collect()
}

#[test]
fn only_the_scripts_that_the_server_starts_count() {
    let manifest = scripts(&[
        ("serve:e2e", "run-s prepare:* && next start"),
        ("preserve:e2e", "node scripts/clean.js"),
        ("prepare:data", "concurrently 'npm:seed' \"sh scripts/mail.sh\""),
        ("seed", "tsx scripts/seed"),
        ("start:sandbox", "node scripts/sandbox.js"),
        ("report", "node scripts/report.js --all"),
    ]);
    let others = "//- scripts/mail.sh\n. \"$(dirname \"$0\")/lib.sh\"
//- scripts/sandbox.js\nimport { fee } from '../lib/fee';\nconsole.log(fee);
//- lib/fee.ts\nexport const fee = 1;
//- app/cart/page.tsx\nimport { fee } from '../../lib/fee';\nexport default () => <b>{fee}</b>;";
    let plain =
        files(&["scripts/clean.js", "scripts/seed.ts", "scripts/lib.sh", "scripts/report.js", "scripts/tag.sh"]);
    check(
        &[SERVED, NEXT, &manifest, others, &plain],
        &[
            (File("scripts/clean.js"), GLOBAL),
            (File("scripts/seed.ts"), GLOBAL),
            (File("scripts/lib.sh"), GLOBAL),
            (File("scripts/report.js"), NOTHING),
            (File("scripts/tag.sh"), NOTHING),
            (File("lib/fee.ts"), "cart"),
            (Edit("package.json", "--all", "--some"), NOTHING),
            (Edit("package.json", "\"report\"", "\"tally\""), NOTHING),
            (Edit("package.json", "tsx scripts/seed", "tsx scripts/seed --few"), GLOBAL),
            (Edit("package.json", "preserve:e2e", "wipe"), GLOBAL),
        ],
    );
}

#[test]
fn a_script_that_is_run_once_compiled_is_its_source() {
    let manifest = scripts(&[("serve:e2e", "tsc && node dist/scripts/seed.js && node ./out/mail && next start")]);
    let paths = ["scripts/seed.ts", "src/mail.ts", "scripts/report.ts"];
    let rows: Vec<_> = paths.map(File).into_iter().zip([GLOBAL, GLOBAL, NOTHING]).collect();
    check(&[SERVED, NEXT, &manifest, &files(&paths)], &rows);
}

#[test]
fn without_a_word_on_how_the_app_starts_tooling_stays_unmapped() {
    let paths = ["scripts/tag.sh", "Dockerfile", "k8s/web.yaml", ".openshift/web.yaml"];
    let (tooling, rows) = (files(&paths), |expected| paths.map(|path| (File(path), expected)));
    check(&[PLAYWRIGHT, NEXT, &tooling], &rows(UNMAPPED));
    check(&[PLAYWRIGHT, NEXT, &tooling, &scripts(&[("dev", "next dev")])], &rows(NOTHING));
}

#[test]
fn other_services_read_githubs_workflows() {
    let ci = "jobs:\n  lint:\n    steps: [{ run: eslint src }]\n  browser:\n    steps: [{ run: npx playwright test --retries 1 }]";
    for path in [".gitea/workflows/ci.yml", ".depot/workflows/ci.yml"] {
        let rows = [(Edit(path, "src", "app"), NOTHING), (Edit(path, "retries 1", "retries 2"), GLOBAL)];
        check(&[SERVED, NEXT, &format!("//- {path}\n{ci}")], &rows);
    }
}

#[test]
fn workflows_are_compared_by_job() {
    let ci = "//- .github/workflows/ci.yml
name: Checks
on: push
env: { MODE: one }
jobs:
  lint:
    steps: [{ run: eslint . && sh ci/lint.sh }]
  pack:
    steps: [{ run: sh ci/pack.sh }, { uses: actions/upload-artifact@v4, with: { path: docs/ } }]
  browser:
    needs: [lint, pack]
    uses: ./.github/workflows/browser.yml
  release:
    needs: browser
    steps: [{ run: sh ci/release.sh }]
//- .github/workflows/browser.yml
on: workflow_call
jobs:
  units:
    steps: [{ run: vitest run }]
  specs:
    steps:
      - uses: ./.github/actions/prepare
      - name: Go
        run: npm start & npm run e2e
//- .github/actions/prepare/action.yml
runs: { using: composite, steps: [{ run: cp .env.example .env }] }
//- .github/actions/notify/action.yml
runs: { using: composite, steps: [{ run: cat .env.sample }] }";
    let plain = files(&["ci/lint.sh", "ci/pack.sh", "ci/release.sh", ".env.example", ".env.sample", "docs/a.md"]);
    let manifest = scripts(&[("start", "next start"), ("e2e", "playwright test")]);
    let (main, called) = (".github/workflows/ci.yml", ".github/workflows/browser.yml");
    check(
        &[PLAYWRIGHT, NEXT, ci, &plain, &manifest],
        &[
            (Edit(main, "MODE: one", "MODE: two"), GLOBAL),
            (Edit(main, "name: Checks", "name: All"), NOTHING),
            (Edit(main, "eslint .", "eslint app"), NOTHING),
            (Edit(main, "sh ci/pack.sh", "bash ci/pack.sh"), GLOBAL),
            (Edit(main, "sh ci/release.sh", "true"), NOTHING),
            (Edit(called, "vitest run", "vitest"), NOTHING),
            (Edit(called, "name: Go", "name: Run"), NOTHING),
            (Edit(called, "& npm run e2e", ""), GLOBAL),
            (Delete(called), GLOBAL),
            (File("ci/lint.sh"), NOTHING),
            (File("ci/pack.sh"), GLOBAL),
            (File(".github/actions/prepare/action.yml"), GLOBAL),
            (File(".github/actions/notify/action.yml"), NOTHING),
            (File(".env.example"), GLOBAL),
            (File(".env.sample"), NOTHING),
            (File("docs/a.md"), NOTHING),
        ],
    );
}

#[test]
fn an_actions_release_counts_unless_it_only_moves_files_or_installs_a_named_version() {
    let ci = "//- .github/workflows/ci.yml
on: push
jobs:
  specs:
    steps:
      - uses: actions/checkout@v4
      - { uses: actions/setup-node@v4, with: { node-version: 20 } }
      - uses: actions/setup-python@v5
      - uses: shop/seed-action@v1
      - run: npm start & npx playwright test
      - { uses: actions/upload-artifact@v4, with: { path: report } }";
    let edit = |old, new| Edit(".github/workflows/ci.yml", old, new);
    check(
        &[PLAYWRIGHT, NEXT, ci],
        &[
            (edit("checkout@v4", "checkout@v5"), NOTHING),
            (edit("setup-node@v4", "setup-node@v5"), NOTHING),
            (edit("upload-artifact@v4", "upload-artifact@v5"), NOTHING),
            (edit("node-version: 20", "node-version: 22"), GLOBAL),
            (edit("setup-python@v5", "setup-python@v6"), GLOBAL),
            (edit("seed-action@v1", "seed-action@v2"), GLOBAL),
            (edit("actions/checkout@v4", "shop/checkout@v4"), GLOBAL),
            (edit("- uses: actions/checkout@v4", "- { uses: actions/checkout@v4, with: { ref: old } }"), GLOBAL),
        ],
    );
}

#[test]
fn every_ci_service_can_start_the_suite() {
    let plain = files(&["ci/up.sh", "ci/tag.sh"]);
    for ci in [
        ".github/workflows/a.yml\njobs: { a: { steps: [{ run: sh ci/up.sh }, { run: e2e-impactd run --yes }] }, b: { steps: [{ run: sh ci/tag.sh }] } }",
        ".gitlab-ci.yml\n.ready: { before_script: [cd ci, ./up.sh] }\na: { extends: .ready, script: [npx playwright test] }\nb: { script: [ci/tag.sh] }",
        ".circleci/config.yml\ncommands: { ready: { steps: [{ run: ci/up.sh }] } }\njobs: { a: { steps: [ready, { run: { command: npx playwright test } }] }, b: { steps: [{ run: ci/tag.sh }] } }",
        "Jenkinsfile\nsh 'ci/up.sh'\nsh 'npx playwright test'",
        // The runner is started by something that is not read.
        ".github/workflows/a.yml\njobs: { e2e: { steps: [{ run: sh ci/up.sh && mage browser }] } }",
    ] {
        check(
            &[SERVED, NEXT, &plain, &format!("//- {ci}")],
            &[(File("ci/up.sh"), GLOBAL), (File("ci/tag.sh"), NOTHING)],
        );
    }
}

#[test]
fn a_gitlab_job_gets_the_artifacts_of_earlier_stages_only() {
    let job = |name: &str, stage: &str| {
        format!("{name}:\n  {stage}\n  script: [node scripts/{name}.js]\n  artifacts: {{ paths: [out] }}\n")
    };
    let jobs = [("pack", "stage: make"), ("rates", "stage: try"), ("ship", "stage: send"), ("heir", "needs: []")];
    let suite = "e2e:\n  stage: try\n  script: [npx playwright test]";
    let jobs = jobs.map(|(name, stage)| job(name, stage)).concat();
    let pipeline = format!("//- .gitlab-ci.yml\nstages: [make, try, send]\n{jobs}{suite}");
    let paths = ["scripts/pack.js", "scripts/rates.js", "scripts/ship.js", "scripts/heir.js"];
    let rows: Vec<_> = paths.map(File).into_iter().zip([GLOBAL, NOTHING, NOTHING, GLOBAL]).collect();
    check(&[SERVED, NEXT, &scripts(&[("serve:e2e", "next start")]), &pipeline, &files(&paths)], &rows);
}

#[test]
fn compose_files_are_compared_by_service() {
    let stack = "//- .github/workflows/ci.yml
jobs: { e2e: { steps: [{ run: docker compose up -d --wait-timeout 9 web && npx playwright test }] } }
//- compose.yml
services:
  web: { build: { context: ., dockerfile: docker/web.Dockerfile }, depends_on: [db] }
  db: { image: 'postgres:16', volumes: ['./docker/init:/docker-entrypoint-initdb.d'] }
  admin: { image: 'adminer:4', build: admin }
//- docker/web.Dockerfile
COPY . .
COPY README.md ./
RUN npm run assets
CMD [\"/srv/docker/enter.sh\"]
//- admin/Dockerfile
FROM adminer";
    let plain = files(&["docker/enter.sh", "docker/init/roles.sh", "scripts/assets.js", "scripts/tag.sh", "README.md"]);
    check(
        &[PLAYWRIGHT, NEXT, stack, &plain, &scripts(&[("assets", "node scripts/assets.js")])],
        &[
            (Edit("compose.yml", "postgres:16", "postgres:17"), GLOBAL),
            (Edit("compose.yml", "adminer:4", "adminer:5"), NOTHING),
            (File("docker/web.Dockerfile"), GLOBAL),
            (File("admin/Dockerfile"), NOTHING),
            (File("docker/enter.sh"), GLOBAL),
            (File("docker/init/roles.sh"), UNMAPPED),
            (File("scripts/assets.js"), GLOBAL),
            (File("scripts/tag.sh"), NOTHING),
            (File("README.md"), NOTHING),
        ],
    );
}

#[test]
fn a_compose_file_may_be_started_by_hand_unless_ci_does_without_it() {
    let compose = "//- docker-compose.yml\nservices: { db: { image: postgres } }";
    let ci = "//- .github/workflows/ci.yml\njobs: { e2e: { steps: [{ run: npx playwright test }] } }";
    let spec = "//+ probe /\nimport { execFileSync } from 'node:child_process';\nexecFileSync('docker', ['compose', 'restart']);";
    check(&[SERVED, NEXT, compose], &[(File("docker-compose.yml"), GLOBAL)]);
    check(&[SERVED, NEXT, compose, ci], &[(File("docker-compose.yml"), NOTHING)]);
    check(&[SERVED, NEXT, compose, ci, spec], &[(File("docker-compose.yml"), GLOBAL)]);
}

#[test]
fn a_job_may_start_cypress_by_its_image() {
    let stack = |image: &str| {
        format!(
            "//- .github/workflows/ci.yml
jobs: {{ check: {{ steps: [{{ run: docker compose up -d web && docker compose run browser }}] }} }}
//- compose.yml
services: {{ web: {{ image: 'shop:1' }}, browser: {{ image: '{image}' }} }}
//- ops/compose.yml
services: {{ cloud: {{ image: 'console:2' }} }}
//- cypress/e2e/home.cy.ts
it('opens', () => cy.visit('/'));"
        )
    };
    let [web, cloud] = [Edit("compose.yml", "shop:1", "shop:2"), File("ops/compose.yml")];
    check(&[CYPRESS, NEXT, &stack("cypress/included:14")], &[(web, GLOBAL), (cloud, NOTHING)]);
    let alone = stack("cypress/included:14").replace("web: { image: 'shop:1' }, ", "");
    check(&[CYPRESS, NEXT, &alone], &[(cloud, GLOBAL)]);
    check(&[CYPRESS, NEXT, &stack("crawler")], &[(web, GLOBAL), (cloud, GLOBAL)]);
}

#[test]
fn a_workspaces_script_may_be_run_from_node_modules() {
    let manifest = scripts(&[
        ("serve:e2e", "node node_modules/@shop/kit/icons.mjs && next start"),
        ("weigh", "node ./node_modules/@shop/kit/weigh.mjs"),
    ]);
    let kit = "//- libs/kit/package.json\n{ \"name\": \"@shop/kit\" }
//- .github/workflows/ci.yml\njobs: { e2e: { steps: [{ run: npx playwright test }] } }";
    let [icons, weigh] = ["libs/kit/icons.mjs", "libs/kit/weigh.mjs"];
    check(&[SERVED, NEXT, &manifest, kit, &files(&[icons, weigh])], &[(File(icons), GLOBAL), (File(weigh), NOTHING)]);
}

#[test]
fn deploy_files_count_for_a_suite_that_runs_against_a_deployment() {
    let ci = |steps: &str| format!("//- .github/workflows/ci.yml\njobs: {{ e2e: {{ steps: [{{ run: {steps} }}] }} }}");
    let (chart, manifest) = (files(&["charts/shop/values.yaml"]), scripts(&[("start", "next start")]));
    for (steps, expected) in [
        ("npx playwright test", GLOBAL),
        ("helm upgrade shop && npm start && npx playwright test", GLOBAL),
        ("npm start & npx playwright test", NOTHING),
    ] {
        check(&[PLAYWRIGHT, NEXT, &chart, &manifest, &ci(steps)], &[(File("charts/shop/values.yaml"), expected)]);
    }
}

#[test]
fn task_runners_are_followed_into_packages() {
    let workspace = r#"//- turbo.json
{ "tasks": { "serve": { "dependsOn": ["^schema"] }, "schema": { "cache": true }, "audit": { "cache": false } } }
//- packages/db/package.json
{ "name": "@shop/db", "scripts": { "schema": "make -C tools tables", "dump": "node tools/dump.js", "fill": "node tools/fill.js" } }
//- packages/db/tools/Makefile
tables: types
	node tables.js
types:
	node types.js
clean:
	node dump.js --force"#;
    let tools = ["tables", "types", "dump", "fill"].map(|name| format!("packages/db/tools/{name}.js"));
    let [tables, types, dump, fill] = tools.each_ref().map(String::as_str);
    let manifest = scripts(&[("serve:e2e", "pnpm --filter @shop/db fill && turbo run serve")]);
    check(
        &[SERVED, NEXT, workspace, &manifest, &files(&[tables, types, dump, fill])],
        &[
            (File(tables), GLOBAL),
            (File(types), GLOBAL),
            (File(fill), GLOBAL),
            (File(dump), NOTHING),
            (Edit("packages/db/tools/Makefile", "--force", "--quiet"), NOTHING),
            (Edit("packages/db/tools/Makefile", "node types.js", "bun types.js"), GLOBAL),
            (Edit("turbo.json", "\"cache\": false", "\"cache\": true"), NOTHING),
            (Edit("turbo.json", "\"cache\": true", "\"cache\": false"), GLOBAL),
        ],
    );
}

#[test]
fn commands_in_code_count_once_the_code_runs() {
    let code = "//- playwright.config.ts
export default { testDir: 'e2e', globalSetup: './e2e/setup.ts', webServer: { command: 'next dev' } };
//- e2e/setup.ts
import { reset } from '../scripts/db';
export default reset;
//- scripts/db.ts
import { execSync } from 'node:child_process';
export const reset = () => execSync('npm run wipe');
//- scripts/publish.ts
import { execSync } from 'node:child_process';
execSync('bash scripts/tag.sh --push');";
    check(
        &[NEXT, code, &scripts(&[("wipe", "sh scripts/wipe.sh")]), &files(&["scripts/wipe.sh", "scripts/tag.sh"])],
        &[(File("scripts/wipe.sh"), GLOBAL), (File("scripts/tag.sh"), NOTHING)],
    );
}

#[test]
fn a_job_counts_only_for_the_suite_that_it_starts() {
    let second = "//- playwright.staff.config.ts
export default { testDir: 'staff', webServer: { command: 'next dev' } };
//- staff/desk.spec.ts
import { test } from '@playwright/test';
test('works', async ({ page }) => { await page.goto('/account'); });
//- .github/workflows/ci.yml
jobs:
  shop: { steps: [{ run: npx playwright test }] }
  staff: { steps: [{ run: ROLE=clerk npx playwright test -c playwright.staff.config.ts }] }";
    check(&[SERVED, NEXT, second], &[(Edit(".github/workflows/ci.yml", "clerk", "chief"), "desk")]);
}

#[test]
fn specs_that_start_the_server_on_a_port_of_their_own_run_against_no_deployment() {
    let app = |address: &str| {
        format!(
            "//- playwright.config.ts\nexport default {{ testDir: './e2e' }};
//- .github/workflows/ci.yml\njobs:\n  e2e:\n    steps:\n      - run: npx playwright test
//- flake.nix\nflyctl\nnpx playwright test
//- fly.toml\napp = 'shop'
//- e2e/server.ts
import {{ spawn }} from 'node:child_process';
export const start = (program, port) => spawn(program) && {address};"
        )
    };
    let deploy = Edit("fly.toml", "shop", "store");
    check(&[NEXT, &app("`http://127.0.0.1:${port}`")], &[(deploy, NOTHING)]);
    check(&[NEXT, &app("process.env.SITE")], &[(deploy, UNMAPPED)]);
}

/// A job that runs the suite, after `step`.
fn job(event: &str, step: &str) -> String {
    format!(
        "//- .github/workflows/ci.yml\non: [{event}]\njobs:
  e2e: {{ timeout-minutes: 30, steps: [{{ run: {step} }}, {{ run: npx playwright test }}] }}"
    )
}

#[test]
fn the_set_up_may_use_files_through_a_library() {
    let config = SERVED.replace("testDir", "globalSetup: './e2e/setup.ts', testDir");
    let used =
        "//- compose.yml\nservices: { db: { image: postgres } }\n//- Dockerfile\nFROM node\n//- .env.example\nA=1";
    for (setup, file) in [
        (
            "import { DockerComposeEnvironment as Stack } from 'testcontainers';\nnew Stack('.', name).up();",
            "compose.yml",
        ),
        ("import compose from 'docker-compose';\ncompose.upAll();", "compose.yml"),
        ("import { GenericContainer } from 'testcontainers';\nGenericContainer.fromDockerfile('.');", "Dockerfile"),
        ("import dotenv from 'dotenv';\ndotenv.config({ path: '.env.example' });", ".env.example"),
        ("process.loadEnvFile('.env.example');", ".env.example"),
    ] {
        for (setup, expected) in [(setup, GLOBAL), ("", NOTHING)] {
            let setup = format!("//- e2e/setup.ts\n{setup}\nexport default () => null;");
            check(&[&config, NEXT, &job("push", "npm ci"), used, &setup], &[(File(file), expected)]);
        }
    }
}

#[test]
fn a_seed_counts_where_a_tools_config_or_a_shorthand_starts_it() {
    let prisma = "//- prisma.config.ts\nexport default { migrations: { seed: 'tsx scripts/fill.ts' } };";
    let (manifest, seed) = (scripts(&[("fill", "node scripts/fill.ts")]), files(&["scripts/fill.ts"]));
    for (config, step, expected) in
        [(prisma, "npx prisma db seed", GLOBAL), ("", "nr fill", GLOBAL), ("", "npm ci", NOTHING)]
    {
        check(&[SERVED, NEXT, config, &manifest, &seed, &job("push", step)], &[(File("scripts/fill.ts"), expected)]);
    }
}

#[test]
fn a_job_that_follows_a_deployment_runs_against_it() {
    for (event, expected) in [("deployment_status", GLOBAL), ("push", NOTHING)] {
        let rows = [(File("vercel.json"), expected), (Edit(".github/workflows/ci.yml", "30", "45"), NOTHING)];
        check(&[SERVED, NEXT, &job(event, "npm ci"), "//- vercel.json\n{}"], &rows);
    }
}
