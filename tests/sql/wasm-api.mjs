// `lapidary api` for the WebAssembly build: one JSON command a line in, one answer a line out.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const { default: createLapidary } = await import(pathToFileURL(process.argv[2]));
const lapidary = await createLapidary();
for await (const line of createInterface({ input: process.stdin })) {
  console.log(lapidary.command(line));
}
