// One instance of the core and its typed JSON commands. The page and the worker each have one.
import type { Commands, Problem } from "@core/commands";
import createCore, { type Lapidary } from "@core/lapidary.js";

export type Instance = Lapidary;
export type Command = keyof Commands;
export type Params<C extends Command> = Commands[C]["params"];
export type Result<C extends Command> = Commands[C]["result"];
export type Request = { command: string };

/** A command that the core refused. */
export class CoreError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof CoreError) return error.problem;
  const message = error instanceof Error ? error.message : String(error);
  return { severity: "error", class: "HOST", message };
}

export function instantiate(module: WebAssembly.Module): Promise<Instance> {
  return new Promise((resolve, reject) => {
    createCore({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then((made) => receive(made, module), reject);
        return {};
      },
    }).then(resolve, reject);
  });
}

export function send<R extends Request>(instance: Instance, request: R): unknown {
  const reply: { result?: unknown; error?: Problem } = JSON.parse(
    instance.command(JSON.stringify(request)),
  );
  if (reply.error) throw new CoreError(reply.error);
  return reply.result;
}
