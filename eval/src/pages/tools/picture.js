// Saves a picture of one part of a page: node picture.js PAGE SELECTOR FILE

import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const [file, selector, path] = process.argv.slice(2);

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
await page.goto(pathToFileURL(file).href);
await page.locator(selector).screenshot({ path });
await browser.close();
