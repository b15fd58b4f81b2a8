//! Builds the Landlock rules for the files that a confined process may touch.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use crate::runner::sys::Access;

/// The Landlock version that we ask for. An older kernel ignores the rights that it does not know, and `unguarded`
/// tells the user.
pub const WANTED: ABI = ABI::V6;

/// Every program may read these paths, which hold compilers, libraries and what runtimes read as they start. They do
/// not cover all of `/usr`, since containers often keep the user's project in `/usr/src`.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/include", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/include", "/usr/local/lib", "/nix/store", "/gnu/store",
    "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime", "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
    "/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm", "/dev/random", "/dev/urandom", "/dev/zero",
];

/// Entries of `/etc` whose names start with one of these are readable, since distributions keep a runtime's settings
/// there.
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

/// Returns the kernel's Landlock ABI version, or a number below 1 if it has no Landlock.
pub fn landlock_version() -> libc::c_long {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0_usize, ASK_VERSION) }
}
