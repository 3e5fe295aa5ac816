// The KEM itself (FIPS 203, Algorithms 13 to 18), as a list of jobs for each unit and each request.
//
// Nothing here names a cycle. A unit takes its jobs in order and waits for their data, so these lists need only agree
// on the order in which polynomials pass through each buffer. They are evaluated before synthesis, and become tables.
package kyber_schedule_pkg;
  import kyber_accel_pkg::*, kyber_hash_pkg::*;

  // ---------------------------------------------------------------------------------------------------------------
  // The receiver takes the regions of a request from the bus.

  typedef struct packed {
    region_e region;
    access_e access;
    logic    to_decoder;
    logic    ends_request;
  } receive_job_t;

  function automatic receive_job_t [15:0] receive_jobs(command_e command, logic round3);
    receive_job_t [15:0] jobs = '0;
    int n = 0;
    region_e stale = command == KeyGen ? Message : command == LoadDk ? Randomness : Z;

    case (command)
      KeyGen: begin
        jobs[n++] = '{Randomness, Store, 1'b0, 1'b0};
        jobs[n++] = '{Z, Store, 1'b0, 1'b0};
      end
      LoadEk, LoadDk: begin
        if (command == LoadDk) jobs[n++] = '{VectorText, NoAccess, 1'b1, 1'b0};
        jobs[n++] = '{VectorText, Store, 1'b1, 1'b0};
        jobs[n++] = '{Rho, Store, 1'b0, 1'b0};
        if (command == LoadDk) jobs[n++] = '{KeyHash, Compare, 1'b0, 1'b0};
        if (command == LoadDk) jobs[n++] = '{Z, Store, 1'b0, 1'b0};
      end
      Encaps:  jobs[n++] = '{round3 ? Randomness : Message, Store, 1'b0, 1'b0};
      Decaps:  jobs[n++] = '{CipherText, Store, 1'b1, 1'b0};
      default: return jobs;
    endcase
    jobs[n-1].ends_request = 1'b1;

    // A new key erases those values of the old one that it does not overwrite. They end the list of regions.
    if (replaces_key(command)) begin
      for (int i = int'(stale); i <= int'(SharedSecret); i++) jobs[n++] = '{region_e'(i), Erase, 1'b0, 1'b0};
    end
    return jobs;
  endfunction

  // ---------------------------------------------------------------------------------------------------------------
  // The sponges. The fast build has two, which share this list between them.

  typedef enum logic [1:0] { AllHashes, AllButMatrix, MatrixOnly } hash_share_e;

  localparam int QueuedEntries = 4;

  // Key generation goes along the rows of A, and encryption along those of its transpose.
  function automatic logic [3:0] entry(command_e command, int row, int column);
    return 4'(command == KeyGen ? 4 * row + column : 4 * column + row);
  endfunction

  function automatic hash_job_t [HashJobs-1:0] hash_jobs(
    command_e command, set_e set, logic round3, hash_share_e share
  );
    hash_job_t [HashJobs-1:0] jobs = '0;
    int n = 0;
    int k = rank(set);
    int entries = share == AllButMatrix ? 0 : k * k;
    int sampled = 0;
    hash_e eta1 = set == Set512 ? NoiseEta3 : NoiseEta2;

    if (share == MatrixOnly) begin
      if (replaces_key(command)) begin
        for (int i = 0; i < entries; i++) jobs[n++] = '{MatrixEntry, entry(command, i / k, i % k)};
      end
      return jobs;
    end

    case (command)
      KeyGen: begin
        jobs[n++] = '{round3 ? ExpandSeedRound3 : ExpandSeed, '0};
        for (int i = 0; i < k; i++) jobs[n++] = '{eta1, 4'(i)};
        for (int i = 0; i < k; i++) begin
          jobs[n++] = '{eta1, 4'(k + i)};
          for (int j = 0; j < entries / k; j++) jobs[n++] = '{MatrixEntry, entry(command, i, j)};
        end
        jobs[n++] = '{HashKey, '0};
      end
      LoadEk, LoadDk: jobs[n++] = '{HashKey, '0};
      Encaps, Decaps: begin
        if (command == Decaps) begin
          // While the message is decrypted, there is time to fill the matrix queue and to prepare a rejection.
          for (; sampled < entries && sampled < QueuedEntries; sampled++) begin
            jobs[n++] = '{MatrixEntry, entry(command, sampled / k, sampled % k)};
          end
          if (round3) jobs[n++] = '{HashCipher, '0};
          jobs[n++] = '{round3 ? RejectRound3 : Reject, '0};
        end else if (round3) begin
          jobs[n++] = '{HashRandomness, '0};
        end
        jobs[n++] = '{DeriveCoins, '0};
        for (int i = 0; i < k; i++) jobs[n++] = '{eta1, 4'(i)};

        // The matrix is the bottleneck, so the noise of each row waits for the entries of the next.
        for (int row = -1; row < k; row++) begin
          for (; sampled < entries && sampled < (row + 2) * k; sampled++) begin
            jobs[n++] = '{MatrixEntry, entry(command, sampled / k, sampled % k)};
          end
          jobs[n++] = '{NoiseEta2, 4'(row < 0 ? 2 * k : k + row)};
        end
        if (command == Encaps && round3) jobs[n++] = '{HashCipher, '0};
        jobs[n++] = '{round3 ? AcceptRound3 : Accept, '0};
      end
      default: ;
    endcase
    return jobs;
  endfunction

  // ---------------------------------------------------------------------------------------------------------------
  // The decoder turns lanes into polynomials, either for the transform or for the encoder to add.

  typedef enum logic [2:0] { NoFormat, Packed, CipherU, CipherV, Eta2, Eta3, Eta2PlusMessage } format_e;

  typedef struct packed {
    format_e format;
    logic    to_transform;
  } decode_job_t;

  function automatic decode_job_t [15:0] decode_jobs(command_e command, set_e set);
    decode_job_t [15:0] jobs = '0;
    int n = 0;
    int k = rank(set);
    format_e eta1 = set == Set512 ? Eta3 : Eta2;

    case (command)
      KeyGen: for (int i = 0; i < 2 * k; i++) jobs[n++] = '{eta1, 1'b1};
      LoadEk: for (int i = 0; i < k; i++) jobs[n++] = '{Packed, 1'b0};
      LoadDk: for (int i = 0; i < 2 * k; i++) jobs[n++] = '{Packed, 1'b0};
      Encaps, Decaps: begin
        if (command == Decaps) begin
          for (int i = 0; i < k; i++) jobs[n++] = '{CipherU, 1'b1};
          jobs[n++] = '{CipherV, 1'b0};
        end
        for (int i = 0; i < k; i++) jobs[n++] = '{eta1, 1'b1};
        jobs[n++] = '{Eta2PlusMessage, 1'b0};
        for (int i = 0; i < k; i++) jobs[n++] = '{Eta2, 1'b0};
      end
      default: ;
    endcase
    return jobs;
  endfunction

  // ---------------------------------------------------------------------------------------------------------------
  // The transform takes the decoder's polynomials forward, and the multiplier's rows back.

  typedef struct packed {
    logic inverse;
    logic to_multiplier;
    logic to_encoder;
  } transform_job_t;

  localparam transform_job_t Factor = '{to_multiplier: 1'b1, default: 1'b0};
  localparam transform_job_t Term = '{to_encoder: 1'b1, default: 1'b0};
  localparam transform_job_t Row = '{to_multiplier: 1'b0, default: 1'b1};

  function automatic transform_job_t [15:0] transform_jobs(command_e command, set_e set);
    transform_job_t [15:0] jobs = '0;
    int n = 0;
    int k = rank(set);

    if (command == KeyGen) begin
      for (int i = 0; i < k; i++) jobs[n++] = Factor | Term;  // The encoder keeps s.
      for (int i = 0; i < k; i++) jobs[n++] = Term;
    end
    if (command == Decaps) begin
      for (int i = 0; i < k; i++) jobs[n++] = Factor;
      jobs[n++] = Row;
    end
    if (command inside {Encaps, Decaps}) begin
      for (int i = 0; i < k; i++) jobs[n++] = Factor;
      for (int i = 0; i <= k; i++) jobs[n++] = Row;
    end
    return jobs;
  endfunction

  // ---------------------------------------------------------------------------------------------------------------
  // The multiplier sums the products of a row with the transformed vector.

  typedef enum logic [1:0] { NoSource, FromMatrix, FromPublic, FromSecret } source_e;

  typedef struct packed {
    source_e    source;
    logic [3:0] slot;    // This is an entry of the matrix, or an index into t or s.
    logic [2:0] factor;  // This is the number in factor_t.
    logic       accumulator;
    logic       starts_row;
    logic       ends_row;
  } product_job_t;

  function automatic product_job_t [31:0] product_jobs(command_e command, set_e set);
    product_job_t [31:0] jobs = '0;
    int n = 0;
    int k = rank(set);
    int y = command == Decaps ? k : 0;
    int first_row = command == KeyGen ? 0 : 1;

    if (command == ExportDk) begin
      for (int j = 0; j < 2 * k; j++) jobs[n++] = '{j < k ? FromSecret : FromPublic, 4'(j % k), '0, 1'b0, 1'b1, 1'b1};
    end
    if (command == Decaps) begin
      for (int j = 0; j < k; j++) jobs[n++] = '{FromSecret, 4'(j), 3'(j), 1'b0, j == 0, j == k - 1};
    end
    // Encryption starts with v, which needs no matrix, and sums the first row of u beside it while y emerges.
    if (command inside {Encaps, Decaps}) begin
      for (int j = 0; j < k; j++) begin
        jobs[n++] = '{FromPublic, 4'(j), 3'(y + j), 1'b0, j == 0, j == k - 1};
        jobs[n++] = '{FromMatrix, entry(command, 0, j), 3'(y + j), 1'b1, j == 0, j == k - 1};
      end
    end
    if (command inside {KeyGen, Encaps, Decaps}) begin
      for (int i = first_row; i < k; i++) begin
        for (int j = 0; j < k; j++) begin
          jobs[n++] = '{FromMatrix, entry(command, i, j), 3'(y + j), 1'b0, j == 0, j == k - 1};
        end
      end
    end
    return jobs;
  endfunction

  // ---------------------------------------------------------------------------------------------------------------
  // The encoder adds two polynomials, and keeps the sum as part of the key or packs it into lanes.

  typedef enum logic [3:0] {
    NoResult, NewSecret, NewPublic, LoadedSecret, LoadedPublic, Exported, Plaintext, ResultU, ResultV
  } result_e;

  typedef struct packed {
    result_e    result;
    logic [1:0] index;
  } encode_job_t;

  function automatic encode_job_t [15:0] encode_jobs(command_e command, set_e set);
    encode_job_t [15:0] jobs = '0;
    int n = 0;
    int k = rank(set);

    case (command)
      KeyGen: begin
        for (int i = 0; i < k; i++) jobs[n++] = '{NewSecret, 2'(i)};
        for (int i = 0; i < k; i++) jobs[n++] = '{NewPublic, 2'(i)};
      end
      LoadEk, LoadDk: begin
        if (command == LoadDk) for (int i = 0; i < k; i++) jobs[n++] = '{LoadedSecret, 2'(i)};
        for (int i = 0; i < k; i++) jobs[n++] = '{LoadedPublic, 2'(i)};
      end
      Encaps, Decaps: begin
        if (command == Decaps) jobs[n++] = '{Plaintext, '0};
        jobs[n++] = '{ResultV, '0};
        for (int i = 0; i < k; i++) jobs[n++] = '{ResultU, 2'(i)};
      end
      ExportDk: for (int i = 0; i < 2 * k; i++) jobs[n++] = '{Exported, 2'(i % k)};
      default: ;
    endcase
    return jobs;
  endfunction

  // ---------------------------------------------------------------------------------------------------------------
  // The sender puts the regions of a reply on the bus. The first is on the right.

  function automatic region_e [7:0] send_jobs(command_e command);
    case (command)
      KeyGen:   return 32'({Rho, VectorText});
      Encaps:   return 32'({SharedSecret, CipherText});
      Decaps:   return 32'(SharedSecret);
      ExportDk: return 32'({Z, KeyHash, Rho, VectorText, VectorText});
      default:  return '0;
    endcase
  endfunction
endpackage
