use super::*;

fn parse(path: &str, text: &str) -> Parsed {
    Parsed::new(Language::of(path).unwrap(), text.to_owned()).unwrap()
}

/// The functions whose hashes an edit changes, and `top` if it changes a statement.
fn changed(path: &str, text: &str, old: &str, new: &str) -> Vec<String> {
    assert!(text.contains(old), "{old}");
    let (before, after) = (parse(path, text), parse(path, &text.replacen(old, new, 1)));
    let functions = after.outline.functions.iter().enumerate().skip(1);
    let differing = functions.filter(|(_, function)| !before.outline.functions.contains(function));
    let mut names: Vec<_> = differing.map(|(index, _)| after.label(index)).collect();
    names.extend((before.outline.statements != after.outline.statements).then(|| "top".to_owned()));
    names
}

#[test]
fn an_edit_to_a_script_changes_the_innermost_function() {
    let text = "import { tax } from './tax';
        const RATE = 2;
        export function total(items) { return items.map((item) => item.price * RATE).concat(`a ${1} b`); }
        class Cart extends Base { size = 0; add(item) { return tax(item); } }
        app.use((request, response) => <p>Pay now</p>);";
    let cases: &[(&str, &str, &[&str])] = &[
        ("item.price", "item.cost", &["a function in total"]),
        // A function with no name is known by the call that it is given to.
        ("items.map", "items.flatMap", &["total", "a function in total"]),
        (" b`", "  b`", &["total"]),
        ("total(items)", "total(items = [])", &["total"]),
        ("'./tax'", "'./vat'", &["add"]),
        ("Pay now", "Pay later", &["the function at line 5"]),
        ("(request, response)", "(error, request, response)", &["the function at line 5", "top"]),
        ("RATE = 2", "RATE = 3", &["top"]),
        ("size = 0", "size = 1", &["top"]),
        ("add(item)", "put(item)", &["put", "top"]),
        ("return tax(item); }", "// Why.\n return (tax(item,)) }", &[]),
        ("'./tax'", "\"./tax\"", &[]),
        ("<p>Pay now</p>", "(<p>\n  Pay now\n</p>)", &[]),
    ];
    for (old, new, expected) in cases {
        assert_eq!(changed("a.tsx", text, old, new), *expected, "{old} to {new}");
    }
}

#[test]
fn a_python_signature_belongs_to_what_defines_it() {
    let text = "@route('/a')\ndef pay(amount=1):\n    if amount:\n        log('a\\nb')\n    done()\n";
    assert_eq!(changed("a.py", text, "    done()", "        done()"), ["pay"]);
    assert_eq!(changed("a.py", text, "\\nb", "\\nc"), ["pay"]);
    assert_eq!(changed("a.py", text, "amount=1", "amount=2"), ["top"]);
    assert_eq!(changed("a.py", text, "'/a'", "'/b'"), ["top"]);
    assert_eq!(changed("a.py", text, "done()", "done()  # Why."), [""; 0]);
    assert_eq!(parse("a.py", text).function_at(0), 1);
}

#[test]
fn a_component_is_one_function_around_those_of_its_script() {
    let text = "<script setup lang=\"ts\">\nimport A from './a.vue';\ndefinePageMeta({ auth: 1 });\nconst n = ref(0);
        function add() { n.value++; }\n</script>\n<template><A>Sum</A></template>\n<style>a { top: 0 }</style>";
    assert_eq!(changed("a.vue", text, "++", "--"), ["add"]);
    for (old, new) in [("Sum", "Total"), ("ref(0)", "ref(1)"), ("./a.vue", "./b.vue")] {
        assert_eq!(changed("a.vue", text, old, new), ["the component"], "{old}");
    }
    assert_eq!(changed("a.vue", text, "top: 0", "top: 1"), ["top"]);
    assert_eq!(changed("a.vue", text, "auth: 1", "auth: 0"), ["top"]);
}

#[test]
fn what_fills_a_cache_is_found() {
    let cases = [
        ("a.js", "function get() { other(); return (cached ??= load()); }", true),
        ("a.js", "function get(k) { other(); if (all.has(k)) return; const v = load(); all.set(k, v); }", true),
        ("a.js", "class A { get() { other(); if (!this.v) this.v = load(); } }", true),
        ("a.js", "function get() { if (ready) return; ready = true; load(); }", true),
        ("a.js", "function get() { return cached ?? load().then((v) => (cached = v)); }", true),
        ("a.js", "const get = memoize(load);", true),
        ("a.py", "def get():\n    global v\n    other()\n    if v is None:\n        v = load()\n", true),
        ("a.py", "@functools.lru_cache(maxsize=1)\ndef get():\n    return load()\n", true),
        ("a.js", "function get() { let v = load(); v = load(v); return v; }", false),
        ("a.js", "function get(request) { if (!request.user) request.user = load(); }", false),
        ("a.js", "function get() { visits = visits + 1; load(); }", false),
        ("a.py", "def get():\n    v = load()\n    return v\n", false),
    ];
    for (path, text, is_kept) in cases {
        let parsed = parse(path, text);
        let keeps = |name| parsed.kept.iter().any(|(_, span)| text[span.clone()].contains(name));
        assert_eq!((keeps("load"), keeps("other")), (is_kept, false), "{text}");
    }
}

#[test]
fn a_file_with_a_syntax_error_has_no_outline() {
    for (path, text) in [("a.ts", "function a( {"), ("a.py", "def a(:\n"), ("a.vue", "<script>let = ;(</script>")] {
        assert!(Parsed::new(Language::of(path).unwrap(), text.to_owned()).is_none(), "{text}");
    }
}
