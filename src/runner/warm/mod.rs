//! Warm runners save a program's start-up time by running many cases from one process. Only their passes are trusted:
//! any other result is checked again in a new process.

mod servers;

use std::path::Path;
use std::sync::OnceLock;

use super::build::servers::{HOST_CLASS, PYTHON_SERVER_FILE, WARM_CLASSES};
use super::build::{self, BuildOptions, Built, Source};
use super::language::{Kind, Table};
use super::sys::{self, Launch, ProcessLimits, Purpose};
use crate::model::Result;
pub use servers::{Served, Servers, WarmJob};

const HOST: &str = include_str!("Host.java");

/// Whether a build's language has a warm runner here.
pub fn exists_for(built: &Built) -> bool {
    sys::HAS_SERVERS && !matches!(built.setup.language.kind, Kind::Plain | Kind::Scripts)
}

/// Describes how to start a build's warm server. The inner error says why the build cannot have one.
fn server_launch(
    built: &Built,
    folder: &Path,
    caps: ProcessLimits,
    memory_bytes: u64,
) -> Result<Result<Launch, String>> {
    if let Some(obstacle) = &built.manifest.warm_obstacle {
        return Ok(Err(obstacle.clone()));
    }
    let mut command = built.setup.language.run.clone();
    let [source, flag, class] = ["{source}", "-cp", "{class}"].map(|word| command.iter().position(|it| it == word));
    let host = match (built.setup.language.kind, source, flag, class) {
        (Kind::C, ..) => None,
        (Kind::Python, Some(source), ..) => {
            command.insert(source, format!("{{build}}/{PYTHON_SERVER_FILE}"));
            None
        }
        (Kind::Java | Kind::Kotlin, _, Some(flag), Some(class)) if flag + 1 < class => {
            let Some(host) = host(built.setup.is_confined)? else {
                return Ok(Err("needs a JDK's javac to build the warm runner".to_owned()));
            };
            command[flag + 1] += &format!(":{}", host.folder().display());
            // The optimising JIT compiler is turned off, since it costs more than it saves on classes that live for one
            // case.
            let words =
                ["-XX:TieredStopAtLevel=1".to_owned(), HOST_CLASS.to_owned(), format!("{{build}}/{WARM_CLASSES}")];
            command.splice(class..class, words);
            Some(host)
        }
        _ => return Ok(Err("has a `run` command that the warm runner does not know".to_owned())),
    };
    let mut launch = built.launch(&command, folder, caps, memory_bytes);
    launch.purpose = if host.is_some() { Purpose::Host } else { Purpose::ForkServer };
    launch.allow_reading(host.map(Built::folder));
    Ok(Ok(launch))
}

fn host(is_confined: bool) -> Result<Option<&'static Built>> {
    static BUILT: OnceLock<Option<Built>> = OnceLock::new();
    let java = Table::get()?.named("java")?;
    let options = BuildOptions { unconfined: !is_confined, ..BuildOptions::default() };
    if let Some(built) = BUILT.get() {
        return Ok(built.as_ref());
    }
    let built = build::build_source(Source::of_text(HOST.into(), java, None), java, &options).ok().and_then(Result::ok);
    // An interrupted build is not remembered as failed, since `--watch` goes on after it.
    crate::support::interrupt::check()?;
    Ok(BUILT.get_or_init(|| built).as_ref())
}
