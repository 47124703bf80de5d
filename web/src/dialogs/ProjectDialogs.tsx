import { BookOpen, Folder, Trash2 } from "lucide-react";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { deleteProject, listProjects, type SavedProject } from "../host/database";
import { saveNow } from "../state/autosave";
import { backToProject, openExample } from "../state/examples";
import { newProject, openSaved } from "../state/projects";
import { closeDialog, report, useStore } from "../state/store";
import { Button, IconButton, Labelled } from "../ui/controls";
import { Modal } from "./Modal";

export function NewProjectDialog(): ReactNode {
  const [name, setName] = useState("");
  const create = (event: FormEvent): void => {
    event.preventDefault();
    newProject(name.trim() || "Untitled").then(closeDialog, report);
  };
  return (
    <Modal title="New project" description="It is kept in this browser, beside your others.">
      <form className="stack" onSubmit={create}>
        <Labelled label="Name">
          {(id) => (
            <input
              id={id}
              className="input"
              placeholder="Untitled"
              autoComplete="off"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
        </Labelled>
        <footer>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" look="primary">
            Create
          </Button>
        </footer>
      </form>
    </Modal>
  );
}

export function OpenProjectDialog(): ReactNode {
  const current = useStore((state) => state.scratch?.home?.id ?? state.project);
  const [projects, setProjects] = useState<SavedProject[]>([]);
  const examples = useStore((state) => state.examples).filter(({ gem }) => !gem);
  useEffect(() => {
    saveNow().then(listProjects).then(setProjects, report);
  }, []);
  const remove = ({ id, name }: SavedProject): void => {
    if (!confirm(`Delete "${name}" and its rows from this browser? This can't be undone.`)) return;
    deleteProject(id).then(listProjects).then(setProjects, report);
  };
  const open = (id: string): void => {
    if (id === current) backToProject().then(closeDialog, report);
    else openSaved(id).then(closeDialog, report);
  };
  return (
    <Modal title="Open" description="An example opens as a scratch copy, which you can keep.">
      <section className="choices" aria-label="Your projects">
        <h3 className="caption">Your projects</h3>
        <ul>
          {projects.map((project) => (
            <li key={project.id} className="item" data-current={project.id === current}>
              <button type="button" onClick={() => open(project.id)}>
                <Folder size={18} />
                <span>
                  {project.name}
                  <small>Saved {new Date(project.saved).toLocaleString()}</small>
                </span>
              </button>
              {project.id !== current && (
                <IconButton
                  icon={Trash2}
                  label={`Delete ${project.name}`}
                  onClick={() => remove(project)}
                />
              )}
            </li>
          ))}
        </ul>
      </section>
      <section className="choices" aria-label="Examples">
        <h3 className="caption">Examples</h3>
        <ul>
          {examples.map(({ name, title, description }) => (
            <li key={name} className="item">
              <button type="button" onClick={() => openExample(name).then(closeDialog, report)}>
                <BookOpen size={18} />
                <span>
                  {title}
                  <small>{description}</small>
                </span>
              </button>
            </li>
          ))}
        </ul>
      </section>
    </Modal>
  );
}
