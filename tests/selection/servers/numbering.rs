//! A declaration that comes or goes moves those below it. Only the files that may mean it are bound again.

use fastrand::Rng;

use super::API_SPECS;
use crate::selection::fixture::Change::Edit;
use crate::selection::fixture::{PLAYWRIGHT, files};
use crate::selection::memory::Revision;

/// The start of a file, its declarations, and the files that use them.
struct Module {
    path: &'static str,
    head: &'static str,
    declarations: &'static [&'static str],
    users: &'static str,
}

const GO: Module = Module {
    path: "store/store.go",
    head: "package store",
    declarations: &[
        "func Open() *Shelf { return nil }",
        "type Shelf struct { Box Box }",
        "type Shelf struct { Box Crate }",
        "func (s *Shelf) List() {}",
        "type Box struct {}",
        "func (b Box) Weigh() {}",
        "func (b Box) String() string { return \"\" }",
        "type Crate struct { Box }",
        "func (c Crate) Weigh() {}",
        "type Scale interface { Weigh() }",
        "type Scale interface { Weigh(); List() }",
        "const Prefix = \"/api\"",
        "const Prefix = \"/v1\"",
        "func init() {}",
        "func Spare() {}",
    ],
    users: r#"
//- go.mod
module example.com/shop
//- store/labels.go
package store
func (b Box) Label() {}
type Feather struct {}
func (f Feather) Weigh() {}
func Check(scale Scale) { scale.Weigh() }
//- guess.go
package main
func guess(anything any) { anything.(lister).List() }
//- main.go
package main
import ("net/http"; "example.com/shop/store")
func main() {
    http.HandleFunc(store.Prefix + "/orders", func() { store.Open().Box.Weigh() })
    http.HandleFunc("/health", func() { store.Check(nil); guess(nil) })
    http.ListenAndServe(":80", nil)
}"#,
};

const PYTHON: Module = Module {
    path: "shop/store.py",
    head: "import os",
    declarations: &[
        "def open_shelf() -> Shelf: pass",
        "def open_shelf() -> Box: pass",
        "class Shelf:\n    def weigh(self): pass",
        "class Shelf:\n    def dust(self): pass\n    def weigh(self): pass",
        "class Box(Shelf):\n    def weigh(self): pass",
        "class Box:\n    def label(self): pass",
        "open_shelf = 1",
        "PREFIX = '/api'",
        "PREFIX = '/v1'",
        "def spare(): pass",
    ],
    users: r#"
//- shop/crates.py
from shop.store import *
class Crate(Box):
    def label(self): pass
    def dust(self): pass
//- shop/guess.py
def guess(anything): anything.weigh()
//- shop/main.py
from fastapi import FastAPI
from shop import store, guess, crates
app = FastAPI()
@app.get(store.PREFIX + "/orders")
def orders(): store.open_shelf().weigh()
@app.get("/health")
def health(): guess.guess(crates.Crate())"#,
};

impl Module {
    fn with(&self, declarations: &[&str]) -> String {
        format!("//- {}\n{}\n{}{}", self.path, self.head, declarations.join("\n"), self.users)
    }
}

#[test]
fn a_declaration_that_nothing_names_binds_no_other_file_again() {
    for module in [GO, PYTHON] {
        let (spare, others) = module.declarations.split_last().unwrap();
        let start = Revision::new(files(&[PLAYWRIGHT, API_SPECS, &module.with(others)]));
        let head = format!("{}\n{spare}", module.head);
        let edited = start.updated(Edit(module.path, module.head, &head).applied_to(&start.files));
        assert_eq!(edited.work.on("links"), Some(1), "{}", module.path);
        assert_eq!(edited.difference(&edited.afresh()), None);
    }
}

#[test]
fn a_new_method_of_an_interface_concerns_those_who_call_another() {
    let start = Revision::new(files(&[PLAYWRIGHT, API_SPECS, &GO.with(&["type Scale interface { Weigh() }"])]));
    let edited = start.updated(Edit(GO.path, "Weigh() }", "Weigh(); Tare() }").applied_to(&start.files));
    assert_eq!(edited.work.on("links"), Some(2));
    assert_eq!(edited.difference(&edited.afresh()), None);
}

#[test]
fn seeded_edits_to_a_modules_declarations_give_the_fresh_model() {
    for module in [GO, PYTHON] {
        let (mut random, mut declarations) = (Rng::with_seed(0), module.declarations.to_vec());
        let mut current = Revision::new(files(&[PLAYWRIGHT, API_SPECS, &module.with(&declarations)]));
        for _ in 0..100 {
            for _ in 0..random.usize(1..=2) {
                let (place, other) = (random.usize(..declarations.len()), random.choice(module.declarations).unwrap());
                match random.u8(..3) {
                    0 if declarations.len() > 4 => drop(declarations.remove(place)),
                    1 => declarations[place] = other,
                    _ => declarations.insert(place, other),
                }
            }
            current = current.updated(files(&[PLAYWRIGHT, API_SPECS, &module.with(&declarations)]));
            assert_eq!(current.difference(&current.afresh()), None, "{}", declarations.join("\n"));
        }
    }
}
