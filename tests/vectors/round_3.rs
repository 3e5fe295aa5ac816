//! The Kyber team's round-3 answers: `kyber-r3/PQCkemKAT_*.rsp`, and `generated/kyber-r3-coins.json`
//! with the d, z and m that NIST's generator makes of each record's seed.

use kyber_simd::Algorithm::{Kyber512, Kyber768, Kyber1024};
use kyber_workspace::subject::{KeyPair, Sent};
use serde_json::Value;

use crate::exchange::{self, Exchange};
use crate::files::{self, Record, list, text, unhex};

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn all_300_answers() {
    let coins = files::json("generated/kyber-r3-coins.json");
    for (algorithm, dk_len) in [(Kyber512, 1632), (Kyber768, 2400), (Kyber1024, 3168)] {
        let records = files::records(&format!("kyber-r3/PQCkemKAT_{dk_len}.rsp"), "count");
        let exchanges: Vec<_> = records.iter().zip(list(&coins)).map(exchange_of).collect();
        assert_eq!(exchanges.len(), 100, "{algorithm}");
        exchange::check(algorithm, &exchanges);
    }
}

fn exchange_of((record, coins): (&Record, &Value)) -> Exchange {
    assert_eq!(record["count"], coins["count"].to_string());
    Exchange {
        seed: unhex(&[text(&coins["d"]), text(&coins["z"])].concat()),
        key: KeyPair { ek: unhex(&record["pk"]), dk: unhex(&record["sk"]) },
        randomness: unhex(text(&coins["m"])),
        sent: Sent { c: unhex(&record["ct"]), secret: unhex(&record["ss"]) },
    }
}
