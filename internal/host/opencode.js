// Asks skillcdr before opencode loads a skill. Throwing blocks the load.
import { spawnSync } from "node:child_process";

const [program, ...args] = COMMAND;

function check(request) {
  const gate = spawnSync(program, args, { input: JSON.stringify(request), encoding: "utf8", timeout: TIMEOUT });
  if (gate.status !== 0) throw new Error(gate.stderr?.trim() || "skillcdr could not be started");
}

export const Skillcdr = async ({ directory }) => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool === "skill") check({ cwd: directory, skill: output.args.name });
  },
  "command.execute.before": async (input) => check({ cwd: directory, command: input.command }),
});
