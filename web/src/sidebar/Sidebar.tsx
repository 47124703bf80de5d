import * as Tabs from "@radix-ui/react-tabs";
import { Search, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { visitExample } from "../state/examples";
import { useStore } from "../state/store";
import { CatalogTree } from "./CatalogTree";
import { ExampleList, FoundExamples, useFoundExamples } from "./ExampleList";
import { ProjectList } from "./ProjectList";

function Status(): ReactNode {
  const saved = useStore((state) => {
    if (state.scratch) return "Scratch copy, not saved";
    if (state.saveError !== undefined) return "Not saved";
    return state.saving ? "Saving…" : "Saved in this browser";
  });
  const offlineReady = useStore((state) => state.offlineReady);
  return (
    <footer className="sidebar-status">
      <ShieldCheck size={16} />
      <p>
        <span>{saved}</span>
        <small>{offlineReady ? "Works offline. " : ""}Nothing is uploaded.</small>
      </p>
    </footer>
  );
}

export function Sidebar(): ReactNode {
  const [search, setSearch] = useState("");
  const examples = useFoundExamples(search);
  const found = search.trim() ? examples : undefined;
  return (
    <Tabs.Root defaultValue="project" asChild>
      <aside className="sidebar" aria-label="Project and catalog">
        <label className="search">
          <Search size={14} />
          <input
            type="search"
            aria-label="Search the project"
            placeholder="Find a gem or table"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            onKeyDown={({ key }) => key === "Enter" && found?.[0] && visitExample(found[0].name)}
          />
        </label>
        <Tabs.List className="tab-list">
          <Tabs.Trigger className="tab" value="project">
            Project
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="catalog">
            Catalog
          </Tabs.Trigger>
          <Tabs.Trigger className="tab" value="examples">
            Examples
          </Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content className="sidebar-body" value="project">
          <ProjectList search={search} />
          {found && <FoundExamples found={found} />}
        </Tabs.Content>
        <Tabs.Content className="sidebar-body" value="catalog">
          <CatalogTree search={search} />
        </Tabs.Content>
        <Tabs.Content className="sidebar-body" value="examples">
          {found ? <FoundExamples found={found} /> : <ExampleList />}
        </Tabs.Content>
        <Status />
      </aside>
    </Tabs.Root>
  );
}
