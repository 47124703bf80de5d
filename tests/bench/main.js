// `node main.js ADDRESS FOLDER SAMPLE ROUNDS ROWS...`, started by run.py. Prints Markdown tables.
import { cpus, loadavg } from "node:os";
import { chromium } from "playwright-core";
import { compareEngines } from "./engines.js";
import { measureProduct } from "./product.js";

const [address, folder, sample, rounds, ...sizes] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.LAPIDARY_CHROMIUM });
try {
  const machine = `${cpus().length} cores of ${cpus()[0].model}`;
  console.log(`Chromium ${browser.version()} on ${machine}; ${rounds} rounds.`);
  console.log(`The load average was ${loadavg()[0]} at the start.`);
  for (const rows of sizes) await compareEngines(browser, address, Number(rows), Number(rounds));
  await measureProduct(browser, address, folder, Number(rounds), sample);
} finally {
  await browser.close();
}
