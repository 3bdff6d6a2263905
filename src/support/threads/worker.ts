import { obtain } from "../../../ir/obtain.ts";
import { failureOf, type Reply, type Request } from "./messages.ts";

/** Even of a module that is loaded, `import()` takes longer than a short task. */
const modules = new Map<string, Promise<Record<string, (argument: unknown) => unknown>>>();

export default async function serve({ module, name, argument }: Request): Promise<Reply> {
  try {
    const tasks = await obtain(modules, module, () => import(module));
    return { result: await tasks[name](argument) };
  } catch (thrown) {
    return { failure: failureOf(thrown) };
  }
}
