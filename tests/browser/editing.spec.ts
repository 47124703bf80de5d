import { expect, test } from "./editor";

const RUNAWAY =
  "SELECT sum(a.id * b.id % 7) AS n FROM range(200000) AS a CROSS JOIN range(200000) AS b";

test("a problem points at its spot, and the last good rows stay", async ({
  orders: editor,
  page,
}) => {
  await editor.add("Filter", "large");
  const condition = editor.field("Keep rows where");
  await editor.type(condition, "amo");
  await expect(page.getByRole("option", { name: /^amount/ })).toHaveAttribute(
    "aria-selected",
    "true",
  );
  await page.getByRole("option", { name: /^amount/ }).click();
  await page.keyboard.type(" > 8");
  await expect(editor.count).toHaveText("2 rows");

  // The emoji is two UTF-16 units and four bytes, so a wrong unit moves the underline.
  await page.keyboard.insertText(" AND '😀' <> regoin");
  await expect(condition.locator(".underline")).toHaveText("regoin");
  await expect(editor.dock).toContainText("These rows are stale");
  await editor.expectRows(["1|EU|10.50|first", "2|US|20.00|NULL"]);
  await expect(editor.gem("large").getByRole("img", { name: "Has an error" })).toBeVisible();

  await editor.select("orders");
  await editor.tab("Problems");
  await editor.dock.getByRole("button", { name: /^large/ }).click();
  await expect(condition).toBeFocused();
  await page.keyboard.type("note");
  await expect(condition).toHaveText("amount > 8 AND '😀' <> note");
  await expect(editor.dock).toContainText("No problems");

  await editor.tab("Data");
  await editor.type(condition, "regoin = 'US'");
  await editor.panel.locator(".message").getByRole("button").click();
  await expect(condition).toHaveText("region = 'US'");
  await expect(editor.count).toHaveText("1 row");

  await editor.type(condition, "id > 0 AND 1 / (id - 2) > 0");
  await expect(editor.panel).toContainText(/zero/i);
  await expect(condition.locator(".underline")).toHaveText("1 / (id - 2)");
});

test("a runaway query gives way to an edit, to Stop and to Cancel", async ({ editor, page }) => {
  await editor.newProject("Runaway");
  await editor.add("SQLStatement");
  await editor.field("SQL").fill("SELECT 1");
  await editor.expectRows(["1"]);
  let newWorkers = 0;
  page.on("worker", () => newWorkers++);

  await editor.field("SQL").fill(RUNAWAY);
  await expect(editor.button("Stop")).toBeVisible();
  await editor.field("SQL").fill("SELECT 6 * 7");
  await editor.expectRows(["42"]);

  await editor.field("SQL").fill(RUNAWAY);
  await editor.button("Stop").click();
  await expect(editor.button("Try again")).toBeVisible();

  await editor.button("Run").click();
  await expect(editor.dock.getByText("Running…")).toBeVisible();
  await editor.button("Cancel").click();
  await expect(editor.button("Run")).toBeVisible();
  await editor.field("SQL").fill("SELECT 6 * 8");
  await editor.tab("Data");
  await editor.expectRows(["48"]);
  expect(newWorkers, "the worker, and so its cache, was kept").toBe(0);
});

test("undo and redo bring back gems, settings and places", async ({ orders: editor, page }) => {
  await editor.add("Filter", "large");
  await editor.type(editor.field("Keep rows where"), "amount > 8");
  await expect(editor.count).toHaveText("2 rows");

  const gem = editor.gem("large");
  const place = await gem.evaluate((node) => node.style.transform);
  await gem
    .locator(".gem-tile")
    .dragTo(editor.canvas, { targetPosition: { x: 480, y: 200 }, steps: 5 });
  expect(await gem.evaluate((node) => node.style.transform)).not.toBe(place);
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => gem.evaluate((node) => node.style.transform)).toBe(place);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor.count).toHaveText("4 rows");

  while (await editor.button("Undo").isEnabled()) await editor.button("Undo").click();
  await expect(editor.canvas).toContainText("Start with some rows");
  while (await editor.button("Redo").isEnabled())
    await page.keyboard.press("ControlOrMeta+Shift+z");
  await editor.select("large");
  await expect(editor.field("Keep rows where")).toHaveText("amount > 8");
  await expect(editor.count).toHaveText("2 rows");

  await page.keyboard.press("Delete");
  await expect(gem).toBeHidden();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(gem).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.dock).toContainText("Succeeded");
});

test("keys stay in text boxes, and clicking away keeps an edit", async ({
  orders: editor,
  page,
}) => {
  await editor.add("Limit", "xfew");
  await page.keyboard.press("Home");
  await page.keyboard.press("Delete");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.gem("few")).toBeVisible();
  await editor.type(editor.field("Label"), "top");
  await editor.select("orders");
  await editor.select("top");
  await editor.type(editor.field("Number of rows"), "3");
  await editor.select("orders");
  await editor.tab("Runs");
  await expect(editor.dock).toContainText("No runs yet");

  await editor.reload();
  await editor.select("top");
  await expect(editor.field("Number of rows")).toHaveValue("3");
  await expect(editor.count).toHaveText("3 rows");
});
