//! Cuts the next record from a file, in the way that its survey calls for.

use super::lengths::{Layout, ONE_PRIVATE_KEY};
use super::record::{Form, Record};
use super::stream::Stream;
use super::survey::{Format, Survey};
use super::{Algorithm, Kind, Problem, Result, Source, Want, age_keys, jwk, pem, prose};

/// Many keys are in memory at once, so they get a lower limit than certificates do.
const MAX_KEY: usize = 32 << 10;

enum Cutter {
    /// With the last block, which the text after it may describe.
    Pem(Option<Record>),
    Jwk(std::vec::IntoIter<serde_json::Value>),
    Age(age_keys::Cutter),
    Der,
    Raw(Layout),
}

pub struct Framing {
    pub survey: Survey,
    cutter: Cutter,
    stream: Stream,
    want: Want,
    count: u64,
    private_count: u64,
    /// Where the text among the blocks has something that may be one more private key.
    doubtful_line: Option<u64>,
}

impl Framing {
    pub fn open(source: Source, want: Want, algorithm: Option<Algorithm>) -> Result<Self> {
        let (mut survey, mut source) = Survey::of(source)?;
        let cutter = match survey.format {
            Format::Pem => Cutter::Pem(None),
            Format::Jwk => Cutter::Jwk(jwk::objects(&mut source)?.into_iter()),
            Format::Age => Cutter::Age(age_keys::Cutter::default()),
            Format::Der => Cutter::Der,
            Format::Raw => {
                let layout = Layout::choose(&survey, want, algorithm);
                Cutter::Raw(layout.map_err(|problem| survey.doubt.take().unwrap_or(problem))?)
            }
        };
        let stream = Stream::new(source, survey.alphabet);
        Ok(Self { survey, cutter, stream, want, count: 0, private_count: 0, doubtful_line: None })
    }

    pub fn next(&mut self) -> Result<Option<Record>> {
        let (number, doubt) = (self.count + 1, self.survey.doubt.take());
        let cut = self.cut().map_err(|problem| problem.in_record(number).on_line(self.stream.line));
        let Some(record) = cut.map_err(|problem| doubt.unwrap_or(problem))? else {
            return Ok(None);
        };
        let record = Record { number, line: self.stream.line, ..record };
        self.count = number;
        if record.body.stored_len() > MAX_KEY {
            let cause = format!("the key takes over {} KiB, which is the limit", MAX_KEY >> 10);
            return Err(record.blame(Problem::unexpected(cause)));
        }
        if record.kind == Kind::PrivateKey && number > 1 && self.survey.alphabet.is_some() {
            let problem = Problem::new("a private key follows another record");
            return Err(record.blame(problem.remedy(ONE_PRIVATE_KEY)));
        }
        Ok(Some(record))
    }

    fn cut(&mut self) -> Result<Option<Record>> {
        let stream = &mut self.stream;
        match &mut self.cutter {
            Cutter::Pem(previous) => {
                let (line, text) = (stream.source.line, pem::take_prose(&mut stream.source)?);
                stream.line = Some(stream.source.line);
                let has_block = !stream.source.window().is_empty();
                let block = has_block.then(|| pem::take_block(&mut stream.source)).transpose()?;
                let doubt =
                    prose::check(&text, line, [previous.as_ref(), block.as_ref()], self.want)?;
                self.doubtful_line = self.doubtful_line.or(doubt);
                self.private_count +=
                    u64::from(block.as_ref().is_some_and(|it| it.kind == Kind::PrivateKey));
                // In a file of several private keys, to pass over one would shift the others.
                if let Some(line) = self.doubtful_line.filter(|_| self.private_count > 1) {
                    return Err(prose::other_encoding(line));
                }
                previous.clone_from(&block);
                Ok(block)
            }
            Cutter::Jwk(objects) => objects.next().as_ref().map(jwk::record).transpose(),
            Cutter::Age(cutter) => {
                let first_line = cutter.line.max(1);
                let (record, line) = cutter.next(&mut stream.source, self.want)?.unzip();
                let text = std::mem::take(&mut cutter.prose);
                if let Some(line) = prose::check(&text, first_line, [None; 2], Want::Recipients)? {
                    return Err(prose::other_encoding(line));
                }
                stream.line = line;
                Ok(record)
            }
            Cutter::Der => stream.take_der()?.map(Record::of_der).transpose(),
            Cutter::Raw(layout) => {
                let Some(body) = stream.take(layout.len)? else { return Ok(None) };
                if !body.has_len(layout.len) {
                    return Err(layout.wrong_length(
                        body.decode()?.len() as u64,
                        &self.survey,
                        self.want,
                    ));
                }
                Record::new(layout.kind, Form::Raw(layout.algorithm), body).map(Some)
            }
        }
    }

    /// A line that was passed over, although it may be a second private key.
    pub fn doubtful_line(&self) -> Option<u64> {
        self.doubtful_line.filter(|_| self.private_count > 0)
    }

    /// The number of records in the file, if the rest are like those so far.
    pub fn estimated_count(&self) -> Option<u64> {
        let bytes_each = self.stream.source.consumed.checked_div(self.count)?;
        self.stream.source.size?.checked_div(bytes_each)
    }
}
