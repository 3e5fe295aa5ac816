//! The command line. The comments on these types are the text of `--help`.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Parser, Subcommand, ValueEnum, value_parser};
use kyber_simd::Algorithm;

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
  kyber keygen fleet -n 1000")]
    Keygen(Keygen),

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
    /// The algorithm [default: ml-kem-768]
    #[arg(short, long, value_name = "ALG", value_parser = AlgorithmParser)]
    pub algorithm: Option<Algorithm>,
    /// Generate this many pairs, in matching order
    #[arg(short = 'n', long, value_parser = value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Derive the pair from the 64-byte seed in FILE
    #[arg(long, value_name = "FILE", conflicts_with = "count")]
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
    /// The key's format
    #[arg(long, value_enum, default_value_t = KeyFormat::Pem, ignore_case = true)]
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
    #[arg(short, long, value_name = "ALG", value_parser = AlgorithmParser)]
    pub algorithm: Option<Algorithm>,
    /// Measure only this one of `kyber backends`
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct NamedAlgorithm {
    /// The algorithm of a raw, hex or base64 file. PEM and DER name their own
    #[arg(short, long, value_name = "ALG", value_parser = AlgorithmParser)]
    pub algorithm: Option<Algorithm>,
}

#[derive(Args, Clone, Copy)]
pub struct KeyStyle {
    /// The key's format
    #[arg(long, value_enum, default_value_t = KeyFormat::Pem, ignore_case = true)]
    pub format: KeyFormat,
    /// Write a private key in expanded form instead of as its seed
    #[arg(long)]
    pub expanded: bool,
    /// Encrypt the private key with a passphrase (one ML-KEM key, in PEM or DER)
    #[arg(long)]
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
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BytesFormat {
    Raw,
    Hex,
}

/// Takes any spelling that the library does, and offers the usual one to help and completions.
#[derive(Clone)]
struct AlgorithmParser;

impl TypedValueParser for AlgorithmParser {
    type Value = Algorithm;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Algorithm, clap::Error> {
        str::parse::<Algorithm>.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = Algorithm::ALL.iter().map(|algorithm| algorithm.name().to_lowercase());
        Some(Box::new(names.map(PossibleValue::new)))
    }
}
