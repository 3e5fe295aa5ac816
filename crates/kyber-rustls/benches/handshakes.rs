//! Key exchanges and whole in-memory handshakes, beside rustls's default provider, aws-lc-rs.
//!
//! `cargo bench -p kyber-rustls [-- BACKEND…]` prints a table for each backend: by default, each vector
//! backend of this CPU.

#[path = "../tests/tls/peers.rs"]
mod peers;

use std::hint::black_box;
use std::time::Instant;

use kyber_rustls::{Backend, Groups, KeyPool, MlKem768, MlKem1024};
use kyber_workspace::timing::{interleave, microseconds};
use rustls::NamedGroup;

use self::peers::{GROUPS, Group, Peers, ours, provider, theirs};

const ROUNDS: usize = 200;
const EXCHANGES_PER_ROUND: usize = 8;
const HANDSHAKES_PER_ROUND: usize = 4;
/// What the thread of a pool of 256 makes each time it wakes.
const KEYS_PER_FILLING: usize = 128;

fn main() {
    println!("Microseconds, and in brackets aws-lc-rs's time over ours.");
    for backend in chosen_backends() {
        println!("\n{backend}\n\n| group | ML-KEM | client | server | both | handshake |");
        println!("|---|---|---|---|---|---|");
        for name in GROUPS {
            compare(backend, name);
        }
    }
}

fn chosen_backends() -> Vec<Backend> {
    let all: Vec<_> = kyber_rustls::backends().collect();
    let named = |name: String| {
        *all.iter().find(|backend| backend.name() == name).unwrap_or_else(|| {
            eprintln!("no backend {name}; this CPU has {all:?}");
            std::process::exit(2)
        })
    };
    let chosen: Vec<_> =
        std::env::args().skip(1).filter(|word| word != "--bench").map(named).collect();
    // The last is the portable one.
    if chosen.is_empty() { all[..(all.len() - 1).max(1)].to_vec() } else { chosen }
}

/// A pool without a thread, so that its filling is timed apart from the handshakes.
enum Pool {
    Small(KeyPool<MlKem768>),
    Large(KeyPool<MlKem1024>),
}

impl Pool {
    fn new(backend: Backend, name: NamedGroup) -> (Self, Group) {
        let groups = Groups::with_backend(backend);
        if matches!(name, NamedGroup::MLKEM1024 | NamedGroup::secp384r1MLKEM1024) {
            let pool = KeyPool::with_backend(KEYS_PER_FILLING, backend);
            let group = ours(&groups.pool_1024(&pool), name);
            (Self::Large(pool), group)
        } else {
            let pool = KeyPool::with_backend(KEYS_PER_FILLING, backend);
            let group = ours(&groups.pool_768(&pool), name);
            (Self::Small(pool), group)
        }
    }

    /// Fills the pool if it is empty, and returns the microseconds per key.
    fn refill(&self) -> Option<f64> {
        let (stats, fill): (_, &dyn Fn() -> _) = match self {
            Self::Small(pool) => (pool.stats(), &|| pool.fill()),
            Self::Large(pool) => (pool.stats(), &|| pool.fill()),
        };
        assert_eq!(stats.misses, 0, "a timed exchange made its own key");
        (stats.ready == 0).then(|| microseconds(1, || fill().unwrap()) / KEYS_PER_FILLING as f64)
    }
}

fn compare(backend: Backend, name: NamedGroup) {
    let (pool, pooled) = Pool::new(backend, name);
    let contenders = [theirs(name), ours(&Groups::with_backend(backend), name), pooled];
    let mut fillings = Vec::new();

    // Each contender takes two turns: one counts the client's time, the other the server's.
    let sides = interleave(2 * contenders.len(), ROUNDS, |turn, _| {
        fillings.extend(pool.refill());
        exchanges(contenders[turn / 2])[turn % 2]
    });
    let peers = contenders.map(|group| provider(&[group])).map(|side| Peers::new(&side, &side));
    let handshakes = interleave(peers.len(), ROUNDS, |index, _| {
        fillings.extend(pool.refill());
        microseconds(HANDSHAKES_PER_ROUND, || drop(black_box(peers[index].handshake().unwrap())))
    });
    pool.refill();
    fillings.sort_by(f64::total_cmp);
    let filling = fillings[fillings.len() / 10];

    let row = |index: usize, extra: f64| {
        let (client, server) = (sides[2 * index] + extra, sides[2 * index + 1]);
        [client, server, client + server, handshakes[index] + extra]
    };
    let peer = row(0, 0.0);
    println!("| {name:?} | aws-lc-rs | {} |", peer.map(|time| format!("{time:.1}")).join(" | "));
    let rows =
        [("ours", row(1, 0.0)), ("pool", row(2, 0.0)), ("pool and filling", row(2, filling))];
    for (label, times) in rows {
        let cells: Vec<_> = times
            .iter()
            .zip(peer)
            .map(|(time, peer)| format!("{time:.1} ({:.2}×)", peer / time))
            .collect();
        println!("| | {label} | {} |", cells.join(" | "));
    }
}

/// The microseconds of the client's two steps and of the server's one, per exchange.
fn exchanges(group: Group) -> [f64; 2] {
    let mut seconds = [0.0; 2];
    for _ in 0..EXCHANGES_PER_ROUND {
        let start = Instant::now();
        let offer = group.start().unwrap();
        let offered = Instant::now();
        let answer = group.start_and_complete(offer.pub_key()).unwrap();
        let answered = Instant::now();
        let secret = offer.complete(&answer.pub_key).unwrap();
        seconds[0] += (offered - start + answered.elapsed()).as_secs_f64();
        seconds[1] += (answered - offered).as_secs_f64();
        assert_eq!(secret.secret_bytes(), answer.secret.secret_bytes());
    }
    seconds.map(|seconds| seconds * 1e6 / EXCHANGES_PER_ROUND as f64)
}
