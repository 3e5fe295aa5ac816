// The ring of FIPS 203, and the functions that compute tables of its constants.
package kyber_math_pkg;
  localparam int Q = 3329;

  // A coefficient is less than q unless a comment says otherwise.
  typedef logic [11:0] coeff_t;
  typedef coeff_t [1:0] pair_t;

  // Units hand polynomials to each other as 64 words of four consecutive coefficients.
  typedef coeff_t [3:0] word_t;

  // Returns 17^exponent mod q, for an exponent below 256. 17 is the standard's root of unity, zeta.
  function automatic int zeta_power(int exponent);
    int power = 1;
    int square = 17;
    for (int i = 0; i < 8; i++) begin
      if ((exponent >> i) % 2 == 1) power = power * square % Q;
      square = square * square % Q;
    end
    return power;
  endfunction

  function automatic int bit_rev7(int value);
    int reversed = 0;
    for (int i = 0; i < 7; i++) reversed = 2 * reversed + (value >> i) % 2;
    return reversed;
  endfunction

  // Returns value mod q, for a value below 2q.
  function automatic coeff_t reduce_once(logic [12:0] value);
    logic [12:0] difference = value - 13'(Q);
    return difference[12] ? value[11:0] : difference[11:0];
  endfunction
endpackage
