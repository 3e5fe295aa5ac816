// Yosys 0.69 has no delays for these two LUT memories, so `sta` would miss every path through their read ports.
// For timing alone, this replaces each output by the LUT that it is. Their write ports are fed by flip-flops.

module RAM64M #(
  parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0,
  parameter IS_WCLK_INVERTED = 0
) (
  output DOA, DOB, DOC, DOD,
  input [5:0] ADDRA, ADDRB, ADDRC, ADDRD,
  input DIA, DIB, DIC, DID, WCLK, WE
);
  LUT6 a (DOA, ADDRA[0], ADDRA[1], ADDRA[2], ADDRA[3], ADDRA[4], ADDRA[5]);
  LUT6 b (DOB, ADDRB[0], ADDRB[1], ADDRB[2], ADDRB[3], ADDRB[4], ADDRB[5]);
  LUT6 c (DOC, ADDRC[0], ADDRC[1], ADDRC[2], ADDRC[3], ADDRC[4], ADDRC[5]);
  LUT6 d (DOD, ADDRD[0], ADDRD[1], ADDRD[2], ADDRD[3], ADDRD[4], ADDRD[5]);
endmodule

module RAM32M #(
  parameter [63:0] INIT_A = 0, INIT_B = 0, INIT_C = 0, INIT_D = 0,
  parameter IS_WCLK_INVERTED = 0
) (
  output [1:0] DOA, DOB, DOC, DOD,
  input [4:0] ADDRA, ADDRB, ADDRC, ADDRD,
  input [1:0] DIA, DIB, DIC, DID,
  input WCLK, WE
);
  genvar i;
  for (i = 0; i < 2; i = i + 1) begin : g_bit
    LUT5 a (DOA[i], ADDRA[0], ADDRA[1], ADDRA[2], ADDRA[3], ADDRA[4]);
    LUT5 b (DOB[i], ADDRB[0], ADDRB[1], ADDRB[2], ADDRB[3], ADDRB[4]);
    LUT5 c (DOC[i], ADDRC[0], ADDRC[1], ADDRC[2], ADDRC[3], ADDRC[4]);
    LUT5 d (DOD[i], ADDRD[0], ADDRD[1], ADDRD[2], ADDRD[3], ADDRD[4]);
  end
endmodule
