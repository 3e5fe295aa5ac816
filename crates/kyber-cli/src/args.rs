//! The command line. The comments on these types are the text of `--help`.

use std::error::Error;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::read::Algorithm;

// These list their values themselves, so that X-Wing's stand on a line of their own.
const NEW_ALGORITHM: &str = "The algorithm [default: ml-kem-768] [possible values: ml-kem-512, \
    ml-kem-768, ml-kem-1024, kyber512, kyber768, kyber1024]\n\
    or x-wing, the hybrid of ML-KEM-768 and X25519";
const NAMED_ALGORITHM: &str = "The algorithm of a raw, hex or base64 file. PEM and DER name their \
    own [possible values: ml-kem-512, ml-kem-768, ml-kem-1024, kyber512, kyber768, kyber1024]\n\
    or x-wing";
const KEY_FORMAT: &str = "The key's format [default: pem] [possible values: pem, der, raw, hex]\n\
    or age, for X-Wing";

/// Post-quantum key encapsulation: ML-KEM (FIPS 203) and round-3 Kyber
#[derive(Parser)]
#[command(
    name = "kyber",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  kyber keygen alice                   writes alice.key and alice.pub
  kyber encaps alice.pub -o hello.ct   writes the ciphertext, prints the shared secret
  kyber decaps alice.key hello.ct      prints the same secret

  kyber keygen bob -a x-wing
  kyber encrypt -r bob.pub report.pdf -o report.pdf.age
  kyber decrypt -i bob.key report.pdf.age -o report.pdf

Inputs may be PEM, DER, hex, base64 or raw, and `-` is standard input or output."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Generate a key pair: NAME.key and NAME.pub
    #[command(after_help = "\
Examples:
  kyber keygen alice
  kyber keygen alice -a ml-kem-1024 --encrypt
  kyber keygen fleet -n 1000
  kyber keygen bob -a x-wing --format age")]
    Keygen(Keygen),

    /// Encrypt a file to one or more public keys, in age's format
    #[command(after_help = "\
An encrypted file does not prove who sent it: anyone who has a public key can encrypt to it.
age 1.3 opens a file with an X-Wing key too. With a plain ML-KEM key, only `kyber` does.

Examples:
  kyber encrypt -r bob.pub -r alice.pub report.pdf -o report.pdf.age
  tar c photos | kyber encrypt -r bob.pub --armor -o photos.txt")]
    Encrypt(Encrypt),

    /// Decrypt a file that was encrypted to your key
    #[command(after_help = "\
An encrypted file does not prove who sent it: anyone who has your public key can write one.
An output file appears only if all of the input is intact. A pipe gets each part once it has been
checked, so its reader must heed the exit status.

Examples:
  kyber decrypt -i bob.key report.pdf.age -o report.pdf
  kyber decrypt -i bob.key photos.txt | tar x")]
    Decrypt(Decrypt),

    /// Make a shared secret, and the ciphertext that carries it to a public key's owner
    #[command(after_help = "\
This encrypts no file or message: it only makes a secret, for use with a cipher.
Each key in PUBLIC gets a secret of its own, so several recipients do not share one.

Examples:
  kyber encaps alice.pub -o hello.ct
  kyber encaps alice.crt -o hello.ct --secret hello.secret
  cat *.pub | kyber encaps - -o team.ct
      prints a different secret for each key, one a line, in the order of the keys")]
    Encaps(Encaps),

    /// Recover the shared secret from a ciphertext
    #[command(after_help = "\
A wrong ciphertext of the right length, be it altered or made for another key, yields a
different secret and no error. That is by design (implicit rejection): you find out when the
secret fails to authenticate or decrypt what the sender protected with it.

Examples:
  kyber decaps alice.key hello.ct
  kyber decaps old.sk hello.ct -a kyber768 --secret hello.secret")]
    Decaps(Decaps),

    /// Write the public key of a private key or of a certificate
    #[command(after_help = "\
Examples:
  kyber pubkey alice.key -o alice.pub
  kyber pubkey alice.crt --format hex")]
    Pubkey(Pubkey),

    /// Write a key in another format, or add or remove its passphrase
    #[command(after_help = "\
Examples:
  kyber convert alice.pub --format der -o alice.der
  kyber convert seed.hex -a ml-kem-768 -o alice.key
  kyber convert alice.key --encrypt -o locked.key")]
    Convert(Convert),

    /// Check a file and say what it holds, without showing any secret
    #[command(after_help = "\
The fingerprint is SHA3-256 of the raw public key, so both halves of a pair have the same one.
An encrypted key is opened only with --passphrase-file.

Examples:
  kyber inspect alice.key
  kyber inspect team.pub --json")]
    Inspect(Inspect),

    /// List the backends that this CPU can run, fastest first, and then any OpenCL devices
    Backends {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },

    /// Measure operations per second on one core, for each backend, single and batched
    Speed(Speed),

    /// Print a completion script for a shell
    #[command(after_help = "\
Examples:
  source <(kyber completions bash)
  kyber completions fish > ~/.config/fish/completions/kyber.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Keygen {
    /// The files' name, without .key or .pub
    pub name: PathBuf,
    #[arg(short, long, value_name = "ALG", value_parser = AlgorithmParser::ANY)]
    #[arg(help = NEW_ALGORITHM, hide_possible_values = true)]
    pub algorithm: Option<Algorithm>,
    /// Generate this many pairs, in matching order
    #[arg(short = 'n', long, value_parser = value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Derive the pair from the 64-byte seed in FILE
    /// (for X-Wing, 32 bytes)
    #[arg(long, value_name = "FILE", conflicts_with = "count", verbatim_doc_comment)]
    pub seed: Option<PathBuf>,
    #[command(flatten)]
    pub style: KeyStyle,
    #[command(flatten)]
    pub passphrase: PassphraseFile,
    /// Replace existing files
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args)]
pub struct Encrypt {
    /// The file to encrypt
    #[arg(value_name = "FILE", default_value = "-")]
    pub input: PathBuf,
    /// An X-Wing or ML-KEM public key, a file of many, or a certificate. It may be repeated
    #[arg(short, long = "recipient", value_name = "PUBLIC", required = true)]
    pub recipients: Vec<PathBuf>,
    /// Where to write the encrypted file
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Write text, which can be pasted into a message
    #[arg(long)]
    pub armor: bool,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Decrypt {
    /// The encrypted file, binary or armored
    #[arg(value_name = "FILE", default_value = "-")]
    pub input: PathBuf,
    /// A private key to try, or a file of many. It may be repeated
    #[arg(short, long = "identity", value_name = "PRIVATE", required = true)]
    pub identities: Vec<PathBuf>,
    /// Where to write the contents
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    #[command(flatten)]
    pub passphrase: PassphraseFile,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Encaps {
    /// A public key, a file of many, or a certificate
    pub public: PathBuf,
    /// Where to write the ciphertext, one for each key
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    /// Encapsulate this many times to the one key
    #[arg(short = 'n', long, value_parser = value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Write the secret to FILE, as raw bytes, instead of printing it in hex
    #[arg(long, value_name = "FILE")]
    pub secret: Option<PathBuf>,
    /// The ciphertext's format
    #[arg(long, value_enum, default_value_t = BytesFormat::Raw, ignore_case = true)]
    pub format: BytesFormat,
    /// Replace existing files
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args)]
pub struct Decaps {
    /// One private key for all the ciphertexts, or one for each
    pub private: PathBuf,
    /// A ciphertext, or a file of many
    pub ciphertext: PathBuf,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    /// Write the secret to FILE, as raw bytes, instead of printing it in hex
    #[arg(long, value_name = "FILE")]
    pub secret: Option<PathBuf>,
    #[command(flatten)]
    pub passphrase: PassphraseFile,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args)]
pub struct Pubkey {
    /// A private key, a file of many, or a certificate
    pub private: PathBuf,
    /// Where to write the public key
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    #[arg(long, value_enum, default_value_t = KeyFormat::Pem, ignore_case = true)]
    #[arg(help = KEY_FORMAT, hide_possible_values = true, hide_default_value = true)]
    pub format: KeyFormat,
    #[command(flatten)]
    pub passphrase: PassphraseFile,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args)]
pub struct Convert {
    /// A private or public key, a file of many, or a certificate
    pub key: PathBuf,
    /// Where to write the key
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    #[command(flatten)]
    pub style: KeyStyle,
    /// Write an encrypted key without its passphrase
    #[arg(long, conflicts_with = "encrypt")]
    pub decrypt: bool,
    #[command(flatten)]
    pub passphrase: PassphraseFile,
    /// Replace an existing file
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args)]
pub struct Inspect {
    /// A file of keys or ciphertexts, or a certificate
    pub file: PathBuf,
    #[command(flatten)]
    pub named: NamedAlgorithm,
    /// Print one JSON object per record per line
    #[arg(long)]
    pub json: bool,
    /// Open an encrypted key with the first line of FILE
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args)]
pub struct Speed {
    /// The algorithm [default: ml-kem-768]
    #[arg(short, long, value_name = "ALG", value_parser = AlgorithmParser::LATTICE)]
    pub algorithm: Option<kyber_simd::Algorithm>,
    /// Measure only this one of `kyber backends`
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct NamedAlgorithm {
    #[arg(short, long, value_name = "ALG", value_parser = AlgorithmParser::ANY)]
    #[arg(help = NAMED_ALGORITHM, hide_possible_values = true)]
    pub algorithm: Option<Algorithm>,
}

#[derive(Args, Clone, Copy)]
pub struct KeyStyle {
    #[arg(long, value_enum, default_value_t = KeyFormat::Pem, ignore_case = true)]
    #[arg(help = KEY_FORMAT, hide_possible_values = true, hide_default_value = true)]
    pub format: KeyFormat,
    /// Write a private key in expanded form instead of as its seed
    #[arg(long)]
    pub expanded: bool,
    /// Encrypt the private key with a passphrase (one ML-KEM key, in PEM or DER)
    /// or one X-Wing key
    #[arg(long, verbatim_doc_comment)]
    pub encrypt: bool,
}

#[derive(Args)]
pub struct PassphraseFile {
    /// Take the passphrase from the first line of FILE instead of asking for it
    #[arg(long = "passphrase-file", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Compute {
    /// One of `kyber backends`, or `gpu` for gpu:0 [default: the CPU's fastest]
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,
    /// Threads for a file of many records [default: one for each core; with a GPU, at most 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum KeyFormat {
    Pem,
    Der,
    Raw,
    Hex,
    Age,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BytesFormat {
    Raw,
    Hex,
}

/// Takes any spelling that the library does, and offers the usual one to help and completions.
#[derive(Clone)]
struct AlgorithmParser<A>(fn() -> Vec<A>);

impl AlgorithmParser<Algorithm> {
    const ANY: Self = Self(|| Algorithm::all().collect());
}

impl AlgorithmParser<kyber_simd::Algorithm> {
    const LATTICE: Self = Self(|| kyber_simd::Algorithm::ALL.to_vec());
}

impl<A> TypedValueParser for AlgorithmParser<A>
where
    A: FromStr<Err: Into<Box<dyn Error + Send + Sync>>> + ToString + Clone + Send + Sync + 'static,
{
    type Value = A;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<A, clap::Error> {
        str::parse::<A>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = self.0().into_iter().map(|algorithm| algorithm.to_string().to_lowercase());
        Some(Box::new(names.map(PossibleValue::new)))
    }
}
