// The page's instance of the core. It owns the project and its history, and never reads rows.
import {
  type Command,
  type Instance,
  instantiate,
  type Params,
  type Result,
  send,
} from "./instance";
import { compiled } from "./module";

export const newInstance = async (): Promise<Instance> => instantiate(await compiled);

let instance = await newInstance();

/** Sends all further calls to `next`. The instance that is returned keeps its project. */
export function swapInstance(next: Instance): Instance {
  const previous = instance;
  instance = next;
  return previous;
}

export function call<C extends Command>(command: C, params: Params<C>): Result<C> {
  return send(instance, { command, ...params }) as Result<C>;
}
