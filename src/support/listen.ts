import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { checkCount } from "./errors.ts";
import { failure } from "./files/system-error.ts";

/** Gives the port, which for 0 is any free one. Throws `UsageError`. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  checkCount("the port", port, 0, 65_535);
  await once(server.listen(port, host), "listening").catch((thrown) => {
    throw failure(`listen on port ${port}`, thrown);
  });
  return (server.address() as AddressInfo).port;
}
