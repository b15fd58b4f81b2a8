//! Runs a list of tests in order until a stop rule ends it.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::ThreadPool;

use crate::model::{Error, Result};
use crate::support::interrupt;

/// The results of the tests up to where the run stopped, and the error that cut it short, if one did.
pub struct TestRun<T> {
    pub results: Vec<T>,
    pub error: Option<Error>,
}

impl<T> TestRun<T> {
    pub fn complete(self) -> Result<Vec<T>> {
        self.error.map_or(Ok(self.results), Err)
    }
}

/// Calls `run` on each test until `stop` says that a result is the last one needed.
///
/// With `threads`, tests run side by side, but `stop` sees the results in order, so threads never change the outcome.
pub fn run_tests<Test: Sync, T: Send>(
    tests: &[Test],
    threads: Option<&ThreadPool>,
    run: impl Fn(usize, &Test) -> Result<T> + Sync,
    stop: impl FnMut(&T) -> bool + Send,
) -> TestRun<T> {
    let unclaimed = AtomicUsize::new(0);
    let state = Mutex::new((TestRun { results: Vec::new(), error: None }, BTreeMap::new(), stop, false));
    let work = || {
        while let index = unclaimed.fetch_add(1, Relaxed)
            && let Some(test) = tests.get(index)
        {
            let result = interrupt::check().and_then(|()| run(index, test));
            let (done, waiting, stop, is_over) = &mut *state.lock().expect("no thread panics under the lock");
            waiting.insert(index, result);
            while !*is_over && let Some(next) = waiting.remove(&done.results.len()) {
                *is_over = next.as_ref().map_or(true, &mut *stop);
                match next {
                    Ok(result) => done.results.push(result),
                    Err(error) => done.error = Some(error),
                }
            }
            if *is_over {
                unclaimed.store(tests.len(), Relaxed);
            }
        }
    };
    match threads {
        Some(threads) => _ = threads.broadcast(|_| work()),
        None => work(),
    }
    state.into_inner().expect("no thread panicked").0
}

/// Makes a new pool with as many threads as the one that the caller runs in, for work that occupies a whole pool.
pub fn threads_like_these() -> std::io::Result<ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().map_err(std::io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_change_neither_where_it_stops_nor_which_error_counts() {
        let (tests, pool) = (Vec::from_iter(0..500), rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap());
        let run = |_, &test: &u32| if test % 100 == 99 { Err(Error::Usage(test.to_string())) } else { Ok(test) };
        for threads in [None, Some(&pool)] {
            let stopped = run_tests(&tests, threads, run, |&result| result == 40);
            assert_eq!(stopped.complete().unwrap(), tests[..=40]);
            let failed = run_tests(&tests, threads, run, |_| false);
            assert_eq!((failed.results.len(), failed.error.unwrap().to_string()), (99, "99".to_owned()));
        }
    }
}
