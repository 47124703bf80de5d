// Charts, and the marks that qualify a result. The figures follow from the small inputs.
import { expect, test } from "./editor";

const PNG_SIGNATURE = "89504e470d0a1a0a";

test("each kind of chart is drawn and saved with no network", async ({ orders: editor, site }) => {
  await editor.goOffline(site);
  await editor.add("Chart");
  await editor.pick(editor.field("Across"), "region");
  await editor.pick(editor.field("Up"), "amount");
  const marks = (name: string, shape: string) =>
    editor.dock.locator(`.chart [aria-label=${name}]:not([aria-hidden]) ${shape}`);
  // The sums for NULL, EU and US, as shares of the greatest.
  const heights = async () => {
    const all = await marks("rect", "rect").evaluateAll((bars) =>
      bars.map((bar) => Number(bar.getAttribute("height"))),
    );
    return all.map((height) => ((20 * height) / Math.max(...all)).toFixed(2));
  };
  await expect.poll(heights).toEqual(["7.00", "15.75", "20.00"]);

  await editor.pick(editor.field("Across"), "id");
  await editor.pick(editor.field("Colour by"), "region");
  await expect(editor.dock.locator("[aria-description=Legend]")).toHaveText(["EU", "US", "NULL"]);
  for (const [kind, name, shape, count] of [
    ["Line", "line", "> path", 3],
    ["Area", "area", "path", 3],
    ["Scatter", "dot", "circle[cx]", 4],
    ["Histogram", "rect", "rect", 4],
  ] as const) {
    await editor.field("Kind").selectOption(kind);
    await expect(editor.dock.getByLabel(`${kind} chart`)).toBeVisible();
    await expect(marks(name, shape)).toHaveCount(count);
  }

  const svg = String(await editor.download(() => editor.button("Save as SVG").click()));
  expect(svg).toContain('xmlns="http://www.w3.org/2000/svg"');
  expect(svg).toContain(">EU</text>");
  const png = await editor.download(() => editor.button("Save as PNG").click());
  expect(png.subarray(0, 8).toString("hex")).toBe(PNG_SIGNATURE);
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 1080]);

  await editor.select("orders");
  await expect(editor.page.getByRole("tab", { name: "Chart" })).toBeHidden();
  await expect(editor.count).toHaveText("4 rows");

  const many = `n\n${[...Array(5001).keys()].join("\n")}\n`;
  await editor.chooseFile("many.csv", many, () => editor.button("Add a table's sample").click());
  await editor.field("Warehouse table", editor.dialog).fill("shop.sales.many");
  await editor.button("Add", editor.dialog).click();
  await expect(editor.count).toHaveText("5,001 rows");
  await editor.add("Chart");
  await editor.field("Kind").selectOption("Line");
  await editor.pick(editor.field("Across"), "n");
  await expect(editor.dock).toContainText("Only the first 5,000 of 5,001 points");
  await expect(editor.dock).toContainText("On sample only");
  const partial = String(await editor.download(() => editor.button("Save as SVG").click()));
  expect(partial).toContain("On sample only. Only the first 5,000");
});

test("a sum that may differ has a fix, and a broken rule can be a warning", async ({
  orders: editor,
}) => {
  await editor.add("Check");
  await editor.button("Add rule").click();
  await editor.pick(editor.field("Column"), "region");
  await editor.field("When a rule is broken").selectOption("Only warn");
  const run = await editor.run();
  await expect(run.locator("summary")).toContainText(/Succeeded\s*1 warning/);
  await expect(run.locator(".step[data-severity=warning]")).toHaveCount(1);

  await editor.add("SQLStatement");
  await editor.panel.locator(".cm-content").fill("SELECT sum(double(amount)) AS total FROM in1");
  await expect(editor.dock).toContainText("May differ");
  await editor.dock.getByRole("button", { name: "DECIMAL" }).click();
  await expect(editor.dock).not.toContainText("May differ");
  await expect(editor.grid).toContainText("42.75");
});
