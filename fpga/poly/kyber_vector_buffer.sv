// Holds four polynomials that are written a word at a time, and read as widely as the multiplier works.
module kyber_vector_buffer
  import kyber_math_pkg::*, kyber_accel_pkg::*;
#(
  parameter int Words = 1,
  localparam int StepBits = 6 - $clog2(Words)
) (
  input  logic                clk_i,
  input  wipe_t               wipe_i,
  input  logic [3:0]          write_i,  // Each coefficient has its own enable.
  input  logic [1:0]          write_index_i,
  input  logic [5:0]          write_word_i,
  input  word_t               word_i,
  input  logic [1:0]          read_index_i,
  input  logic [StepBits-1:0] read_step_i,
  output word_t [Words-1:0]   words_o   // These follow their address by a cycle.
);
  logic [StepBits+1:0]   read_address_q;
  logic [Words-1:0][3:0] write;

  always_ff @(posedge clk_i) read_address_q <= {read_index_i, read_step_i};

  for (genvar i = 0; i < Words; i++) begin : g_word
    assign write[i] = int'(write_word_i) % Words == i ? write_i : '0;
  end

  kyber_ram #(.Width(12), .Columns(4 * Words), .Depth(4 << StepBits)) u_ram (
    .clk_i, .wipe_i,
    .write_i(write), .write_address_i({write_index_i, write_word_i[5-:StepBits]}), .write_data_i({Words{word_i}}),
    .read_address_i(read_address_q), .read_data_o(words_o)
  );
endmodule
