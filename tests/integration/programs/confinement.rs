//! Each guard, tried on a file, listener or process that the test made. Each attempt also runs
//! with `--unconfined`, to show that it would have worked.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::process::Command;

use super::{expect, first_result, judge, judge_in, mentions, right, with_one_test};
use crate::common::{Folder, have, skip};

fn can_confine() -> bool {
    if !have(&["python3", "gcc"]) {
        return false;
    }
    let report = with_one_test().write("a.py", "print(4)").run("judge castle a.py --tests tests --json").json();
    report["notes"][0].as_str().inspect(|gaps| skip(gaps)).is_none()
}

/// The program is right only if `attempt` is refused: in a new process, and in a warm one.
fn is_refused(folder: &Folder, attempt: &str) {
    are_refused(folder, &[attempt]);
}

/// Writes `a.py`, which makes each attempt and then solves the castle. `@` stands for the folder.
fn write_attempts(folder: &Folder, attempts: &[&str]) {
    let tried = |attempt| format!("try:\n    {attempt}\n    print('it worked')\nexcept OSError:\n    pass\n");
    let attempts = String::from_iter(attempts.iter().map(tried)).replace('@', folder.path().to_str().unwrap());
    folder.write("a.py", format!("import os, socket\n{attempts}{}", right("castle.py")));
}

fn are_refused(folder: &Folder, attempts: &[&str]) {
    write_attempts(folder, attempts);
    for flags in ["--cold", ""] {
        expect(first_result(&folder.run(&format!("stress castle a.py --cases 3 --json {flags}"))), "AC");
    }
}

fn works_unconfined(folder: &Folder) {
    mentions(&first_result(&folder.run("judge castle a.py --tests tests --json --unconfined")), "it worked");
}

#[test]
fn files_outside_the_scratch_folder_are_out_of_reach() {
    if !can_confine() {
        return;
    }
    let attempts = [
        "open('@/tests/1.ans').read()",
        "os.listdir('@')",
        "open('/proc/self/root@/mine').read()",
        "open('@/new', 'w')",
        "open('@/mine', 'a')",
        "os.truncate('@/mine', 0)",
        "os.remove('@/mine')",
        "os.rename('@/mine', 'taken')",
        "os.link('@/mine', 'linked')",
        "os.chmod('@/mine', 0o777)",
        "os.utime('@/mine', (0, 0))",
    ];
    let folder = with_one_test();
    let mode = || folder.join("mine").metadata().unwrap().permissions().mode();
    folder.write("mine", "private");
    let before = mode();
    are_refused(&folder, &attempts);
    assert_eq!((folder.read("mine"), mode()), ("private".into(), before));
    for attempt in attempts {
        let folder = with_one_test();
        write_attempts(folder.write("mine", "private"), &[attempt]);
        works_unconfined(&folder);
    }
}

#[test]
fn the_users_variables_and_open_files_are_not_passed_on() {
    if can_confine() {
        let folder = with_one_test();
        folder.write("a.py", "import os\nprint(4 + ('SECRET' in os.environ) + os.path.exists('/proc/self/fd/7'))");
        folder.run_shell("SECRET=1 gridstress judge castle a.py --tests tests 7<tests/1.ans").exits(0);
    }
}

#[test]
fn the_scratch_folder_is_writable_and_new_for_each_case() {
    if can_confine() {
        let source = format!(
            "import os\nassert not os.listdir()\nos.mkdir('d')\nopen('d/f', 'w').write('x')\nos.mkdir('shut', 0)\n{}",
            right("castle.py")
        );
        for flags in ["--cold", ""] {
            let outcome =
                Folder::new().write("a.py", &source).run(&format!("stress castle a.py --cases 20 --json {flags}"));
            assert!(expect(first_result(&outcome), "AC").get("notes").is_none());
        }
    }
}

#[test]
fn no_listener_can_be_reached() {
    if can_confine() {
        let folder = with_one_test();
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let _unix = UnixListener::bind(folder.join("socket")).unwrap();
        let attempts = [
            format!("socket.socket().connect(('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
            format!(
                "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
                udp.local_addr().unwrap().port()
            ),
            format!("socket.socket(socket.AF_UNIX).connect({:?})", folder.join("socket")),
        ];
        for attempt in attempts {
            is_refused(&folder, &attempt);
            works_unconfined(&folder);
        }
    }
}

#[test]
fn no_other_process_can_be_signalled() {
    if can_confine() {
        let folder = with_one_test();
        let mut bystander = Command::new("sleep").arg("60").spawn().unwrap();
        is_refused(&folder, &format!("os.kill({}, 15)", bystander.id()));
        assert!(bystander.try_wait().unwrap().is_none());
        works_unconfined(&folder);
        bystander.wait().unwrap();
        // The parent is a keeper, or a fork server. SIGCONT would do neither any harm.
        is_refused(&folder, "os.kill(os.getppid(), 18)");
        works_unconfined(&folder);
    }
}

#[test]
fn processes_that_have_ended_leave_room_for_more_up_to_a_total() {
    if can_confine() {
        let rounds = "#include <stdio.h>\n#include <unistd.h>\n#include <sys/wait.h>\nint main() { int started = 0;\n\
            for (int i = 0; i < 1100; i++) { int id = vfork(); if (!id) _exit(0); started += id > 0; wait(0); }\n\
            puts(started == 1000 ? \"4\" : \"0\"); }";
        expect(judge("a.c", rounds, "--time-limit 20s"), "AC");
    }
}

#[test]
fn processes_threads_and_files_are_capped() {
    if !can_confine() {
        return;
    }
    is_refused(&with_one_test(), "[os.fork() or os._exit(0) for _ in range(40)]");
    let threads = "#include <pthread.h>\n#include <unistd.h>\nvoid *nap(void *p) { sleep(3); return p; }\nint main() {\n\
        pthread_attr_t small; pthread_t t; pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 17);\n\
        for (int i = 0; i < 600; i++) pthread_create(&t, &small, nap, 0);\nsleep(3); }";
    mentions(&expect(judge("a.c", threads, ""), "RE"), "too many processes or threads");
    let fillers = [
        "open('one', 'wb').truncate(100 << 20)",
        "for i in range(4): open(str(i), 'wb').truncate(30 << 20)",
        "for i in range(5000): open(str(i), 'w')",
        "import tempfile, time\nheld = [tempfile.TemporaryFile() for _ in range(4)]\nfor f in held: f.truncate(30 << 20)\ntime.sleep(3)",
    ];
    for filler in fillers {
        let result = judge("a.py", &format!("{filler}\nprint(4)"), "");
        assert!(result["verdict"] == "OLE" || result.to_string().contains("File too large"), "{result:#}");
    }
}

#[test]
fn a_compiler_is_confined_too() {
    if can_confine() {
        let folder = with_one_test();
        for path in [folder.join("tests/1.ans").to_str().unwrap(), "tests/1.ans"] {
            let source = format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{path}\"\n); }}");
            expect(judge_in(&folder, "a.c", &source, ""), "CE");
        }
        let embedding = format!("fn main() {{ print!(include_str!({:?})); }}", folder.join("tests/1.ans"));
        expect(judge_in(&folder, "a.rs", &embedding, ""), "CE");
        expect(judge_in(&folder, "a.rs", &embedding, "--unconfined"), "AC");
    }
}

/// core(5): at this limit alone, the kernel does not start the program that `core_pattern` pipes to.
#[test]
fn the_limit_on_core_files_is_one_byte_and_stays_so() {
    if can_confine() {
        let show = "print(3 + resource.getrlimit(resource.RLIMIT_CORE)[0])";
        expect(judge("a.py", &format!("import resource\n{show}"), "--unconfined"), "AC");
        expect(
            judge("a.py", &format!("import resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n{show}"), ""),
            "AC",
        );
    }
}

/// Runs its arguments as on a kernel without Landlock, whose three system calls are numbered from 444.
const WITHOUT_LANDLOCK: &str = r#"#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) return 99;
    return execvp(words[1], words + 1);
}"#;

#[test]
fn without_confinement_nothing_runs_until_the_config_file_allows_it() {
    if can_confine() {
        let folder = with_one_test();
        folder.write("old.c", WITHOUT_LANDLOCK).run_shell("gcc -o old old.c").exits(0);
        folder.write("a.py", format!("open('{}', 'w'); print(4)", folder.join("ran").display()));
        let command = "./old gridstress judge castle a.py --tests tests";
        folder.run_shell(command).exits(2).says("cannot confine programs").says("`allow_unconfined = true`");
        assert!(!folder.join("ran").exists());
        folder.write(".config/gridstress/languages.toml", "allow_unconfined = true\n");
        folder.run_shell(command).exits(0).says("no Landlock");
    }
}
