//! A Next.js application of any size, with a Playwright spec for each feature.

use std::fs;
use std::path::Path;

const FILES_PER_FEATURE: usize = 40;
const COMPONENTS: usize = 30;
const HELPERS: usize = 7;
const PRIMITIVES: usize = 34;

const FIXED: [(&str, &str); 6] = [
    (".gitignore", "node_modules\ntest-results\n"),
    (
        "package.json",
        r#"{ "private": true, "dependencies": { "next": "15", "react": "19", "@playwright/test": "1" } }"#,
    ),
    ("tsconfig.json", r#"{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["./src/*"] } } }"#),
    ("playwright.config.ts", "export default { testDir: 'e2e', use: { baseURL: 'http://localhost:3000' } };\n"),
    ("src/app/layout.tsx", "export default function Layout({ children }) {\n  return <main>{children}</main>;\n}\n"),
    ("src/app/page.tsx", "export default function Home() {\n  return <h1>Welcome</h1>;\n}\n"),
];

const PRIMITIVE: &str = r#"export function Panel$N({ title, children }: { title: string; children: unknown }) {
  return <section className="rounded border p-4"><h2>{title}</h2>{children}</section>;
}
"#;

const HELPER: &str = r#"export interface Row { id: string; name: string; amount: number; updatedAt: string }

export async function load$N(page: number): Promise<Row[]> {
  const response = await fetch(`/api/feature$F?page=${page}`, { headers: { accept: 'application/json' } });
  if (!response.ok) throw new Error(`Loading failed with status ${response.status}`);
  const rows: Row[] = await response.json();
  return rows.filter((row) => row.amount > $N).sort((one, other) => one.name.localeCompare(other.name));
}

export function format$N(row: Row): string {
  const amount = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' }).format(row.amount / 100);
  return [row.name, amount, new Date(row.updatedAt).toLocaleDateString()].join(' - ');
}
"#;

const COMPONENT: &str = r#"import { useEffect, useMemo, useState } from 'react';
import { Panel$P } from '@/ui/Panel$P';
import { format$H, load$H, type Row } from '../lib/rows$H';
$IMPORTS
interface Props { initialPage?: number; onSelect?: (row: Row) => void }

export function Part$N({ initialPage = 1, onSelect }: Props) {
  const [page, setPage] = useState(initialPage);
  const [rows, setRows] = useState<Row[]>([]);
  const [filter, setFilter] = useState('');
  const [error, setError] = useState<string | null>(null);

  useEffect(() => {
    let current = true;
    load$H(page)
      .then((loaded) => current && setRows(loaded))
      .catch((problem: Error) => current && setError(problem.message));
    return () => {
      current = false;
    };
  }, [page]);

  const shown = useMemo(() => rows.filter((row) => row.name.toLowerCase().includes(filter.toLowerCase())), [rows, filter]);

  if (error) return <p role="alert" className="text-sm text-red-600">{error}</p>;
  return (
    <Panel$P title="Records $N of feature $F">
      <label className="flex items-center gap-2">
        Filter records
        <input data-testid="filter-$F-$N" value={filter} onChange={(event) => setFilter(event.target.value)} />
      </label>
      <ul className="divide-y">
        {shown.map((row) => (
          <li key={row.id} className="flex justify-between py-2" onClick={() => onSelect?.(row)}>
            <span>{format$H(row)}</span>
          </li>
        ))}
      </ul>
      <button data-testid="next-$F-$N" disabled={shown.length === 0} onClick={() => setPage(page + 1)}>
        Show more of part $N in feature $F
      </button>
      $CHILDREN
    </Panel$P>
  );
}
"#;

const PAGE: &str = r#"import { Part0 } from '@/features/feature$F/components/Part0';

export default function Page() {
  return <article><h1>Feature $F</h1><Part0 /></article>;
}
"#;

const ENDPOINT: &str =
    "export async function GET() {\n  return Response.json([{ id: '$F', name: 'First', amount: 100 }]);\n}\n";

const SPEC: &str = r#"import { expect, test } from '@playwright/test';

test('pages through feature $F', async ({ page }) => {
  await page.goto('/feature$F');
  await page.getByTestId('filter-$F-3').fill('First');
  await page.getByTestId('next-$F-3').click();
  await expect(page.getByRole('heading', { name: 'Feature $F' })).toBeVisible();
});
"#;

/// The file that the benchmark saves.
pub const EDITED: &str = "src/features/feature1/components/Part20.tsx";
/// The file that it deletes.
pub const DELETED: &str = "src/features/feature2/components/Part20.tsx";

pub fn generate(root: &Path, files: usize) {
    let write = |path: &str, text: &str| {
        let file = root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    };
    for (path, text) in FIXED {
        write(path, text);
    }
    for number in 0..PRIMITIVES {
        write(&format!("src/ui/Panel{number}.tsx"), &PRIMITIVE.replace("$N", &number.to_string()));
    }
    for feature in 1..files / FILES_PER_FEATURE {
        let write = |path: &str, text: &str| {
            write(&path.replace("$F", &feature.to_string()), &text.replace("$F", &feature.to_string()));
        };
        write("src/app/feature$F/page.tsx", PAGE);
        write("src/app/api/feature$F/route.ts", ENDPOINT);
        write("e2e/feature$F.spec.ts", SPEC);
        for number in 0..HELPERS {
            write(&format!("src/features/feature$F/lib/rows{number}.ts"), &HELPER.replace("$N", &number.to_string()));
        }
        for number in 0..COMPONENTS {
            write(&format!("src/features/feature$F/components/Part{number}.tsx"), &component(feature, number));
        }
    }
}

/// A feature's components form a binary tree below its page.
fn component(feature: usize, number: usize) -> String {
    let (mut imports, mut children) = (String::new(), String::new());
    for child in [2 * number + 1, 2 * number + 2].into_iter().filter(|child| *child < COMPONENTS) {
        imports += &format!("import {{ Part{child} }} from './Part{child}';\n");
        children += &format!("<Part{child} />");
    }
    COMPONENT
        .replace("$IMPORTS", &imports)
        .replace("$CHILDREN", &children)
        .replace("$N", &number.to_string())
        .replace("$H", &(number % HELPERS).to_string())
        .replace("$P", &((feature + number % 3) % PRIMITIVES).to_string())
}
