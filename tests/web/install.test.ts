// An installation outside the checkout, which has been moved: its rdvdec exports pages, and npm packs its player.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { addPlayer, assertShows, launch, Server, settled, withPage } from "./browser";
import { bytesOf, FOLDER, makeDesk, shell } from "./recordings";

const desk = makeDesk();
shell('cmake --install "$RDV_BUILD" --prefix "$PWD/first" && mv first usr && usr/bin/rdvenc desk.mkv');
let browser: Browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

test("the installed rdvdec exports with the installed page", () =>
  withPage(browser, async (page) => {
    shell("echo '<!-- installed -->' >>usr/share/rdv/web/rdv.html && usr/bin/rdvdec desk.rdv -o desk.html");
    assert.ok(bytesOf("desk.html").includes("<!-- installed -->"));
    await page.goto(`${pathToFileURL(join(FOLDER, "desk.html"))}#frame=84`);
    await settled(page);
    await assertShows(page, 84, desk);
  }));

test("npm packs the installed folder, and the package's script plays", () =>
  withPage(browser, async (page) => {
    shell("npm pack ./usr/share/rdv/web --offline --no-update-notifier --cache npm-cache && tar xf rdv-player-*.tgz");
    const files = shell("LC_ALL=C ls package").toString().trim().split("\n");
    assert.deepEqual(files, ["README.md", "package.json", "rdv-player.d.ts", "rdv-player.js", "rdv.html"]);
    const { version } = JSON.parse(bytesOf("package/package.json").toString());
    assert.ok(shell("usr/bin/rdvdec --version").toString().startsWith(`rdvdec ${version}\n`));

    await page.goto(await new Server(join(FOLDER, "package")).start());
    assert.equal(await addPlayer(page, { src: "desk.rdv", start: "8.4" }), undefined);
    await assertShows(page, 84, desk);
  }));
