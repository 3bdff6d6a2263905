/** What the pictures of machines are made of. */
import { grouped } from "../../../../support/format.ts";
import type { Frame } from "../../protocol.ts";
import { box, element } from "../dom.ts";

export interface Picture {
  readonly element: HTMLElement;
  draw(frame: Frame): void;
}

export type Row = readonly [label: string, value: string];

/** A titled list that scrolls by itself, and keeps its place when it is drawn again. */
export class Column {
  private readonly heading = element("h3");
  private readonly list = box("rows");
  readonly element = box("column", this.heading, this.list);

  constructor(private readonly title: string) {}

  /** `total` is how many there are, if more than are given; infinite if that is not known. */
  draw(rows: readonly Row[], total = rows.length): void {
    this.heading.textContent =
      total > 1 && Number.isFinite(total) ? `${this.title} (${grouped(total)})` : this.title;
    this.list.replaceChildren(
      ...rows.map(([label, value]) =>
        box("row", element("span", { title: label }, label), element("b", { title: value }, visible(value))),
      ),
      ...(rows.length === 0 ? [box("hint", "empty")] : total > rows.length ? [box("hint", "…")] : []),
    );
  }
}

/** The top comes first. A value that is a visible character is labelled with it. */
export function stackRows(topLast: readonly string[]): Row[] {
  return topLast.toReversed().map((value) => [characterFor(Number(value)), value]);
}

export function characterFor(code: number): string {
  return code > 32 && code < 127 ? `‘${String.fromCharCode(code)}’` : "";
}

/** Control characters as their pictures, so that the text stays on one line. */
export function visible(text: string): string {
  return text.replace(/[^ -\uffff]/g, (control) =>
    control === "\n" ? "↵" : String.fromCharCode(0x2400 + control.charCodeAt(0)),
  );
}
