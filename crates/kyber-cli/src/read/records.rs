//! The rules for a file as a whole: which of its records count, and of which algorithm they are.

use std::collections::VecDeque;

use kyber_simd::Backend;

use super::framing::Framing;
use super::survey::Format;
use super::{
    Algorithm, Kind, Problem, Record, Result, Source, Want, companions, encrypted, with_set,
};

/// A file is read this far ahead, so that it is checked as a whole before any output. Only a file
/// of nothing but public keys, or of nothing but unencrypted private keys, may be longer.
const MAX_MIXED: usize = 4096;

pub struct Request<'a> {
    pub want: Want,
    /// What the user named. A file that names another is refused.
    pub algorithm: Option<Algorithm>,
    /// Stands in for `algorithm` if the file names none.
    pub default_algorithm: Option<Algorithm>,
    pub backend: Backend,
    /// Called once if the file has encrypted keys. They stay locked if it gives no passphrase.
    pub passphrase: &'a mut dyn FnMut() -> Result<Option<Vec<u8>>>,
}

/// The records that a command takes from one file, in order. There is at least one.
pub struct Records {
    /// What messages call the file.
    pub name: String,
    /// The first key's algorithm, which the others must share. Only locked keys name none.
    pub algorithm: Option<Algorithm>,
    pub is_single: bool,
    pub encoding: &'static str,
    pub framing: Framing,
    ahead: VecDeque<Record>,
    first_kind: Kind,
}

impl Records {
    pub fn open(name: &str, source: Source, request: Request<'_>) -> Result<Self> {
        Self::open_unnamed(name, source, request).map_err(|problem| problem.in_file(name))
    }

    fn open_unnamed(name: &str, source: Source, request: Request<'_>) -> Result<Self> {
        let Request { want, backend, .. } = request;
        let mut framing =
            Framing::open(source, want, request.algorithm.or(request.default_algorithm))?;
        let mut records = read_ahead(&mut framing)?;
        let kinds = choose_kinds(&records, want)?;

        companions::keep_leaf(&mut records)?;
        encrypted::unlock(&mut records, request.passphrase)?;
        let algorithm = records.iter().find(|record| !record.is_locked());
        let algorithm = algorithm.map(Record::algorithm).transpose()?;
        if let (Some(found), Some(named)) = (algorithm, request.algorithm)
            && found != named
        {
            return Err(Problem::new(format!("the key is {found}, but -a says {named}"))
                .remedy("leave out -a: the file names its algorithm"));
        }
        if let Some(algorithm) = algorithm {
            with_set!(algorithm, companions::check_pairs(&records, kinds, name, backend))?;
        }

        records.retain(|record| kinds.contains(&record.kind));
        if want != Want::Anything {
            companions::merge_restated(&mut records);
        }
        records.iter_mut().zip(1..).for_each(|(record, number)| record.number = number);
        let (first_kind, is_single) = (records[0].kind, records.len() == 1);
        let (name, ahead, encoding) = (name.to_owned(), records.into(), framing.survey.encoding());
        Ok(Self { name, framing, ahead, first_kind, algorithm, is_single, encoding })
    }

    pub fn next(&mut self) -> Result<Option<Record>> {
        if let Some(record) = self.ahead.pop_front() {
            return Ok(Some(record));
        }
        match self.framing.next() {
            Ok(Some(record)) if !is_plain(&record, self.first_kind) => Err(too_mixed(&record)),
            result => result,
        }
        .map_err(|problem| problem.in_file(&self.name))
    }

    /// The record that [`next`](Self::next) will give first.
    pub fn first(&self) -> &Record {
        &self.ahead[0]
    }

    /// Whether one of the records to come is a certificate's key.
    pub fn has_certificate(&self) -> bool {
        self.ahead.iter().any(|record| record.kind == Kind::Certificate)
    }
}

fn read_ahead(framing: &mut Framing) -> Result<Vec<Record>> {
    // Records without labels are all of one kind, and two tell one from many.
    let limit = if framing.survey.format == Format::Raw { 1 } else { MAX_MIXED };
    let mut records = Vec::new();
    while let Some(record) = framing.next()? {
        records.push(record);
        if records.len() > limit {
            return match records.iter().find(|record| !is_plain(record, records[0].kind)) {
                Some(record) => Err(too_mixed(record)),
                None => Ok(records),
            };
        }
    }
    Ok(records)
}

fn choose_kinds(records: &[Record], want: Want) -> Result<&'static [Kind]> {
    let first = records.first().ok_or_else(|| Problem::unexpected("the file holds no record"))?;
    let is_present = |kinds: &&[Kind]| records.iter().any(|record| kinds.contains(&record.kind));
    want.choices().iter().copied().find(is_present).ok_or_else(|| {
        Problem::new(format!("this is a {}, but a {} is needed", first.kind, want.noun()))
            .remedy(want.remedy(first.kind))
    })
}

/// Whether `record` can be used without regard to the rest of a file of `kind`.
fn is_plain(record: &Record, kind: Kind) -> bool {
    record.kind == kind && kind != Kind::Certificate && !record.is_locked()
}

fn too_mixed(record: &Record) -> Problem {
    let mixture = "certificates, encrypted keys, or both public and private keys";
    let cause = format!("a file with {mixture} has a limit of {MAX_MIXED} records");
    record.blame(Problem::new(cause).remedy("keep each kind in a file of its own"))
}
