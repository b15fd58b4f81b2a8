//! The files that a confined process may touch, as Landlock rules.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use crate::runner::sys::Access;

/// Rights that the kernel does not know are left out; `unguarded` tells the user.
pub const WANTED: ABI = ABI::V6;

/// Where a system keeps its compilers and libraries, and what runtimes read as they start.
/// Not all of `/usr`: containers often keep the user's project in `/usr/src`.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/include", "/usr/local/lib", "/nix/store", "/gnu/store",
    "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime", "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
    "/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm", "/dev/random", "/dev/urandom", "/dev/zero",
];

/// Distributions move a runtime's own settings to folders in `/etc` whose names start so.
const RUNTIME_SETTINGS: [&str; 5] = ["java", "python", "pypy", "clang", "mono"];

static SYSTEM_PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        RUNTIME_SETTINGS.iter().any(|runtime| entry.file_name().to_string_lossy().starts_with(runtime))
    });
    SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path())).collect()
});

pub fn rules(access: &Access, scratch: &Path, abi: ABI) -> Result<RulesetCreated, RulesetError> {
    let writable = access.write.iter().map(PathBuf::as_path).chain([scratch, Path::new("/dev/null")]);
    let mut rules = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if abi == WANTED {
        rules = rules.handle_access(AccessNet::from_all(abi))?.scope(Scope::from_all(abi))?;
    }
    rules
        .create()?
        .add_rules(path_beneath_rules(SYSTEM_PATHS.iter().chain(&access.read), AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(abi)))
}

/// Below 1 if the kernel has no Landlock.
pub fn landlock_version() -> libc::c_long {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0_usize, ASK_VERSION) }
}
