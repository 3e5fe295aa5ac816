//! A forked child never gets its parent's keys, and never waits for its parent's threads.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{ptr, thread};

use kyber_rustls::KeyPool;
use rustls::crypto::aws_lc_rs;

use crate::pool::{counts, eventually, group_of, shares};

const SHARE_LEN: usize = 1184;

/// The shares that `work` makes in a child. They must fit in a pipe.
pub fn in_child(work: impl FnOnce() -> Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let (mut reader, mut writer) = io::pipe().unwrap();
    // SAFETY: the child only computes, allocates (which the C library makes safe), writes and exits.
    let child = unsafe { libc::fork() };
    assert!(child >= 0, "{}", io::Error::last_os_error());
    if child == 0 {
        // SAFETY: no precondition. It ends a child that hangs.
        unsafe { libc::alarm(300) };
        let result = catch_unwind(AssertUnwindSafe(|| writer.write_all(&work().concat()).unwrap()));
        // SAFETY: no precondition. The child must not return to the test harness.
        unsafe { libc::_exit(result.is_err().into()) }
    }
    drop(writer);
    let (mut bytes, mut status) = (Vec::new(), 0);
    reader.read_to_end(&mut bytes).unwrap();
    // SAFETY: `status` is writable.
    assert_eq!(unsafe { libc::waitpid(child, &mut status, 0) }, child);
    assert_eq!(status, 0, "the child failed");
    bytes.chunks(SHARE_LEN).map(<[u8]>::to_vec).collect()
}

fn distinct(shares: &[Vec<Vec<u8>>]) -> usize {
    shares.iter().flatten().collect::<HashSet<_>>().len()
}

#[test]
fn children_get_none_of_their_parents_keys() {
    let pool = KeyPool::new(8);
    pool.fill().unwrap();
    let group = group_of(&pool);
    let work = || {
        pool.fill().unwrap();
        let shares = shares(group, 8);
        assert_eq!(counts(&pool), (0, 0, 8));
        shares
    };
    let all = [in_child(work), in_child(work), shares(group, 8)];
    assert_eq!((distinct(&all), counts(&pool)), (24, (0, 8, 0)));
}

#[test]
fn a_child_of_a_busy_parent_works_and_can_drop_the_pool() {
    let mut pool = Some(KeyPool::new(32).fill_in_background().unwrap());
    let group = group_of(pool.as_ref().unwrap());
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let parent = scope.spawn(|| {
            let rounds = std::iter::repeat_with(|| shares(group, 4));
            rounds.take(5000).take_while(|_| !is_done.load(Relaxed)).flatten().collect()
        });
        eventually(|| pool.as_ref().unwrap().stats().hits > 0);
        let mut child = || {
            let before = shares(group, 2);
            drop(pool.take());
            [before, shares(group, 2)].concat()
        };
        let mut all: Vec<_> = (0..50).map(|_| in_child(&mut child)).collect();
        is_done.store(true, Relaxed);
        all.push(parent.join().unwrap());
        assert_eq!(distinct(&all), 50 * 4 + all[50].len());
    });
}

#[test]
fn a_child_can_add_the_groups_while_its_parent_does() {
    let add = || kyber_rustls::add_to(&mut aws_lc_rs::default_provider());
    // A long search for a group would make it likely that the fork falls into one.
    let pools: Vec<_> = (0..2000).map(|_| KeyPool::new(0)).collect();
    let groups: HashSet<_> =
        pools.iter().map(|pool| ptr::from_ref(group_of(pool)).addr()).collect();
    assert_eq!(groups.len(), pools.len());
    assert!(pools.iter().all(|pool| groups.contains(&ptr::from_ref(group_of(pool)).addr())));

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| (0..50_000_000).take_while(|_| !is_done.load(Relaxed)).for_each(|_| add()));
        for _ in 0..200 {
            in_child(|| {
                add();
                Vec::new()
            });
        }
        is_done.store(true, Relaxed);
    });
}
