//! A zip opens as its folder does, and unpacks only within bounds.

use std::fs::{self, File};
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{sums, sums_in_c};
use crate::common::{Folder, Outcome, have};

/// Packs `p` as `p.zip`, with whatever `add` adds.
fn pack(folder: &Folder, prefix: &str, add: impl FnOnce(&mut ZipWriter<File>)) {
    let mut zip = ZipWriter::new(File::create(folder.join("p.zip")).unwrap());
    for (path, bytes) in folder.tree("p") {
        add_file(&mut zip, &format!("{prefix}{}", path.display()), &bytes);
    }
    add(&mut zip);
    zip.finish().unwrap();
}

fn add_file(zip: &mut ZipWriter<File>, name: &str, bytes: &[u8]) {
    zip.start_file(name, SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
}

/// Also checks that nothing is left of what was unpacked, or beside it.
fn run(folder: &Folder, arguments: &str) -> Outcome {
    fs::create_dir_all(folder.join("tmp")).unwrap();
    let outcome = folder.command(arguments).env("TMPDIR", folder.join("tmp")).output().unwrap().into();
    assert_eq!(folder.tree("tmp"), Default::default());
    outcome
}

#[test]
fn a_zip_is_judged_under_its_own_name() {
    assert_a_zip_is_judged("sums/");
}

#[test]
#[ignore = "repeats every command for a second layout"]
fn a_zip_with_no_top_folder_is_judged_under_its_own_name() {
    assert_a_zip_is_judged("");
}

fn assert_a_zip_is_judged(prefix: &str) {
    if have(&["gcc", "python3"]) {
        let folder = sums_in_c();
        pack(&folder, prefix, |_| {});
        run(&folder, "judge p.zip wrong.py --out out").exits(1).says("WA on p: wrong.py");
        run(&folder, "replay out right.py").exits(0);
        for test in ["secret/2", "p.zip/data/secret/2.in"] {
            run(&folder, &format!("shrink p.zip {test} wrong.py --shrink-budget 0")).exits(1).says("300 5");
        }
        folder.write("p/data/secret/z/testdata.yaml", "input_validator_flags: max=10\n");
        pack(&folder, prefix, |zip| {
            for ending in ["in", "ans"] {
                let (link, target) = (format!("{prefix}data/secret/z/2.{ending}"), format!("../2.{ending}"));
                zip.add_symlink(link, target, SimpleFileOptions::default()).unwrap();
            }
            zip.add_symlink(format!("{prefix}data/secret/y/again"), "../z", SimpleFileOptions::default()).unwrap();
        });
        run(&folder, "audit p.zip --mutants 0").exits(1).says("p.zip/data/secret/z/2.in").says("secret/y/again/2.in");
    }
}

#[test]
fn a_zip_writes_nothing_outside_its_folder() {
    let folder = sums();
    let outside = folder.join("tmp/outside").display().to_string();
    for name in ["../outside", "data/../../outside", "..\\outside", &outside] {
        pack(&folder, "", |zip| add_file(zip, name, b"x"));
        run(&folder, "list p.zip").exits(2).says("p.zip: `").says("leads out of the archive");
    }
    for target in [".", "..", "../../right.py", &folder.join("right.py").display().to_string()] {
        pack(&folder, "", |zip| {
            zip.add_symlink("link", target, SimpleFileOptions::default()).unwrap();
            add_file(zip, "link/outside", b"x");
        });
        run(&folder, "list p.zip").exits(2).says("`link` is a link to no file in the archive");
    }
    pack(&folder, "", |zip| add_file(zip, "./problem.yaml", b""));
    run(&folder, "list p.zip").exits(2).says("is in it twice");
    folder.write("p.zip", "no archive");
    run(&folder, "list p.zip").exits(2).says("p.zip: invalid Zip archive");
}

#[test]
fn a_zip_is_held_to_the_sizes_that_it_states() {
    const SIZE: u32 = 0x0012_3456;
    let folder = sums();
    for (stated, message) in [(100, "`zeros`"), (0xF000_0000, "`zeros` is too large to unpack")] {
        pack(&folder, "", |zip| add_file(zip, "zeros", &vec![0; SIZE as usize]));
        let mut bytes = fs::read(folder.join("p.zip")).unwrap();
        while let Some(at) = bytes.windows(4).position(|word| word == SIZE.to_le_bytes()) {
            bytes[at..at + 4].copy_from_slice(&u32::to_le_bytes(stated));
        }
        folder.write("p.zip", bytes);
        run(&folder, "list p.zip").exits(2).says(message);
    }
}
