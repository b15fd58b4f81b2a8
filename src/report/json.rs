//! Encodes reports and repros as JSON, and reads them back with a check of their schema version.

use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::{Error, Result, SCHEMA};
use crate::support::files;

pub fn json(value: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

pub fn read_record<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let name = path.display().to_string();
    let text = files::decode(&files::read_large(path)?).map_err(|error| error.in_file(&name))?;
    let malformed = |error: serde_json::Error| usage!("{name}: not a gridstress record: {error}");
    let schema = serde_json::from_str::<serde_json::Value>(&text).map_err(malformed)?["schema"].as_u64();
    if let Some(schema) = schema.filter(|&schema| schema > u64::from(SCHEMA)) {
        let message = format!("{name}: has schema {schema}, from a later release; this one reads up to {SCHEMA}");
        return Err(Error::Usage(message));
    }
    serde_json::from_str(&text).map_err(malformed)
}
