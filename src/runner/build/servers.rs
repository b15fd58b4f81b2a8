//! Holds the sources and the names of what a build adds to a program for its warm runner.

pub const C_SERVER: &str = include_str!("../warm/server.c");
pub const C_SERVER_FILE: &str = "gridstress-server.c";
pub const PYTHON_SERVER: &str = include_str!("../warm/server.py");
pub const PYTHON_SERVER_FILE: &str = "gridstress-server.py";
pub const HOST_CLASS: &str = "gridstress.Host";
/// These sources affect what a build holds, so they are part of the build cache's key.
pub const SERVER_SOURCES: [&str; 3] = [C_SERVER, PYTHON_SERVER, include_str!("class_file.rs")];
/// The subfolder of a build that holds the warm runner's copies of the classes. Each file is named after its class.
pub const WARM_CLASSES: &str = "gridstress-warm";
