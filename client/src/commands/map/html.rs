//! The map as one page that loads nothing. The repository's text enters it only as JSON, which `page.js` shows as text.

use std::collections::HashMap;

use e2e_impactd_proto::map::{Map, MappedFile};
use e2e_impactd_proto::terms::Place;
use serde_json::{Value, json};

pub fn page(map: &Map, name: &str) -> String {
    // With no `<` in it, the data cannot end its own element.
    let data = data(map, name).to_string().replace('<', "\\u003c");
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    format!(include_str!("page.html"), style = style, data = data, script = script)
}

/// Specs, and the reasons that many files share, are given once and then by number.
fn data(map: &Map, name: &str) -> Value {
    let spec = |path: &String| map.specs.binary_search(path).ok();
    let mut reasons: Vec<String> = Vec::new();
    let mut numbers: HashMap<String, usize> = HashMap::new();
    let mut number = |reason: String| {
        *numbers.entry(reason).or_insert_with_key(|reason| {
            reasons.push(reason.clone());
            reasons.len() - 1
        })
    };
    let file = |file: &MappedFile| {
        let links = file.specs.iter().map(|link| {
            let reason = format!("{}, {}: {} {}", link.tier, link.confidence, link.signal, link.value);
            json!([spec(&link.spec), number(reason)])
        });
        let links: Vec<_> = links.collect();
        json!({ "path": file.source, "area": file.area, "coverage": file.coverage, "reason": file.reason,
                "reachesAll": file.reaches_all, "links": links })
    };
    let files: Vec<_> = map.map.iter().map(file).collect();
    let place = |place: &Place, specs: &[String]| json!({ "kind": place.kind, "route": place.route, "file": place.file, "specs": Vec::from_iter(specs.iter().map(spec)) });
    let covered = map.covered.iter().map(|covered| place(&covered.place, &covered.specs));
    let places: Vec<_> = map.uncovered.iter().map(|uncovered| place(uncovered, &[])).chain(covered).collect();
    json!({ "name": name, "specs": map.specs, "files": files, "reasons": reasons, "places": places, "inert": map.inert })
}
