// Lapidary on a bare page: an editor instance here, whose patches feed an instance in a worker.
import createLapidary from "./lapidary.js";

function resultOf(reply) {
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

export async function start() {
  const worker = new Worker("lapidary-worker.js", { type: "module" });
  const editor = await createLapidary();
  const patches = [];

  function edit(request) {
    const change = resultOf(JSON.parse(editor.command(JSON.stringify(request))));
    patches.push({ command: "apply_patch", patch: change.patch });
    return change.id;
  }

  async function ask(request, csv) {
    const replies = new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
    });
    worker.postMessage({ csv, requests: [...patches.splice(0), request] }, csv ? [csv.buffer] : []);
    const { rows, total } = (await replies).map(resultOf).at(-1).rows;
    return { rows, total };
  }

  edit({ command: "new_project", name: "Benchmark" });
  const pipeline = edit({ command: "add_pipeline" });
  const gem = edit({ command: "add_gem", pipeline, type: "SQLStatement" });

  function query(sql) {
    edit({ command: "set_setting", gem, path: "query", value: sql });
    return ask({ command: "preview", gem });
  }

  async function load(csv, columns) {
    const schema = columns.map((column) => column.join(" ")).join(", ");
    const table = edit({
      command: "add_table",
      file_name: "sales.csv",
      blob: "blobs/sales",
      schema,
    });
    const source = edit({ command: "add_gem", pipeline, type: "Table", table });
    edit({ command: "connect", from: source, to: gem });
    return ask({ command: "preview", gem: source }, csv);
  }

  return { load, query };
}
