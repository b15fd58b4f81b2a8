//! A program's standard input and output. They are regular files, so no pipe can fill or break.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use super::platform::nameless_file;

pub struct CaseFiles {
    pub stdin: File,
    pub stdout: File,
}

impl CaseFiles {
    pub fn new() -> io::Result<Self> {
        Ok(Self { stdin: nameless_file()?, stdout: nameless_file()? })
    }

    /// Sets the input and empties the output. Both files are rewound, since the program shares their offsets with us.
    pub fn load(&mut self, input: &[u8]) -> io::Result<()> {
        self.stdin.write_all_at(input, 0).map_err(|error| {
            let hint = if error.kind() == io::ErrorKind::FileTooLarge { "; raise `ulimit -f`" } else { "" };
            let message = format!("cannot write {} bytes to a program's standard input: {error}{hint}", input.len());
            io::Error::new(error.kind(), message)
        })?;
        self.stdin.set_len(input.len() as u64)?;
        self.stdin.rewind()?;
        self.stdout.set_len(0)?;
        self.stdout.rewind()
    }

    /// Reads the output, but at most one byte past `cap`, which is enough to show that it was too long.
    pub fn output(&self, cap: u64) -> io::Result<Vec<u8>> {
        let mut output = vec![0; self.stdout.metadata()?.len().min(cap + 1) as usize];
        self.stdout.read_exact_at(&mut output, 0)?;
        Ok(output)
    }
}
