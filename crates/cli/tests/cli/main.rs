//! Tests of the `trapline` command, through the real binary and real sandboxes.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stderr)]

mod disclosure;
mod isolation;
mod loading;
mod published;
mod rules;
mod running;
mod support;
