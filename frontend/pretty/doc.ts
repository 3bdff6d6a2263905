/** Wadler's pretty printer: a group stands on one line if it fits, and otherwise each of its lines breaks. */

export const LINE_WIDTH = 100;
const INDENT = "    ";

export type Doc =
  | string
  | readonly Doc[]
  | Group
  | { readonly kind: "indent"; readonly doc: Doc }
  /** `flat` stands for it in a group that is on one line. */
  | { readonly kind: "line"; readonly flat: string }
  /** Line breaks that meet count as the longest of them. One of none only breaks its groups. */
  | { readonly kind: "break"; readonly count: number }
  | { readonly kind: "ifBroken"; readonly text: string }
  /** It takes no room, so that no comment changes how code is laid out. */
  | { readonly kind: "comment"; readonly text: string };

interface Group {
  readonly kind: "group";
  readonly doc: Doc;
  /** On one line. It is infinite if the group must break. */
  readonly width: number;
}

export const LINE: Doc = { kind: "line", flat: " " };
export const SOFT_LINE: Doc = { kind: "line", flat: "" };
export const BREAK_GROUPS: Doc = { kind: "break", count: 0 };
export const NEW_LINE: Doc = { kind: "break", count: 1 };
export const BLANK_LINE: Doc = { kind: "break", count: 2 };

/** A group that is wider than `widest` breaks, wherever it stands. */
export function group(doc: Doc, widest = Number.POSITIVE_INFINITY): Doc {
  const width = widthOf(doc);
  return { kind: "group", doc, width: width > widest ? Number.POSITIVE_INFINITY : width };
}

export function indent(doc: Doc): Doc {
  return { kind: "indent", doc };
}

export function widthOf(doc: Doc): number {
  if (typeof doc === "string") return doc.length;
  if (!("kind" in doc)) return doc.reduce<number>((sum, part) => sum + widthOf(part), 0);
  if (doc.kind === "group") return doc.width;
  if (doc.kind === "indent") return widthOf(doc.doc);
  if (doc.kind === "line") return doc.flat.length;
  return doc.kind === "break" ? Number.POSITIVE_INFINITY : 0;
}

interface Task {
  readonly doc: Doc;
  readonly depth: number;
  readonly isBroken: boolean;
}

/** The text ends in one line break, unless it is empty. */
export function render(root: Doc): string {
  const page = new Page();
  const tasks: Task[] = [{ doc: root, depth: 0, isBroken: true }];
  for (let task = tasks.pop(); task; task = tasks.pop()) {
    const { doc, depth, isBroken } = task;
    if (typeof doc === "string") page.write(doc, doc.length);
    else if (!("kind" in doc)) for (const part of doc.toReversed()) tasks.push({ ...task, doc: part });
    else if (doc.kind === "indent") tasks.push({ ...task, doc: doc.doc, depth: depth + 1 });
    else if (doc.kind === "comment") page.write(doc.text, 0);
    else if (doc.kind === "break") page.breakLine(doc.count, depth);
    else if (doc.kind === "ifBroken")
      page.write(isBroken ? doc.text : "", doc.text.length * Number(isBroken));
    else if (doc.kind === "group") {
      const breaks = isBroken && !restFits(tasks, LINE_WIDTH - page.column - doc.width);
      tasks.push({ doc: doc.doc, depth, isBroken: breaks });
    } else if (isBroken) page.breakLine(1, depth);
    else page.write(doc.flat, doc.flat.length);
  }
  return page.text();
}

/** Whether what follows fits in the room, up to the first place where the line can break. */
function restFits(tasks: readonly Task[], room: number): boolean {
  let left = room;
  const endsLine = (doc: Doc): boolean => {
    if (left < 0) return true;
    if (typeof doc === "string") left -= doc.length;
    else if (!("kind" in doc)) return doc.some(endsLine);
    else if (doc.kind === "group" || doc.kind === "indent") return endsLine(doc.doc);
    else if (doc.kind === "ifBroken") left -= doc.text.length;
    else return doc.kind === "line" || (doc.kind === "break" && doc.count > 0);
    return false;
  };
  tasks.findLast(({ doc }) => endsLine(doc));
  return left >= 0;
}

/** Line breaks wait for the next text, so that the last of several decides how far it is indented. */
class Page {
  column = 0;
  private readonly lines: string[] = [];
  private line = "";
  private breaks = 0;

  write(text: string, width: number): void {
    if (this.breaks === 0) this.line += text;
    else if (text.trim() === "") return;
    else {
      if (this.line !== "") this.lines.push(this.line.trimEnd() + "\n".repeat(this.breaks));
      this.line = " ".repeat(this.column) + text.trimStart();
      this.breaks = 0;
    }
    this.column += width;
  }

  breakLine(count: number, depth: number): void {
    if (count === 0) return;
    this.breaks = Math.max(this.breaks, count);
    this.column = depth * INDENT.length;
  }

  text(): string {
    return this.line === "" ? "" : `${this.lines.join("")}${this.line.trimEnd()}\n`;
  }
}
