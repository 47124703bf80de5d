// Holds the rows, as the product's worker does.
import createLapidary from "./lapidary.js";

const ready = createLapidary();

self.onmessage = async ({ data: { csv, requests } }) => {
  try {
    const core = await ready;
    if (csv) {
      core.FS.mkdirTree("/project/blobs");
      core.FS.writeFile("/project/blobs/sales", csv);
    }
    postMessage(requests.map((request) => JSON.parse(core.command(JSON.stringify(request)))));
  } catch (error) {
    postMessage([{ error: { message: String(error) } }]);
  }
};
