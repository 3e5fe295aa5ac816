//! Cuts the next record from a file, in the way that its survey calls for.

use std::convert::identity;

use kyber_simd::Algorithm;

use super::body::Body;
use super::lengths::{Layout, ONE_PRIVATE_KEY};
use super::stream::Stream;
use super::survey::Survey;
use super::{Kind, Problem, Record, Result, Source, Want, pem, structure};

/// Many keys are in memory at once, so they get a lower limit than certificates do.
const MAX_KEY: usize = 32 << 10;

pub struct Framing {
    pub survey: Survey,
    /// For a file that is neither PEM nor DER.
    pub layout: Option<Layout>,
    stream: Stream,
    want: Want,
    count: u64,
}

impl Framing {
    pub fn open(source: Source, want: Want, algorithm: Option<Algorithm>) -> Result<Self> {
        let (survey, source) = Survey::of(source)?;
        let is_labelled = survey.is_pem || survey.is_der;
        let layout =
            (!is_labelled).then(|| Layout::choose(&survey, want, algorithm)).transpose()?;
        Ok(Self { stream: Stream::new(source, survey.alphabet), survey, layout, want, count: 0 })
    }

    pub fn next(&mut self) -> Result<Option<Record>> {
        let number = self.count + 1;
        let record = self.cut().map_err(|problem| problem.in_record(number))?;
        let Some(mut record) = record.map(|record| Record { number, ..record }) else {
            return Ok(None);
        };
        self.count = number;
        if record.kind == Kind::Certificate {
            let key = record.bytes().and_then(|der| structure::certified_key(&der));
            record.unwrap_to(key.map_err(|problem| record.blame(problem))?);
        }
        if record.body.stored_len() > MAX_KEY {
            let cause = format!("the key takes over {} KiB, which is the limit", MAX_KEY >> 10);
            let remedy = "no ML-KEM or Kyber key is that large; check that this is the right file";
            return Err(record.blame(Problem::new(cause).remedy(remedy)));
        }
        if record.kind == Kind::PrivateKey && number > 1 && self.survey.alphabet.is_some() {
            let problem = Problem::new("a private key follows another record");
            return Err(record.blame(problem.remedy(ONE_PRIVATE_KEY)));
        }
        Ok(Some(record))
    }

    fn cut(&mut self) -> Result<Option<Record>> {
        if self.survey.is_pem {
            return Ok(pem::next_block(&mut self.stream.source)?.map(|block| Record {
                line: Some(block.line),
                ..Record::labelled(block.label, Body::Pem(block.text))
            }));
        }
        let record = match self.layout {
            None => match self.stream.take_der()? {
                None => return Ok(None),
                Some(der) => Record::labelled(structure::label_of(&der)?, Body::Bytes(der)),
            },
            Some(layout) => match self.stream.take(layout.len)? {
                None => return Ok(None),
                Some(body) if body.has_len(layout.len) => {
                    Record::raw(layout.kind, layout.algorithm, body)
                }
                Some(body) => {
                    let explain = |len| layout.wrong_length(len as u64, &self.survey, self.want);
                    let problem = body.decode().map_or_else(identity, |bytes| explain(bytes.len()));
                    return Err(problem.on_line(self.stream.line));
                }
            },
        };
        Ok(Some(Record { line: self.stream.line, ..record }))
    }

    /// The number of records in the file, if the rest are like those so far.
    pub fn estimated_count(&self) -> Option<u64> {
        let source = &self.stream.source;
        let records_per_byte = self.count as f64 / source.consumed() as f64;
        source.size().map(|size| (size as f64 * records_per_byte).round() as u64)
    }
}
