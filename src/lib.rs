//! Support code that the tests and benchmarks share.
