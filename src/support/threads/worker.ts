import { parentPort } from "node:worker_threads";
import { failureOf, type Reply, type Request } from "./messages.ts";
import { runTask } from "./tasks.ts";

parentPort?.on("message", async ({ name, argument }: Request) => {
  const reply = (message: Reply): void => parentPort?.postMessage(message);
  try {
    reply({ result: await runTask(name, argument as never) });
  } catch (thrown) {
    reply({ failure: failureOf(thrown) });
  }
});
