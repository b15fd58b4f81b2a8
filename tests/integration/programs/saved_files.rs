//! Source files as their authors saved them.

use super::{edited, expect, first_result, judge, judge_in, mentions, right, with_one_test};
use crate::common::{Folder, have};

fn judge_bytes(name: &str, bytes: &[u8]) -> serde_json::Value {
    let folder = with_one_test();
    let mut command = folder.write(name, bytes).command("judge castle --tests tests --json --");
    first_result(&command.arg(name).output().unwrap().into())
}

#[test]
fn java_may_have_a_package_any_class_name_and_a_helper_first() {
    if have(&["javac"]) {
        let source = "package 백준.gold;\r\nclass Point { int x; }\r\n// 주석\r\npublic class 공주님_17836 {\r\n\
            public static void main(String[] a) { System.out.print(new Point().x + 4); System.exit(0); } }";
        let cp949 = encoding_rs::EUC_KR.encode(source).0;
        let result = expect(judge_bytes("내 풀이/[G5]\u{2005}공주님 $(x) 'a'.JAVA", &cp949), "AC");
        mentions(&result["notes"], "`백준.gold.공주님_17836`; a judge wants `Main`");
        mentions(&result["notes"], "EUC-KR");
        let unnamed = "\u{feff}class Solution { public static void main(String[] a) { System.out.println(4); } }";
        mentions(&expect(judge_bytes("17836.java", unnamed.as_bytes()), "AC")["notes"], "Solution");
        assert!(expect(judge("other.java", &right("Main.java"), ""), "AC").get("notes").is_none());
    }
}

#[test]
fn python_may_be_named_like_a_module_and_saved_in_any_way() {
    if have(&["python3"]) {
        let source = "# 공주\r\nimport heapq, collections\r\nprint(heapq.nlargest(1, collections.deque([4]))[0])";
        let utf16: Vec<u8> = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        expect(judge_bytes("heapq.py", &encoding_rs::EUC_KR.encode(source).0), "AC");
        expect(judge_bytes("collections.PY", format!("\u{feff}{source}").as_bytes()), "AC");
        expect(judge_bytes("-a b.py", &utf16), "AC");
        expect(judge("answer.txt", source, "--lang python"), "AC");
        mentions(&expect(judge("answer.txt", source, ""), "SKIPPED")["message"], "--lang");
    }
}

#[test]
fn c_and_cpp_may_use_any_name_and_an_older_or_newer_standard() {
    if have(&["gcc", "g++"]) {
        let clashing = "#include <stdio.h>\nint fork, wait4, syscall, close[3];\nint read(void) { return 4; }\n\
            int main() { int class = read(); printf(\"%d\", class); }";
        expect(judge("MAIN.C", clashing, ""), "AC");
        let old = "#include <cstdio>\n#include <vector>\nusing namespace std;\nint size = 4;\nint main() { printf(\"%d\", size); }";
        mentions(&expect(judge("old.C", old, ""), "AC")["notes"], "-std=gnu++14");
    }
}

#[test]
fn a_program_that_opens_input_txt_is_told_of_the_flag() {
    if have(&["python3"]) {
        for name in ["input.txt", "../data/in.txt"] {
            let folder = Folder::new();
            folder.write("a.py", edited("castle.py", "sys.stdin", &format!("open('{name}')")));
            folder.run("stress castle a.py --shrink-budget 0 --out out").exits(1).says(&format!("--input-file {name}"));
            folder.run(&format!("stress castle a.py --cases 5 --input-file {name}")).exits(0);
            folder.run(&format!("replay out --input-file {name}")).exits(0);
        }
        let folder = with_one_test();
        let result = expect(judge_in(&folder, "a.py", "# sys.stdin = open('input.txt')\nprint(5)", ""), "WA");
        assert!(!result.to_string().contains("--input-file"));
    }
}
