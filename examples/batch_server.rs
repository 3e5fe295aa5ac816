//! A server that answers many key shares: one `Batch` for each thread, fed from a queue.
//!
//! A worker takes whatever is waiting, up to a limit, and never waits for more. So a lone request is
//! answered at once, and the batches grow as the load does.

use std::sync::{Mutex, mpsc};
use std::thread;

use kyber_batch::{Batch, Ciphertext, Error, MlKem768, SharedSecret};

const CLIENTS: usize = 1000;
const MOST_AT_ONCE: usize = 256;

type Reply = Result<(Ciphertext<MlKem768>, SharedSecret), Error>;

struct Request {
    /// As it came off the wire: nothing has checked it.
    key_share: Vec<u8>,
    reply_to: mpsc::Sender<Reply>,
}

fn serve(queue: &Mutex<mpsc::Receiver<Request>>) -> Result<(), Error> {
    let mut batch = Batch::<MlKem768>::new();
    loop {
        let requests: Vec<Request> = {
            let queue = queue.lock().expect("no worker panics");
            let Ok(first) = queue.recv() else { return Ok(()) };
            [first].into_iter().chain(queue.try_iter()).take(MOST_AT_ONCE).collect()
        };
        let replies =
            batch.encapsulate_encoded(requests.iter().map(|request| &request.key_share))?;
        for (request, reply) in requests.iter().zip(&replies) {
            // A clone, so that the secret left in the vector is wiped. The client may have gone.
            let _ = request.reply_to.send(reply.clone());
        }
    }
}

fn main() -> Result<(), Error> {
    let mut clients = Batch::<MlKem768>::new();
    let keys = clients.generate(CLIENTS)?;
    let workers = thread::available_parallelism().map_or(1, usize::from);
    println!("{workers} workers on {}, {} lanes each", clients.backend(), clients.lanes());

    let (requests, queue) = mpsc::channel();
    let queue = Mutex::new(queue);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(|| serve(&queue))).collect();
        let ask = |key_share: &[u8]| {
            let (reply_to, reply) = mpsc::channel();
            requests
                .send(Request { key_share: key_share.to_vec(), reply_to })
                .expect("an open queue");
            reply
        };
        let bad = ask(b"not a key");
        let good: Vec<_> = keys.iter().map(|dk| ask(dk.encapsulation_key().as_bytes())).collect();
        drop(requests);
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))?;

        // A real server sends the ciphertext back and keeps the secret.
        let kem = kyber_batch::kem::<MlKem768>();
        for (dk, reply) in keys.iter().zip(good) {
            let (ciphertext, secret) = reply.recv().expect("a reply")?;
            assert_eq!(kem.decapsulate(dk, &ciphertext), secret);
        }
        println!("{CLIENTS} clients share a secret with the server");
        println!("One was refused: {}", bad.recv().expect("a reply").unwrap_err());
        Ok(())
    })
}
