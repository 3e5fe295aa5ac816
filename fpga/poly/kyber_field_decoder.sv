// Turns one unpacked field into a coefficient, in two enabled cycles. Only a packed coefficient can be q or more.
module kyber_field_decoder
  import kyber_math_pkg::*, kyber_schedule_pkg::*;
(
  input  logic        clk_i,
  input  logic        enable_i,
  input  format_e     format_i,
  input  logic [11:0] field_i,    // A field of u or v is in the top bits. Noise has one term in each half.
  input  logic        message_i,
  output coeff_t      coeff_o
);
  // Whatever has few values is looked up. The first half of the table is noise from -4 to 3, plus a decompressed bit
  // of the message. The second is Decompress_5 of v, negated: decryption wants v - w, and Compress_1 ignores the sign.
  function automatic coeff_t [63:0] small_values();
    for (int i = 0; i < 32; i++) begin
      small_values[i]    = 12'((Q + i % 4 - (i / 4 % 2) * 4 + (i / 8 % 2) * (Q + 1) / 2) % Q);
      small_values[32+i] = 12'((Q - (i * Q + 16) / 32) % Q);
    end
  endfunction

  format_e     format_q, late_format_q;
  logic [11:0] field_q;
  logic [2:0]  noise;
  logic [5:0]  code_q;
  logic [12:0] times_3_q;
  logic [19:0] times_257_q;
  coeff_t      small_value, decompressed_q, other_q;

  // This is the centred binomial distribution (FIPS 203, Algorithm 8).
  assign noise = 3'($countones(field_i[2:0])) - 3'($countones(field_i[8:6]));

  kyber_rom #(.Contents(small_values())) u_small_values (.address_i(code_q), .data_o(small_value));

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      format_q <= format_i;
      field_q  <= field_i;
      code_q   <= format_i == CipherV ? {1'b1, field_i[11:7]}
                                      : {2'b00, message_i && format_i == Eta2PlusMessage, noise};

      // Decompress_11 (equation 4.8) multiplies by q = 3 * 1024 + 257. A shorter field is one with zeros below it.
      times_3_q   <= 13'(field_i[11:1]) + 13'({field_i[11:1], 1'b0});
      times_257_q <= 20'(field_i[11:1]) + 20'({field_i[11:1], 8'd0});

      late_format_q  <= format_q;
      decompressed_q <= 12'((times_3_q + 13'(times_257_q >> 10) + 13'd1) >> 1);
      other_q        <= format_q == Packed ? field_q : small_value;
    end
  end

  assign coeff_o = late_format_q == CipherU ? decompressed_q : other_q;
endmodule
