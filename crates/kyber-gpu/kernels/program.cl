// ML-KEM (FIPS 203) and round-3 Kyber with one whole operation in each work-item, after Ji, Dong, Zhang, Deng,
// Hua and Xiao, "HI-Kyber". The files are in the order in which to read them.
//
// No branch, index or division depends on a secret. Only SampleNTT, whose input is public, lets the work-items
// of a group take different paths. Every `/` and `%` is folded by the compiler or is by a power of two.
//
// The host joins these same files in this order, since a driver has no files to include.

#include "prelude.cl"
#include "parameters.cl"
#include "records.cl"
#include "field.cl"
#include "poly.cl"
#include "ntt.cl"
#include "encode.cl"
#include "keccak.cl"
#include "hash.cl"
#include "sample.cl"
#include "pke.cl"
#include "family.cl"
#include "kem.cl"
#include "transpose.cl"
