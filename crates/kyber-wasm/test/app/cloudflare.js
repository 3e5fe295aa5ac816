// A Cloudflare Worker that loads the package as it starts, and answers a public key with an encapsulation.

import { init, mlKem768 } from "kyber-wasm";

await init();

export default {
  async fetch(request) {
    const { ciphertext, sharedSecret } = mlKem768.encapsulate(new Uint8Array(await request.arrayBuffer()));
    return Response.json({ ciphertext: [...ciphertext], sharedSecret: [...sharedSecret] });
  },
};
