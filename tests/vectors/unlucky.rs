//! C2SP CCTV's keys whose matrix needs a fourth SHAKE128 block: `unlucky/ML-KEM-*.txt`.

use kyber_simd::Algorithm::{MlKem512, MlKem768, MlKem1024};
use kyber_workspace::subject::{KeyPair, Sent};

use crate::exchange::{self, Exchange};
use crate::files::{self, Record, unhex};

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn all_3_keys() {
    for algorithm in [MlKem512, MlKem768, MlKem1024] {
        let records = files::records(&format!("unlucky/{algorithm}.txt"), "d");
        let exchanges: Vec<_> = records.iter().map(exchange_of).collect();
        assert_eq!(exchanges.len(), 1, "{algorithm}");
        exchange::check(algorithm, &exchanges);
    }
}

fn exchange_of(record: &Record) -> Exchange {
    Exchange {
        seed: unhex(&format!("{}{}", record["d"], record["z"])),
        key: KeyPair { ek: unhex(&record["ek"]), dk: unhex(&record["dk"]) },
        randomness: unhex(&record["m"]),
        sent: Sent { c: unhex(&record["c"]), secret: unhex(&record["K"]) },
    }
}
