// Finding a parameter's value for display. As in SQL, case doesn't matter in a name.
import type { ParameterSet } from "@core/commands";

export const isNamed =
  (name: string) =>
  (other: { name: string }): boolean =>
    other.name.toLowerCase() === name.toLowerCase();

/** Nothing if the set leaves the parameter at its default; null is NULL. */
export function valueIn(set: ParameterSet | undefined, name: string): string | null | undefined {
  return Object.entries(set?.values ?? {}).find(([key]) => isNamed(key)({ name }))?.[1];
}
