/** A worker: it does one task at a time for the page. */
import { messageOf } from "../../../support/errors.ts";
import type { Reply, Request, Tasks } from "../protocol.ts";
import { complete, fix, format, hover } from "./assist.ts";
import { profile, run } from "./run.ts";
import { debug, load, move } from "./step.ts";
import { translate } from "./translate.ts";

const TASKS: Tasks = { translate, run, profile, load, debug, move, hover, complete, format, fix };

const reply = (message: Reply): void => postMessage(message);

addEventListener("message", async ({ data: { task, argument } }: MessageEvent<Request>) => {
  try {
    reply({ value: await TASKS[task](argument as never, (report) => reply({ report })) });
  } catch (thrown) {
    reply({ failure: messageOf(thrown) });
  }
});
