//! The usual conventions for the attributes that carry test ids.

use base::pattern::fits_around;

/// In lower case and without separators: `data-test`, `data-cy`, `v-cy`, `inputTestId`.
const TEST_ID_NAMES: &[&str] = &["*testid*", "datatest*", "datacy*", "dataqa*", "datae2e*", "dataautomation*", "vcy"];
/// After a prefix such as `data-test-`, these name an attribute whose value is the id.
const CARRIERS: &[&str] = &["id", "subj", "selector", "ref"];

/// Whether an attribute or a property names a test id.
pub fn is_test_id(name: &str) -> bool {
    let name: String =
        name.chars().filter(|letter| !matches!(letter, '-' | '_')).map(|letter| letter.to_ascii_lowercase()).collect();
    TEST_ID_NAMES.iter().any(|row| fits_around('*', row, &name))
}

/// Whether an attribute is a test id by its own name, as `data-test-cart` is and `data-test-id` is not.
pub fn is_its_own_id(name: &str) -> bool {
    let own = name.strip_prefix("data-").and_then(|rest| rest.split_once('-'));
    own.is_some_and(|(_, own)| !own.is_empty() && !CARRIERS.contains(&own)) && is_test_id(name)
}
