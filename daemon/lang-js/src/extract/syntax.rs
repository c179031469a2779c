//! The little of JavaScript that analysis needs: no types, no layout, and one form for each idea.

use bincode::{Decode, Encode};
pub use facts::{DEFAULT, Line, NAMESPACE, Name, Span};
use facts::{Recovery, TypeDecl};

#[derive(Debug, Default, Encode, Decode)]
pub struct Script {
    pub imports: Vec<Import>,
    /// `(exported, local)`.
    pub exports: Vec<(Name, Name)>,
    pub items: Vec<Item>,
    /// A hash of the styles that the file applies to the whole page, with what they load.
    pub global_style: Option<(u64, Vec<Expr>)>,
    /// Whether it is a single-file component, whose template may use any import.
    pub is_component: bool,
    pub has_types: bool,
    pub types: Vec<TypeDecl>,
    pub problem: Option<String>,
    pub recovery: Recovery,
    /// Where each stretch that did not parse starts, with the names and strings in it.
    pub salvaged: Vec<(u32, Vec<Expr>)>,
}

#[derive(Debug, Encode, Decode)]
pub struct Import {
    pub specifier: Name,
    pub line: Line,
    pub form: ImportForm,
}

#[derive(Debug, Encode, Decode)]
pub enum ImportForm {
    /// `import './x'`.
    Bare,
    Binding {
        local: Name,
        imported: Name,
    },
    ReExport {
        exported: Name,
        imported: Name,
    },
    /// `export * from './x'`.
    ReExportAll,
}

/// A top-level statement.
#[derive(Debug, Encode, Decode)]
pub struct Item {
    pub stmt: Stmt,
    pub span: Span,
    pub line: Line,
}

#[derive(Debug, Encode, Decode)]
pub enum Stmt {
    Expr(Expr),
    /// Any declaration: a variable, function, class or enum.
    Let(Pattern, Option<Expr>),
    Return(Expr),
    /// Any compound statement. Every branch counts as taken.
    Block(Vec<Stmt>),
    Each(Pattern, Expr, Box<Stmt>),
}

#[derive(Debug, Encode, Decode)]
pub enum Pattern {
    Name(Name),
    /// A missing key is a rest element or a computed key.
    Object(Vec<(Option<Name>, Pattern)>),
    Array(Vec<Pattern>),
    Default(Box<Pattern>, Box<Expr>),
    Rest(Box<Pattern>),
    Skip,
}

#[derive(Debug, Encode, Decode)]
pub enum Expr {
    /// Anything else, with the expressions inside it.
    Other(Vec<Expr>),
    Undefined,
    Bool(bool),
    Number(Name),
    Str(Name, Line),
    /// A template literal or a `+`.
    Concat(Vec<Expr>, Line),
    Regex {
        source: Name,
        flags: Name,
    },
    Name(Name),
    This,
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Call>),
    Array(Vec<Expr>),
    Spread(Box<Expr>),
    Object(Vec<Prop>),
    Function(Box<Function>),
    Class(Box<Class>),
    /// `test ? a : b`, or `test && a`, whose second option is undefined.
    Choice(Box<[Expr; 3]>),
    /// `a || b` or `a ?? b`.
    Fallback(Box<[Expr; 2]>),
    Assign(Box<[Expr; 2]>),
    /// JSX, or an element of a template.
    Element(Box<Element>),
}

#[derive(Debug, Encode, Decode)]
pub struct Call {
    pub callee: Expr,
    pub args: Vec<Expr>,
    pub is_new: bool,
    pub line: Line,
    /// Of the arguments, which in a chain of calls are all that is this call's own.
    pub span: Span,
}

#[derive(Debug, Encode, Decode)]
pub struct Prop {
    /// None for a spread or a computed key, which is then part of the value.
    pub key: Option<Name>,
    pub value: Expr,
    pub is_getter: bool,
    pub line: Line,
    pub span: Span,
}

#[derive(Debug, Default, Encode, Decode)]
pub struct Function {
    pub params: Vec<Param>,
    pub body: Vec<Stmt>,
    pub is_arrow: bool,
    pub start: u32,
}

#[derive(Debug, Encode, Decode)]
pub struct Param {
    pub pattern: Pattern,
    /// Kept because dependency injection goes by type.
    pub type_name: Option<Name>,
    /// `constructor(private page)` also declares a field.
    pub field: Option<Visibility>,
    pub decorators: Vec<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub enum Visibility {
    Private,
    Public,
}

#[derive(Debug, Encode, Decode)]
pub struct Class {
    pub parent: Option<Expr>,
    pub decorators: Vec<Expr>,
    pub members: Vec<ClassMember>,
}

#[derive(Debug, Encode, Decode)]
pub struct ClassMember {
    pub prop: Prop,
    pub is_static: bool,
    pub is_setter: bool,
    /// Of a field. Dependency injection goes by it.
    pub type_name: Option<Name>,
    pub visibility: Visibility,
    pub decorators: Vec<Expr>,
}

#[derive(Debug, Encode, Decode)]
pub struct Element {
    /// Empty for a fragment.
    pub tag: Name,
    pub attributes: Vec<Prop>,
    /// Text is a [`Expr::Str`].
    pub children: Vec<Expr>,
    pub line: Line,
    pub span: Span,
}

/// Whether JSX takes a tag for a variable. `<_Row>` is one too: only a lower-case ASCII letter starts an element's name.
pub fn is_a_variable(tag: &str) -> bool {
    tag.starts_with(|letter: char| !letter.is_ascii_lowercase())
}

impl Script {
    /// The script of a file that could not be read, for the reason given.
    pub fn unreadable(problem: &str) -> Self {
        Self { problem: Some(problem.to_owned()), ..Self::default() }
    }
}

impl Pattern {
    /// The key from which it takes `name`, if that is another word.
    pub fn key_of(&self, name: &str) -> Option<&str> {
        match self {
            Self::Object(fields) => fields.iter().find_map(|(key, field)| match field {
                Self::Name(own) if &**own == name => key.as_deref().filter(|key| *key != name),
                inner => inner.key_of(name),
            }),
            Self::Default(inner, _) => inner.key_of(name),
            _ => None,
        }
    }

    pub fn names<'a>(&'a self, found: &mut Vec<&'a str>) {
        match self {
            Self::Name(name) => found.push(name),
            Self::Object(fields) => fields.iter().for_each(|(_, pattern)| pattern.names(found)),
            Self::Array(items) => items.iter().for_each(|pattern| pattern.names(found)),
            Self::Default(pattern, _) | Self::Rest(pattern) => pattern.names(found),
            Self::Skip => {}
        }
    }
}

impl Expr {
    pub fn call(callee: &str, args: Vec<Expr>, line: Line) -> Self {
        let callee = Self::Name(callee.into());
        Self::Call(Box::new(Call { callee, args, is_new: false, line, span: Span::default() }))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text, _) = self { Some(text) } else { None }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    pub fn as_object(&self) -> Option<&[Prop]> {
        if let Self::Object(props) = self { Some(props) } else { None }
    }

    /// `["a", "b", "c"]` for `a.b.c`, and `["this", "a"]` for `this.a`.
    pub fn dotted(&self) -> Option<Vec<&str>> {
        match self {
            Self::Name(name) => Some(vec![name]),
            Self::This => Some(vec!["this"]),
            Self::Member(object, name) => object.dotted().map(|mut path| {
                path.push(name);
                path
            }),
            _ => None,
        }
    }

    /// `c` for `a.b.c` and for `c`.
    pub fn last_name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Member(_, name) => name,
            _ => "",
        }
    }

    /// `a` for `a.b().c`.
    pub fn root(&self) -> &Expr {
        match self {
            Self::Member(object, _) | Self::Index(object, _) => object.root(),
            Self::Call(call) => call.callee.root(),
            _ => self,
        }
    }
}

impl Class {
    pub fn constructor(&self) -> Option<&Function> {
        self.members.iter().find_map(|member| match &member.prop.value {
            Expr::Function(function) if member.prop.name() == "constructor" => Some(&**function),
            _ => None,
        })
    }
}

impl Call {
    pub fn name(&self) -> &str {
        self.callee.last_name()
    }

    pub fn receiver(&self) -> Option<&Expr> {
        if let Expr::Member(object, _) = &self.callee { Some(object) } else { None }
    }
}

impl Prop {
    pub fn name(&self) -> &str {
        self.key.as_deref().unwrap_or("")
    }
}

/// The value of the property with this key.
pub fn prop<'a>(props: &'a [Prop], key: &str) -> Option<&'a Expr> {
    props.iter().find(|prop| prop.name() == key).map(|prop| &prop.value)
}
