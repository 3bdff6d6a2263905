"""An esoc ablation, as a task for Inspect. Each sample is one session of the harness."""

from __future__ import annotations

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import bash
from inspect_ai.util import SandboxEnvironment, sandbox

HERE = Path(__file__).resolve().parent
PLAN = json.loads((HERE / "samples.json").read_text("utf-8"))
COMMAND_SECONDS = 900

# Starts the grader in the background, and prints its address. It ends when its folder is removed.
START_GRADER = """
node .grader/grader.mjs serve "$1" 0 >.grader/address 2>.grader/errors </dev/null &
while kill -0 $! 2>/dev/null && ! [ -s .grader/address ]; do sleep 0.1; done
cat .grader/errors >&2
grep . .grader/address
"""


def files_in(kit: Path) -> dict[str, str]:
    return {path.relative_to(kit).as_posix(): str(path) for path in kit.rglob("*") if path.is_file()}


@task
def esoc_ablation(local: bool = False, name: str | None = None) -> Task:
    """
    Args:
        local: Use no containers. The agent can then read the tests, so this is only for a trial.
        name: The agent's name in the results. The default is the model's.
    """
    samples = [
        Sample(
            id=sample["id"],
            input=PLAN["prompt"],
            metadata=sample["metadata"],
            files=files_in(HERE / "kits" / sample["metadata"]["task"]),
        )
        for sample in PLAN["samples"]
    ]
    return Task(
        dataset=samples,
        setup=start_session(local, name),
        solver=react(tools=[bash(timeout=COMMAND_SECONDS)]),
        scorer=share_solved(local),
        sandbox="local" if local else ("docker", str(HERE / "compose.yaml")),
        time_limit=PLAN["seconds"],
    )


@solver
def start_session(local: bool, name: str | None) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        session = json.loads((HERE / "sessions" / str(state.sample_id) / "session.json").read_text("utf-8"))
        session.update(agent=name or str(state.model), repeat=state.epoch)
        if local:
            session["isolation"] = {"sandbox": "none", "network": "host"}
        grader = grader_sandbox(local)
        await grader.write_file(".grader/grader.mjs", (HERE / "grader.mjs").read_bytes())
        await grader.write_file(".grader/session.json", json.dumps(session))
        await grader.write_file(".grader/journal.jsonl", "")
        address = await shell(grader, START_GRADER, "127.0.0.1" if local else "0.0.0.0")
        connection = {
            "version": 1,
            "session": session["id"],
            "language": session["language"],
            "token": session["token"],
            "url": address.strip().replace("0.0.0.0", "grader"),
        }
        await sandbox().write_file("harness.json", json.dumps(connection))
        await shell(sandbox(), "chmod +x harness && if [ -f esoc ]; then chmod +x esoc; fi")
        return state

    return solve


@scorer(metrics=[grouped(mean(), "task", all=False)])
def share_solved(local: bool) -> Scorer:
    """Also writes the session's rows under results/, for `esoc report`."""

    async def score(state: TaskState, target: Target) -> Score:
        grader = grader_sandbox(local)
        await shell(grader, "node .grader/grader.mjs export >.grader/results.jsonl")
        text = await grader.read_file(".grader/results.jsonl")
        rows = [json.loads(line) for line in text.split("\n") if line]
        results = HERE / "results" / f"{state.sample_id}.{state.uuid}.jsonl"
        results.parent.mkdir(exist_ok=True)
        results.write_text(text, "utf-8")
        solved = sum(row["solved"] for row in rows)
        return Score(
            value=solved / len(rows),
            explanation=f"{solved} of {len(rows)} solved",
            metadata={"results": results.name, "status": {row["problem_id"]: row["status"] for row in rows}},
        )

    return score


def grader_sandbox(local: bool) -> SandboxEnvironment:
    return sandbox(None if local else "grader")


async def shell(environment: SandboxEnvironment, script: str, *args: str) -> str:
    result = await environment.exec(["sh", "-c", script, "sh", *args])
    if not result.success:
        raise RuntimeError(f"the harness failed: {result.stderr.strip()}")
    return result.stdout
