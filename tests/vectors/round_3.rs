//! The Kyber team's round-3 answers: `kyber-r3/PQCkemKAT_*.rsp`.

use kyber_simd::Algorithm::{Kyber512, Kyber768, Kyber1024};
use kyber_workspace::subject::{KeyPair, Sent};

use crate::exchange::{self, Exchange};
use crate::files::{self, Record, unhex};
use crate::nist_generator::NistGenerator;

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn all_300_answers() {
    for (algorithm, dk_len) in [(Kyber512, 1632), (Kyber768, 2400), (Kyber1024, 3168)] {
        let records = files::records(&format!("kyber-r3/PQCkemKAT_{dk_len}.rsp"), "count");
        let exchanges: Vec<_> = records.iter().map(exchange_of).collect();
        assert_eq!(exchanges.len(), 100, "{algorithm}");
        exchange::check(algorithm, &exchanges);
    }
}

/// A record has only the seed of the generator, from which d, z and m were drawn in that order.
fn exchange_of(record: &Record) -> Exchange {
    let mut generator = NistGenerator::new(&unhex(&record["seed"]));
    let [d, z, m] = [(); 3].map(|()| generator.draw());
    Exchange {
        seed: [d, z].concat().try_into().unwrap(),
        key: KeyPair { ek: unhex(&record["pk"]), dk: unhex(&record["sk"]) },
        randomness: m,
        sent: Sent { c: unhex(&record["ct"]), secret: unhex(&record["ss"]) },
    }
}
