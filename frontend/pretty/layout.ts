/** The one layout of Eso. It writes the tokens in their order, and adds or drops only commas and stray semicolons. */
import { levelOf } from "../syntax/operators.ts";
import { absorbing, breaksLine, hasComments, leading, trailing } from "./comments.ts";
import type { Comment, Part } from "./concrete.ts";
import {
  BLANK_LINE,
  BREAK_GROUPS,
  type Doc,
  group,
  indent,
  LINE,
  NEW_LINE,
  SOFT_LINE,
  widthOf,
} from "./doc.ts";

/** What has a block, or defines a type, stands on one line only if it is this short. */
const ONE_LINER = 72;
const TIGHT_BEFORE = new Set([",", ";", ":", ".", "::", "..", "..=", "++", "--"]);
const TIGHT_AFTER = new Set([".", "::", "..", "..="]);
const SET_APART = ["fn", "struct", "enum"];
const POSTFIXES = ["call", "field", "index"];

/** The part without its own comments. `owner` is the kind of the node that it stands in. */
export function layOut(part: Part, owner = "", isFirst = true): Doc {
  const { kind, parts } = part;
  switch (kind) {
    case "token":
      return part.text;
    case "file":
      return file(parts);
    case "brackets":
      return owner === "match" ? arms(parts) : list(parts, owner, isFirst);
    case "body":
      return [owner === "fn" ? BREAK_GROUPS : [], body(parts[0].parts)];
    case "if":
      return group([isShortChoice(parts) ? [] : BREAK_GROUPS, sequence(parts, kind)], ONE_LINER);
    case "while":
    case "for":
    case "loop":
    case "block":
    case "struct":
    case "enum":
      return group(sequence(parts, kind), ONE_LINER);
    case "unpack":
      return parts.some(isBody) ? group(sequence(parts, kind), ONE_LINER) : sequence(parts, kind);
    case "binary":
    case "or":
      return operation(part);
    default:
      return POSTFIXES.includes(kind) ? chain(part) : sequence(parts, kind);
  }
}

function withComments(part: Part, owner: string, isFirst: boolean): Doc {
  return [leading(part), layOut(part, owner, isFirst), trailing(part)];
}

function gapBefore(part: Part, previous: Part, owner: string): string {
  const isTight =
    owner === "unary" ||
    TIGHT_AFTER.has(previous.text) ||
    TIGHT_BEFORE.has(part.text) ||
    (part.kind === "brackets" && part.parts[0].text !== "{");
  return isTight && part.before.length === 0 ? "" : " ";
}

/** Side by side. Only a comment breaks the line. */
function sequence(parts: readonly Part[], owner: string): Doc {
  return parts.map((part, index) => {
    const doc = withComments(part, owner, index === 0);
    if (index === 0) return doc;
    const previous = parts[index - 1];
    const isPushedDown = [...previous.after, ...part.before].some(breaksLine);
    const hangs =
      isPushedDown && !isBody(part) && part.kind !== "brackets" && !/^el(?:se|if)$/.test(part.text);
    return hangs ? indent([NEW_LINE, doc]) : [gapBefore(part, previous, owner), doc];
  });
}

/** The parts of a node, and of those on its left side that `belongs` picks, each with the kind of its node. */
function flattened(part: Part, belongs: (left: Part) => boolean): [part: Part, owner: string][] {
  const reversed: [Part, string][] = [];
  for (let node = part, after: Part["after"] = []; ; ) {
    const [first, ...rest] = node.parts;
    if (rest.length > 0) rest.push({ ...(rest.pop() as Part), after });
    for (const each of rest.reverse()) reversed.push([each, node.kind]);
    if (!belongs(first)) return [[first, node.kind], ...reversed.reverse()];
    [node, after] = [first, first.after];
  }
}

/** All the operators of one level start new lines, or none does. */
function operation(part: Part): Doc {
  const level = (node: Part): number | undefined => levelOf(node.parts[1]?.text);
  const [[first], ...rest] = flattened(part, (left) => left.kind === "binary" && level(left) === level(part));
  const others = rest.map(([each, owner]) => [
    levelOf(each.text) === undefined ? " " : LINE,
    withComments(each, owner, true),
  ]);
  return group([withComments(first, part.kind, true), indent(others)]);
}

/** With two or more method calls, all start new lines, or none does. */
function chain(part: Part): Doc {
  const links = flattened(part, ({ kind, parts }) => POSTFIXES.includes(kind) && parts.length > 1);
  const opensCall = ([{ text }, owner]: [Part, string]): boolean => text === "." && owner === "call";
  const docs = links.map(([each, owner], index) => {
    const gap = index > 0 ? gapBefore(each, links[index - 1][0], owner) : "";
    return [gap, withComments(each, owner, index === 0)];
  });
  const start = links.findIndex(opensCall);
  const isCommented = links.some(([{ before, after }]) => [...before, ...after].some(breaksLine));
  if (start < 0 || (links.filter(opensCall).length < 2 && !isCommented)) return docs;
  const calls = docs.map((doc, index) => [opensCall(links[index]) ? SOFT_LINE : [], doc]).slice(start);
  return group([docs.slice(0, start), indent(calls)]);
}

function isBody({ kind }: Part): boolean {
  return kind === "body";
}

function holdsBlock(part: Part): boolean {
  return isBody(part) || part.kind === "match" || part.parts.some(holdsBlock);
}

/** The part that ends it, the part that ends that one, and so on down to a token. */
function rightEdge(part: Part): Part[] {
  const edge = [part];
  for (let last = part.parts.at(-1); last; last = last.parts.at(-1)) edge.push(last);
  return edge;
}

function endsInSemicolon(part: Part): boolean {
  return rightEdge(part).at(-1)?.text === ";";
}

/** An `if` with no `else`, or a choice between two values. */
function isShortChoice(parts: readonly Part[]): boolean {
  const bodies = parts.flatMap((part) => (isBody(part) ? part : part.parts.filter(isBody)));
  const givesValue = (each: Part): boolean => !endsInSemicolon(each.parts[0].parts.at(-2) as Part);
  return (
    bodies.length === 1 || (bodies.length === 2 && isBody(parts.at(-1) as Part) && bodies.every(givesValue))
  );
}

/** The comments before a closing bracket are indented with what it closes. */
function enclosed([opener, closer]: readonly Part[], entries: readonly Doc[], padding: Doc): Doc {
  const comments = leading({ ...closer, followsBlankLine: false }, entries.length > 0 ? "all" : "inner");
  const last = closer.before.length > 0 ? [NEW_LINE, comments] : [];
  if (entries.length === 0 && !hasComments(opener) && !hasComments(closer)) return opener.text + closer.text;
  return [opener.text, trailing(opener), indent([padding, entries, last]), padding, closer.text];
}

/** Its lines belong to the group of its owner, so that all the blocks of one `if` break together. */
function body(parts: readonly Part[]): Doc {
  const kept: Part[] = [];
  for (const part of parts) {
    const previous = kept[kept.length - 1];
    // After a block, a `;` drops that block's value.
    if (part.text !== ";") kept.push(part);
    else if (kept.length === 1 || endsInSemicolon(previous))
      kept[kept.length - 1] = absorbing(previous, part);
    else {
      const joined = [
        { ...previous, before: [], after: [] },
        { ...part, before: [], after: [] },
      ];
      kept[kept.length - 1] = { ...absorbing(previous, part), kind: "", text: "", parts: joined };
    }
  }
  const statements = kept.slice(1, -1);
  const entries = statements.map((part, index) => [
    index > 0 ? NEW_LINE : [],
    leading(part, index > 0 ? "all" : "inner"),
    layOut(part),
    trailing(part),
  ]);
  const brackets = [kept[0], kept[kept.length - 1]];
  return enclosed(brackets, entries, statements.some(holdsBlock) ? NEW_LINE : LINE);
}

function file(parts: readonly Part[]): Doc {
  const kept: Part[] = [];
  // The comments round a stray `;` go to the next item.
  let orphans: Comment[] = [];
  for (const part of parts) {
    const before = [...orphans, ...part.before];
    orphans = part.text === ";" ? [...before, ...part.after] : [];
    if (part.text !== ";") kept.push({ ...part, before });
  }
  return kept.map((part, index) => {
    const isApart =
      part.kind !== "token" && [part, kept[index - 1]].some((each) => SET_APART.includes(each?.kind));
    return [isApart ? BLANK_LINE : NEW_LINE, leading(part, "all"), layOut(part), trailing(part)];
  });
}

/** What stands between the commas. The comments of a comma go to the part before it. */
function itemsOf(parts: readonly Part[]): Part[][] {
  const items: Part[][] = [[]];
  for (const part of parts.slice(1, -1)) {
    const item = items[items.length - 1];
    item.push(part.text === "," ? absorbing(item.pop() as Part, part) : part);
    if (part.text === ",") items.push([]);
  }
  return items.filter((item) => item.length > 0);
}

/** An item without the comments at its two ends. */
function bare(item: readonly Part[], owner: string): Doc {
  const inner = item.map((part, index) => ({
    ...part,
    before: index === 0 ? [] : part.before,
    after: index === item.length - 1 ? [] : part.after,
  }));
  return sequence(inner, owner);
}

/** What follows an item. The comma goes before a comment that ends the line. */
function ending(last: Part, comma: Doc): Doc {
  return last.after.some(breaksLine) ? [comma, trailing(last)] : [trailing(last), comma];
}

function arms(parts: readonly Part[]): Doc {
  const entries = itemsOf(parts)
    .flat()
    .map((arm, index) => {
      const isBlock = arm.parts.at(-1)?.parts[0]?.kind === "block" && arm.parts.at(-1)?.kind === "expression";
      return [
        NEW_LINE,
        leading(arm, index > 0 ? "all" : "inner"),
        layOut(arm),
        ending(arm, isBlock ? "" : ","),
      ];
    });
  return enclosed([parts[0], parts[parts.length - 1]], entries, NEW_LINE);
}

function list(parts: readonly Part[], owner: string, isFirst: boolean): Doc {
  const [opener, closer] = [parts[0], parts[parts.length - 1]];
  const items = itemsOf(parts);
  const isPlain = ![opener, closer, ...items.flat()].some(hasComments);
  const docs = items.map((item) => bare(item, owner));
  const lastComma = lastCommaOf(parts, items, owner, isFirst);
  const isRigid = ["type", "index", "group", "repeat"].includes(owner) || ["<", "|"].includes(opener.text);
  if (isPlain && (isRigid || endsInBlock(items, docs, owner))) {
    const joined = docs.map((doc, index) => [index > 0 ? ", " : "", doc]);
    return [opener.text, joined, lastComma === "," ? "," : "", closer.text];
  }
  const isFilled = isPlain && owner === "list" && items.every(isOneToken);
  const isDefinition = SET_APART.includes(owner) && opener.text === "{";
  const entries = items.map((item, index) => {
    const blanks = isDefinition ? (index > 0 ? "all" : "inner") : "none";
    const start = [index > 0 ? LINE : [], leading(item[0], blanks), docs[index]];
    return [
      isFilled ? group(start) : start,
      ending(item[item.length - 1], index < items.length - 1 ? "," : lastComma),
    ];
  });
  const doc = enclosed([opener, closer], entries, opener.text === "{" ? LINE : SOFT_LINE);
  return isDefinition ? doc : group(doc);
}

function lastCommaOf(parts: readonly Part[], items: readonly Part[][], owner: string, isFirst: boolean): Doc {
  const opener = parts[0].text;
  // After a lone item, a comma tells a tuple from brackets, or a struct from the block of an `if`.
  const isTuple = items.length === 1 && opener === "(" && isFirst;
  const isRecord =
    items.length === 1 && opener === "{" && ["record", "path"].includes(owner) && isOneToken(items[0]);
  if ((isTuple || isRecord) && parts.at(-2)?.text === ",") return ",";
  return isTuple || opener === "|" || (opener === "[" && owner !== "list")
    ? ""
    : { kind: "ifBroken", text: "," };
}

/** A literal or a name, perhaps with a sign. */
function isOneToken([{ kind, parts }, other]: readonly Part[]): boolean {
  return !other && (kind === "token" || (kind === "unary" && parts[1].kind === "token"));
}

/** A last argument that is a closure with a block opens on the line of the call. So does a lone block, `match` or `if`. */
function endsInBlock(items: readonly Part[][], docs: readonly Doc[], owner: string): boolean {
  const last = items.at(-1)?.[0];
  if (owner !== "call" || !last) return false;
  if (last.kind !== "closure") return items.length === 1 && ["block", "match", "if"].includes(last.kind);
  const value = last.parts.at(-1)?.parts[0];
  return ["block", "match"].includes(value?.kind ?? "") && Number.isFinite(widthOf(docs.slice(0, -1)));
}
