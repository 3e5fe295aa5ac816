// Every hash that the KEM computes, and how each is fed to the sponge.
package kyber_hash_pkg;
  import kyber_accel_pkg::*;

  typedef lane_t [24:0] state_t;

  // These are the rates of SHA3-512, of SHA3-256 and SHAKE256, and of SHAKE128, in lanes.
  localparam int ShortRate = 9;
  localparam int MiddleRate = 17;
  localparam int LongRate = 21;

  typedef enum logic [3:0] {
    NoHash,
    ExpandSeed,        // (rho, sigma) = G(d || k)
    ExpandSeedRound3,  // (rho, sigma) = G(d)
    HashKey,           // h = H(ek)
    HashRandomness,    // m = H(m), in round 3
    DeriveCoins,       // (K, r) = G(m || h)
    NoiseEta2,         // PRF_2(sigma, argument)
    NoiseEta3,         // PRF_3(sigma, argument)
    MatrixEntry,       // XOF(rho, j, i), where the argument is 4i + j
    HashCipher,        // H(c), in round 3
    Reject,            // K = J(z || c)
    RejectRound3,      // K = KDF(z || H(c))
    Accept,            // K = G(m || h) again, which is stored only if the ciphertexts are equal
    AcceptRound3       // K = KDF(K || H(c)), likewise
  } hash_e;

  typedef struct packed {
    hash_e      hash;
    logic [3:0] argument;
  } hash_job_t;

  localparam int HashJobs = 32;

  // A hash reads up to two regions, and then a lane of its own that holds the last bytes and the padding.
  function automatic region_e first_input(hash_e hash);
    unique case (hash)
      ExpandSeed, ExpandSeedRound3, HashRandomness: return Randomness;
      HashKey:                                      return VectorText;
      DeriveCoins, Accept:                          return Message;
      NoiseEta2, NoiseEta3:                         return Sigma;
      MatrixEntry:                                  return Rho;
      HashCipher:                                   return CipherText;
      AcceptRound3:                                 return PreKey;
      default:                                      return Z;
    endcase
  endfunction

  function automatic region_e second_input(hash_e hash);
    unique case (hash)
      HashKey:                    return Rho;
      DeriveCoins, Accept:        return KeyHash;
      Reject:                     return CipherText;
      RejectRound3, AcceptRound3: return CipherHash;
      default:                    return NoRegion;
    endcase
  endfunction

  function automatic logic [23:0] last_bytes(hash_job_t job, set_e set);
    localparam logic [7:0] Sha3 = 8'h06, Shake = 8'h1f;
    unique case (job.hash)
      ExpandSeed:                         return {8'd0, Sha3, 8'(rank(set))};
      NoiseEta2, NoiseEta3:               return {8'd0, Shake, 8'(job.argument)};
      MatrixEntry:                        return {Shake, 8'(job.argument[3:2]), 8'(job.argument[1:0])};
      Reject, RejectRound3, AcceptRound3: return 24'(Shake);
      default:                            return 24'(Sha3);
    endcase
  endfunction

  // This names the rate whose last bit ends the padding, if the block ends a message.
  typedef struct packed {
    logic long_rate;
    logic middle_rate;
    logic short_rate;
  } padding_t;

  function automatic padding_t padding(hash_e hash);
    logic is_g = hash inside {ExpandSeed, ExpandSeedRound3, DeriveCoins, Accept};
    return '{short_rate: is_g, long_rate: hash == MatrixEntry, middle_rate: !is_g && hash != MatrixEntry};
  endfunction

  // The first 32 bytes of a digest go here. Any more are sigma.
  function automatic region_e destination(hash_e hash);
    unique case (hash)
      ExpandSeed, ExpandSeedRound3: return Rho;
      HashKey:                      return KeyHash;
      HashRandomness:               return Message;
      DeriveCoins:                  return PreKey;
      HashCipher:                   return CipherHash;
      default:                      return SharedSecret;
    endcase
  endfunction

  // The secret of a rejection is always stored, and is then replaced if the ciphertext turns out to be valid.
  function automatic access_e access(hash_e hash);
    unique case (hash)
      Reject, RejectRound3: return StoreAhead;
      Accept, AcceptRound3: return StoreIfEqual;
      default:              return Store;
    endcase
  endfunction

  function automatic logic is_noise(hash_e hash);
    return hash inside {NoiseEta2, NoiseEta3};
  endfunction

  // Returns how many lanes of a block of output are wanted.
  function automatic int output_lanes(hash_e hash, logic is_first_block);
    unique case (hash)
      ExpandSeed, ExpandSeedRound3, DeriveCoins: return 8;
      NoiseEta2:                                 return 2 * 8;
      NoiseEta3:                                 return is_first_block ? MiddleRate : 3 * 8 - MiddleRate;
      MatrixEntry:                               return LongRate;
      default:                                   return 4;
    endcase
  endfunction

  // A job that has entered the sponge remembers its place in the list, so that it can be run again.
  // A matrix entry gets three blocks, and one more with each retry. Ten fail with a probability below 2^-1200.
  typedef struct packed {
    hash_job_t                   job;
    logic [$clog2(HashJobs)-1:0] index;
    logic [2:0]                  retries;
  } ticket_t;

  // This travels beside each word of output.
  typedef struct packed {
    logic      valid;
    logic      starts_job;
    logic      ends_job;
    hash_job_t job;
  } output_tag_t;
endpackage
