// What every application here does: a known answer and an exchange. `kyber` is the package, however it was imported.

export async function exchange(kyber, options) {
  const { simd } = await kyber.init(options);
  const { publicKey, secretKey } = kyber.mlKem768.keygen(Uint8Array.from({ length: 64 }, (_, i) => i));
  const { ciphertext, sharedSecret } = kyber.mlKem768.encapsulate(publicKey);
  const agreed = String(kyber.mlKem768.decapsulate(ciphertext, secretKey)) === String(sharedSecret);
  return { simd, agreed, publicKey: [...publicKey] };
}

export function exchangeIn(worker) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(`the worker failed: ${message}`));
  });
}
