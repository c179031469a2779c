//! Go's packages, methods and interfaces.

use super::API_SPECS;
use crate::selection::fixture::Change::{Delete, Edit, File, Write};
use crate::selection::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check, files, package};
use crate::selection::memory::Revision;
use crate::selection::wander::wander;

pub const SHOP: &str = r#"
//- api/go.mod
module example.com/shop

go 1.24

require (
    github.com/gin-gonic/gin v1.10.0
    github.com/shopspring/decimal v1.4.0
    github.com/stretchr/testify v1.9.0
    github.com/mattn/go-isatty v0.0.20 // indirect
)
//- api/cmd/shop/main.go
package main
import (
    "github.com/gin-gonic/gin"
    "example.com/shop/orders"
    "example.com/shop/stats"
    "example.com/shop/store"
)
func main() {
    r := gin.New()
    db := store.Open()
    api := r.Group("/api")
    orders.NewHandler(store.NewOrderStore(db)).Register(api)
    stats.Register(api, store.NewVisitStore(db))
    r.GET("/health", func(c *gin.Context) { c.Status(200) })
    r.Run()
}
//- api/orders/handler.go
package orders
import ("github.com/gin-gonic/gin"; "example.com/shop/store")
type Orders interface {
    List() []store.Order
    Add(store.Order) error
}
type Handler struct { orders Orders }
func NewHandler(orders Orders) *Handler { return &Handler{orders: orders} }
func (h *Handler) Register(api *gin.RouterGroup) {
    api.GET("/orders", h.List)
    api.POST("/orders", h.Create)
    api.GET("/orders/:id", h.Show)
}
func (h *Handler) List(c *gin.Context) { c.JSON(200, h.orders.List()) }
func (h *Handler) Create(c *gin.Context) { h.orders.Add(store.Order{}) }
func (h *Handler) Show(c *gin.Context) { c.String(200, receipt(c.MustGet("order"))) }
//- api/orders/receipt.go
package orders
import _ "embed"
//go:embed footer.md
var footer string
func receipt(order interface{ Total() int }) string { return footer + string(order.Total()) }
//- api/orders/footer.md
Thank you
//- api/stats/stats.go
package stats
import ("github.com/gin-gonic/gin"; "github.com/shopspring/decimal"; "example.com/shop/store")
func Register(api *gin.RouterGroup, visits *store.VisitStore) {
    api.GET("/admin/stats", func(c *gin.Context) { c.JSON(200, decimal.Avg(visits.List())) })
}
//- api/store/open.go
package store
import "database/sql"
func Open() *sql.DB { db, _ := sql.Open("sqlite", "shop.db"); return db }
//- api/store/order.go
package store
type Order struct { Price int `json:"price"` }
func (o Order) Total() int { return o.Price * 1 }
func (o Order) MarshalJSON() ([]byte, error) { return nil, nil }
func (o Order) Audit() bool { return false }
//- api/store/orders.go
package store
import "database/sql"
type OrderStore struct { db *sql.DB }
func NewOrderStore(db *sql.DB) *OrderStore { return &OrderStore{db: db} }
// List gives every order.
func (s *OrderStore) List() []Order { s.db.Query("SELECT * FROM orders"); return nil }
func (s *OrderStore) Add(order Order) error { s.db.Exec("INSERT INTO orders VALUES (1)"); return nil }
//- api/store/visits.go
package store
import "database/sql"
type VisitStore struct { db *sql.DB }
func NewVisitStore(db *sql.DB) *VisitStore { return &VisitStore{db: db} }
func (s *VisitStore) List() []int { s.db.Query("SELECT count(*) FROM page_visits"); return nil }"#;

#[test]
fn a_method_is_found_by_its_receivers_type() {
    check(
        &[PLAYWRIGHT, API_SPECS, SHOP],
        &[
            (Edit("api/store/visits.go", "count(*)", "count(1)"), "stats"),
            (Edit("api/store/orders.go", "SELECT *", "SELECT id"), "list"),
            (Edit("api/store/orders.go", "VALUES (1)", "VALUES (2)"), "create"),
            (Edit("api/store/orders.go", "gives every", "gives each"), NOTHING),
            (Edit("api/orders/handler.go", "JSON(200", "JSON(201"), "list"),
        ],
    );
}

#[test]
fn a_receiver_of_no_known_type_means_every_method_of_that_name() {
    check(&[PLAYWRIGHT, API_SPECS, SHOP], &[(Edit("api/store/order.go", "* 1", "* 2"), "show")]);
}

#[test]
fn a_method_that_nothing_names_is_never_dead() {
    let hook = "package store\nfunc (s *VisitStore) Flush() {}";
    check(
        &[PLAYWRIGHT, API_SPECS, SHOP],
        &[
            (Edit("api/store/order.go", "nil, nil", "[]byte{}, nil"), "create list show"),
            (Edit("api/store/order.go", "false", "true"), "create list show"),
            (Write("api/store/flush.go", hook), UNMAPPED),
        ],
    );
}

#[test]
fn putting_a_service_together_is_no_use_of_it_but_work_at_start_up_is() {
    check(
        &[PLAYWRIGHT, API_SPECS, SHOP],
        &[
            (File("api/orders/handler.go"), "create list show"),
            (File("api/store/visits.go"), "stats"),
            (File("api/stats/stats.go"), "stats"),
            (Edit("api/store/visits.go", "{ return &Visit", "{ db.Ping(); return &Visit"), GLOBAL),
            (File("api/store/open.go"), GLOBAL),
            (Write("api/stats/init.go", "package stats\nfunc init() { println() }"), GLOBAL),
            (Write("api/stats/driver.go", "package stats\nimport _ \"modernc.org/sqlite\""), GLOBAL),
        ],
    );
}

#[test]
fn embedded_deleted_and_broken_files() {
    check(
        &[PLAYWRIGHT, API_SPECS, SHOP],
        &[
            (File("api/orders/footer.md"), "show"),
            (Delete("api/orders/receipt.go"), "show"),
            (Edit("api/orders/receipt.go", "string { return", "string { { return"), UNMAPPED),
            (Write("api/tools/unused.go", "package tools\nfunc Sweep() {}"), UNMAPPED),
        ],
    );
}

#[test]
fn an_endpoint_leads_to_the_screens_that_call_it_with_its_verb() {
    let callers = "
//- app/cart/page.tsx
export default () => <button onClick={() => api.post('/api/orders')}>Pay</button>;
//- app/account/page.tsx
export default async () => <p>{await api.get('/api/orders')}</p>;";
    check(
        &[PLAYWRIGHT, NEXT, SHOP, callers],
        &[
            (Edit("api/store/orders.go", "VALUES (1)", "VALUES (2)"), "cart"),
            (Edit("api/store/orders.go", "SELECT *", "SELECT id"), "account"),
        ],
    );
}

#[test]
fn whole_revisions_equal_fresh_ones_after_random_changes() {
    for (app, specs) in [(SHOP, API_SPECS), (super::pages::GO_SITE, "")] {
        let start = Revision::new(files(&[PLAYWRIGHT, app, specs]));
        (0..6).for_each(|seed| wander(&start, seed, 20));
    }
}

#[test]
fn new_takes_an_expression() {
    let newer = SHOP.replace("c.Status(200)", "c.JSON(200, new(1 + 1))");
    check(&[PLAYWRIGHT, &newer, API_SPECS], &[(Edit("api/cmd/shop/main.go", "1 + 1", "2 + 2"), "health")]);
}

#[test]
fn a_route_of_parameters_alone_does_not_hide_one_behind_the_clients_prefix() {
    let open = SHOP.replace("    r.Run()", "    r.GET(\"/:shop/:page\", func(c *gin.Context) {})\n    r.Run()");
    let caller = "//- app/cart/page.tsx\nexport default () => client.get('/admin/stats');";
    let start = Revision::new(files(&[PLAYWRIGHT, NEXT, &open, caller]));
    let stats = start.files.keys().find(|path| path.starts_with("api/stats/")).unwrap();
    check(&[PLAYWRIGHT, NEXT, &open, caller], &[(File(stats), "cart")]);
}

#[test]
fn a_path_that_start_up_code_only_holds_is_not_requested_by_it() {
    let edit = Edit("api/orders/handler.go", "c.JSON(200", "c.JSON(201");
    let holding = |call: &str| SHOP.replace("    r.Run()", &format!("    {call}\n    r.Run()"));
    check(&[PLAYWRIGHT, API_SPECS, &holding("describe(\"/api/orders\")")], &[(edit, "list")]);
    check(&[PLAYWRIGHT, API_SPECS, &holding("redirectAll(\"/api/orders\")")], &[(edit, GLOBAL)]);
}

#[test]
fn a_route_that_takes_a_path_as_it_stands_does_not_hide_the_one_below_a_clients_base() {
    let shop = SHOP.replace("    r.Run()", "    r.GET(\"/orders\", func(c *gin.Context) {})\n    r.Run()");
    let page = "//- app/cart/page.tsx
import { api } from 'clients';
export default function Cart() { return <b>{api.get('/orders')}</b>; }";
    check(
        &[PLAYWRIGHT, NEXT, API_SPECS, &shop, page],
        &[(Edit("api/orders/handler.go", "c.JSON(200", "c.JSON(201"), "cart list")],
    );
}

#[test]
fn a_prefix_that_serves_a_single_page_app_leads_on_to_its_screens() {
    let app = r#"//- go.mod
module example.com/shop
//- main.go
package main
import "net/http"
func index(w http.ResponseWriter, r *http.Request) {}
func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /console/{rest...}", index)
	mux.HandleFunc("GET /api/{rest...}", index)
	http.ListenAndServe("localhost:3000", mux)
}
//- src/routes.tsx
import { createBrowserRouter } from 'react-router';
import Graph from './Graph';
import Home from './Home';
const routes = [{ path: '/', element: <Home /> }, { path: '/graph', element: <Graph /> }];
export default createBrowserRouter(routes, { basename: window.root });
//- src/Graph.tsx
export default () => <canvas />;
//- src/Home.tsx
export default () => <main />;
//+ home /console/
//+ graph /console/graph
//+ data /api/graph"#;
    check(
        &[PLAYWRIGHT, &package(&["react-router"]), app],
        &[(File("src/Graph.tsx"), "graph"), (File("src/Home.tsx"), "home")],
    );
}

#[test]
fn a_list_and_its_items_may_have_a_method_of_one_name() {
    let list = "//- api/store/order_list.go\npackage store\ntype Orders []Order
func (all Orders) Total() (sum int) { for _, order := range all { sum += order.Total() }; return }";
    let shop = SHOP.replace("decimal.Avg(visits.List())", "decimal.Avg(store.Orders{}.Total())");
    check(&[PLAYWRIGHT, API_SPECS, &shop, list], &[(Edit("api/store/order.go", "* 1", "* 2"), "show stats")]);
}

#[test]
fn a_query_may_take_its_table_from_a_constant() {
    let shop = SHOP.replace(
        "FROM page_visits\"); return nil }",
        "FROM \" + visitsTable); return nil }\nconst visitsTable = \"page_visits\"",
    );
    let migration = Write("api/migrations/002_day.sql", "ALTER TABLE page_visits ADD day text;");
    // The name alone does not show that nothing else reads the table.
    check(&[PLAYWRIGHT, API_SPECS, &shop], &[(migration, UNMAPPED)]);
    let seen = shop.replace("FROM orders", "FROM orders, page_visits");
    check(&[PLAYWRIGHT, API_SPECS, &seen], &[(migration, "list stats")]);
}

#[test]
fn a_stream_is_read_and_written_by_whoever_is_given_it() {
    let shop =
        SHOP.replace("c.Status(200)", "fmt.Fprint(&store.Tape{})").replace("decimal.Avg(", "store.Tape{}.Write(");
    for (parameters, specs) in [("p []byte", "health stats"), ("id int, p []byte", "stats")] {
        let tape = format!(
            "//- api/store/tape.go\npackage store\ntype Tape struct {{ Name string `json:\"name\"` }}
func (t Tape) Write({parameters}) int {{ return 1 }}"
        );
        check(&[PLAYWRIGHT, API_SPECS, &shop, &tape], &[(Edit("api/store/tape.go", "return 1", "return 2"), specs)]);
    }
}

#[test]
fn a_generic_library_gives_back_the_callers_types_in_any_major_version() {
    let rows = "//- api/store/visits.go\npackage store\nimport (\"database/sql\"; \"github.com/jackc/pgx/v5\")
type VisitStore struct { db *sql.DB }
func NewVisitStore(db *sql.DB) *VisitStore { return &VisitStore{db: db} }
func (s *VisitStore) List() int { order, _ := pgx.CollectOneRow(nil, pgx.RowToStructByName[Order]); return order.Total() }";
    check(&[PLAYWRIGHT, API_SPECS, SHOP, rows], &[(Edit("api/store/order.go", "* 1", "* 2"), "show stats")]);
}

#[test]
fn a_signature_is_the_same_from_inside_a_package_and_from_outside() {
    for [outside, inside] in [
        ["chan<- store.Order", "chan<- Order"],
        ["func() store.Order", "func() Order"],
        ["func() error", "func() (err error)"],
    ] {
        let shop = SHOP
            .replace("Add(store.Order) error", &format!("Add({outside}) error"))
            .replace("Add(order Order)", &format!("Add(order {inside})"));
        check(&[PLAYWRIGHT, API_SPECS, &shop], &[(Edit("api/store/orders.go", "VALUES (1)", "VALUES (2)"), "create")]);
    }
}

#[test]
fn whoever_is_given_a_closer_may_close_it() {
    let shop =
        SHOP.replace("c.Status(200)", "store.Finish(&store.Tape{})").replace("decimal.Avg(", "store.Tape{}.Close(");
    for (parameters, specs) in [("", "health stats"), ("id int", "stats")] {
        let tape = format!(
            "//- api/store/tape.go\npackage store\nimport \"io\"\ntype Tape struct {{ Name string `json:\"name\"` }}
func Finish(open io.Closer) {{ open.Close() }}\nfunc (t Tape) Close({parameters}) int {{ return 1 }}"
        );
        check(&[PLAYWRIGHT, API_SPECS, &shop, &tape], &[(Edit("api/store/tape.go", "return 1", "return 2"), specs)]);
    }
}
