//! Migrations and schemas, by table.

use super::{API_SPECS, django, go, python};
use crate::selection::fixture::Change::{Edit, Write};
use crate::selection::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};

#[test]
fn sql_reaches_the_code_that_uses_its_tables() {
    let migration = |text| Write("api/migrations/002.sql", text);
    check(
        &[PLAYWRIGHT, API_SPECS, go::SHOP],
        &[
            (migration("BEGIN; ALTER TABLE public.\"page_visits\" ADD day text DEFAULT ';'; COMMIT;"), "stats"),
            (migration("-- Faster\nCREATE UNIQUE INDEX IF NOT EXISTS by_day ON page_visits (day);"), "stats"),
            (migration("ALTER TABLE page_visits ADD sale int REFERENCES orders (id);"), "create list show stats"),
            (
                migration(
                    "CREATE TABLE tmp (id int); INSERT INTO tmp SELECT id FROM page_visits; DROP TABLE page_visits; ALTER TABLE tmp RENAME TO page_visits;",
                ),
                "stats",
            ),
            (migration("ALTER TABLE page_visits ADD day text; UPDATE page_visits SET day = 1;"), GLOBAL),
            (migration("ALTER TABLE page_visits ADD day text; ALTER TABLE sessions ADD day text;"), GLOBAL),
            (migration("ALTER TABLE page_visits ADD day text; CREATE TABLE unheard_of (id int);"), UNMAPPED),
            (migration("CREATE EXTENSION citext;"), UNMAPPED),
        ],
    );
}

#[test]
fn a_dropped_index_belongs_to_the_table_that_it_was_made_on() {
    let made = "//- api/migrations/001.sql\nCREATE UNIQUE INDEX orders_seen_once ON page_visits (id);";
    let dropped = Write("api/migrations/002.sql", "DROP INDEX orders_seen_once;");
    check(&[PLAYWRIGHT, API_SPECS, go::SHOP, made], &[(dropped, "create list show stats")]);
    check(&[PLAYWRIGHT, API_SPECS, go::SHOP], &[(dropped, "create list show")]);
}

#[test]
fn a_query_in_lower_case_names_its_tables_and_prose_does_not() {
    let migration = Write("api/migrations/002.sql", "ALTER TABLE page_visits ADD day text;");
    for (text, specs) in [
        ("left join page_visits on 1", "create stats"),
        ("replace into page_visits values (1)", "create stats"),
        ("Replace with a row from page_visits", "stats"),
        ("left over from page_visits", "stats"),
    ] {
        check(
            &[PLAYWRIGHT, API_SPECS, &go::SHOP.replace("INSERT INTO orders VALUES (1)", text)],
            &[(migration, specs)],
        );
    }
}

#[test]
fn django_and_alembic_migrations_reach_their_tables_unless_they_move_data() {
    let django = |operation: &str| {
        format!(
            "from django.db import migrations\nclass Migration(migrations.Migration):\n    operations = [{operation}]"
        )
    };
    let field = "migrations.AddField(model_name='line', name='note')";
    let (shape, data) = (django(field), django(&format!("{field}, migrations.RunPython(fill)")));
    let path = "shop/cart/migrations/0002_note.py";
    check(&[PLAYWRIGHT, django::SITE], &[(Write(path, &shape), "cart"), (Write(path, &data), UNMAPPED)]);

    let shape =
        "from alembic import op\nrevision = 'b'\ndef upgrade():\n    op.create_index('by_day', 'visits', ['day'])\n";
    let (data, path) = (format!("{shape}    op.execute('DELETE FROM visits')"), "api/alembic/versions/b.py");
    check(&[PLAYWRIGHT, API_SPECS, python::FASTAPI], &[(Write(path, shape), "stats"), (Write(path, &data), UNMAPPED)]);
}

#[test]
fn raw_sql_names_a_django_model_after_its_app() {
    let migration = "from django.db import migrations
class Migration(migrations.Migration):
    operations = [migrations.AddField(model_name='line', name='note')]";
    for (table, expected) in [("cart_line", "cart post"), ("cart_coupon", "cart")] {
        let site = django::SITE.replace(
            "class PublishedMixin:\n",
            &format!("class PublishedMixin:\n    counted = connection.cursor().execute('SELECT 1 FROM {table}')\n"),
        );
        check(&[PLAYWRIGHT, &site], &[(Write("shop/cart/migrations/0002_note.py", migration), expected)]);
    }
}

#[test]
fn prisma_is_traced_by_model_and_by_the_relations_that_a_query_names() {
    let app = r#"
//- prisma/schema.prisma
datasource db {
  provider = "postgresql"
}
model Basket {
  id    Int @id // Counted up
  lines Line[]
  state State
}
model Line {
  price Int
  @@map("basket_lines")
}
model Address {
  street String
}
enum State {
  OPEN
}
//- app/cart/page.tsx
export default async () => <p>{await prisma.basket.findMany({ include: { lines: true } })}</p>;
//- app/page.tsx
export default async () => <p>{await prisma.basket.count()}</p>;
//- app/account/page.tsx
export default async () => <p>{await prisma.address.findFirst()}</p>;"#;
    let schema = "prisma/schema.prisma";
    check(
        &[PLAYWRIGHT, NEXT, app],
        &[
            (Edit(schema, "street String", "street String?"), "account"),
            (Edit(schema, "price Int", "price Float"), "cart"),
            (Edit(schema, "OPEN", "OPEN\n  PAID"), "cart home"),
            (Edit(schema, "Counted up", "Serial"), NOTHING),
            (Edit(schema, "postgresql", "sqlite"), GLOBAL),
            (Write("prisma/migrations/2/migration.sql", "ALTER TABLE \"basket_lines\" ADD note TEXT;"), "cart"),
        ],
    );
}

#[test]
fn drizzle_migrations_reach_the_users_of_their_tables() {
    let app = r#"
//- db/schema.ts
export const lines = pgTable('basket_lines', {});
export const addresses = pgTable('addresses', {});
//- drizzle/0000_start.sql
CREATE TABLE "addresses" (id int);
//- drizzle/meta/_journal.json
{ "version": "7", "entries": [{ "idx": 0, "when": 1, "tag": "0000_start" }] }
//- app/cart/page.tsx
import { lines } from '@/db/schema';
export default async () => <p>{await db.select().from(lines)}</p>;
//- app/account/page.tsx
import { addresses } from '@/db/schema';
export default async () => <p>{await db.select().from(addresses)}</p>;"#;
    check(
        &[PLAYWRIGHT, NEXT, app],
        &[
            (
                Write("drizzle/0001_note.sql", "ALTER TABLE \"basket_lines\" ADD note text;--> statement-breakpoint"),
                "cart",
            ),
            (Edit("drizzle/meta/_journal.json", "\"when\": 1", "\"when\": 2"), "account"),
            (Write("drizzle/meta/0001_snapshot.json", "{}"), NOTHING),
        ],
    );
}

#[test]
fn a_spec_that_reads_a_script_runs_each_of_its_statements() {
    let app = "//- e2e/seed.sql\nINSERT INTO teas VALUES ('green');
//+ probe /\nimport { readFileSync } from 'node:fs';\nawait run(readFileSync('e2e/seed.sql'));";
    check(&[PLAYWRIGHT, NEXT, app], &[(Edit("e2e/seed.sql", "green", "black"), "probe")]);
}

#[test]
fn a_foreign_key_that_refuses_a_deletion_reaches_the_other_table() {
    let models = "//- shop/cart/models.py
from django.db import models
class Line(models.Model):
    post = models.ForeignKey('blog.Post', on_delete=models.CASCADE, null=False)";
    let [protects, other] =
        [("CASCADE", "PROTECT"), ("False", "True")].map(|(old, new)| Edit("shop/cart/models.py", old, new));
    check(&[PLAYWRIGHT, django::SITE, models], &[(protects, "admin api cart post"), (other, "cart")]);
    let frees = Edit("shop/cart/models.py", "PROTECT", "CASCADE");
    check(
        &[PLAYWRIGHT, django::SITE, &models.replace("CASCADE", "PROTECT")],
        &[(frees, "admin api cart post"), (other, "cart")],
    );

    let migration = "from alembic import op\nrevision = 'b'
def upgrade():\n    op.create_foreign_key('sale', 'visits', 'orders', ['sale'], ['id'])";
    let rows = [(Write("api/alembic/versions/b.py", migration), "list stats")];
    check(&[PLAYWRIGHT, API_SPECS, python::FASTAPI], &rows);
}

#[test]
fn a_models_delegate_may_be_handed_on() {
    let app = "//- prisma/schema.prisma\nmodel Address {\n  street String\n}
//- app/account/page.tsx\nexport default () => <p>{prisma.address.findFirst()}</p>;
//- app/cart/page.tsx\nexport default () => <p>{paginate(prisma.address, 1)}</p>;";
    check(&[PLAYWRIGHT, NEXT, app], &[(Edit("prisma/schema.prisma", "String", "Int"), "account cart")]);
}
