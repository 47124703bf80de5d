// Lapidary beside DuckDB-Wasm. They take turns, each time in a fresh browser profile.
import assert from "node:assert/strict";
import { median, printTable, showTime } from "./statistics.js";

const EDITS = 3;

async function visit(browser, address, engine, rows) {
  const page = await browser.newPage();
  await page.goto(address);
  const samples = await page.evaluate(
    async (words) => (await import("./tasks.js")).measure(...words),
    [engine, `sales-${rows}.csv`, EDITS],
  );
  await page.close();
  return samples;
}

export async function compareEngines(browser, address, rows, rounds) {
  const ours = [];
  const theirs = [];
  for (let round = 0; round < rounds; round++) {
    ours.push(...(await visit(browser, address, "lapidary", rows)));
    theirs.push(...(await visit(browser, address, "duckdb", rows)));
  }
  for (const [index, { task, answer }] of ours.entries()) {
    assert.ok(answer.total > 0, `${task} gave no rows`);
    assert.deepEqual(answer, theirs[index].answer);
  }
  assert.equal(ours.find(({ task }) => task === "load the CSV").answer.total, rows);

  const lines = [...new Set(ours.map(({ task }) => task))].map((task) => {
    const [our, their] = [ours, theirs].map((samples) =>
      median(samples.filter((sample) => sample.task === task).map((sample) => sample.milliseconds)),
    );
    return [task, showTime(our), showTime(their), `${(their / our).toFixed(2)}×`];
  });
  const size = `${rows.toLocaleString("en")} rows`;
  printTable([size, "Lapidary, ms", "DuckDB-Wasm, ms", "Lapidary's speed"], lines);
}
