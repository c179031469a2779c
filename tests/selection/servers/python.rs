//! Python's imports and classes, FastAPI and Flask.

use super::API_SPECS;
use crate::selection::fixture::Change::{Delete, Edit, File, Write};
use crate::selection::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check, files};
use crate::selection::memory::Revision;
use crate::selection::wander::wander;

pub const FASTAPI: &str = r#"
//- api/src/shop/__init__.py
//- api/src/shop/main.py
from fastapi import APIRouter, Depends, FastAPI
from shop import auth, orders, stats
from .settings import API
app = FastAPI()
api = APIRouter(prefix=API)
api.include_router(orders.router)
api.include_router(stats.router, prefix="/admin", dependencies=[Depends(auth.staff_only)])
app.include_router(api)
@app.get("/health")
def health():
    return "up"
@app.middleware("http")
async def timed(request, call_next):
    return await call_next(request)
//- api/src/shop/settings.py
API = "/api"
//- api/src/shop/auth.py
from typing import Annotated
from fastapi import Depends
def staff_only():
    return "staff"
def current_buyer():
    return "buyer"
Buyer = Annotated[str, Depends(current_buyer)]
//- api/src/shop/orders.py
from fastapi import APIRouter
from shop import store
from shop.auth import Buyer
from shop.schemas import NewOrder
from shop.tasks import send_receipt
router = APIRouter(prefix="/orders")
@router.get("")
def list_orders():
    """Every order."""
    return store.OrderStore().list()
@router.post("")
def create_order(order: NewOrder, buyer: Buyer):
    send_receipt.delay()
@router.get("/{order_id}")
def read_order(order_id: int, found):
    return found.total()
//- api/src/shop/stats.py
import numpy
from fastapi import APIRouter
from shop.store import VisitStore
router = APIRouter()
@router.api_route("/stats", methods=["GET"])
def read_stats(visits: VisitStore | None):
    return numpy.mean(visits.list())
//- api/src/shop/schemas.py
from pydantic import BaseModel, field_validator
class NewOrder(BaseModel):
    price: int
    @field_validator("price")
    def positive(cls, price):
        return price > 0
//- api/src/shop/tasks.py
from celery import shared_task
@shared_task
def send_receipt():
    return "sent"
//- api/src/shop/store/__init__.py
from .orders import OrderStore
from .visits import *
//- api/src/shop/store/orders.py
class OrderStore:
    def list(self):
        return run("SELECT * FROM orders")
    def total(self):
        return 10
//- api/src/shop/store/visits.py
class VisitStore:
    def list(self):
        return run("SELECT 1 FROM visits")
class CachedVisits(VisitStore):
    def list(self):
        return ["cached"]
//- api/tests/test_orders.py
from shop.orders import list_orders
def test_list():
    assert list_orders()"#;

#[test]
fn fastapi_composes_prefixes_and_follows_dependencies() {
    check(
        &[PLAYWRIGHT, API_SPECS, FASTAPI],
        &[
            (File("api/src/shop/orders.py"), "create list show"),
            (File("api/src/shop/stats.py"), "stats"),
            (Edit("api/src/shop/auth.py", "\"staff\"", "\"admin\""), "stats"),
            (Edit("api/src/shop/auth.py", "\"buyer\"", "\"guest\""), "create"),
            (Edit("api/src/shop/schemas.py", "> 0", "> 1"), "create"),
            (File("api/src/shop/tasks.py"), "create"),
            (Edit("api/src/shop/main.py", "\"up\"", "\"ok\""), "health"),
            (Edit("api/src/shop/main.py", "call_next(request)", "call_next(None)"), GLOBAL),
            (Edit("api/src/shop/main.py", "FastAPI()", "FastAPI(debug=True)"), GLOBAL),
            (Edit("api/src/shop/orders.py", "prefix=\"/orders\"", "prefix=\"/sales\""), "create list show"),
            (Edit("api/src/shop/settings.py", "/api", "/v2"), "create list show stats"),
            (File("api/tests/test_orders.py"), NOTHING),
        ],
    );
}

#[test]
fn names_are_followed_through_re_exports_annotations_and_subclasses() {
    check(
        &[PLAYWRIGHT, API_SPECS, FASTAPI],
        &[
            (Edit("api/src/shop/store/orders.py", "SELECT *", "SELECT id"), "list"),
            (Edit("api/src/shop/store/visits.py", "SELECT 1", "SELECT 2"), "stats"),
            (Edit("api/src/shop/store/visits.py", "cached", "kept"), "stats"),
            (Edit("api/src/shop/store/orders.py", "10", "20"), "show"),
            (Edit("api/src/shop/orders.py", "Every order", "All orders"), NOTHING),
            (Edit("api/src/shop/stats.py", "\"GET\"", "'GET',"), NOTHING),
            (Delete("api/src/shop/tasks.py"), "create"),
        ],
    );
}

#[test]
fn a_receiver_of_unknown_type_is_no_unit_tests_fake() {
    let (path, fake) = ("api/tests/test_totals.py", "class FakeOrder:\n    def total(self):\n        return 7");
    check(&[PLAYWRIGHT, API_SPECS, FASTAPI, &format!("//- {path}\n{fake}")], &[(Edit(path, "7", "8"), NOTHING)]);
}

#[test]
fn a_dotted_name_with_a_hole_means_the_modules_that_fit_it_and_no_test() {
    let modules = "//- api/src/shop/tasks.py
def send_receipt(kind):
    return load(f'shop.mail.by_{kind}'), load(f'shop.ship.{kind}')
//- api/src/shop/mail/by_post.py\nSTAMP = 1
//- api/src/shop/mail/drafts.py\nSTAMP = 2
//- api/src/shop/ship/boat.py\nDAYS = 3
//- api/src/shop/ship/tests/test_boat.py\ndef test_days():\n    assert 4";
    check(
        &[PLAYWRIGHT, API_SPECS, FASTAPI, modules],
        &[
            (Edit("api/src/shop/mail/by_post.py", "1", "0"), "create"),
            (Edit("api/src/shop/mail/drafts.py", "2", "0"), UNMAPPED),
            (Edit("api/src/shop/ship/boat.py", "3", "0"), "create"),
            (Edit("api/src/shop/ship/tests/test_boat.py", "4", "0"), NOTHING),
        ],
    );
}

#[test]
fn what_runs_on_import_or_may_be_called_by_a_framework_runs_everything() {
    check(
        &[PLAYWRIGHT, API_SPECS, FASTAPI],
        &[
            (Edit("api/src/shop/tasks.py", "@shared_task", "warm_up()\n@shared_task"), GLOBAL),
            (
                Edit("api/src/shop/tasks.py", "@shared_task", "@hooks.after('paid')\ndef paid(): pass\n@shared_task"),
                UNMAPPED,
            ),
            (Edit("api/src/shop/tasks.py", "def send_receipt():", "def send_receipt(:"), UNMAPPED),
            (Write("api/scripts/seed.py", "print(1)"), UNMAPPED),
        ],
    );
}

#[test]
fn what_the_apps_own_decorator_keeps_is_used_by_those_who_read_its_registry() {
    let app = r#"//- api/main.py
from fastapi import FastAPI
from formats import FORMATS, cached, exporter as offers
app = FastAPI()
@offers("csv")
def as_csv(rows):
    return "a,b"
@cached
def total(order):
    return 10
@cached
def uptime(unit):
    return 60
@app.get("/api/orders")
def list_orders(kind):
    return FORMATS[kind]([])
@app.get("/api/orders/{order}")
def read_order(order):
    return as_csv([total(order)])
@app.get("/health")
def health():
    return uptime("s")"#;
    let formats = |keeping: &str| {
        format!(
            "//- api/formats.py\nFORMATS = {{}}\nKNOWN = {{}}
def exporter(kind):\n    def keep(function):\n        {keeping}\n        return function\n    return keep
def cached(function):\n    def call(key):\n        KNOWN[key] = function(key)\n        return KNOWN[key]\n    return call"
        )
    };
    for (keeping, expected) in [
        ("FORMATS[kind] = function", "list show"),
        ("FORMATS.setdefault(kind, []).append((1, function))", "list show"),
        ("FORMATS[kind] = Format(run=function)", "list show"),
        ("function.kind = kind", "show"),
    ] {
        let rows = [(Edit("api/main.py", "a,b", "a;b"), expected), (Edit("api/main.py", "10", "11"), "show")];
        check(&[PLAYWRIGHT, API_SPECS, app, &formats(keeping)], &rows);
    }
    let only_decorated = app.replace("as_csv([total(order)])", "total(order)");
    // A registry does not show that nothing else has the function.
    let app = [PLAYWRIGHT, API_SPECS, &only_decorated, &formats("FORMATS[kind] = function")];
    check(&app, &[(Edit("api/main.py", "a,b", "a;b"), UNMAPPED)]);
}

#[test]
fn a_client_that_is_not_committed_is_joined_by_operation() {
    let callers = "
//- app/cart/page.tsx
import { createOrderMutation } from '@/generated/query.gen';
export default () => <button onClick={createOrderMutation()}>Pay</button>;
//- app/account/page.tsx
import { OrdersService } from '@/generated';
export default () => <p>{OrdersService.listOrdersApiOrdersGet()}</p>;";
    check(
        &[PLAYWRIGHT, NEXT, FASTAPI, callers],
        &[
            (File("api/src/shop/tasks.py"), "cart"),
            (Edit("api/src/shop/store/orders.py", "SELECT *", "SELECT id"), "account"),
        ],
    );
}

#[test]
fn a_committed_client_is_joined_by_each_operations_url_and_verb() {
    let callers = "
//- client/sdk.gen.ts
export const listOrders = (options) => (options.client ?? client).get({ url: '/api/orders', ...options });
export class OrdersService {
  static createOrder(body) { return __request(OpenAPI, { method: 'POST', url: '/api/orders', body }); }
}
//- app/cart/page.tsx
import { OrdersService } from '@/client/sdk.gen';
export default () => <button onClick={() => OrdersService.createOrder()}>Pay</button>;
//- app/account/page.tsx
import { listOrders } from '@/client/sdk.gen';
export default () => <p>{listOrders()}</p>;";
    check(
        &[PLAYWRIGHT, NEXT, FASTAPI, callers],
        &[
            (File("api/src/shop/tasks.py"), "cart"),
            (Edit("api/src/shop/store/orders.py", "SELECT *", "SELECT id"), "account"),
        ],
    );
}

#[test]
fn flask_has_blueprints_class_views_and_resources() {
    let app = r#"
//- app.py
from flask import Flask
from flask_restful import Api
from shop.admin import admin
from shop.resources import Order, Orders
from shop.health import Health
app = Flask(__name__)
api = Api(app, prefix="/api")
api.add_resource(Orders, "/orders")
api.add_resource(Order, "/orders/<int:id>", "/order/<id>")
app.register_blueprint(admin, url_prefix="/api/admin")
app.add_url_rule("/health", view_func=Health.as_view("health"))
@app.before_request
def identify():
    return "anyone"
//- shop/admin.py
from flask import Blueprint, request
admin = Blueprint("admin", __name__, url_prefix="/ignored")
@admin.before_request
def guard():
    return "staff"
@admin.route(scoped("/stats"))
def stats():
    return request.args.get("since")
//- shop/resources.py
from flask_restful import Resource
class Orders(Resource):
    def get(self):
        return "all"
class Order(Resource):
    def get(self, id):
        return "one"
//- shop/health.py
from flask.views import MethodView
class Health(MethodView):
    def get(self):
        return "up""#;
    check(
        &[PLAYWRIGHT, API_SPECS, app],
        &[
            (Edit("shop/resources.py", "\"all\"", "[]"), "create list"),
            (Edit("shop/resources.py", "\"one\"", "{}"), "show"),
            (Edit("shop/admin.py", "\"staff\"", "None"), "stats"),
            (Edit("shop/admin.py", "since", "until"), "stats"),
            (File("shop/health.py"), "health"),
            (Edit("app.py", "\"anyone\"", "None"), GLOBAL),
        ],
    );
}

#[test]
fn whole_revisions_equal_fresh_ones_after_random_changes() {
    for (app, specs) in [(FASTAPI, API_SPECS), (super::django::SITE, "")] {
        let start = Revision::new(files(&[PLAYWRIGHT, app, specs]));
        (0..6).for_each(|seed| wander(&start, seed, 20));
    }
}

#[test]
fn to_name_a_servers_folder_is_to_use_none_of_its_code() {
    let tool = "//- bots/src/paths.ts\nexport const API = resolve(__dirname, '../../api');\nreview(API);";
    let edit = Edit("api/src/shop/auth.py", "\"staff\"", "\"admin\"");
    check(&[PLAYWRIGHT, FASTAPI, API_SPECS, tool], &[(edit, "stats")]);
}

#[test]
fn a_decorator_may_hand_a_function_to_a_bus_though_it_is_called_by_name_too() {
    let app = r#"//- api/main.py
from fastapi import FastAPI
from pyee import EventEmitter
app = FastAPI()
bus = EventEmitter()
@bus.on("paid")
def thank():
    return "thanks"
@app.get("/thank")
def by_name():
    return thank()
@app.get("/pay")
def pay():
    bus.emit("paid")
@app.get("/rest")
def rest():
    pass"#;
    let specs = ["thank", "pay", "rest"].map(|name| format!("//+ {name}\nawait request.get('/{name}');")).join("\n");
    check(&[PLAYWRIGHT, app, &specs], &[(Edit("api/main.py", "thanks", "cheers"), GLOBAL)]);
}

#[test]
fn a_generated_client_may_name_an_operation_by_its_path() {
    for (name, expected) in [
        ("useGetApiAdminStats", "cart stats"),
        ("adminStatsRetrieve", "cart stats"),
        ("getAdminNotes", "stats"),
        ("adminStatsSchema", "stats"),
    ] {
        let cart = format!(
            "//- app/cart/page.tsx\nimport {{ {name} }} from '@/generated';\nexport default () => <p>{{{name}()}}</p>;"
        );
        check(&[PLAYWRIGHT, NEXT, API_SPECS, FASTAPI, &cart], &[(File("api/src/shop/stats.py"), expected)]);
    }
}

/// One endpoint uses what is `declared` plainly, and the other by `call`.
#[track_caller]
fn check_second_use(declared: &str, [plain, call]: [&str; 2], expected: &str) {
    let app = format!(
        "//- api/main.py\nfrom fastapi import FastAPI\nimport rates\napp = FastAPI()
@app.get('/plain')\ndef plain():\n    return rates.{plain}
@app.get('/other')\ndef other(kind):\n    return rates.{call}
//- api/rates.py\nimport sys\n{declared}
//+ plain\nawait request.get('/plain');\n//+ other\nawait request.get('/other');"
    );
    check(&[PLAYWRIGHT, &app], &[(Edit("api/rates.py", "20", "21"), expected)]);
}

#[test]
fn a_function_may_pick_from_its_own_module_by_name() {
    for (picked, expected) in [
        ("globals()[kind]", "other plain"),
        ("getattr(sys.modules[__name__], kind)", "other plain"),
        ("getattr(sys, kind)", "plain"),
    ] {
        let rates = format!("def tax():\n    return 20\ndef pick(kind):\n    return {picked}()");
        check_second_use(&rates, ["tax()", "pick(kind)"], expected);
    }
    for import in ["from rates import tax", "from rates import *"] {
        let factory = format!("def tax():\n    return 20\nfrom factory import pick\n//- api/factory.py\n{import}");
        let rates = format!("{factory}\ndef pick(kind):\n    return globals()[kind]()");
        check_second_use(&rates, ["tax()", "pick(kind)"], "other plain");
    }
}

#[test]
fn a_base_class_that_the_app_picks_may_be_any() {
    for (base, expected) in [("choose()", "other plain"), ("Chosen", "other plain"), ("Flat", "plain")] {
        let rates = format!(
            "class Taxed:\n    def rate(self):\n        return 20\nclass Flat:\n    pass
def choose():\n    return Taxed\nChosen = Taxed if sys.argv else Flat\nclass Order({base}):
    def total(self):\n        return super().rate()"
        );
        for call in ["Order().rate()", "Order().total()"] {
            check_second_use(&rates, ["Taxed().rate()", call], expected);
        }
    }
}

#[test]
fn a_module_that_only_adds_to_itself_picks_nothing() {
    for (statement, expected) in [
        ("setattr(sys.modules[__name__], sys.argv[0], 1)", "plain"),
        ("sys.modules[__name__].debug = True", "plain"),
        ("globals()[sys.argv[0]] = 1", "plain"),
        ("globals().update(debug=True)", "plain"),
        ("own = globals()\nfor name in sys.argv:\n    own[name] = 1", "plain"),
        ("def flat(box):\n    setattr(box, 'names', globals())", "other plain"),
        ("own = globals()\ndef flat():\n    return own[sys.argv[0]]()", "other plain"),
        ("flat = globals().get(sys.argv[0])", "other plain"),
        ("flat = globals().get('DEBUG')", "plain"),
        ("flat = globals()[sys.argv[0]]", "other plain"),
    ] {
        let rates = format!("def tax():\n    return 20\nflat = int\n{statement}");
        check_second_use(&rates, ["tax()", "flat()"], expected);
    }
}

#[test]
fn a_model_uses_the_table_between_and_its_polymorphic_subclasses() {
    let line = "__tablename__ = 'order_lines'\n    size = Column(String(20))";
    for (order, base, expected) in [
        ("tags = relationship('Tag', secondary='order_lines')", "Base", "other plain"),
        ("__mapper_args__ = {'polymorphic_on': 'kind'}", "Order", "other plain"),
        ("tags = relationship('Tag', secondary='order_tags')", "Order", "plain"),
    ] {
        let models = format!("from db import Base\nclass Order(Base):\n    {order}\nclass Line({base}):\n    {line}");
        check_second_use(&models, ["Line()", "Order()"], expected);
    }
}
