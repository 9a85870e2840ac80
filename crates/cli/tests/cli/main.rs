//! Tests of the `trapline` command, through the real binary and real sandboxes.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stderr)]

mod agents;
mod case_folders;
mod clearance;
mod config;
mod defences;
mod disclosure;
mod docker;
mod formats;
mod gates;
mod gateway;
mod input_limits;
mod isolation;
mod judge;
mod leaderboard;
mod library;
mod limits;
mod loading;
mod manual;
mod mishaps;
mod ordinary;
mod provider;
mod published;
mod resuming;
mod retries;
mod rules;
mod running;
mod saved;
mod shards;
mod sharing;
mod suites;
mod support;
mod sweep;
