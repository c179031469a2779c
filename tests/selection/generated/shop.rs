//! Writes a random app and its suite, and keeps the edges that it wrote.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::selection::fixture::{CYPRESS, PLAYWRIGHT, package};

pub const SPECS: usize = 7;
const PARTS: usize = 12;
const SCREENS: usize = 7;
const TSCONFIG: &str = r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Router {
    NextApp,
    NextPages,
    Remix,
    Jsx,
    Objects,
}

/// A component, a screen or a step of a test.
pub struct Unit {
    pub file: String,
    /// A number that stands in this unit alone, for an edit to change.
    pub token: String,
    uses: Vec<usize>,
}

#[derive(Default)]
pub struct Shop {
    pub runner: &'static str,
    pub fixture: String,
    /// The parts, then the screens, then the steps.
    pub units: Vec<Unit>,
    /// Each spec's name, and the units that it uses itself.
    specs: Vec<(String, Vec<usize>)>,
    files: BTreeMap<String, String>,
}

impl Shop {
    pub fn generate(router: Router, random: &mut Rng) -> Self {
        let mut shop = Self { runner: if random.bool() { PLAYWRIGHT } else { CYPRESS }, ..Self::default() };
        (0..PARTS).for_each(|part| shop.part(part, random));
        (0..SCREENS).for_each(|screen| shop.screen(screen, router, random));
        let dependency = shop.shell(router);
        shop.suite(random);
        shop.append("tsconfig.json", TSCONFIG);
        let files: String = shop.files.iter().map(|(path, text)| format!("//- {path}\n{text}")).collect();
        shop.fixture = format!("{}\n{files}{}", package(&[dependency]), shop.fixture);
        shop
    }

    /// The specs that run a changed unit.
    pub fn specs_needing(&self, is_changed: impl Fn(&Unit) -> bool) -> Vec<&str> {
        let runs_it = |uses: &[usize]| {
            let (mut seen, mut next) = (BTreeSet::new(), uses.to_vec());
            while let Some(unit) = next.pop() {
                if seen.insert(unit) {
                    next.extend(&self.units[unit].uses);
                }
            }
            seen.into_iter().any(|unit| is_changed(&self.units[unit]))
        };
        self.specs.iter().filter(|(_, uses)| runs_it(uses)).map(|(name, _)| name.as_str()).collect()
    }

    fn append(&mut self, file: &str, text: &str) {
        *self.files.entry(file.to_owned()).or_default() += &format!("{text}\n");
    }

    /// Adds the unit's text to its file, with its token for `$TOKEN`.
    fn add(&mut self, file: String, text: &str, uses: Vec<usize>) {
        let token = (7000 + self.units.len()).to_string();
        self.append(&file, &text.replace("$TOKEN", &token));
        self.units.push(Unit { file, token, uses });
    }

    /// Imports the parts into the file, each in one of several ways, and returns the markup that renders them.
    fn render(&mut self, file: &str, parts: &[usize], random: &mut Rng) -> String {
        let mut markup = String::new();
        for part in parts {
            let (name, local) = (format!("Part{part}"), format!("Use{}x{part}", self.units.len()));
            let module = self.units[*part].file.trim_end_matches(".tsx");
            let up = "../".repeat(file.matches('/').count());
            let (import, tag) = match random.u8(0..6) {
                _ if self.units[*part].file == file => (String::new(), name),
                0 => (format!("import {{ {name} as {local} }} from '{up}{module}.js';"), local),
                1 => (format!("import {{ {name} as {local} }} from '@/{module}';"), local),
                2 => (format!("import {{ {name} as {local} }} from '@/ui';"), local),
                3 => (format!("import * as {local} from '@/ui';"), format!("{local}.{name}")),
                4 => (format!("import {{ Kit{part} as {local} }} from '@/kit';"), local),
                _ => (format!("const {local} = lazy(() => import('@/{module}').then((m) => m.{name}));"), local),
            };
            self.append(file, &import);
            markup += &format!("<{tag} />");
        }
        markup
    }

    /// Two parts share each file.
    fn part(&mut self, part: usize, random: &mut Rng) {
        let module = format!("group{}", part / 2);
        let file = format!("ui/{module}.tsx");
        let count = random.usize(0..2);
        let uses = random.choose_multiple(0..part, count);
        let markup = format!("<b tabIndex={{$TOKEN}}>{}</b>", self.render(&file, &uses, random));
        let text = match random.u8(0..3) {
            0 => format!("export function Part{part}() {{ return {markup}; }}"),
            1 => format!("const inner{part} = () => {markup};\nexport const Part{part} = memo(inner{part});"),
            _ => format!(
                "class Part{part} extends Component {{ render() {{ return {markup}; }} }}\nexport {{ Part{part} }};"
            ),
        };
        self.add(file, &text, uses);
        let names = if random.bool() { "*".to_owned() } else { format!("{{ Part{part} }}") };
        self.append("ui/index.ts", &format!("export {names} from './{module}';"));
        self.append("kit.ts", &format!("export {{ Part{part} as Kit{part} }} from './ui';"));
    }

    /// Each screen has a parameter, and a link to the next screen.
    fn screen(&mut self, screen: usize, router: Router, random: &mut Rng) {
        let file = match router {
            Router::NextApp => format!("app/(shop)/aisle{screen}/[id]/page.tsx"),
            Router::NextPages => format!("pages/aisle{screen}/[id].tsx"),
            Router::Remix => format!("app/routes/aisle{screen}.$id.tsx"),
            Router::Jsx | Router::Objects => format!("views/Aisle{screen}.tsx"),
        };
        let uses = random.choose_multiple(0..PARTS, 2);
        let parts = self.render(&file, &uses, random);
        let link = format!("<a data-testid='leave-{screen}' href={{`/aisle{}/${{id}}`}} />", (screen + 1) % SCREENS);
        let markup = format!("<main tabIndex={{$TOKEN}}>{parts}{link}</main>");
        self.add(file, &format!("export default function Aisle({{ id }}) {{ return {markup}; }}"), uses);
    }

    /// Writes what holds the screens together, and returns the router's package.
    fn shell(&mut self, router: Router) -> &'static str {
        let each = |template: &str| (0..SCREENS).map(|n| template.replace('#', &n.to_string())).collect::<String>();
        let frame = "export default ({ children }) => <body>{children}</body>;".to_owned();
        let (dependency, file, text) = match router {
            Router::NextApp => ("next", "app/layout.tsx", frame),
            Router::NextPages => ("next", "pages/_app.tsx", frame),
            Router::Remix => ("@remix-run/react", "app/root.tsx", frame),
            Router::Jsx => {
                let imports = each("import Aisle# from './views/Aisle#';\n");
                let routes = each("<Route path='aisle#'><Route path=':id' element={<Aisle# />} /></Route>");
                ("react-router", "main.tsx", format!("{imports}createRoot(root).render(<Routes>{routes}</Routes>);"))
            }
            Router::Objects => {
                let routes = each("{ path: '/aisle#/:id', lazy: () => import('@/views/Aisle#') },");
                ("react-router", "main.tsx", format!("start(createBrowserRouter([{routes}]));"))
            }
        };
        self.append(file, &text);
        if file == "main.tsx" {
            self.append("index.html", "<script type='module' src='/main.tsx'></script>");
        }
        dependency
    }

    /// Each screen has a helper and a page object's method that open it; each spec opens a screen in one of four ways.
    fn suite(&mut self, random: &mut Rng) {
        let is_cypress = self.runner == CYPRESS;
        let (folder, visit, find, page) = if is_cypress {
            ("cypress/e2e", "cy.visit", "cy.findByTestId", "cy")
        } else {
            ("e2e", "page.goto", "page.getByTestId", "page")
        };
        let (helpers, object) = (format!("{folder}/steps.ts"), format!("{folder}/store.ts"));
        self.append(&helpers, &format!("export const go = (page, aisle) => {visit}(`/${{aisle}}/5?from=test`);"));
        self.append(&object, "import * as steps from './steps';\nexport class Store {\nconstructor(public page) {}");
        for screen in 0..SCREENS {
            let helper = format!("export function open{screen}(page) {{ go(page, 'aisle{screen}'); return $TOKEN; }}");
            self.add(helpers.clone(), &helper, vec![PARTS + screen]);
            let method = format!("show{screen}() {{ steps.open{screen}(this.page); return $TOKEN; }}");
            self.add(object.clone(), &method, vec![self.units.len() - 1]);
        }
        self.append(&object, "}");
        for spec in 0..SPECS {
            let screen = spec % SCREENS;
            let helper = PARTS + SCREENS + 2 * screen;
            let (mut steps, unit) = match random.u8(0..5) {
                0 => (format!("{visit}('/aisle{screen}/1');"), PARTS + screen),
                1 => (format!("import {{ go }} from './steps';\ngo({page}, 'aisle{screen}');"), PARTS + screen),
                2 => (format!("import {{ open{screen} }} from './steps';\nopen{screen}({page});"), helper),
                _ => (format!("import {{ Store }} from './store';\nnew Store({page}).show{screen}();"), helper + 1),
            };
            let mut uses = vec![unit];
            for here in (screen..).take(random.usize(0..3)) {
                steps += &format!("\n{find}('leave-{}').click();", here % SCREENS);
                uses.push(PARTS + (here + 1) % SCREENS);
            }
            self.fixture += &format!("//+ tour{spec}\n{steps}\n");
            self.specs.push((format!("tour{spec}"), uses));
        }
    }
}
