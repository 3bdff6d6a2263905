/** A module whose exports can run on a thread. Each takes one argument and gives one result, both plain data. */
export interface Tasks<Module> {
  /** From `src/`, with no extension. */
  readonly path: string;
  /** Loads it on the calling thread. */
  load(): Promise<Module>;
}

/** The bundler makes an entry point of each path that is named in a call of this. */
export function tasksIn<Module>(path: string, load: () => Promise<Module>): Tasks<Module> {
  return { path, load };
}

/** The name of a module's entry point in the bundle, where all files lie side by side. */
export function entryName(path: string): string {
  return path.replaceAll("/", "-");
}
