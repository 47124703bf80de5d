// DuckDB-Wasm on a bare page, in its worker: the build that it picks on a plain static host.
import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";

const PAGE = 200;

export async function start() {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker("duckdb-browser-eh.worker.js"));
  await database.instantiate(new URL("duckdb-eh.wasm", location.href).href);
  const connection = await database.connect();
  await connection.query("SET autoinstall_known_extensions = false");
  await connection.query("SET autoload_known_extensions = false");

  // What a preview shows: the first page as text, and how many rows there are.
  async function query(sql) {
    const page = await connection.query(`SELECT COLUMNS(*)::VARCHAR FROM (${sql}) LIMIT ${PAGE}`);
    const rows = page.toArray().map((row) => row.toArray());
    if (rows.length < PAGE) return { rows, total: rows.length };
    const count = await connection.query(`SELECT count(*) FROM (${sql})`);
    return { rows, total: Number(count.getChildAt(0).get(0)) };
  }

  async function load(csv, columns) {
    const types = columns.map(([name, type]) => `'${name}': '${type}'`).join(", ");
    await database.registerFileBuffer("sales.csv", csv);
    const options = `header = true, auto_detect = false, columns = {${types}}`;
    await connection.query(`CREATE TABLE in1 AS FROM read_csv('sales.csv', ${options})`);
    return query("SELECT * FROM in1");
  }

  return { load, query };
}
