//! Does each piece of work once, even if several threads ask for it at the same time.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Memo<K, V>(Mutex<BTreeMap<K, Arc<Mutex<Option<V>>>>>);

impl<K: Ord, V> Memo<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Calls `work` with what is remembered for the key, once no other thread is working on that key.
    pub fn with<T>(&self, key: K, work: impl FnOnce(&mut Option<V>) -> T) -> T {
        let entry = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        work(&mut entry.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
