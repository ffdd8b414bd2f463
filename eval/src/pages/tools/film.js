// Saves a picture of each of some turns of a replay: node film.js PAGE FOLDER

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const [FIRST_TURN, TURNS] = [100, 140];
const [file, folder] = process.argv.slice(2);

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 640, height: 480 }, colorScheme: "dark" });
await page.goto(pathToFileURL(file).href);
await page.getByText(/^Turn 0 of/).waitFor();
await page.addStyleTag({ content: "#field { position: fixed; inset: 0; z-index: 1; width: 100vw }" });
// The waves' full circles would add much to the file's size.
await page.addStyleTag({ content: ".wave { display: none }" });
for (let turn = FIRST_TURN; turn < FIRST_TURN + TURNS; turn++) {
  await page.getByRole("slider").fill(`${turn}`);
  await page.screenshot({ path: join(folder, `${String(turn).padStart(5, "0")}.png`) });
}
await browser.close();
