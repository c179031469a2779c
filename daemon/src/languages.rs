//! The one place that names the languages. The first that claims a file reads it.

use facts::Languages;

pub const LANGUAGES: Languages =
    Languages(&[&lang_server::Server, &lang_js::JavaScript, &lang_go::Go, &lang_python::Python, &lang_data::Data]);
