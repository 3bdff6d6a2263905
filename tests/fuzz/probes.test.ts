// The probes, put to our own interpreters in the place of outside ones.
import { describe, expect, test } from "vitest";
import { runWith } from "../../runtime/run.ts";
import { LANGUAGES } from "../../runtime/types.ts";
import { loadInterpreter } from "../../src/api/registry.ts";
import { NATIVE_GENERATORS, nativeLane } from "../../src/tools/fuzz/lanes.ts";
import { greet } from "../../src/tools/fuzz/probes/greet.ts";
import { probe } from "../../src/tools/fuzz/probes/profile.ts";
import { QUESTIONNAIRES } from "../../src/tools/fuzz/probes/questionnaires.ts";

async function imitating(language, dialect) {
  const interpreter = await loadInterpreter(language);
  const run = async (program, input) => runWith(interpreter, program, { dialect, input });
  return { text: "ours {}", run, calibrate: (program) => run(program), wasKilled: () => false };
}

async function probed(language, imitated, dialect) {
  const command = await imitating(language, imitated);
  return (await greet(command, language, dialect)) ?? probe(command, language, dialect, 1);
}

const faultsOf = ({ faults }) => faults.map(({ trait }) => `${trait.topic}: ${trait.answer}`);

describe.each(LANGUAGES)("%s", async (language) => {
  const dialects = Object.keys((await loadInterpreter(language)).dialects);

  test.each(dialects)(
    "%s is its own nearest dialect, and each of its answers has a name",
    async (dialect) => {
      const { profile, faults, avoided, lacks } = await probed(language, dialect, dialect);
      expect({ nearest: profile.nearest, faults, avoided, lacks }).toEqual({
        nearest: dialect,
        faults: [],
        avoided: [],
        lacks: [],
      });
      expect(profile.traits.filter(({ answer }) => /^(?:prints "|fails)/.test(answer))).toEqual([]);
    },
  );

  test("the probes name only features that the generator has", () => {
    const known = dialects.flatMap((dialect) => NATIVE_GENERATORS[language].features(dialect));
    const probes = QUESTIONNAIRES[language].probes("standard");
    const named = probes.flatMap(({ features = [], needs = [] }) => features.concat(needs));
    expect(named.filter((feature) => !known.includes(feature))).toEqual([]);
  });
});

test.each([
  ["whitespace", "opcodes: `dup`, `swap`, `discard` are swapped with `copy`, `slide`", "dup"],
  ["befunge98", "cell width: `p` stores only a byte", "wide cell"],
  ["unlambda", "`c`: is missing", "c"],
])("held to the standard, esolang-bench's %s has the fault %s", async (language, fault, feature) => {
  const result = await probed(language, "esolang-bench", "standard");
  expect(faultsOf(result)).toContain(fault);
  expect(result).toMatchObject({ profile: { nearest: "esolang-bench" } });
  expect(result.lacks).not.toEqual([]);
  expect(result.avoided).toContain(feature);
});

test("an interpreter that is like no dialect is near none", async () => {
  const command = await imitating("befunge98", "standard");
  const answers = { '0a"7"+,@': "7", "1.2.@": "1\n2" };
  const run = async (program, input) => {
    const answer = answers[new TextDecoder().decode(program)];
    return answer ? { verdict: "ok", output: new TextEncoder().encode(answer) } : command.run(program, input);
  };
  expect((await probe({ run }, "befunge98", "standard", 1)).profile.nearest).toBeUndefined();
});

test("plays keep to the original grammar once its freedoms are left out", () => {
  const freedoms = new Set(["no verb", "no simile", "no article", "empty scene", "question in a recall"]);
  const lane = nativeLane("shakespeare", ["standard"]);
  const plays = (without) =>
    Array.from({ length: 60 }, (_, seed) =>
      Buffer.from(lane.draw(seed).first(without).value.program).toString(),
    );
  const loose = /scene \w+:[^.]*\.\s*(?:scene|act|$)|[:.!] you (?!is|am|are|art|be)|recall[^.!]*\?/i;
  expect(plays(freedoms).filter((play) => loose.test(play))).toEqual([]);
  expect(plays(new Set()).some((play) => loose.test(play))).toBe(true);
});

test("a choice is kept apart from a fault", async () => {
  const result = await probed("whitespace", "esolang-agentic", "standard");
  expect(result.profile.traits).toContainEqual({
    topic: "division",
    answer: "`div` rounds toward zero, and `mod` down",
    status: "choice",
    expected: "`div` and `mod` round down",
  });
  expect(result.avoided).toContain("rounded negative division");
  expect(faultsOf(result)).toEqual(["`slide 0`: drops what is below the top, or is an error"]);
});

test("an interpreter of another dialect's syntax gets one finding", async () => {
  const result = await probed("shakespeare", "esolang-bench", "standard");
  expect(faultsOf(result)).toEqual(["syntax: only that of esolang-bench is accepted"]);
});
