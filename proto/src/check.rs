//! `check`: selectors and routes that a change broke.
