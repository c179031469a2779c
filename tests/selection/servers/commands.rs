//! The commands of Click, Typer and Cobra, which count only where a word starts them.

use super::API_SPECS;
use super::python::FASTAPI;
use crate::selection::fixture::Change::Edit;
use crate::selection::fixture::{GLOBAL, NOTHING, PLAYWRIGHT, check};

const STARTING_SPEC: &str = "//+ backup
import { execFileSync } from 'node:child_process';
execFileSync('shop', ['dump', '--all']);";

const COBRA: &str = r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/spf13/cobra")
var root = &cobra.Command{Use: "shop", Run: func(*cobra.Command, []string) { println("root") }}
func main() {
    root.AddCommand(dump, newWipe(), listen, open)
    check := &cobra.Command{Use: "check", Aliases: []string{"lint"}, Run: func(*cobra.Command, []string) { println("checked") }}
    root.AddCommand(check)
    root.Execute()
}
var dump = &cobra.Command{Use: "dump [file]", Short: "Saves all", RunE: func(*cobra.Command, []string) error { return save() }}
func save() error { println("saved"); return nil }
func newWipe() *cobra.Command { return &cobra.Command{Use: "wipe", Run: func(*cobra.Command, []string) { println("wiped") }} }
var open = &cobra.Command{Use: "serve", Run: func(*cobra.Command, []string) { println("opened") }}
var listen = &cobra.Command{Use: "listen", Run: func(*cobra.Command, []string) { answer() }}
func answer() {
    http.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
    http.ListenAndServe(":3000", nil)
}"#;

fn started_by(command: &str) -> String {
    format!("//- playwright.config.ts\nexport default {{ testDir: './e2e', webServer: {{ command: '{command}' }} }};")
}

#[test]
fn a_python_command_counts_for_whatever_has_its_word() {
    let commands = "//- api/src/shop/cli.py
import typer
cli = typer.Typer()
@cli.command()
def wipe_stats():
    return 'wiped'
@cli.command(name='dump')
def save_all():
    return 'saved'
//- api/src/shop/__init__.py
from shop import cli";
    let [wipe, dump] = ["wiped", "saved"].map(|word| Edit("api/src/shop/cli.py", word, "gone"));
    let app = [FASTAPI, API_SPECS, commands].join("\n");
    check(&[&started_by("shop serve"), &app], &[(wipe, NOTHING), (dump, NOTHING)]);
    check(&[&started_by("shop serve"), &app, STARTING_SPEC], &[(wipe, NOTHING), (dump, "backup")]);
    check(&[&started_by("shop wipe-stats && shop dump"), &app], &[(wipe, GLOBAL), (dump, GLOBAL)]);
}

#[test]
fn a_cobra_subcommand_counts_for_whatever_has_its_word() {
    let edit = |word| Edit("main.go", word, "gone");
    check(
        &[&started_by("./shop"), COBRA, API_SPECS, STARTING_SPEC],
        &[(edit("saved"), "backup"), (edit("wiped"), NOTHING), (edit("checked"), NOTHING), (edit("Saves"), GLOBAL)],
    );
    check(
        &[&started_by("./shop lint && ./shop wipe"), COBRA, API_SPECS],
        &[(edit("wiped"), GLOBAL), (edit("checked"), GLOBAL)],
    );
}

#[test]
fn a_command_that_may_start_the_app_always_counts() {
    let edit = |old| Edit("main.go", old, "0");
    let web = started_by("vite");
    check(
        &[&web, COBRA, API_SPECS],
        &[(edit("\"root\""), GLOBAL), (edit("\"opened\""), GLOBAL), (edit("\":3000\""), GLOBAL)],
    );
    let by_default = COBRA.replace("println(\"root\")", "dump.RunE(nil, nil)");
    check(&[&web, &by_default, API_SPECS], &[(edit("\"saved\""), GLOBAL)]);
    check(&[PLAYWRIGHT, COBRA, API_SPECS], &[(edit("\"wiped\""), GLOBAL)]);
}
