//! The words of a description, and how well a name or title matches them.

use aho_corasick::AhoCorasick;
use heck::ToSnakeCase;
use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing about where a change is: English glue, and what any change could be called.
const FILLER: &str = "\
    a about after again all allow also an and any anything are around as at be because been before being better between \
    bit both but by can cannot could did didn do does doesn don during each else etc everything everywhere few for from get \
    got had has have here how i if in instead into is isn it its just let like little lot made make many may maybe me more \
    most much my need no not now of off on once one only or other our out over own per please s same several should so some \
    something somewhere still such sure t than that the their them then there these they this those through to too under \
    up us use very via want was way we were what when where whether which while who why will with within without would you your \
    add adjust app application behavior behaviour big break broke broken bug bugfix bump change check chore clean cleanup \
    code commit correct correctly e2e edit ensure feat feature file fix general handle hotfix implement improve \
    improvement introduce issue logic major merge minor misc modify move new old page pr problem proper properly quick \
    refactor regression release remove rename replace rework rewrite rewrote run small spec stuff support test thing \
    today touch tweak ui update various version wip work yesterday ts tsx js jsx cy src";

/// Ways of saying the same thing, as suites and people differ on them.
const SYNONYMS: &[&[&str]] = &[
    &["login", "signin", "logon", "auth", "authentication"],
    &["logout", "signout"],
    &["signup", "register", "registration"],
    &["cart", "basket"],
    &["settings", "preferences"],
];

pub struct Words {
    stemmer: Stemmer,
    terms: Vec<Term>,
    /// Finds the start of any term, so that most text is never split or stemmed.
    sieve: Option<AhoCorasick>,
}

pub struct Term {
    /// As the description has it.
    pub word: String,
    stems: Vec<String>,
    /// Two neighbouring words, which `sign up` and `promoCode` both are.
    pub is_pair: bool,
}

impl Words {
    pub fn of(description: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let stem = |word: &str| stemmer.stem(word).into_owned();
        let filler: Vec<_> = FILLER.split_whitespace().map(stem).collect();
        let is_telling = |word: &str| !filler.contains(&stem(word)) && word.contains(char::is_alphabetic);
        let snake = description.to_snake_case();
        let words: Vec<_> = snake.split('_').collect();
        let singles = words.iter().filter(|word| is_telling(word)).map(|word| (word.to_string(), stem(word), false));
        let pairs = (words.windows(2).filter(|pair| is_telling(pair[0]) || is_telling(pair[1]) || pair[1] == "out"))
            .map(|pair| (pair.join(" "), joined(&stemmer, pair[0], pair[1]), true));
        let mut terms: Vec<Term> = Vec::new();
        for (word, own, is_pair) in singles.chain(pairs) {
            if !terms.iter().any(|term| term.stems.contains(&own)) {
                let synonyms = SYNONYMS.iter().find(|group| group.iter().any(|word| stem(word) == own));
                let stems = synonyms.map_or(vec![own], |group| group.iter().map(|word| stem(word)).collect());
                terms.push(Term { word, stems, is_pair });
            }
        }
        let starts = terms.iter().flat_map(|term| &term.stems).map(|stem| stem.chars().take(3).collect::<String>());
        let sieve = AhoCorasick::builder().ascii_case_insensitive(true).build(starts).ok();
        // The sieve folds ASCII case only.
        Self { stemmer, terms, sieve: sieve.filter(|_| description.is_ascii()) }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The description's words that say something.
    pub fn telling(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter(|term| !term.is_pair).map(|term| term.word.as_str())
    }

    pub fn detail(&self) -> usize {
        self.telling().count()
    }

    /// The indexes of the terms that `text` holds.
    pub fn found_in(&self, text: &str) -> Vec<usize> {
        if self.sieve.as_ref().is_some_and(|sieve| !sieve.is_match(text)) {
            return Vec::new();
        }
        let snake = text.to_snake_case();
        let words: Vec<_> = snake.split('_').collect();
        let singles = words.iter().map(|word| self.stemmer.stem(word).into_owned());
        let stems: Vec<_> =
            singles.chain(words.windows(2).map(|pair| joined(&self.stemmer, pair[0], pair[1]))).collect();
        (0..self.terms.len()).filter(|&term| self.terms[term].stems.iter().any(|stem| stems.contains(stem))).collect()
    }
}

/// One stem for `logs in`, `logged in` and `login`.
fn joined(stemmer: &Stemmer, first: &str, second: &str) -> String {
    stemmer.stem(&format!("{}{second}", stemmer.stem(first))).into_owned()
}
