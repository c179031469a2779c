//! A model that is advanced edit by edit answers as one that is built afresh.

use crate::support::Repo;

const PARTS: usize = 8;
const SCREENS: usize = 3;

#[derive(Default, Clone)]
struct Part {
    children: Vec<usize>,
    id: usize,
    link: Option<usize>,
    helpers: usize,
}

impl Part {
    fn source(&self, number: usize) -> String {
        let imports: String =
            self.children.iter().map(|child| format!("import {{ P{child} }} from './P{child}';\n")).collect();
        let children: String = self.children.iter().map(|child| format!("<P{child} />")).collect();
        let link = self.link.map_or(String::new(), |screen| format!("<a href='/s{screen}'>Go on</a>"));
        let helpers: String =
            (0..self.helpers).map(|helper| format!("export const helper{helper} = {helper};\n")).collect();
        format!(
            "{imports}export const P{number} = () => <p data-testid='id-{}'>{children}{link}</p>;\n{helpers}",
            self.id
        )
    }
}

fn app(parts: &[Part]) -> Repo {
    let repo = Repo::new(
        "//- package.json\n{\"dependencies\": {\"next\": \"15\"}}\n//- playwright.config.ts\nexport default { testDir: 'e2e' };",
    );
    for screen in 0..SCREENS {
        repo.write(
            &format!("app/s{screen}/page.tsx"),
            format!("import {{ P{screen} }} from '../../ui/P{screen}';\nexport default () => <P{screen} />;"),
        );
        let steps = format!(
            "await page.goto('/s{screen}'); await page.getByText('Go on').click(); await page.getByTestId('id-{screen}').fill('x');"
        );
        repo.write(
            &format!("e2e/s{screen}.spec.ts"),
            format!("import {{ test }} from '@playwright/test';\ntest('t', async ({{ page }}) => {{ {steps} }});"),
        );
    }
    parts.iter().enumerate().for_each(|(number, part)| repo.write(&format!("ui/P{number}.tsx"), part.source(number)));
    repo.commit("Add the app");
    repo
}

#[test]
fn seeded_edits_give_the_whole_map_that_a_fresh_process_does() {
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut parts: Vec<_> = (0..PARTS).map(|number| Part { id: number + SCREENS, ..Part::default() }).collect();
        let repo = app(&parts);
        for step in 0..25 {
            let number = random.usize(..PARTS - 1);
            let part = &mut parts[number];
            match random.usize(..8) {
                0 => part.children.clear(),
                1 => part.id = random.usize(..PARTS),
                2 => part.link = random.bool().then(|| random.usize(..SCREENS)),
                3 => part.helpers += 1,
                _ => part
                    .children
                    .extend(Some(random.usize(number + 1..PARTS)).filter(|child| !part.children.contains(child))),
            }
            repo.write(&format!("ui/P{number}.tsx"), part.source(number));
            assert_eq!(repo.json(&["map"]), repo.json(&["map", "--no-daemon"]), "seed {seed}, step {step}");
        }
    }
}

#[cfg(unix)]
#[test]
fn imports_are_followed_through_symbolic_links() {
    let repo = app(&vec![Part::default(); PARTS]);
    repo.write("shared/price.ts", "export const price = 1;");
    std::os::unix::fs::symlink("../shared", repo.root.join("ui/folder")).unwrap();
    std::os::unix::fs::symlink("../shared/price.ts", repo.root.join("ui/file.ts")).unwrap();
    repo.write("ui/P0.tsx", "import { price } from './folder/price';\nexport const P0 = () => <p>{price}</p>;");
    repo.write("ui/P1.tsx", "import { price } from './file';\nexport const P1 = () => <p>{price}</p>;");
    let answer = repo.json(&["query", "--files", "shared/price.ts"]);
    assert_eq!(crate::support::column(&answer["impacted"], "spec"), ["e2e/s0.spec.ts", "e2e/s1.spec.ts"]);
    assert_eq!(answer["run_all"], false);
}
