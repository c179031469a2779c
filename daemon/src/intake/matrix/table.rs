//! A requirement traceability matrix as a spreadsheet or a wiki saves it, read into rows.

use e2e_impactd_proto::query::Document;
use e2e_impactd_proto::{Error, Result};
use heck::ToSnakeCase;

use super::ids;

/// How many title rows may stand above the header.
const TITLE_ROWS: usize = 30;
/// What stands in a grid's cell where the row's requirement has the column's test.
const TICKS: &[&str] = &["x", "×", "✓", "✔", "✔️", "✅", "☑", "●", "•"];
const BLANKS: &[&str] = &["", "-", "–", "—", "n/a", "na", "none", "tbd", "todo"];

/// One requirement with some of its tests.
#[derive(Debug, Default, Clone)]
pub struct Row {
    pub line: u32,
    /// Its id, or its text where it has none.
    pub requirement: String,
    /// Whatever else describes it.
    pub text: Vec<String>,
    /// The files or modules that implement it.
    pub sources: Vec<String>,
    /// From the columns that name spec files.
    pub specs: Vec<String>,
    /// From the columns that name test cases.
    pub cases: Vec<String>,
    /// From the columns that describe them.
    pub titles: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Column {
    RequirementId,
    Requirement,
    Text,
    Source,
    Spec,
    Case,
    Title,
    /// A heading that is not understood, which may name the requirement if no other column does.
    Unknown,
    Other,
}

struct Record {
    line: u32,
    cells: Vec<String>,
}

pub fn rows(document: &Document) -> Result<Vec<Row>> {
    let name = &document.name;
    let text = base::decode(&document.bytes).replace('\r', "\n");
    if text.contains('\0') {
        return Err(Error::input(format!("{name} is not a text file"), "save the sheet as CSV, and pass that"));
    }
    let mut tables = markdown_tables(&text);
    if !tables.iter().any(|table| header(table).is_some()) {
        let readings = [b',', b';', b'\t', b'|'].map(|separator| separated(&text, separator));
        tables =
            readings.into_iter().rev().max_by_key(|table| header(table).map(|(_, known)| known)).into_iter().collect();
    }
    let headed: Vec<_> = tables.iter().filter_map(|table| Some(&table[header(table)?.0..])).collect();
    if headed.is_empty() {
        return Err(Error::input(
            format!("{name} has no header row that names both a requirement and a test"),
            "head one column \"Requirement\", and another \"Test case\" or \"Spec\"",
        ));
    }
    let rows: Vec<_> = headed.into_iter().flat_map(|table| body(&table[0], &table[1..])).collect();
    if rows.is_empty() {
        return Err(Error::input(format!("{name} has a header, but no rows"), "add a row for each requirement"));
    }
    Ok(rows)
}

fn separated(text: &str, separator: u8) -> Vec<Record> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let record = |record: csv::StringRecord| {
        // The reader's position is where the record before ended, ahead of any blank lines.
        let (line, offset) = record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank = text.bytes().skip(offset).take_while(|&byte| byte == b'\n').count();
        Record { line: (line + blank) as u32, cells: record.iter().map(tidy).collect() }
    };
    reader.records().flatten().map(record).collect()
}

fn markdown_tables(text: &str) -> Vec<Vec<Record>> {
    let is_rule = |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c));
    let lines: Vec<_> = text.lines().collect();
    let mut tables: Vec<Vec<Record>> = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.contains('|') && !is_rule(line)) {
        let follows_a_row = index > 0 && lines[index - 1].contains('|');
        if !follows_a_row && lines.get(index + 1).is_some_and(|next| is_rule(next)) {
            tables.push(Vec::new());
        }
        let line = line.trim().replace("\\|", "\0");
        let cells = line.strip_prefix('|').unwrap_or(&line).split('|').map(|cell| {
            let cell = cell.replace('\0', "|").replace("<br>", "\n").replace("<br/>", "\n").replace("<br />", "\n");
            tidy(&cell.replace("**", "*\0").replace("/*\0", "/**").replace("*\0", "").replace("\\_", "_"))
        });
        if let Some(table) = tables.last_mut() {
            table.push(Record { line: index as u32 + 1, cells: cells.collect() });
        }
    }
    tables
}

fn tidy(cell: &str) -> String {
    cell.replace('\u{a0}', " ").trim().to_owned()
}

/// The index of the header among the first rows, and how many of its columns are understood.
fn header(table: &[Record]) -> Option<(usize, usize)> {
    let candidate = |(index, record): (usize, &Record)| {
        let columns = columns(record);
        let has = |wanted: &[Column]| columns.iter().any(|column| wanted.contains(column));
        let is_header =
            has(&[Column::RequirementId, Column::Requirement, Column::Source]) && has(&[Column::Spec, Column::Case]);
        let known = record.cells.iter().filter(|cell| !matches!(column(cell), Column::Unknown | Column::Other));
        is_header.then(|| (index, known.count()))
    };
    // A title such as "Test matrix" reads as a heading too, but fills fewer cells.
    let width = |index: usize| table[index].cells.iter().filter(|cell| !cell.is_empty()).count();
    let candidates = table.iter().enumerate().take(TITLE_ROWS).rev().filter_map(candidate);
    candidates.max_by_key(|&(index, known)| (known, width(index)))
}

fn columns(header: &Record) -> Vec<Column> {
    let mut columns: Vec<_> = header.cells.iter().map(|cell| column(cell)).collect();
    let mut promote = |wanted: &[Column], from: Column, to: Column| {
        let is_missing = !columns.iter().any(|column| wanted.contains(column));
        if let Some(column) = columns.iter_mut().find(|column| **column == from).filter(|_| is_missing) {
            *column = to;
        }
    };
    promote(&[Column::Case], Column::Title, Column::Case);
    promote(&[Column::RequirementId, Column::Requirement], Column::Text, Column::Requirement);
    promote(&[Column::RequirementId, Column::Requirement, Column::Source], Column::Unknown, Column::Requirement);
    columns
}

fn column(heading: &str) -> Column {
    let snake = heading.to_snake_case();
    let words: Vec<_> = snake.split('_').map(|word| word.trim_end_matches('s')).collect();
    let has = |wanted: &str| wanted.split(' ').any(|wanted| words.contains(&wanted.trim_end_matches('s')));
    let starts = |wanted: &str| wanted.split(' ').any(|wanted| words.iter().any(|word| word.starts_with(wanted)));
    let is_id = has("id no number key ref reqid requirementid") || heading.ends_with('#');
    let is_test = starts("test") || has("tc tcid case scenario e2e verification verified covered");
    let is_use_case = has("use") && has("case");
    if words.len() > 6 || has("status result type owner tester date priority count total") {
        Column::Other
    } else if starts("req") || is_use_case || has("story storie ticket issue jira us uc br fr nfr ac prd srs") {
        // `REQ-1` is a requirement, not a heading.
        match (heading.contains(|c: char| c.is_ascii_digit()), is_id) {
            (true, _) => Column::Other,
            (false, true) => Column::RequirementId,
            (false, false) => Column::Requirement,
        }
    } else if has("spec specfile cy playwright cypress script automation") || (is_test && has("file path")) {
        Column::Spec
    } else if is_test {
        if has("name title description summary steps") { Column::Title } else { Column::Case }
    } else if has("source file code path component module implementation implemented") {
        Column::Source
    } else if has("description title summary name feature area epic criteria") {
        Column::Text
    } else if is_id && words.len() == 1 && has("id key") {
        Column::RequirementId
    } else if heading.is_empty() || heading.contains(|c: char| c.is_ascii_digit()) {
        Column::Other
    } else {
        Column::Unknown
    }
}

fn body(header: &Record, records: &[Record]) -> Vec<Row> {
    let columns = columns(header);
    let names_requirements = columns.iter().any(|column| matches!(column, Column::RequirementId | Column::Requirement));
    let mut rows: Vec<Row> = Vec::new();
    for record in records.iter().filter(|record| record.cells != header.cells) {
        let mut row = read_row(header, &columns, record);
        let has_tests = !row.specs.is_empty() || !row.cases.is_empty();
        if !names_requirements {
            row.requirement = row.sources.join(", ");
        }
        if row.requirement.is_empty() && has_tests && !row.text.is_empty() {
            row.requirement = row.text.remove(0);
        } else if row.requirement.is_empty() {
            if !has_tests {
                continue;
            }
            // A spreadsheet saves a merged cell in its first row only.
            row.requirement =
                rows.last().map_or_else(|| format!("Line {}", row.line), |above| above.requirement.clone());
        }
        rows.push(row);
    }
    rows
}

fn read_row(header: &Record, columns: &[Column], record: &Record) -> Row {
    let mut row = Row { line: record.line, ..Row::default() };
    let mut names = Vec::new();
    // A list that was typed without quotes runs past the last heading.
    let mut cells = record.cells.clone();
    if let Some(last) = columns.len().checked_sub(1).filter(|last| *last < cells.len()) {
        let list: Vec<String> = cells.drain(last..).filter(|cell| !cell.is_empty()).collect();
        cells.push(list.join(","));
    }
    for ((column, heading), cell) in columns.iter().zip(&header.cells).zip(&cells) {
        let lower = cell.to_lowercase();
        let is_flag = ["yes", "no", "y", "n", "true", "false", "manual", "automated"].contains(&lower.as_str());
        match column {
            _ if BLANKS.contains(&lower.as_str()) => {}
            Column::Spec | Column::Case if TICKS.contains(&lower.as_str()) && is_test_name(heading) => {
                row.cases.push(heading.clone());
            }
            Column::Spec | Column::Case if is_flag || TICKS.contains(&lower.as_str()) => {}
            Column::RequirementId | Column::Requirement => names.push((*column != Column::RequirementId, cell)),
            Column::Text => row.text.push(cell.clone()),
            Column::Source => row.sources.extend(items(cell)),
            Column::Spec => row.specs.extend(tests(cell)),
            Column::Case => row.cases.extend(tests(cell)),
            Column::Title => row.titles.push(cell.clone()),
            Column::Unknown | Column::Other => {}
        }
    }
    names.sort_by_key(|(is_text, _)| *is_text);
    let mut names = names.into_iter().map(|(_, name)| name.clone());
    row.requirement = names.next().unwrap_or_default();
    row.text.splice(0..0, names);
    row
}

/// Whether a heading is one test's own name, as in a grid, such as `TC-4` or `login.spec.ts`.
fn is_test_name(heading: &str) -> bool {
    heading.contains('.') || heading.to_lowercase().replace("e2e", "").contains(|c: char| c.is_ascii_digit())
}

fn tests(cell: &str) -> Vec<String> {
    let in_line = |line: &str| ids::spelled_out(line).unwrap_or_else(|| items(line));
    ids::spelled_out(cell).unwrap_or_else(|| cell.split([';', '\n']).flat_map(in_line).collect())
}

/// The several things in one cell. Commas and spaces part ids and paths, but not the words of a title.
fn items(cell: &str) -> Vec<String> {
    let is_name = |word: &str| word.contains(|c: char| c.is_ascii_digit() || c == '.' || c == '/');
    let mut items = Vec::new();
    for part in cell.split([';', '\n']).map(str::trim).filter(|part| !part.is_empty()) {
        let listed: Vec<_> = part.split([',', '|']).map(str::trim).filter(|item| !item.is_empty()).collect();
        if part.split_whitespace().all(is_name) && !part.contains('{') {
            items.extend(listed.iter().flat_map(|item| item.split_whitespace()));
        } else if listed.iter().all(|item| is_name(item) || !item.contains(' ')) && !part.contains('{') {
            items.extend(listed);
        } else {
            items.push(part);
        }
    }
    items.into_iter().map(unwrapped).collect()
}

/// `item` without the code marks, quotes or link around it.
fn unwrapped(item: &str) -> String {
    let label = item.strip_prefix('[').and_then(|rest| rest.split_once("](")).map_or(item, |(label, _)| label);
    let inside = |mark: char| label.strip_prefix(mark)?.strip_suffix(mark);
    inside('`').or_else(|| inside('"')).unwrap_or(label).to_owned()
}
