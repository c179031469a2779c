//! Typed reading of a TOML table, with errors that name the line.

use e2e_impactd_proto::{CONFIG_FILE, Error, Result};
use toml::de::{DeTable, DeValue};

use super::TOP_KEYS;

/// The text of the file.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    pub fn parse(self) -> Result<DeTable<'a>> {
        DeTable::parse(self.0).map(|table| table.into_inner()).map_err(|error| {
            let cure = "mend the TOML there: text goes in straight quotes, and paths take forward slashes";
            self.locate(error.span().map_or(0, |span| span.start), Error::input(error.message(), cure))
        })
    }

    fn line(self, offset: usize) -> u32 {
        self.0.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32 + 1
    }

    fn locate(self, offset: usize, error: Error) -> Error {
        Error { cause: format!("{CONFIG_FILE}, line {}: {}", self.line(offset), error.cause), ..error }
    }
}

pub struct Table<'a> {
    source: Source<'a>,
    entries: &'a DeTable<'a>,
    offset: usize,
}

impl<'a> Table<'a> {
    /// Refuses any key that is not among `keys`.
    pub fn new(source: Source<'a>, entries: &'a DeTable<'a>, offset: usize, keys: &[&str]) -> Result<Self> {
        let unknown = entries.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        match unknown.min_by_key(|key| key.span().start) {
            Some(key) => Err(source.locate(key.span().start, unknown_key(key.get_ref(), keys))),
            None => Ok(Self { source, entries, offset }),
        }
    }

    pub fn line(&self) -> u32 {
        self.source.line(self.offset)
    }

    /// `error`, placed on the line of `key`.
    pub fn locate(&self, key: &str, error: Error) -> Error {
        self.source.locate(self.entries.get(key).map_or(self.offset, |value| value.span().start), error)
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.read(key, "text in quotes", |value| {
            Some(value.as_str()?.trim().to_owned()).filter(|text| !text.is_empty())
        })
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        self.read(key, "true or false", |value| value.as_bool().or_else(|| value.as_str()?.to_lowercase().parse().ok()))
    }

    pub fn count(&self, key: &str) -> Result<Option<u32>> {
        self.read(key, "a whole number above 0", |value| {
            let number =
                value.as_integer().and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok());
            number.or_else(|| value.as_str()?.trim().parse().ok()).filter(|&number| number > 0)
        })
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        self.read(key, &words.join(" or "), |value| {
            let given = value.as_str()?.trim().to_lowercase().replace(['_', ' '], "-");
            choices.iter().find(|(word, _)| *word == given).map(|&(_, choice)| choice)
        })
    }

    /// A list of strings, for which one bare string may stand.
    pub fn list(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.read(key, "a list of quoted text, such as [\"e2e/**\"]", |value| {
            value.as_str().map(|one| vec![one.to_owned()]).or_else(|| strings(value))
        })
    }

    pub fn required_list(&self, key: &str) -> Result<Vec<String>> {
        self.list(key)?.filter(|list| !list.is_empty()).ok_or_else(|| {
            self.locate(
                key,
                Error::input(format!("`{key}` is missing or empty"), format!("add {key} = [\"a/glob/**\"]")),
            )
        })
    }

    /// A program and its arguments. One string will not do, since no shell splits it.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.read(key, "a list with one item for each word, such as [\"my-healer\", \"{title}\"]", strings)
    }

    pub fn table(&self, key: &str, keys: &[&str]) -> Result<Option<Self>> {
        let offset = self.entries.get(key).map_or(self.offset, |value| value.span().start);
        let entries = self.read(key, &format!("a table that starts with [{key}]"), DeValue::as_table)?;
        entries.map(|entries| Self::new(self.source, entries, offset, keys)).transpose()
    }

    /// A list of tables, for which one bare table may stand.
    pub fn tables(&self, key: &str, keys: &[&str]) -> Result<Vec<Self>> {
        let Some(value) = self.entries.get(key) else { return Ok(Vec::new()) };
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
        items
            .iter()
            .map(|item| match item.get_ref().as_table() {
                Some(entries) => Self::new(self.source, entries, item.span().start, keys),
                None => Err(self.mistyped(key, &format!("a table that starts with [[{key}]]"))),
            })
            .collect()
    }

    fn read<T>(&self, key: &str, wanted: &str, read: impl Fn(&'a DeValue<'a>) -> Option<T>) -> Result<Option<T>> {
        self.entries.get(key).map(|value| read(value.get_ref()).ok_or_else(|| self.mistyped(key, wanted))).transpose()
    }

    fn mistyped(&self, key: &str, wanted: &str) -> Error {
        self.locate(key, Error::input(format!("`{key}` cannot take this value"), format!("give it {wanted}")))
    }
}

fn strings(value: &DeValue) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| item.get_ref().as_str().map(str::to_owned)).collect()
}

fn unknown_key(key: &str, known: &[&str]) -> Error {
    let nearest = known.iter().min_by_key(|known| strsim::damerau_levenshtein(&key.to_lowercase(), known));
    let cure = match nearest {
        Some(nearest) if !TOP_KEYS.contains(&key) => format!("did you mean `{nearest}`?"),
        _ => format!("move `{key}` above the first [table]: a key belongs to the table before it"),
    };
    Error::input(format!("unknown key `{key}`"), cure)
}
