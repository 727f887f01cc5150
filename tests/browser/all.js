// Every test, in one browser. `node --test-name-pattern=WORDS tests/browser/all.js` runs a few.
import "./play.js";
import "./study.js";
import "./looks.js";
import "./recovery.js";
import "./refusals.js";
