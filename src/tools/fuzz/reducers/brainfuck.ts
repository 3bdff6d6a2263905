import { featuresOfProgram, partnersIn } from "../native/brainfuck.ts";
import { type Reducer, withoutPairs, withoutRuns } from "./reducer.ts";

export const brainfuckReducer: Reducer = {
  cuts(text) {
    const loops = [...partnersIn(text)].filter(([open, close]) => open < close).reverse();
    const around = (open: number, close: number, inside: string): string =>
      text.slice(0, open) + inside + text.slice(close + 1);
    return [
      ...loops.map(
        ([open, close]) =>
          () =>
            around(open, close, ""),
      ),
      ...withoutRuns([...text]),
      ...loops.map(
        ([open, close]) =>
          () =>
            around(open, close, text.slice(open + 1, close)),
      ),
      ...withoutPairs([...text]),
    ];
  },
  features: (text, { input, machine }) => featuresOfProgram(text, input, machine),
};
