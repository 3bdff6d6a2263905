/** Serves the playground's own files to this machine. No path in a request ever reaches the disk. */

import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { extensionOf } from "../../api/names.ts";
import { messageOf } from "../../support/errors.ts";
import { listen } from "../../support/listen.ts";
import { INDEX, loadSite, type Site } from "./site.ts";

/** The same each time, so that links keep working. */
export const DEFAULT_PORT = 4747;
const LOOPBACK = "127.0.0.1";
/** Any other name means that some site has pointed its own at this machine. */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
};

export interface PlaygroundOptions {
  /** 0 takes any free port. The default is 4747, or any free port if that is taken. */
  readonly port?: number;
}

export interface Playground {
  readonly url: string;
  close(): Promise<void>;
}

/** Throws `UsageError` if it cannot listen on the port. */
export async function servePlayground({ port }: PlaygroundOptions = {}): Promise<Playground> {
  const site = await loadSite();
  const server = createServer((request, response) => answer(site, request, response));
  const taken = await listen(server, LOOPBACK, port ?? DEFAULT_PORT).catch((thrown) => {
    if (port !== undefined) throw thrown;
    return listen(server, LOOPBACK, 0);
  });
  return {
    url: `http://${LOOPBACK}:${taken}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function answer(site: Site, { method, url = "/", headers }: IncomingMessage, response: ServerResponse): void {
  const send = (status: number, body: string | Uint8Array, type = "text/plain"): void => {
    response.writeHead(status, {
      Allow: "GET, HEAD",
      "Cache-Control": "no-cache",
      "Content-Type": `${type}; charset=utf-8`,
      "X-Content-Type-Options": "nosniff",
    });
    response.end(body);
  };
  const name = url.replace(/^\/|\?.*/gs, "") || INDEX;
  const content = site.get(name);
  try {
    if (!OWN_HOST.test(headers.host ?? "")) send(403, `The playground answers only at ${LOOPBACK}.\n`);
    else if (method !== "GET" && method !== "HEAD") send(405, "Method not allowed.\n");
    else if (!content) send(404, "Not found.\n");
    else send(200, content(), TYPES[extensionOf(name)]);
  } catch (thrown) {
    send(500, `${messageOf(thrown)}\n`);
  }
}
