//! One shop in each of Go's routers.

use super::API_SPECS;
use crate::selection::fixture::Change::{Edit, File};
use crate::selection::fixture::{GLOBAL, PLAYWRIGHT, check};

/// Each function is in a file of its name.
#[track_caller]
fn check_router(import: &str, main: &str) {
    let mut app =
        format!("//- go.mod\nmodule shop\n//- main.go\npackage main\nimport (\"net/http\"; \"{import}\")\n{main}");
    for name in ["list", "create", "show", "stats", "health", "admin", "logged"] {
        app += &format!("\n//- {name}.go\npackage main\nfunc {name}() {{ println() }}");
    }
    check(
        &[PLAYWRIGHT, API_SPECS, &app],
        &[
            (File("list.go"), "list"),
            (File("create.go"), "create"),
            (File("show.go"), "show"),
            (File("stats.go"), "stats"),
            (File("health.go"), "health"),
            (File("admin.go"), "stats"),
            (File("logged.go"), GLOBAL),
            (Edit("main.go", "/stats", "/figures"), "stats"),
            (Edit("main.go", ":8080", ":8081"), GLOBAL),
        ],
    );
}

#[test]
fn net_http() {
    let main = r#"
const orders = "/api/orders"
func main() {
    mux := http.NewServeMux()
    mux.HandleFunc("GET "+orders, list)
    mux.Handle(fmt.Sprintf("POST %s", orders), http.HandlerFunc(create))
    mux.HandleFunc("GET /api/orders/{id}", show)
    inner := http.NewServeMux()
    inner.HandleFunc("/stats", stats)
    mux.Handle("/api/admin/", http.StripPrefix("/api/admin", admin(inner)))
    mux.HandleFunc("/health", func(w http.ResponseWriter, r *http.Request) { health() })
    http.ListenAndServe(":8080", logged(mux))
}"#;
    check_router("fmt", main);
}

#[test]
fn gorilla_mux() {
    let main = r#"
func main() {
    r := mux.NewRouter().StrictSlash(true)
    r.Use(logged)
    api := r.PathPrefix("/api").Subrouter()
    api.HandleFunc("/orders", list).Methods("GET")
    api.Methods(http.MethodPost).Path("/orders").HandlerFunc(create)
    api.HandleFunc("/orders/{id:[0-9]+}", show).Methods(http.MethodGet).Name("order")
    staff := api.PathPrefix("/admin").Subrouter()
    staff.Use(admin)
    staff.HandleFunc("/stats", stats)
    r.HandleFunc("/health", health)
    http.ListenAndServe(":8080", r)
}"#;
    check_router("github.com/gorilla/mux", main);
}

#[test]
fn chi() {
    let main = r#"
func main() {
    r := chi.NewRouter()
    r.Use(logged)
    r.Route("/api", func(r chi.Router) {
        r.Route("/orders", orderRoutes)
        r.Mount("/admin", staff())
    })
    r.Group(func(r chi.Router) { r.Method("GET", "/health", health) })
    http.ListenAndServe(":8080", r)
}
func orderRoutes(r chi.Router) {
    r.Get("/", list)
    r.Post("/", create)
    r.Get("/{id}", show)
}
func staff() http.Handler {
    r := chi.NewRouter()
    r.With(admin).Get("/stats", stats)
    return r
}"#;
    check_router("github.com/go-chi/chi/v5", main);
}

#[test]
fn gin() {
    let main = r#"
func main() {
    r := gin.Default()
    r.Use(logged)
    api := r.Group("/api")
    orderRoutes(api.Group("orders"))
    staff := api.Group("/admin", admin)
    {
        staff.GET("/stats", stats)
    }
    r.Handle(http.MethodGet, "/health", health)
    r.Run(":8080")
}
func orderRoutes(g *gin.RouterGroup) {
    g.GET("", list)
    g.POST("", create)
    g.GET("/:id", show)
}"#;
    check_router("github.com/gin-gonic/gin", main);
}

#[test]
fn echo() {
    let main = r#"
type Server struct { api *echo.Group }
func main() {
    e := echo.New()
    e.Pre(logged)
    s := Server{api: e.Group("/api")}
    s.routes()
    e.Any("/health", health)
    e.Start(":8080")
}
func (s Server) routes() {
    s.api.GET("/orders", list)
    s.api.Add("POST", "/orders", create)
    s.api.GET("/orders/:id", show)
    staff := s.api.Group("/admin")
    guard(staff)
    staff.GET("/stats", stats)
}
func guard(g *echo.Group) { g.Use(admin) }"#;
    check_router("github.com/labstack/echo/v4", main);
}

#[test]
fn fiber() {
    let main = r#"
func main() {
    app := fiber.New()
    app.Use(logged)
    app.Route("/api/orders", func(orders fiber.Router) {
        orders.Get("/", list).Name("orders")
        orders.Post("/", create)
        orders.Get("/:id", show)
    })
    staff := fiber.New()
    staff.Use(admin)
    staff.Get("/stats", stats)
    app.Mount("/api/admin", staff)
    app.All("/health", health)
    app.Listen(":8080")
}"#;
    check_router("github.com/gofiber/fiber/v2", main);
}

#[test]
fn a_group_may_get_its_middleware_where_it_is_made() {
    let main = r#"
func main() {
    r := gin.Default()
    r.Use(logged)
    r.GET("/api/orders", list)
    r.POST("/api/orders", create)
    r.GET("/api/orders/:id", show)
    staff := r.Group("/api/admin").Use(admin)
    staff.GET("/stats", stats)
    r.GET("/health", health)
    r.Run(":8080")
}"#;
    check_router("github.com/gin-gonic/gin", main);
}

/// `/health` uses `total` too, so that a miss is not hidden by running everything.
fn with_health(import: &str, main: &str) -> String {
    format!(
        "//- go.mod\nmodule shop\n//- total.go\npackage main\nfunc total() {{ println() }}
//- main.go\npackage main\nimport (\"net/http\"; \"{import}\")
func main() {{\n    http.HandleFunc(\"/health\", total)\n{main}\n}}"
    )
}

#[test]
fn a_helper_may_put_a_prefix_before_any_path() {
    let main = r#"post := func(path string) { http.HandleFunc("POST /api"+path, total) }; post("/orders")"#;
    check(&[PLAYWRIGHT, API_SPECS, &with_health("fmt", main)], &[(File("total.go"), GLOBAL)]);
}

#[test]
fn a_queues_mux_is_no_router() {
    let main = r#"mux := asynq.NewServeMux(); mux.HandleFunc("order:bill", total)"#;
    check(&[PLAYWRIGHT, API_SPECS, &with_health("github.com/hibiken/asynq", main)], &[(File("total.go"), GLOBAL)]);
    let beside = r#"router := router.Group("/api/orders"); router.GET("", total)"#;
    check(
        &[PLAYWRIGHT, API_SPECS, &with_health("github.com/hibiken/asynq", beside)],
        &[(File("total.go"), "health list")],
    );
}

#[test]
fn a_templ_component_that_is_not_compiled_uses_what_its_source_names() {
    let main = r#"http.HandleFunc("GET /api/orders", func(w any) { Orders().Render(w) })
    http.HandleFunc("GET /api/admin/stats", func(w any) { w.Orders(); Stats().Render(w) })"#;
    let views = "//- orders.templ\npackage main\ntempl Orders() {\n  @cart.Sum()\n}
//- sum.templ\npackage main\ntempl (cart Cart) Sum() {\n  <b>{ total() }</b>\n}
//- stats.templ\npackage main\ntempl Stats() {\n  <b>None</b>\n}";
    check(&[PLAYWRIGHT, API_SPECS, &with_health("fmt", main), views], &[(File("total.go"), "health list")]);
}
