// `node write-commands.mjs FOLDER`: asks the module built there for its commands' TypeScript types.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { default: createLapidary } = await import(pathToFileURL(join(folder, "lapidary.js")));
const core = await createLapidary();
const reply = JSON.parse(core.command(JSON.stringify({ command: "typescript" })));
if (reply.error) throw new Error(reply.error.message);
writeFileSync(join(folder, "commands.ts"), reply.result);
