// The page's instance of the core. It owns the project and its history, and never reads rows.
import { type Command, instantiate, type Params, type Result, send } from "./instance";
import { compiled } from "./module";

const instance = await instantiate(await compiled);

export function call<C extends Command>(command: C, params: Params<C>): Result<C> {
  return send(instance, { command, ...params }) as Result<C>;
}
