//! `why`: the chains between source files and specs.
