import type { Dialect, Language } from "../../../runtime/types.ts";

/** `esoc kit` declares this at the top of each bundle that it writes. */
declare const KIT: { readonly target: Language; readonly dialect: Dialect; readonly inSession: boolean };

export const { target, dialect, inSession } = KIT;
