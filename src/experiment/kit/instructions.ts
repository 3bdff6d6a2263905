/** AGENTS.md, the files that lead to it, and the skill. Each condition says only what it is meant to give. */
import { EXTENSIONS } from "../../api/names.ts";
import { LANGUAGE_NAMES } from "./cards/index.ts";
import type { Condition, KitSettings } from "./settings.ts";
import type { Files } from "./write-new.ts";

const ADVICE: Readonly<Record<Condition, (language: string) => string | undefined>> = {
  direct: (language) => `## Rule

Write every ${language} program yourself, directly. Do not write or use a generator: no script, compiler, macro or template may produce any part of a program.`,

  baseline: () => undefined,

  text: (language) => `## Advice

Do not write long ${language} programs by hand. Write a generator: a script in a language that you know well, whose output is the ${language} program.

1. Let the script hand out storage by name, so that you never track positions or addresses yourself.
2. Build small routines first, and test each alone: set, copy, add, compare, branch and loop.
3. On those, build reading and printing of signed decimal numbers, then multiplying and dividing, then arrays. Decide early how large a number may be.
4. Give each routine a contract: what it expects, what it leaves, and which scratch storage it restores.
5. Keep the routines in one file, and reuse them for every problem. When a program is wrong, fix the script, not its output.
6. Try the corners before you submit: empty input, zero, negative numbers, and the largest values allowed.`,

  library: (language) => `## The helper library

Do not write ${language} by hand. Write a short script with the helper library here, and let it produce the program. Read GUIDE.md first.`,

  compiler: (language) => `## The compiler

Do not write ${language} by hand. Write Eso, a small ordinary language, and compile it with \`./esoc\`. Read GUIDE.md first.`,
};

const STUDY_ADDITIONS: Readonly<Partial<typeof ADVICE>> = {
  direct: () =>
    "Do not write helper code either, such as a script that works out constants or expected answers.",
  library: ADVICE.text,
};

export function agentsPage({ target, condition, protocol, host, task, interpreter }: KitSettings): string {
  const language = LANGUAGE_NAMES[target];
  const file = `answer${EXTENSIONS[target]}`;
  const sections = [
    `# Workspace

You solve programming problems in ${language}. An answer is one file, such as \`${file}\`. It reads standard input and writes standard output. LANGUAGE.md describes the language exactly as it is run here. Work offline.`,
    interpreter &&
      `## Running a program

\`\`\`sh
node run.mjs ${file} --input "some text"
node run.mjs ${file} --stats < input.txt
\`\`\``,
    ADVICE[condition](language),
    protocol === "study" && STUDY_ADDITIONS[condition]?.(language),
    host && `## Rule\n\nIf you use a script to produce a program, it must be written in ${host}.`,
    task?.trim(),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

/** Claude Code and Gemini CLI each read a file of their own, and both take this for an import. */
export const LEADS_TO_AGENTS_PAGE: Files = { "CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "@./AGENTS.md\n" };

/** The skill, in both folders where agents look for one. */
export function skillFiles({ target, condition, parts, host }: KitSettings): Files {
  const language = LANGUAGE_NAMES[target];
  const file = `answer${EXTENSIONS[target]}`;
  const library = [host !== "JavaScript" && "`esolib.py`", host !== "Python" && "`esolib.mjs`"].filter(
    Boolean,
  );
  const [name, means, steps] =
    condition === "compiler"
      ? [
          "esoc",
          "by compiling Eso with esoc",
          [
            "Write the solution in Eso, as `answer.eso`.",
            "Put its cases in `// test:` comments, and run `./esoc test answer.eso`.",
            `Run \`./esoc build answer.eso\`, which writes \`${file}\`.`,
          ],
        ]
      : [
          "esolib",
          "with the esolib helper library",
          [
            `Copy a sample from the guide, which imports ${library.join(" or ")}, and change it.`,
            "Try it with `p.run(input)`. An error names your line and the right spelling.",
            `End it with \`p.save("${file}")\`.`,
          ],
        ];
  const corners = parts.length === 1 ? "empty input" : "empty input, zero and negative numbers";
  const all = [
    "Read GUIDE.md, at the top of the workspace.",
    ...steps,
    `Run \`${file}\` itself, on corners too: ${corners}.`,
  ];
  const page = `---
name: ${name}
description: Makes ${language} programs ${means}. Use it whenever a task asks for a ${language} program.
---

# ${name}

${all.map((step, index) => `${index + 1}. ${step}`).join("\n")}
`;
  return Object.fromEntries(
    [".agents", ".claude"].map((folder) => [`${folder}/skills/${name}/SKILL.md`, page]),
  );
}
