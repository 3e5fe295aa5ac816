// What the units of the core share: the request, the layout of the lane store, and the wipe.
package kyber_accel_pkg;
  // Byte strings move as lanes of eight bytes, the first in bits 7:0. A lane is a beat on the bus and a lane of Keccak.
  typedef logic [63:0] lane_t;

  typedef enum logic [2:0] {
    NoCommand, KeyGen, LoadEk, LoadDk, Encaps, Decaps, ExportDk, Zeroize
  } command_e;

  typedef enum logic [2:0] {
    Done, BadHeader, WrongLength, NoSuitableKey, UnreducedKey, InconsistentKey
  } status_e;

  typedef enum logic [1:0] { Set512, Set768, Set1024 } set_e;

  typedef struct packed {
    command_e command;
    set_e     set;
    logic     round3;
  } request_t;

  // Each unit has a list of jobs for each value of request_t.
  localparam int Requests = 2 ** $bits(request_t);

  function automatic command_e command_of(int request);
    return command_e'(request / 8);
  endfunction

  function automatic set_e set_of(int request);
    return set_e'(request / 2 % 4);
  endfunction

  function automatic logic replaces_key(command_e command);
    return command inside {KeyGen, LoadEk, LoadDk};
  endfunction

  // These three are k, du and dv in FIPS 203, Table 2.
  function automatic int rank(set_e set);
    return set == Set512 ? 2 : set == Set768 ? 3 : 4;
  endfunction

  function automatic int u_bits(set_e set);
    return set == Set1024 ? 11 : 10;
  endfunction

  function automatic int v_bits(set_e set);
    return set == Set1024 ? 5 : 4;
  endfunction

  // The lane store has one text, which is a packed vector or a ciphertext, and nine values of 32 bytes.
  // A new key erases the values from some point on, so a secret one must not come before Z.
  typedef enum logic [3:0] {
    NoRegion,
    VectorText,
    CipherText,
    Rho = 4'd7,
    KeyHash,     // This is H(ek).
    Z,
    Randomness,  // This is d, or the m that round 3 has yet to hash.
    Sigma,       // This seeds the noise. In encryption the standard calls it r.
    Message,
    PreKey,      // This is the first half of G(m || h).
    CipherHash,  // This is H(c), which only round 3 uses.
    SharedSecret
  } region_e;

  typedef logic [7:0] address_t;

  function automatic logic is_text(region_e region);
    return region inside {VectorText, CipherText};
  endfunction

  // The longest text has 196 lanes, and the values begin at lane 220.
  function automatic address_t first_lane(region_e region);
    return is_text(region) ? '0 : {2'b11, region, 2'b00};
  endfunction

  // A polynomial with d bits a coefficient takes 4d lanes.
  function automatic address_t last_lane(region_e region, set_e set);
    address_t last = {2'b11, region, 2'b11};
    for (int i = 0; i <= int'(Set1024); i++) begin
      set_e each = set_e'(i);
      if (set == each && region == VectorText) last = 8'(4 * 12 * rank(each) - 1);
      if (set == each && region == CipherText) last = 8'(4 * (u_bits(each) * rank(each) + v_bits(each)) - 1);
    end
    return last;
  endfunction

  typedef enum logic [2:0] {
    NoAccess,
    Store,
    StoreAhead,    // Store, but do not count the lane as there: earlier lanes, or a final value, are still to come.
    StoreIfEqual,  // Store, unless a comparison in this command has found a difference.
    Compare,
    Erase          // Store zeros, which do not count either.
  } access_e;

  typedef struct packed {
    access_e  access;
    address_t address;
    lane_t    data;
  } lane_write_t;

  // This says which lanes of the store hold their values for the current command.
  typedef struct packed {
    address_t    text_lanes;
    logic        text_complete;
    logic [15:0] filled;
  } progress_t;

  // While a wipe is active, every memory clears the row that it names in each of its banks of 64.
  typedef struct packed {
    logic       active;
    logic [5:0] row;
  } wipe_t;

  // The writer and the reader of a buffer of polynomials each count their words. The reader may go on while the two
  // differ. A buffer holds two polynomials, so these bits tell a full one from an empty one.
  typedef struct packed {
    logic [1:0] polynomial;
    logic [5:0] word;
  } position_t;

  // The transform writes the multiplier's vector with this. Its polynomials are numbered as they arrive in a command.
  typedef struct packed {
    logic [2:0]            number;
    logic [5:0]            word;
    logic                  completes;  // The earlier words of this polynomial have all four coefficients.
    logic [3:0]            write;
    kyber_math_pkg::word_t coeffs;
  } factor_t;

  // The encoder writes a word of t or of s with this.
  typedef struct packed {
    logic                  to_public;
    logic                  to_secret;
    logic [1:0]            index;
    logic [5:0]            word;
    kyber_math_pkg::word_t coeffs;
  } key_write_t;
endpackage
