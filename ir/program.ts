/**
 * The IR: structured statements over pure expression trees.
 *
 * A value is a signed 32-bit integer, unless its range says more; a truth value is 0 or 1. Storage is named scalar cells and flat
 * growable arrays, all known at compile time. Cells, arrays, labels and functions are told apart by
 * identity, not by name, and a program holds just those that `main` reaches.
 */
import type { BinaryOp, FaultKind, ReadKind, UnaryOp } from "./ops.ts";
import type { Range } from "./range.ts";

export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The source function that holds this place. */
  readonly within?: string;
  /** For code that was inlined, or that belongs to a library: the place that called for it. */
  readonly caller?: Position;
}

/** A global starts at 0. A local belongs to one call of one function, and is set before it is read. */
export interface Cell {
  readonly name: string;
  readonly global: boolean;
  /** Holds every value that is ever stored here. */
  range: Range;
}

/** Every array is global, and starts empty. */
export interface ArrayVar {
  readonly name: string;
  /** Holds every element that is ever stored here. */
  range: Range;
  /** It never has more elements. */
  maxLength?: number;
  /** Plain memory, in a back end's own rewrites: a `store` may be at any index that is not negative. */
  sparse?: boolean;
}

export interface Label {
  readonly name: string;
}

interface ExprBase {
  /** A range annotation: it holds the value here, where analysis knows more than `rangeOf` can see. */
  readonly range?: Range;
  /**
   * On arithmetic: the result may leave 32 bits, which is then no fault. So it is on any operand that has left
   * them, with this mark or without.
   */
  readonly exact?: boolean;
  /** On a condition: how likely it is to hold. Only the layout of code depends on it. */
  readonly chance?: number;
  /** The place to show for a fault, and to charge in a profile, if it is more exact than the statement's. */
  readonly at?: Position;
}

export interface Access {
  readonly array: ArrayVar;
  /** The element is sure to be there, so it needs no check. */
  readonly inBounds?: boolean;
}

/** Evaluated left to right. An expression changes nothing, but it can fault. */
export type Expr = ExprBase &
  /** `isRoom` stands for the most elements that the target lets an array hold. No output may depend on it. */
  (
    | { readonly kind: "const"; readonly value: number; readonly isRoom?: boolean }
    | { readonly kind: "cell"; readonly cell: Cell }
    | { readonly kind: "length"; readonly array: ArrayVar }
    | (Access & { readonly kind: "load"; readonly index: Expr })
    | { readonly kind: "unary"; readonly op: UnaryOp; readonly operand: Expr }
    | { readonly kind: "binary"; readonly op: BinaryOp; readonly left: Expr; readonly right: Expr }
  );

/** A statement without its place. */
export type Action =
  | { readonly kind: "set"; readonly cell: Cell; readonly value: Expr }
  /** Evaluates both operands, then sets both cells. It is exact if the quotient's range passes 32 bits. */
  | {
      readonly kind: "divmod";
      readonly quotient: Cell;
      readonly remainder: Cell;
      readonly left: Expr;
      readonly right: Expr;
    }
  /** Evaluates the index, then the value, then checks the index. */
  | (Access & { readonly kind: "store"; readonly index: Expr; readonly value: Expr })
  | { readonly kind: "push"; readonly array: ArrayVar; readonly value: Expr }
  /** Pushes the bytes that `write_int` would print. */
  | { readonly kind: "push_int"; readonly array: ArrayVar; readonly value: Expr }
  /** Pushes constants. */
  | { readonly kind: "extend"; readonly array: ArrayVar; readonly values: readonly number[] }
  | (Access & { readonly kind: "pop"; readonly cell?: Cell })
  | { readonly kind: "clear"; readonly array: ArrayVar }
  | { readonly kind: "read"; readonly what: ReadKind; readonly cell: Cell }
  /** Replaces the array with the rest of the line. */
  | { readonly kind: "read_line"; readonly array: ArrayVar }
  /** The value is from 0 to 255. */
  | { readonly kind: "write_byte"; readonly value: Expr }
  /** Prints a character as UTF-8. Only a target that has no way to print a byte is given this. */
  | { readonly kind: "write_code_point"; readonly value: Expr }
  | { readonly kind: "write_int"; readonly value: Expr }
  | { readonly kind: "write_text"; readonly bytes: readonly number[] }
  /** The condition is 0 or 1. */
  | {
      readonly kind: "if";
      readonly condition: Expr;
      readonly yes: Body;
      readonly no: Body;
      /** It only keeps later arithmetic within 32 bits, so with integers of any length it can be left out. */
      readonly avoidsOverflow?: boolean;
    }
  /** Runs its body once. */
  | { readonly kind: "block"; readonly label: Label; readonly body: Body }
  /** Runs its body again and again. To continue a loop, exit a block inside it. */
  | { readonly kind: "loop"; readonly label: Label; readonly body: Body }
  /** Reads the length once; then, for each index below it, loads the element and runs the body. */
  | {
      readonly kind: "each";
      readonly label: Label;
      readonly cell: Cell;
      readonly array: ArrayVar;
      readonly body: Body;
    }
  /** Goes to just after the enclosing `block`, `loop` or `each` with this label. */
  | { readonly kind: "exit"; readonly label: Label }
  | { readonly kind: "call"; readonly callee: Func; readonly args: readonly Expr[]; readonly cell?: Cell }
  | { readonly kind: "return"; readonly value?: Expr }
  /** A fault that a test has found, such as a negative length. */
  | { readonly kind: "fault"; readonly fault: FaultKind }
  /** Ends the program. If it has `failed`, the exit status is 1, on a target that has one. */
  | { readonly kind: "halt"; readonly failed?: boolean };

export type Statement = Action & { readonly at: Position };
export type Body = readonly Statement[];

export type StatementOf<Kind extends Statement["kind"]> = Extract<Statement, { kind: Kind }>;
export type ExprOf<Kind extends Expr["kind"]> = Extract<Expr, { kind: Kind }>;

export interface Func {
  readonly name: string;
  params: readonly Cell[];
  /** Present if it returns a value, which it then does on every path that ends. */
  result?: Range;
  body: Body;
}

export interface Program {
  /** Takes nothing, returns nothing, and is never called. */
  readonly main: Func;
  /**
   * Its ranges hold even if arithmetic may leave 32 bits, once an end of `int` is read as no bound. And an
   * expression with a range annotation cannot fault. A front end's IR is like that, and the passes' is not.
   */
  readonly exactRanges?: boolean;
}
