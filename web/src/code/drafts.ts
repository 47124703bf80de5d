// SQL that was typed in the Code view and not yet applied. It outlives the boxes that show it.
import type { Problem } from "@core/commands";
import { create } from "zustand";
import { useStore } from "../state/store";

export interface Draft {
  sql: string;
  /** The gem's SQL when the typing began. */
  base: string;
  /** Why the core refused it. */
  problem?: Problem;
}

const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));

export function useCteDraft(gem: string): [Draft | undefined, (draft?: Draft) => void] {
  const key = useStore((state) => `${state.project} ${gem}`);
  return [useDrafts((drafts) => drafts[key]), (draft) => useDrafts.setState({ [key]: draft })];
}

addEventListener("beforeunload", (event) => {
  if (Object.values(useDrafts.getState()).some(Boolean)) event.preventDefault();
});
