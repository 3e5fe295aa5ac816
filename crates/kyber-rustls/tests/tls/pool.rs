//! The pool's bound, its thread, and that no key is used twice.

use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use kyber_rustls::{Groups, KeyPool, MlKem768};
use rustls::NamedGroup;

use crate::peers::{Group, ours};

pub fn group_of(pool: &KeyPool<MlKem768>) -> Group {
    ours(&Groups::new().pool_768(pool), NamedGroup::MLKEM768)
}

/// Makes `count` exchanges, and returns the client's shares.
pub fn shares(group: Group, count: usize) -> Vec<Vec<u8>> {
    let exchange = |_| {
        let offer = group.start().unwrap();
        let share = offer.pub_key().to_vec();
        let answer = group.start_and_complete(&share).unwrap();
        let secret = offer.complete(&answer.pub_key).unwrap();
        assert_eq!(secret.secret_bytes(), answer.secret.secret_bytes());
        share
    };
    (0..count).map(exchange).collect()
}

/// Ready, hits and misses.
pub fn counts(pool: &KeyPool<MlKem768>) -> (usize, usize, usize) {
    let stats = pool.stats();
    (stats.ready, stats.hits, stats.misses)
}

#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(300), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_pool_fills_to_its_capacity_and_then_runs_dry() {
    for capacity in [0, 1, 33, 128, 300] {
        let pool = KeyPool::new(capacity);
        assert_eq!(counts(&pool), (0, 0, 0));
        pool.fill().unwrap();
        pool.fill().unwrap();
        assert_eq!(counts(&pool), (capacity, 0, 0));
        let distinct: HashSet<_> = shares(group_of(&pool), capacity + 3).into_iter().collect();
        assert_eq!((distinct.len(), counts(&pool)), (capacity + 3, (0, capacity, 3)));
    }
}

#[test]
fn the_thread_fills_at_once_and_again_at_half() {
    for capacity in [1, 2, 64] {
        let pool = KeyPool::new(capacity).fill_in_background().unwrap();
        let group = group_of(&pool);
        for round in 1..=3 {
            eventually(|| pool.stats().ready == capacity);
            while pool.stats().hits < round * capacity.div_ceil(2) {
                shares(group, 1);
            }
        }
        eventually(|| pool.stats().ready == capacity);
    }
}

#[test]
fn many_threads_never_share_a_key_or_overfill() {
    const THREADS: usize = 16;
    const EACH: usize = 500;
    let pool = KeyPool::new(100).fill_in_background().unwrap();
    let group = group_of(&pool);
    let work = || {
        let round = |_| {
            pool.fill().unwrap();
            assert!(pool.stats().ready <= 100);
            shares(group, 50)
        };
        (0..EACH / 50).flat_map(round).collect::<Vec<_>>()
    };
    let distinct: HashSet<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let (_, hits, misses) = counts(&pool);
    assert_eq!((distinct.len(), hits + misses), (THREADS * EACH, THREADS * EACH));
    assert!(hits > 100, "only {hits} keys came from the pool");
}

#[test]
fn a_pool_can_be_dropped_while_it_fills_and_its_groups_go_on() {
    let pool = KeyPool::new(usize::MAX).fill_in_background().unwrap();
    let group = group_of(&pool);
    eventually(|| pool.stats().ready > 0);
    drop(pool);
    let after = shares(group, 2);
    assert_ne!(after[0], after[1]);
}
