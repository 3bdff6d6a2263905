/**
 * The thread that runs modules. It is text, so that it is the same from source and in a bundle.
 *
 * It takes `{ module }`, and sends `Request`s. Each request counts up `signal[0]`. A read or a write then
 * waits for `signal[1]` to be set; a read's bytes come in `shared`, and their count in `signal[2]`.
 */
export const WORKER_SOURCE = `
const { workerData: { port, signal, shared } } = require("node:worker_threads");
const { WASI } = require("node:wasi");
const BAD_DESCRIPTOR = 8;

function send(request) {
  Atomics.store(signal, 1, 0);
  port.postMessage(request);
  Atomics.add(signal, 0, 1);
  Atomics.notify(signal, 0);
  if (request.kind !== "end") while (Atomics.load(signal, 1) === 0) Atomics.wait(signal, 1, 0);
}

function run(module) {
  const wasi = new WASI({ version: "preview1", args: ["program"], returnOnExit: true });
  const transfer = (pieces, count, result, move) => {
    const view = new DataView(instance.exports.memory.buffer);
    let total = 0;
    for (let at = pieces; at < pieces + 8 * count; at += 8) {
      const piece = new Uint8Array(view.buffer, view.getUint32(at, true), view.getUint32(at + 4, true));
      if (piece.length > 0) total += move(piece, total);
    }
    view.setUint32(result, total, true);
    return 0;
  };
  const read = (piece, already) => {
    if (already > 0) return 0;
    send({ kind: "read", most: Math.min(piece.length, shared.length) });
    piece.set(shared.subarray(0, signal[2]));
    return signal[2];
  };
  const writeTo = (fd) => (piece) => {
    send({ kind: "write", fd, bytes: piece.slice() });
    return piece.length;
  };
  const imports = {
    ...wasi.wasiImport,
    fd_read: (fd, ...rest) => (fd === 0 ? transfer(...rest, read) : BAD_DESCRIPTOR),
    fd_write: (fd, ...rest) => (fd === 1 || fd === 2 ? transfer(...rest, writeTo(fd)) : BAD_DESCRIPTOR),
  };
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports });
  return wasi.start(instance);
}

port.on("message", ({ module }) => {
  try {
    send({ kind: "end", status: run(module) });
  } catch (thrown) {
    send({ kind: "end", failure: { name: thrown.name, message: thrown.message, stack: thrown.stack } });
  }
});
`;

export type Request =
  | { readonly kind: "read"; readonly most: number }
  | { readonly kind: "write"; readonly fd: number; readonly bytes: Uint8Array }
  | {
      readonly kind: "end";
      readonly status?: number;
      readonly failure?: { readonly name: string; readonly message: string; readonly stack?: string };
    };
