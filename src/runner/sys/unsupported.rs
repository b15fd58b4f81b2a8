//! Stands in on a platform where programs cannot be run. No keeper can exist here, so its methods can never be called.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::{Conversation, Launch, LimitExceeded, ProcessResult, Reply};
use crate::model::Result;

pub const HAS_SERVERS: bool = false;

pub fn require_support() -> Result<()> {
    let advice = "run gridstress inside WSL (`wsl --install`); fuzz, gen, solve and validate work here as they are";
    Err(usage!("running programs needs Linux or macOS: {advice}"))
}

pub fn keep_if_asked() -> Option<ExitCode> {
    None
}

pub fn unguarded() -> Vec<super::Gap> {
    Vec::new()
}

pub fn require_room_for(_: &ProcessResult, _: super::ProcessLimits) -> Result<()> {
    Ok(())
}

pub fn hang_up() -> Option<i32> {
    None
}

pub fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}

pub fn largest_stack() -> Option<u64> {
    None
}

pub fn converse(keepers: [&Keeper; 2], _: [Launch; 2], _: i32) -> Result<Conversation> {
    match *keepers[0] {}
}

pub enum Keeper {}

impl Keeper {
    pub fn start() -> Result<Self> {
        require_support().map(|()| unreachable!("there is no support"))
    }

    pub fn scratch(&self) -> &Path {
        match *self {}
    }

    pub fn is_spent(&self) -> bool {
        match *self {}
    }

    pub fn clear_scratch(&self) -> Result<()> {
        match *self {}
    }

    pub fn run(&mut self, _: &Launch, _: &[u8]) -> Result<(ProcessResult, Vec<u8>)> {
        match *self {}
    }

    pub fn run_discarding(&mut self, _: &Launch, _: &[u8]) -> Result<ProcessResult> {
        match *self {}
    }
}

pub enum Server {}

impl Server {
    pub fn start(keeper: Keeper, _: &Launch, _: bool) -> Result<Self> {
        match keeper {}
    }

    pub fn keeper(&self) -> &Keeper {
        match *self {}
    }

    pub fn is_on_this_core(&self) -> bool {
        match *self {}
    }

    pub fn serve(&mut self, _: &[u8], _: &[String], _: Duration) -> Result<Option<Reply>> {
        match *self {}
    }

    pub fn converse(sides: [(&mut Self, &[String], i64); 2], _: Duration) -> Result<[Option<Reply>; 2]> {
        match *sides[0].0 {}
    }

    pub fn stop(self) -> Option<LimitExceeded> {
        match self {}
    }
}
