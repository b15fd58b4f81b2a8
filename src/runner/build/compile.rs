//! Runs a language's build command in a scratch folder, limited and confined.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Manifest, Source, classes, parts, precompiled, servers};
use crate::model::Result;
use crate::runner::language::{Kind, Language};
use crate::runner::pool;
use crate::runner::sys::{self, LimitExceeded, ProcessLimits, ProcessResult, Purpose, Status};
use crate::runner::toolchain::Setup;
use crate::support::cache;
use crate::support::files;

pub const CAPS: ProcessLimits = ProcessLimits {
    cpu_time: Duration::from_secs(90),
    idle_time: Duration::from_secs(30),
    memory_bytes: 2 << 30,
    stack_bytes: 64 << 20,
    output_bytes: 1 << 20,
    disk_bytes: 512 << 20,
};

/// The checks that are left out find what is harmless on judges. Without `-no-pie`, older sanitizers crash at random on
/// kernels that spread addresses widely.
pub const SANITIZERS: [&str; 8] = [
    "-fsanitize=address,undefined",
    "-fno-sanitize=alignment,bool,enum,nonnull-attribute,object-size,pointer-overflow,shift-base,vla-bound,vptr",
    "-fno-sanitize-recover=all",
    "-fsanitize-recover=signed-integer-overflow,shift-exponent",
    "-D_GLIBCXX_ASSERTIONS",
    "-g1",
    "-O0",
    "-no-pie",
];
const SHOWN_LINES: usize = 30;

/// Only GCC's standard library has this header. Where it is missing, as on macOS, we supply one that includes
/// `ALL_HEADERS`.
const ALL_HEADERS_FILE: &str = "bits/stdc++.h";
const ALL_HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes climits \
    clocale cmath compare complex concepts condition_variable csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib \
    cstring ctime cwchar cwctype deque exception forward_list fstream functional future initializer_list iomanip ios \
    iosfwd iostream istream iterator limits list locale map memory mutex new numbers numeric optional ostream queue \
    random ranges ratio regex set span sstream stack stdexcept streambuf string string_view system_error thread \
    tuple type_traits typeinfo unordered_map unordered_set utility valarray variant vector";

/// Builds `source`, and leaves all that the program needs in `destination`. The inner error holds the compiler's
/// messages.
pub fn compile(setup: &Setup, source: &Source, sanitize: bool, destination: &Path) -> Result<Result<Manifest, String>> {
    let language = setup.language;
    let mut manifest = Manifest::default();
    let mut command = language.build.clone();
    if sanitize {
        command.retain(|word| word != "-static");
        command.extend(SANITIZERS.map(str::to_owned));
    }
    if language.kind == Kind::C && sys::HAS_SERVERS {
        // The fork server is linked first, so that it starts before any of the program's static initialisers.
        let index = command.iter().position(|word| word == "{source}").unwrap_or(command.len());
        command.insert(index, servers::C_SERVER_FILE.to_owned());
    }
    let mut source = Cow::Borrowed(source);
    let mut first_message: Option<String> = None;
    // A single file is first built alone, since the source files beside it may only seem to belong to it.
    let choices: &[bool] = if source.is_folder || source.units.is_empty() { &[true] } else { &[false, true] };
    let dialects = language.dialects.iter().map(String::as_str).chain(language.dialects.is_empty().then_some(""));
    let known = source.dialect.clone();
    // Any failure here is repeated below without the header, which gives the compiler's usual messages.
    let first = language.dialects.first().filter(|first| known.as_ref().is_none_or(|known| known == *first));
    if let Some((dialect, headers)) =
        first.and_then(|first| Some((first, precompiled_headers(setup, &source, &command, first)?)))
    {
        let mut words = expanded(&command, dialect, &[]);
        words.push(format!("-I{}", headers.display()));
        if attempt(setup, &source, false, &words, dialect, (Some(&headers), destination))?.is_none() {
            return finish(language, &source, destination, manifest).map(Ok);
        }
    }
    for dialect in dialects.filter(|dialect| known.as_deref().is_none_or(|known| known == *dialect)) {
        let mut failure: Option<ProcessResult> = None;
        for &with_units in choices {
            failure = loop {
                let words = expanded(&command, dialect, if with_units { &source.units } else { &[] });
                let Some(failed) = attempt(setup, &source, with_units, &words, dialect, (None, destination))? else {
                    manifest.dialect = first_message.map(|_| dialect.to_owned());
                    return finish(language, &source, destination, manifest).map(Ok);
                };
                if let Some(dropped) = blamed_word(&command, &failed.stderr) {
                    command.retain(|word| word != dropped);
                    if dropped == servers::C_SERVER_FILE {
                        manifest.warm_obstacle = Some("the fork server does not build with it".to_owned());
                    }
                } else if lacks_all_headers(language, &source, &failed.stderr) {
                    let line = |name: &str| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
                    let text: String = ALL_HEADERS.split(' ').map(line).collect();
                    source.to_mut().headers.insert(ALL_HEADERS_FILE.into(), text.into_bytes());
                } else {
                    break Some(failed);
                }
            };
        }
        let failed = failure.expect("there is always a choice");
        first_message.get_or_insert(source.in_authors_terms(&failure_message(&failed)?));
        if failed.breach.is_some() {
            break;
        }
    }
    Ok(Err(first_message.unwrap_or_default()))
}

/// Gives the folder of the precompiled header, if the source is a single file that can use one.
fn precompiled_headers(setup: &Setup, source: &Source, command: &[String], dialect: &str) -> Option<PathBuf> {
    let is_usual = command.first()?.contains("g++") && source.units.is_empty() && source.libraries.searched.is_empty();
    let has_own = source.headers.contains_key(Path::new(ALL_HEADERS_FILE));
    if !is_usual || has_own || !String::from_utf8_lossy(&source.bytes).contains(ALL_HEADERS_FILE) {
        return None;
    }
    let is_flag = |word: &&String| {
        !word.contains("{build}")
            && !word.starts_with("-l")
            && !["-o", "{source}", servers::C_SERVER_FILE].contains(&word.as_str())
    };
    let mut words = expanded(&Vec::from_iter(command.iter().filter(is_flag).cloned()), dialect, &[]);
    words.extend(["-x", "c++-header", "{source}", "-o", "{build}/header"].map(String::from));
    precompiled::folder(&format!("{} {words:?}", setup.toolchain.identity), |destination| {
        let header = Source::of_text(format!("#include <{ALL_HEADERS_FILE}>\n").into(), setup.language, None);
        Ok(attempt(setup, &header, false, &words, dialect, (None, destination))?.is_none())
    })
}

/// Expands `{dialect}` in a command into the dialect's words, and adds the other translation units after `{source}`.
fn expanded(command: &[String], dialect: &str, units: &[PathBuf]) -> Vec<String> {
    let units = || units.iter().map(|unit| format!("./{}", unit.display()));
    let spell = |word: &String| -> Vec<String> {
        match word.as_str() {
            "{dialect}" => dialect.split_whitespace().map(str::to_owned).collect(),
            "{source}" => [word.clone()].into_iter().chain(units()).collect(),
            _ => vec![word.clone()],
        }
    };
    command.iter().flat_map(spell).collect()
}

fn lacks_all_headers(language: &Language, source: &Source, words: &str) -> bool {
    let complaints = [format!("'{ALL_HEADERS_FILE}' file not found"), format!("{ALL_HEADERS_FILE}: No such file")];
    language.extensions.iter().any(|extension| extension == "cpp")
        && !source.headers.contains_key(Path::new(ALL_HEADERS_FILE))
        && complaints.iter().any(|complaint| words.contains(complaint))
}

/// Returns an optional word of the command that the compiler's messages blame, so that the build can be tried without
/// it.
fn blamed_word(command: &[String], words: &str) -> Option<&'static str> {
    let lacks_static_libraries = words.contains("cannot find -l") || words.contains("crt0.o");
    let suspects =
        [("-static", lacks_static_libraries), (servers::C_SERVER_FILE, words.contains(servers::C_SERVER_FILE))];
    suspects.iter().find(|(word, is_blamed)| *is_blamed && command.iter().any(|used| used == word)).map(|it| it.0)
}

/// Runs the build command once. Returns the compiler's outcome if it failed, and `None` if it succeeded.
fn attempt(
    setup: &Setup,
    source: &Source,
    with_units: bool,
    command: &[String],
    dialect: &str,
    (headers, destination): (Option<&Path>, &Path),
) -> Result<Option<ProcessResult>> {
    if command.is_empty() {
        return Ok(None);
    }
    pool::with_keeper(|keeper| {
        let folder = keeper.scratch().join(PathBuf::from_iter(["s"; parts::MAX_FOLDERS_UP + 1]));
        let built = keeper.scratch().join("built");
        fs_err::create_dir_all(&folder)?;
        fs_err::create_dir(&built)?;
        let kind = setup.language.kind;
        let server = (kind == Kind::C).then_some((Path::new(servers::C_SERVER_FILE), servers::C_SERVER.as_bytes()));
        // Unwanted units must not even be copied, since javac finds source files that it is not given.
        let is_wanted = |path: &Path| with_units || !source.units.iter().any(|unit| unit == path);
        for (path, bytes) in files_of(source).filter(|(path, _)| is_wanted(path)).chain(server) {
            write(&folder.join(path), bytes)?;
            if kind == Kind::Scripts {
                files::make_executable(&folder.join(path))?;
            }
        }
        let uses_cache = setup.language.environment.values().chain(command).any(|word| word.contains("{cache}"));
        let cache = if uses_cache { cache::folder(&setup.language.name) } else { None };
        let cache = cache.unwrap_or_else(|| folder.join("cache"));
        let (name, dialect) = (Path::new(&source.name), Path::new(dialect));
        let values = [("{source}", name), ("{build}", &built), ("{dialect}", dialect), ("{cache}", &cache)];
        let mut launch = setup.launch(command, &values, &folder, CAPS);
        launch.purpose = if kind == Kind::Scripts { Purpose::BuildScript } else { Purpose::Compiler };
        source.libraries.show_to(&mut launch);
        launch.allow_reading(headers);
        if let Some(access) = &mut launch.access {
            access.write.push(cache.clone());
        }
        let (outcome, _) = keeper.run(&launch, b"")?;
        if outcome.status != Status::Exited(0) || outcome.breach.is_some() {
            return Ok(Some(outcome));
        }
        for path in files::files_under(&built)?.iter().filter(|path| !path.is_symlink()) {
            let copy = destination.join(path.strip_prefix(&built).unwrap_or(path));
            fs_err::create_dir_all(files::parent_of(&copy))?;
            fs_err::copy(path, &copy)?;
            // A confined compiler cannot mark its own output executable.
            files::make_executable(&copy)?;
        }
        Ok(None)
    })
}

/// Returns the message to show for a failed build. Fails if the machine is to blame, as when the disk is full.
fn failure_message(failed: &ProcessResult) -> Result<String> {
    let was_killed = failed.status == Status::Signalled(9) || failed.stderr.contains("Killed signal terminated");
    let limit = match failed.breach {
        Some(LimitExceeded::Memory) => "2 GiB of memory",
        Some(LimitExceeded::CpuTime | LimitExceeded::IdleTime) => "time",
        Some(_) => "disk space or processes",
        None if was_killed => {
            bail!("the compiler was killed from outside, perhaps for lack of memory");
        }
        None if ["No space left on device", "Disk quota exceeded"]
            .iter()
            .any(|words| failed.stderr.contains(words)) =>
        {
            bail!("the disk is full");
        }
        None if failed.stderr.contains("relocation truncated to fit") => {
            return Ok(
                "its global arrays are too large to link: together they need more than 2 GiB of memory".to_owned()
            );
        }
        None => {
            let mut lines: Vec<&str> =
                failed.stderr.lines().map(|line| &line[..line.floor_char_boundary(300)]).collect();
            // Warnings must not push the first error out of sight.
            let first_error = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
            lines.drain(..if first_error > SHOWN_LINES / 2 { first_error - 1 } else { 0 });
            if lines.len() > SHOWN_LINES {
                lines.splice(SHOWN_LINES.., ["…"]);
            }
            return Ok(if lines.is_empty() {
                "the compiler failed without a word".to_owned()
            } else {
                lines.join("\n")
            });
        }
    };
    Ok(format!("the compiler was stopped: this file takes it past its limit of {limit}"))
}

fn files_of(source: &Source) -> impl Iterator<Item = (&Path, &[u8])> {
    let headers = source.headers.iter().map(|(path, bytes)| (&**path, &bytes[..]));
    headers.chain([(Path::new(&source.name), &source.bytes[..])])
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs_err::create_dir_all(files::parent_of(path))?;
    fs_err::write(path, bytes)
}

fn finish(language: &Language, source: &Source, destination: &Path, mut manifest: Manifest) -> Result<Manifest> {
    let is_interpreted = language.run.iter().any(|word| word.contains("{source}"));
    let is_needed = |path: &Path| match language.kind {
        Kind::Scripts => false,
        _ => path == Path::new(&source.name) || is_interpreted && !path.starts_with(".."),
    };
    for (path, bytes) in files_of(source).filter(|(path, _)| is_needed(path)) {
        write(&destination.join(path), bytes)?;
    }
    match language.kind {
        Kind::Java | Kind::Kotlin => (manifest.class, manifest.warm_obstacle) = classes::prepare(destination, source)?,
        Kind::Python => fs_err::write(destination.join(servers::PYTHON_SERVER_FILE), servers::PYTHON_SERVER)?,
        Kind::C | Kind::Plain | Kind::Scripts => {}
    }
    Ok(manifest)
}
