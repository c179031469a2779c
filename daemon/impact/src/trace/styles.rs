//! Page-wide styles whose changed rules all sit under classes with known users. Those rules follow the users.

use base::decode;
use base::pattern::{HOLE, fits, letter_count};
use facts::{DeclId, Facts, FileId, Form, Kind, Mark, MarkKind, Node, Role};
use model::Model;
use model::graph::Standing;

use super::file::Tracing;
use super::{mentions, verbatim};
use crate::change::decls;

/// Past these, finding the users would be slow, and they would be most of the app.
const MAX_SELECTORS: usize = 200;
const MAX_UNTRACED_FILES: usize = 2_000;

/// A built class says something only with this many fixed letters.
const MIN_FIXED_LETTERS: usize = 3;

impl Tracing<'_> {
    /// Traces the page-wide stylesheets that a file has begun or ceased to load.
    pub(super) fn loaded_styles(&mut self, model: &Model, file: FileId, old: &Facts) {
        let project = &model.project;
        let Some(specifiers) = decls::restyling(project.languages, old, project.facts(file)) else { return };
        let users_of = |specifier: &&str| match project.resolve(file, specifier).files() {
            [sheet] => users(self, model, *sheet, false),
            _ => None,
        };
        match specifiers.iter().map(users_of).collect::<Option<Vec<_>>>() {
            Some(users) if !specifiers.is_empty() => self.climb(model, file, &users.concat(), &[]),
            _ => {
                let reason = "it changes which unscoped styles are loaded, and those apply to every screen";
                self.global(model, Some(project.package_of(file)), reason);
            }
        }
    }

    /// Follows the file's page-wide styles by their classes, where that can be done. True if nothing else differs.
    pub(super) fn class_styles(
        &mut self,
        model: &Model,
        file: FileId,
        is_edit: bool,
        old: Option<&Facts>,
        difference: &mut decls::Difference,
    ) -> bool {
        let (new, is_sheet) = (model.project.facts(file), model.project.nature(file).form == Some(Form::Stylesheet));
        let is_style = |facts: &Facts, decl: DeclId| is_sheet || facts.decls[decl].role == Role::GlobalStyle;
        let differs = difference.new.iter().any(|&decl| is_style(new, decl));
        // A sheet that only some pages load is followed to those.
        let is_page_wide = || !is_sheet || model.project.nodes(file).any(|node| mentions::floods(model, node));
        let is_traced =
            differs && is_page_wide() && model.graph.is_app_code(file) && !self.sides.config.has_rule_for(&file);
        let Some(users) = is_traced.then(|| users(self, model, file, is_edit)).flatten() else { return false };
        self.harmless("only the layout of its styles changed");
        self.climb(model, file, &users, &[]);
        difference.new.retain(|&decl| !is_style(new, decl));
        difference.old.retain(|&decl| old.is_none_or(|old| !is_style(old, decl)));
        difference.new.is_empty() && difference.old.is_empty()
    }
}

/// The declarations on whose screens the file's styles may now look different. None where that may be any screen.
fn users(tracing: &Tracing, model: &Model, file: FileId, is_edit: bool) -> Option<Vec<Node>> {
    let (project, library) = (&model.project, tracing.sides.library);
    // A deleted sheet that is still imported breaks the build, whatever its rules.
    let now = &tracing.sides.new.project;
    let is_as_before = |&importer: &FileId| now.id(&importer).is_some() && now.blob(importer) == project.blob(importer);
    if now.id(&file).is_none() && project.imported_by(file).iter().any(is_as_before) {
        return None;
    }
    let old = match tracing.changed.old {
        Some(blob) if is_edit => decode(&library.bytes(&file, blob)?),
        _ => String::new(),
    };
    let new = project.text(file, library)?;
    // A scoped sheet that includes a mixin renames its classes.
    let is_a_sheet = |importer: FileId, _| project.nature(importer).form.is_some_and(|form| form != Form::Script);
    let is_scoped = |other: FileId| project.nature(other).form == Some(Form::ScopedStylesheet);
    if [&old, &new].iter().any(|text| text.contains("@mixin"))
        && project.importer_closure([file], is_a_sheet).any(is_scoped)
    {
        return None;
    }
    let selectors = project.languages.iter().find_map(|language| language.changed_rules(&file, &old, &new))?;
    if selectors.len() > MAX_SELECTORS || selectors.iter().any(Vec::is_empty) {
        return None;
    }
    let classes = Classes::of(tracing, model, file)?;
    let each =
        selectors.iter().map(|selector| selector.iter().find_map(|class| Some((&**class, classes.users(class)?))));
    let (followed, users): (Vec<_>, Vec<_>) = each.collect::<Option<_>>()?;
    let mut users = users.concat();
    users.extend(verbatim::writers(model, library, followed).into_iter().filter(|writer| writer.file != file));
    users.sort_unstable();
    users.dedup();
    Some(users)
}

/// Wherever the app may give an element a class.
struct Classes<'a> {
    model: &'a Model,
    sheet: FileId,
    marks: Vec<(Node, &'a Mark)>,
    /// The text of the templates and programs that no language reads.
    untraced: Vec<String>,
}

impl<'a> Classes<'a> {
    fn of(tracing: &Tracing, model: &'a Model, sheet: FileId) -> Option<Self> {
        let project = &model.project;
        let may_render =
            |&&file: &&FileId| !project.is_source(file) && !matches!(model.graph.standing(file), Standing::Inert(_));
        let untraced: Vec<_> = [Kind::UNTRACED_CODE, Kind::DIALECT]
            .into_iter()
            .flat_map(|kind| project.of_kind(kind))
            .filter(may_render)
            .collect();
        if untraced.len() > MAX_UNTRACED_FILES {
            return None;
        }
        let untraced = untraced.into_iter().filter_map(|&file| project.text(file, tracing.sides.library)).collect();
        let mut marks = Vec::new();
        for file in model.scope.under_test.keys() {
            for (decl, own) in project.facts(file).numbered() {
                let naming = own.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Classes | MarkKind::String));
                marks.extend(naming.map(|mark| (Node { file, decl }, mark)));
            }
        }
        Some(Self { model, sheet, marks, untraced })
    }

    /// None unless the class is the app's own, and every use of it can be seen.
    fn users(&self, class: &str) -> Option<Vec<Node>> {
        let naming: Vec<_> = self.marks.iter().filter(|(_, mark)| names(mark, class)).collect();
        let mut firm = naming.iter().filter(|(_, mark)| mark.kind == MarkKind::Classes && mark.value.contains(class));
        // A library may set a class of one word too, so that counts only in code that loads the sheet itself.
        let is_beside = |file: FileId| file == self.sheet || self.model.project.imported_by(self.sheet).contains(&file);
        let is_own = firm.any(|(node, _)| class.contains(['-', '_']) || is_beside(node.file));
        let is_known = is_own && !self.is_a_librarys(class) && !self.untraced.iter().any(|text| text.contains(class));
        is_known.then(|| naming.into_iter().map(|(node, _)| *node).collect())
    }

    /// As `ant-modal` is `antd`'s, and `btn-primary` is that of whatever draws Bootstrap's components.
    fn is_a_librarys(&self, class: &str) -> bool {
        let prefix = class.split(['-', '_']).next().unwrap_or(class).to_lowercase();
        let is_named_so = |name: &str| {
            let mut words = name.split(['@', '/', '-']).filter(|word| !word.is_empty());
            words.clone().any(|word| word.starts_with(&prefix) && word.len() <= prefix.len() + 2)
                || words.next().is_some_and(|word| word.len() > 2 && prefix.starts_with(word))
                || crate::policy::UNPREFIXED_KITS
                    .iter()
                    .any(|(kit, prefixes)| name.contains(kit) && prefixes.split(' ').any(|own| own == prefix))
        };
        let packages = self.model.project.packages_around(&self.sheet).into_iter();
        packages.flat_map(|package| &self.model.project.package(package).dependencies).any(|name| is_named_so(name))
    }
}

/// Nested rules add suffixes, so `cart__row` is a use of `cart`.
fn names(mark: &Mark, class: &str) -> bool {
    let is_it = |word: &str| {
        word.strip_prefix(class).is_some_and(|suffix| !suffix.starts_with(char::is_alphanumeric))
            || word.contains(HOLE) && letter_count(word) >= MIN_FIXED_LETTERS && fits(word, class)
    };
    mark.value.split([' ', '"', '\'', '.']).any(|word| is_it(word) || is_it(word.trim_start_matches(HOLE)))
}
