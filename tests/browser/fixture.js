// Gives each test a program of its own, in one browser.

import { after, test } from "node:test";
import { Gui, launchBrowser } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

/** `game` follows `tristone gui`. */
export function withGui(name, game, body) {
  test(name, async (context) => {
    const gui = await new Gui(browser).start(...game.split(" ").filter(Boolean));
    context.after(() => gui.close());
    await body(gui);
  });
}
