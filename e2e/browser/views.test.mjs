import assert from "node:assert/strict";
import { test } from "node:test";
import { settled, visit } from "./driver.mjs";
import { browser, call, open, repository, shows, write } from "./fixture.mjs";

const disk = `from app.log import log

class Disk:
    def flush_blocks(self):
        pass

def save(record):
    """Retry a failed upload."""
    for attempt in range(3):
        if write(record):
            log()

def write(record):
    return sync()

def sync():
    return True

def load():
    pass
`;

const shop = () => repository("shop", {
  "store/disk.py": disk.replace("3", "2"),
  "app/log.py": "def log():\n    pass\n",
  "app/orders.py": "from store.disk import save, load\n\ndef place_order(device):\n    save(load())\n    device.flush_blocks()\n",
  "tests/test_orders.py": "from app.orders import place_order\n\ndef test_order():\n    place_order(None)\n",
  "broken.py": "def broken(:\n",
}, { "store/disk.py": disk.replace("3", "4") }, { "store/disk.py": disk });

/**
 * Names the boxes that an arrow passes behind.
 * @param {import("playwright-core").Page} page
 */
function boxesCrossed(page) {
  return page.locator(".sheet").evaluate((sheet) => {
    const points = [...sheet.querySelectorAll("path")].filter((path) => path.matches(".arrow"))
      .flatMap((path) => Array.from({ length: 100 }, (_, i) => path.getPointAtLength((path.getTotalLength() * i) / 100)));
    return [...sheet.querySelectorAll("div")].filter(({ offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height }) =>
      points.some(({ x, y }) => x > left + 1 && x < left + width - 1 && y > top && y < top + height)).map((box) => box.textContent);
  });
}

test("every view", async (t) => {
  const root = shop();
  const { page } = await open(t, root);
  const { keyboard } = page;

  await t.test("search answers as one types, and leads to the source by keyboard", async () => {
    await shows(page, ".lead", "shop");
    await keyboard.type("retry upload");
    await shows(page, ".result[aria-current]", /save.*store\/disk\.py:7-11.*retry/);
    await shows(page, ".summary", "confidence");
    await shows(page, ".preview .cited", "def save");
    await settled(page);
    await keyboard.press("Enter");
    await shows(page, ".outline [aria-current]", "save");
    assert.equal(await page.locator(".cited").count(), 5);
    await page.goBack();
    await shows(page, ".result", "save");
    await visit(page, "search", { q: "load", mode: "text" });
    await shows(page, ".summary", "4 matching lines");
    await visit(page, "search", { q: "zebra", mode: "text" });
    await shows(page, ".state", "Nothing found");
    await visit(page, "search", { q: "(", mode: "regex" });
    await shows(page, "[role=alert]", "missing closing");
  });

  await t.test("names in the source lead to definitions and callers", async () => {
    await visit(page, "source", { path: "app/orders.py" });
    await shows(page, ".code .keyword", "def");
    await shows(page, ".code a.possible", "flush_blocks");
    await page.locator("[data-line='4'] a.reference", { hasText: "save" }).click();
    await page.locator(".cited a.definition", { hasText: "save" }).click();
    await shows(page, ".box", "place_order");
    await visit(page, "source", { path: "gone.py" });
    await shows(page, "[role=alert]", "gone.py is not among");
  });

  await t.test("the call graph opens by keyboard and keeps its state in the address", async () => {
    await visit(page, "calls", { symbol: "place_order" });
    await shows(page, ".box.possible", "flush_blocks");
    const dashes = await page.locator(".arrow:not(.faint)").evaluateAll((paths) => paths.map((path) => getComputedStyle(path).strokeDasharray !== "none"));
    assert.deepEqual(dashes.sort(), [false, false, true]);
    await page.locator(".box button", { hasText: "save" }).press("Enter");
    await page.locator(".box button", { hasText: "write" }).click();
    await shows(page, ".box", "sync");
    await page.reload();
    await shows(page, ".box", "sync");
    await page.locator(".box button", { hasText: "save" }).click();
    await page.locator(".box", { hasText: "sync" }).waitFor({ state: "detached" });
    await page.getByRole("link", { name: "With tests" }).click();
    await page.locator(".box button", { hasText: "test_order" }).press("Shift+Enter");
    await shows(page, ".start", "test_order");
  });

  await t.test("the map is sized by lines, zooms and changes colour", async () => {
    await visit(page, "map", { colour: "churn" });
    const area = async (/** @type {string} */ name) => page.locator(".tile", { hasText: name }).evaluate((tile) => tile.clientWidth * tile.clientHeight);
    assert.ok(Math.abs((await area("store/")) / (await area("app/")) - 20 / 7) < 0.15);
    await page.locator(".tile", { hasText: "disk.py" }).hover();
    await shows(page, ".readout", "store/disk.py · 20 lines · churn 2"); // the first commit is no change
    await keyboard.press("ArrowRight");
    await shows(page, ".tile:focus", "store/");
    await keyboard.press("Enter");
    await shows(page, ".crumbs", "store");
    await page.getByRole("link", { name: "Complexity" }).click();
    await page.getByLabel("store/disk.py · 20 lines · complexity 3").waitFor();
    await keyboard.press("Backspace");
    await shows(page, ".tile", "app/");
  });

  await t.test("dependencies mark the use that closes a cycle", async () => {
    await visit(page, "dependencies");
    assert.match(String(await page.locator("td.cycle").getAttribute("title")), /^store\/ → app\//);
    await shows(page, ".loop", "2 packages");
    await page.locator("tbody th a", { hasText: "store/" }).press("ArrowRight");
    await keyboard.press("Enter");
    await shows(page, "tr", /save.*CALLS.*log/);
    await visit(page, "dependencies", { as: "graph" });
    assert.equal(await page.locator(".arrow.cycle").count(), 1);
  });

  await t.test("changes follow the working tree", async () => {
    await visit(page, "changes");
    await shows(page, ".state", "No changes");
    write(root, { "store/disk.py": disk.replace("3", "5") });
    await visit(page, "changes");
    await shows(page, ".card", /Changed symbols.*save/);
    await shows(page, ".box", "place_order");
    await shows(page, ".card", /Tests to run.*test_order/);
    write(root, { "store/disk.py": disk.replace("def load", "def fetch") });
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await shows(page, ".item:not([href])", /load.*removed.*risk/);
    write(root, { "store/disk.py": disk });
  });

  await t.test("the galaxy draws stars, and flies to one by keyboard", async () => {
    await visit(page, "galaxy");
    await shows(page, ".toolbar", /\d+ stars and the [1-9]\d* strongest edges/);
    // The picture can be read only in the frame that draws it.
    const lit = await page.evaluate(() => new Promise((resolve) => {
      const [stars, labels] = document.querySelectorAll("canvas");
      labels.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      requestAnimationFrame(() => {
        const copy = new OffscreenCanvas(stars.width, stars.height).getContext("2d");
        copy?.drawImage(stars, 0, 0);
        resolve(copy?.getImageData(0, 0, stars.width, stars.height).data.filter((value, i) => i % 4 === 1 && value > 100).length);
      });
    }));
    assert.ok(Number(lit) > 200, `${lit} pixels are lit`);
    await keyboard.press("n");
    await shows(page, ".readout", / · \d+ lines/);
    const refined = page.waitForResponse((response) => response.url().endsWith("/galaxy") && response.request().postDataJSON().eye.distance !== 2.45);
    await keyboard.press("Enter");
    assert.ok((await refined).ok());
    assert.match(page.url(), /eye=/);
  });

  await t.test("the console runs its examples, and gives tables, graphs and errors", async () => {
    await visit(page, "query");
    for (const hash of await page.locator(".chips a").evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? ""))) {
      await visit(page, "query", Object.fromEntries(new URLSearchParams(hash.split("?")[1])));
      await shows(page, ".console", /\d rows? in/);
    }
    await visit(page, "query");
    await keyboard.insertText("MATCH p = ({name: 'save'})-[:CALLS*]->({name: 'sync'}) RETURN p, length(p) AS hops");
    await keyboard.press("Control+Enter");
    await shows(page, "td", /^2$/);
    await page.getByRole("link", { name: "Graph" }).click();
    await shows(page, ".box", "write");
    assert.equal(await page.locator(".arrow").count(), 2);
    await visit(page, "query", { q: "MATCH (a)-[e:CALLS|CALL_REFERENCE|IMPORTS|DEFINES]->(b) RETURN a, e, b", as: "graph" });
    assert.deepEqual(await boxesCrossed(page), []);
    await visit(page, "query", { q: "MATCH (a RETURN a" });
    await shows(page, "[role=alert]", "line 1");
  });

  await t.test("notes and the decision record are written and read", async () => {
    await visit(page, "notes");
    await shows(page, ".state", "No notes yet");
    await page.getByRole("link", { name: "New note" }).click();
    await page.getByLabel("Title").fill("Three tries");
    await page.getByLabel("Anchor").fill("save");
    await page.getByRole("button", { name: "Save" }).click();
    await shows(page, "[role=alert]", "body");
    await page.getByLabel("Note", { exact: true }).fill("More would outlast the lock.");
    await page.reload();
    await page.getByRole("button", { name: "Save" }).click();
    await shows(page, "article", /Three tries.*outlast.*disk\.py::save.*attached/);
    await page.getByRole("link", { name: "Decision record" }).click();
    await page.getByRole("link", { name: "Edit" }).click();
    await page.getByLabel("Decision record").fill("## Storage\nFiles, not a database.");
    call(root, "manage_adr", { content: "An agent's version" });
    await page.getByRole("button", { name: "Save" }).click();
    await shows(page, "[role=alert]", "Version 1 was written while");
    await page.getByRole("button", { name: "Save" }).click();
    await shows(page, "article h2", "Storage");
  });

  await t.test("status gives sizes and gaps", async () => {
    await page.locator("main").press("0");
    await shows(page, ".figure", "5files");
    await shows(page, "tr", /broken\.py.*partial.*syntax/);
  });

  await t.test("the theme follows the system unless one is chosen", async () => {
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
    await page.getByRole("button", { name: "Theme" }).click();
    await page.reload();
    assert.equal(await paper(), light);
  });
});

test("an empty project has an empty state in every view", async (t) => {
  const { page } = await open(t, repository("empty", {}));
  for (const view of ["source", "calls", "map", "dependencies", "services", "changes", "galaxy", "query", "notes", "nowhere"]) {
    await visit(page, view);
    assert.equal(await page.locator(".state:not(.failure)").count(), 1, view);
  }
});

test("the link admits other tabs but no other browser, and a stopped server is reported", async (t) => {
  const { page, server } = await open(t, shop());
  assert.doesNotMatch(page.url(), /token/);
  await visit(page, "calls", { symbol: "save" });
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await shows(tab, ".box", "place_order");
  const stranger = await browser.newPage();
  assert.equal((await stranger.goto(page.url()))?.status(), 401);
  await shows(stranger, "h1", "needs its launch link");
  await server.stop();
  await visit(page, "map");
  await shows(page, "[role=alert]", "does not answer");
});

test("a workspace shows its services, its routes and a galaxy for each repository", async (t) => {
  const api = repository("api", {
    "app.py": 'from flask import Flask\napp = Flask(__name__)\n\n@app.get("/orders/<id>")\ndef show_order(id):\n    pass\n\n@app.post("/carts")\ndef new_cart():\n    pass\n',
  });
  const front = repository("front", {
    "client.py": 'import requests\n\ndef fetch_order():\n    return requests.get("http://api/orders/7")\n',
    "live.js": 'const io = require("socket.io")();\nfunction announce(order) { io.emit("announce", order); }\n',
  });
  call(front, "index_repository", { target_projects: [api] });
  const { page } = await open(t, front);
  await visit(page, "services");
  assert.deepEqual(await page.locator(".box .name").allTextContents(), ["front", "api"]);
  assert.equal(await page.locator(".arrow").count(), 1);
  await page.getByLabel("Filter the routes").fill("get orders");
  await page.locator("tr", { hasText: "/carts" }).waitFor({ state: "detached" });
  await page.locator("tr", { hasText: "show_order" }).getByRole("link", { name: "app.py:" }).click();
  await shows(page, ".cited", "/orders/<id>");
  await page.locator("a.definition", { hasText: "show_order" }).click();
  await shows(page, ".box", "fetch_order");
  await visit(page, "services");
  await page.getByRole("link", { name: "1 caller" }).click();
  await shows(page, ".start", "GET /orders/");
  assert.equal(await page.locator(".arrow").count(), 2);
  await visit(page, "services");
  await page.locator("tr", { hasText: "socket.io" }).getByRole("link").first().click();
  await shows(page, ".start", "channel");
  await shows(page, ".box", "live.js:2");

  const answer = page.waitForResponse(/galaxy$/);
  await visit(page, "galaxy");
  const { names, parents, crossings } = await (await answer).json();
  assert.deepEqual(names.slice(0, parents.lastIndexOf(-1) + 1), ["front", "api"]);
  assert.deepEqual([names[crossings[0]], names[crossings[1]]], ["fetch_order", "show_order"]);
  await shows(page, ".legend", "between repositories");
  await visit(page, "map");
  await page.locator(".tile", { hasText: "api/" }).press("Enter");
  await shows(page, ".crumbs", "api");
  await shows(page, ".tile", "app.py");
});
