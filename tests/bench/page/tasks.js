// Runs in the browser: times one engine on every task, and keeps its answers for comparison.

const COLUMNS = [
  ["month", "DATE"],
  ...["measures", "product", "market", "scenario", "pkg_type"].map((name) => [name, "STRING"]),
  ["data", "DECIMAL(18,2)"],
];

// Each edit changes `least`, so that no engine can reuse its last answer.
const EDITS = {
  filter: (least) => `SELECT * FROM in1 WHERE scenario = 'Actual' AND data > ${least + 500}`,
  "group by two columns": (least) => `
    SELECT product, market, sum(data) AS total, count(*) AS n
    FROM in1 WHERE data > ${least} GROUP BY product, market ORDER BY product, market`,
  "join, then group": (least) => `
    WITH sizes AS (SELECT product, market, max(data) AS most FROM in1 GROUP BY product, market)
    SELECT s.market, sum(sizes.most - s.data) AS gap
    FROM in1 AS s JOIN sizes ON s.product = sizes.product AND s.market = sizes.market
    WHERE s.data > ${least} GROUP BY s.market ORDER BY s.market`,
  "top 100": (least) => `
    SELECT * FROM in1 WHERE data > ${least}
    ORDER BY data DESC, month, measures, product, market, scenario, pkg_type LIMIT 100`,
  "first row of each group": (least) => `
    SELECT product, market, month, data FROM in1 WHERE data > ${least}
    QUALIFY row_number() OVER (PARTITION BY product, market ORDER BY data DESC, month) = 1
    ORDER BY product, market`,
};

export async function measure(engineName, csvName, edits) {
  const samples = [];
  async function time(task, work) {
    const started = performance.now();
    const answer = await work();
    samples.push({ task, milliseconds: performance.now() - started, answer });
  }

  let engine;
  await time("start-up", async () => {
    engine = await (await import(`./${engineName}-engine.js`)).start();
    return engine.query("SELECT 1 AS one");
  });
  const csv = new Uint8Array(await (await fetch(csvName)).arrayBuffer());
  await time("load the CSV", () => engine.load(csv, COLUMNS));
  for (const [name, sql] of Object.entries(EDITS)) {
    for (let edit = 0; edit < edits; edit++) {
      await time(`edit: ${name}`, () => engine.query(sql(edit + 5)));
    }
  }
  return samples;
}
