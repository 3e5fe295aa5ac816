// The inputs and outputs of one call, in the module's memory. `src/lib.rs` lists the columns of each call.

import * as wasm from "./bindings.js";
import { SEED_LENGTH } from "./checks.js";
import type { Bytes } from "./types.js";

/** `crypto.getRandomValues` refuses more. */
const MAX_RANDOM_BYTES = 65_536;

/** The largest allocation of a 32-bit Rust program. */
const MAX_TABLE_BYTES = 2 ** 31 - 1;

/** A row for each item. Its columns are written, and then read, from first to last. */
export class Table {
  readonly handle = new wasm.Table();
  readonly #memory: WebAssembly.Memory;
  #view = new Uint8Array(0);
  #start = 0;
  #capacity = 0;
  #rows = 0;
  /** The address of the next column. */
  #next = 0;

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
  }

  /** Lends `work` a table of `rows` rows of `width` bytes, and wipes it however that ends. */
  use<T>(rows: number, width: number, work: (table: this) => T): T {
    const length = rows * width;
    if (length > this.#capacity) {
      this.#allocate(length, rows);
    }
    this.#rows = rows;
    this.#next = this.#start;
    try {
      return work(this);
    } finally {
      this.#bytes().fill(0, this.#start, this.#start + length);
    }
  }

  /** Writes a column of `cells`, or of random bytes if there are none. */
  write(width: number, cells: readonly Uint8Array[] | undefined): void {
    const bytes = this.#bytes();
    let address = this.#column(width);
    if (cells === undefined) {
      for (; address < this.#next; address += MAX_RANDOM_BYTES) {
        crypto.getRandomValues(bytes.subarray(address, Math.min(address + MAX_RANDOM_BYTES, this.#next)));
      }
      return;
    }
    for (const cell of cells) {
      bytes.set(cell, address);
      address += width;
    }
  }

  /** Writes a column of `1 + expandedLength` bytes: whether the key is a seed, and the key. */
  writeSecretKeys(expandedLength: number, keys: readonly Uint8Array[]): void {
    const bytes = this.#bytes();
    let address = this.#column(1 + expandedLength);
    for (const key of keys) {
      bytes[address] = Number(key.byteLength === SEED_LENGTH);
      bytes.set(key, address + 1);
      address += 1 + expandedLength;
    }
  }

  /** Copies out a column. No two cells share a buffer, so that passing one on gives away no other. */
  read(width: number): Bytes[] {
    const bytes = this.#bytes();
    const cells: Bytes[] = [];
    for (let address = this.#column(width); address < this.#next; address += width) {
      cells.push(bytes.slice(address, address + width));
    }
    return cells;
  }

  #column(width: number): number {
    const address = this.#next;
    this.#next += this.#rows * width;
    return address;
  }

  /** All of memory. A view becomes empty when the memory grows. */
  #bytes(): Bytes {
    if (this.#view.length === 0) {
      this.#view = new Uint8Array(this.#memory.buffer);
    }
    return this.#view;
  }

  #allocate(length: number, rows: number): void {
    this.#capacity = 0;
    const start = length <= MAX_TABLE_BYTES ? this.handle.allocate(length) : undefined;
    if (start === undefined) {
      throw new RangeError(`kyber-wasm: a batch of ${rows} does not fit in the module's memory; split it`);
    }
    this.#start = start;
    this.#capacity = length;
  }
}
